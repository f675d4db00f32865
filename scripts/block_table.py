#!/usr/bin/env python3
"""Write assets/blocks.txt from the `minecraft-data` npm package.

    npm pack minecraft-data@3.119.0
    scripts/block_table.py minecraft-data-3.119.0.tgz > assets/blocks.txt

A line `=BOX;BOX` is a shape; shapes are numbered from 0 and a box is six numbers in sixteenths.
Any other line is `NAME PROPERTIES DEFAULT SHAPES`. PROPERTIES is `key=a,b;key=c,d` or `-`. States
count up with the last property varying fastest; DEFAULT is the default state's number. SHAPES
gives a shape per state, with `SHAPE*N` for a run, and repeats if it is shorter than the states.
"""

import itertools
import json
import sys
import tarfile
from typing import Any

VERSION = "26.1"
DATA = "package/minecraft-data/data"


def values(state: dict[str, Any]) -> list[str]:
    return ["true", "false"] if state["type"] == "bool" else [str(value) for value in state["values"]]


def runs(shapes: list[int]) -> str:
    count = len(shapes)
    period = next(n for n in range(1, count + 1) if shapes[:n] * (count // n) == shapes)
    lengths = [(shape, len(list(run))) for shape, run in itertools.groupby(shapes[:period])]
    return ",".join(f"{shape}*{length}" if length > 1 else str(shape) for shape, length in lengths)


def main(archive: str) -> None:
    with tarfile.open(archive) as package:

        def read(path: str) -> Any:
            file = package.extractfile(f"{DATA}/{path}.json")
            assert file is not None
            return json.load(file)

        folders = read("dataPaths")["pc"][VERSION]
        blocks = read(f"{folders['blocks']}/blocks")
        collision = read(f"{folders['blockCollisionShapes']}/blockCollisionShapes")

    numbers: dict[str, int] = {}

    def number(shape: int) -> int:
        boxes = collision["shapes"][str(shape)]
        text = ";".join(" ".join(f"{side * 16:.12g}" for side in box) for box in boxes)
        return numbers.setdefault(text, len(numbers))

    lines = []
    for block in sorted(blocks, key=lambda block: block["name"]):
        shapes = collision["blocks"][block["name"]]
        per_state = [number(shape) for shape in (shapes if isinstance(shapes, list) else [shapes])]
        properties = ";".join(f"{state['name']}={','.join(values(state))}" for state in block["states"])
        default = block["defaultState"] - block["minStateId"]
        lines.append(f"{block['name']} {properties or '-'} {default} {runs(per_state)}")

    print(f"# Minecraft {VERSION} collision shapes, from PrismarineJS's minecraft-data (MIT). See NOTICE.md.")
    print("# Written by scripts/block_table.py, which describes the format.")
    print(*(f"={shape}" for shape in numbers), *lines, sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
