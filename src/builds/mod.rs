//! Minecraft builds: WorldEdit's `.schem`, Litematica's `.litematic` and structure `.nbt`.

mod layouts;
mod nbt;
#[cfg(test)]
pub mod tests;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::Serialize;

use crate::arena::{AIR, Arena, Block, BlockId, BlockState, VintageBlock};
use crate::error::{Error, Result};
use crate::files;
use crate::math::{Aabb, IVec3};

/// Cells in a build's box: 512 × 512 × 512.
const MAX_VOLUME: i64 = 1 << 27;
/// Chunks with a block in them, each of which takes 9 kB. A thin build has many for its volume.
const MAX_CHUNKS: usize = 1 << 16;
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    pub size: [i32; 3],
    /// Cells that are not air.
    pub blocks: u64,
    /// Blocks that are not in the table, which stand as full cubes, with their counts.
    pub unknown: BTreeMap<String, u64>,
}

impl Summary {
    pub fn notice(&self) -> Option<String> {
        let names: Vec<String> = self.unknown.iter().take(8).map(|(name, count)| format!("{name} × {count}")).collect();
        let more = if self.unknown.len() > names.len() { ", …" } else { "" };
        (!names.is_empty()).then(|| format!("unknown blocks stand as full cubes: {}{more}", names.join(", ")))
    }
}

pub fn is_build(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["schem", "schematic", "litematic", "nbt"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// Puts a build's blocks into `arena` with its lowest corner at `at`. Its air leaves the arena as it is.
pub fn place(path: &Path, arena: &mut Arena, at: IVec3) -> Result<Summary> {
    Footprint::default().place(path, arena, at)
}

#[cfg(test)]
pub fn place_bytes(packed: &[u8], arena: &mut Arena, at: IVec3) -> Result<Summary> {
    Footprint::default().place_bytes(packed, arena, at)
}

/// What the builds of one arena take up together.
#[derive(Default)]
pub struct Footprint {
    cells: i64,
    chunks: HashSet<IVec3>,
    /// The chunk that was counted last, which the next cell is likely to be in.
    last: Option<IVec3>,
}

impl Footprint {
    /// As [`place`], within what the builds before have left of the limits.
    pub fn place(&mut self, path: &Path, arena: &mut Arena, at: IVec3) -> Result<Summary> {
        if self.cells > MAX_VOLUME {
            return Err(Error::new("the builds together are larger than the limit of 512 × 512 × 512"));
        }
        self.place_bytes(&files::read(path, MAX_UNPACKED_BYTES)?, arena, at)
            .map_err(|error| error.in_file(path.display()))
    }

    fn place_bytes(&mut self, packed: &[u8], arena: &mut Arena, at: IVec3) -> Result<Summary> {
        let unpacked =
            files::read_limited(flate2::read::GzDecoder::new(packed), MAX_UNPACKED_BYTES).map_err(|error| {
                Error::new(format!("cannot unpack this build: {}", error.message)).help("a build is a gzipped NBT file")
            })?;
        let root = nbt::decode(&unpacked)?;
        let mut read = |survey: Option<&mut Self>| -> Result<Summary> {
            let mut site = Site { arena, at, survey, palette: Vec::new(), summary: Summary::default() };
            layouts::read(&root, &mut site)?;
            site.count();
            Ok(site.summary)
        };
        read(Some(&mut *self))?;
        let summary = read(None)?;
        self.cells += IVec3::from(summary.size).as_i64vec3().element_product();
        Ok(summary)
    }

    #[inline]
    fn cover(&mut self, cell: IVec3) -> Result<()> {
        let chunk = (cell - Arena::chunk_corner(IVec3::ZERO)) >> 4;
        if self.last.replace(chunk) != Some(chunk) && self.chunks.insert(chunk) && self.chunks.len() > MAX_CHUNKS {
            return Err(Error::new("the builds have blocks in more than the limit of 65,536 16-block chunks")
                .help("save a smaller part"));
        }
        Ok(())
    }
}

struct Slot {
    id: BlockId,
    unknown: Option<String>,
    count: u64,
}

/// Where a layout's reader puts its cells.
struct Site<'a> {
    arena: &'a mut Arena,
    at: IVec3,
    /// A first pass only counts chunks here, so that a build is refused before it takes their memory.
    survey: Option<&'a mut Footprint>,
    palette: Vec<Option<Slot>>,
    summary: Summary,
}

/// The number of cells in a claimed size, if it is within the limit.
fn volume(size: [i64; 3]) -> Result<usize> {
    let cells =
        size.iter().try_fold(1i64, |cells, side| cells.checked_mul(*side).filter(|_| (0..=MAX_VOLUME).contains(side)));
    cells.filter(|cells| *cells <= MAX_VOLUME).map(|cells| cells as usize).ok_or_else(|| {
        Error::new(format!("the build claims a size of {} × {} × {}", size[0], size[1], size[2]))
            .help("the limit is the volume of 512 × 512 × 512")
    })
}

impl Site<'_> {
    fn open(&mut self, size: [i64; 3]) -> Result<()> {
        if volume(size)? > 0 {
            self.summary.size = size.map(|side| side as i32);
            self.arena.reserve(self.at, self.at.saturating_add(IVec3::from(self.summary.size) - 1))?;
        }
        Ok(())
    }

    /// Gives a palette index its block. Properties that today's block lacks are dropped.
    fn define<'a>(
        &mut self,
        index: usize,
        name: &str,
        properties: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<()> {
        if index > usize::from(BlockId::MAX) {
            return Err(Error::new("the palette has more than the limit of 65,536 entries"));
        }
        let (id, unknown) = match BlockState::named(name) {
            Some(default) => {
                // Before 1.16, a wall's sides were true or false.
                let old = |value| if value == "true" { "low" } else { "none" };
                let with = |state: BlockState, (key, value)| {
                    state.with(key, value).or_else(|| state.with(key, old(value))).unwrap_or(state)
                };
                (self.arena.id_of_state(properties.fold(default, with))?, None)
            }
            None => {
                let cube = || Block::custom(name, vec![Aabb::CUBE], false, VintageBlock::default());
                (self.arena.defined(name).map_or_else(|| self.arena.define(cube()), Ok)?, Some(name.to_owned()))
            }
        };
        self.palette.resize_with(self.palette.len().max(index + 1), || None);
        self.palette[index] = Some(Slot { id, unknown, count: 0 });
        Ok(())
    }

    #[inline]
    fn put(&mut self, cell: IVec3, index: usize) -> Result<()> {
        let slot = self.palette.get_mut(index).and_then(Option::as_mut);
        let slot = slot.ok_or_else(|| Error::new(format!("a cell uses entry {index}, which the palette lacks")))?;
        if slot.id != AIR {
            slot.count += 1;
            match &mut self.survey {
                Some(footprint) => footprint.cover(self.at + cell)?,
                None => self.arena.put(self.at + cell, slot.id),
            }
        }
        Ok(())
    }

    fn is_air(&self, index: usize) -> bool {
        self.palette[index].as_ref().is_some_and(|slot| slot.id == AIR)
    }

    /// Adds the palette's counts to the summary, and clears it for the next region.
    fn count(&mut self) {
        for slot in self.palette.drain(..).flatten().filter(|slot| slot.count > 0) {
            self.summary.blocks += slot.count;
            slot.unknown.into_iter().for_each(|name| *self.summary.unknown.entry(name).or_default() += slot.count);
        }
    }
}
