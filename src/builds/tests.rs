use std::io::Write;

use fastnbt::{ByteArray, LongArray, Value, nbt};

use super::place_bytes;
use crate::arena::Arena;
use crate::math::{IVec3, ivec3};

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn sponge(width: i16) -> Value {
    // 200 takes two bytes as a varint.
    let palette = nbt!({ "minecraft:air": 0, "minecraft:oak_slab[type=top,gone=1]": 200, "create:shaft": 1 });
    nbt!({ "Width": width, "Height": 2i16, "Length": 1i16, "Palette": palette, "BlockData": Value::ByteArray(ByteArray::new(vec![0, 1, -56, 1, 0])) })
}

/// The same 2 × 2 × 1 build in each format.
pub fn files() -> Vec<Vec<u8>> {
    let states = nbt!([{ "Name": "minecraft:air" }, { "Name": "create:shaft" }, { "Name": "minecraft:oak_slab", "Properties": { "type": "top" } }]);
    let blocks = nbt!({ "Palette": { "minecraft:air": 0, "create:shaft": 1, "minecraft:oak_slab[type=top]": 2 }, "Data": Value::ByteArray(ByteArray::new(vec![0, 1, 2, 0])) });
    let region = nbt!({
        "Position": { "x": 5, "y": 0, "z": 0 }, "Size": { "x": -2, "y": 2, "z": 1 },
        "BlockStatePalette": states.clone(), "BlockStates": Value::LongArray(LongArray::new(vec![0b00_10_01_00])),
    });
    let roots = [
        sponge(2),
        nbt!({ "Schematic": { "Width": 2i16, "Height": 2i16, "Length": 1i16, "Blocks": blocks } }),
        nbt!({ "Regions": { "a": region } }),
        nbt!({ "size": [2, 2, 1], "palette": states, "blocks": [{ "pos": [1, 0, 0], "state": 1 }, { "pos": [0, 1, 0], "state": 2 }] }),
    ];
    roots.iter().map(|root| fastnbt::to_bytes(root).unwrap()).collect()
}

#[test]
fn each_format_gives_the_same_blocks() {
    for file in files() {
        let mut arena = Arena::default();
        let summary = place_bytes(&gzip(&file), &mut arena, ivec3(10, 0, 0)).unwrap();
        assert_eq!((summary.size, summary.blocks, summary.unknown["create:shaft"]), ([2, 2, 1], 2, 1));
        assert_eq!(
            [&*arena.block(ivec3(11, 0, 0)).name, &*arena.block(ivec3(10, 1, 0)).name],
            ["create:shaft", "oak_slab[type=top]"]
        );
    }
}

#[test]
fn a_size_beyond_the_data_or_the_limit_is_refused_before_anything_is_placed() {
    for (root, words) in [
        (sponge(30_000), "too little data"),
        (
            nbt!({ "size": [9999, 9999, 9999], "palette": ["stone"], "blocks": [{ "pos": [0, 0, 0], "state": 0 }] }),
            "claims",
        ),
    ] {
        let mut arena = Arena::default();
        assert!(
            place_bytes(&gzip(&fastnbt::to_bytes(&root).unwrap()), &mut arena, IVec3::ZERO)
                .unwrap_err()
                .message
                .contains(words)
        );
        assert!(arena.extent().is_none());
    }
}

#[test]
fn a_thin_build_in_too_many_chunks_is_refused_and_a_sparse_one_is_not() {
    let line = |length: i32, cells: i64| {
        let region = nbt!({
            "Position": { "x": 0, "y": 0, "z": 0 }, "Size": { "x": length, "y": 1, "z": 1 },
            "BlockStatePalette": ["air", "stone"],
            "BlockStates": Value::LongArray(LongArray::new([vec![1], vec![cells; length as usize / 32]].concat())),
        });
        gzip(&fastnbt::to_bytes(&nbt!({ "Regions": { "a": region } })).unwrap())
    };
    let mut arena = Arena::default();
    let error = place_bytes(&line(1_100_000, 0x5555_5555_5555_5555), &mut arena, IVec3::ZERO).unwrap_err();
    assert!(error.message.contains("65,536") && arena.chunk_revisions().next().is_none());
    assert_eq!(place_bytes(&line(1_100_000, 0), &mut arena, IVec3::ZERO).unwrap().blocks, 1);
}
