//! The voxel arena that both games share. It knows shapes, and not how a game resolves them.

mod block;
mod catalogue;
mod chunk;
mod fluid;
mod join;
mod merge;
mod ray;
mod search;
mod state;
pub mod vicinity;

use std::collections::HashMap;
use std::sync::Arc;

pub use block::{Block, Flags, Fluid, VintageBlock};
pub use catalogue::block_names;
use chunk::{Chunk, next_revision};
pub use fluid::SIDES;
pub use ray::BlockHit;
pub use state::BlockState;

use crate::error::{Error, Result};
use crate::math::{Aabb, DVec3, IVec3, cell, cells, ivec3};

pub type BlockId = u16;
pub const AIR: BlockId = 0;

/// The largest coordinate of a block or a body: Minecraft's world border.
pub const MAX_COORDINATE: f64 = 3e7;
/// Chunks in the box round all blocks: 8192 × 256 × 8192 blocks, or any other box of that volume.
const MAX_SPAN: i64 = 1 << 22;
/// Chunks whose contents are their own: about 600 MB.
const MAX_DISTINCT: usize = 1 << 16;
/// Chunk layers begin 8 below a multiple of 16, so that a body and a floor at the usual heights share a chunk.
const LIFT: IVec3 = ivec3(0, 8, 0);

/// Cloning shares the chunks, and writing copies only those that change.
#[derive(Clone)]
pub struct Arena {
    blocks: Vec<Arc<Block>>,
    ids: HashMap<Arc<str>, BlockId>,
    /// Dense, x fastest, then z, then y. Equal chunks are often one allocation.
    chunks: Vec<Arc<Chunk>>,
    first_chunk: IVec3,
    span: IVec3,
    /// Inclusive corners round every block that is not air. They never shrink.
    low: IVec3,
    high: IVec3,
    /// A height from which up all is air.
    sky: f64,
    /// Every flag that a placed block has or had.
    flags: Flags,
    allocations: usize,
    /// Unique to these contents.
    revision: u64,
    /// Turns the shortcuts off.
    thorough: bool,
}

impl Default for Arena {
    fn default() -> Self {
        let air = Arc::new(Block::air());
        Self {
            ids: HashMap::from([(air.name.clone(), AIR)]),
            blocks: vec![air],
            chunks: Vec::new(),
            first_chunk: IVec3::ZERO,
            span: IVec3::ZERO,
            low: IVec3::splat(MAX_COORDINATE as i32 * 2),
            high: IVec3::splat(MAX_COORDINATE as i32 * -2),
            sky: f64::NEG_INFINITY,
            flags: Flags::NONE,
            allocations: 0,
            revision: next_revision(),
            thorough: false,
        }
    }
}

impl Arena {
    /// Adds a block to the palette under its name.
    pub fn define(&mut self, block: Block) -> Result<BlockId> {
        let id = BlockId::try_from(self.blocks.len())
            .map_err(|_| Error::new("more than the limit of 65,536 different blocks"))?;
        self.ids.insert(block.name.clone(), id);
        self.blocks.push(Arc::new(block));
        Ok(id)
    }

    pub fn defined(&self, name: &str) -> Option<BlockId> {
        self.ids.get(name).copied()
    }

    /// The id of a defined block, or of a Minecraft block state such as `oak_slab[type=top]`.
    pub fn id_of(&mut self, spelling: &str) -> Result<BlockId> {
        if let Some(id) = self.defined(spelling) {
            return Ok(id);
        }
        let own = self.blocks.iter().filter(|block| block.state.is_none()).map(|block| &*block.name);
        let state = BlockState::parse(spelling, own)?;
        let id = self.id_of_state(state)?;
        self.ids.insert(spelling.into(), id);
        Ok(id)
    }

    pub fn id_of_state(&mut self, state: BlockState) -> Result<BlockId> {
        let name = state.to_string();
        match self.ids.get(name.as_str()) {
            Some(&id) => Ok(id),
            None if matches!(state.name(), "cave_air" | "void_air") => Ok(AIR),
            None => self.define(Block::built_in(state)),
        }
    }

    pub fn palette(&self) -> &[Arc<Block>] {
        &self.blocks
    }

    /// Inclusive corners round all blocks, if there are any.
    pub fn extent(&self) -> Option<(IVec3, IVec3)> {
        (self.low.x <= self.high.x).then_some((self.low, self.high))
    }

    pub fn bounds(&self) -> Option<Aabb> {
        self.extent().map(|(low, high)| Aabb { min: low.as_dvec3(), max: (high + 1).as_dvec3() })
    }

    /// Sets every cell between two inclusive corners.
    pub fn fill(&mut self, a: IVec3, b: IVec3, id: BlockId) -> Result<()> {
        let (mut low, mut high) = (a.min(b), a.max(b));
        if id == AIR {
            (low, high) = self.clip(low, high);
            if low.cmpgt(high).any() {
                return Ok(());
            }
        } else {
            self.reserve(low, high)?;
        }
        let block = &*self.blocks[usize::from(id)].clone();
        (self.flags, self.revision) = (self.flags | block.flags, next_revision());
        // Chunks that were one allocation and take the same box stay one allocation.
        let mut made = HashMap::new();
        let mut last = None;
        for at in cells(chunk_of(low), chunk_of(high)) {
            let corner = Self::chunk_corner(at);
            let (from, to) = ((low - corner).max(IVec3::ZERO), (high - corner).min(IVec3::splat(15)));
            let index = self.chunk_index(at).expect("the fill lies inside the directory");
            let slot = &mut self.chunks[index];
            if let Some(own) = Arc::get_mut(slot) {
                own.fill(from, to, id, block);
                continue;
            }
            let key = (Arc::as_ptr(slot), from, to);
            if last.as_ref().is_none_or(|(last_key, _)| *last_key != key) {
                // The old chunk is kept in the map so that its address cannot be reused.
                let (_, new) = made.entry(key).or_insert_with(|| {
                    let mut copy = Chunk::clone(slot);
                    copy.fill(from, to, id, block);
                    (slot.clone(), Arc::new(copy))
                });
                last = Some((key, new.clone()));
            }
            slot.clone_from(&last.as_ref().expect("set above").1);
        }
        self.count_allocations(made.len())
    }

    /// Sets one cell of a box that was passed to [`Self::reserve`].
    #[inline]
    pub fn put(&mut self, at: IVec3, id: BlockId) {
        let block = &self.blocks[usize::from(id)];
        let index = self.chunk_index(chunk_of(at)).expect("the cell was reserved");
        let chunk = Arc::make_mut(&mut self.chunks[index]);
        chunk.fill(within(at), within(at), id, block);
        (self.flags, self.revision) = (self.flags | block.flags, chunk.revision);
    }

    /// The corners that it would have with blocks between two ordered corners, if that is within the limits.
    pub fn grown(&self, low: IVec3, high: IVec3) -> Result<(IVec3, IVec3)> {
        if f64::from(low.min_element()) < -MAX_COORDINATE || f64::from(high.max_element()) > MAX_COORDINATE {
            return Err(Error::new("a block lies beyond the limit of 30,000,000 from the origin"));
        }
        let (low, high) = (low.min(self.low), high.max(self.high));
        if (chunk_of(high) - chunk_of(low) + 1).as_dvec3().element_product() > MAX_SPAN as f64 {
            let size = high - low + 1;
            return Err(Error::new(format!("the arena would span {} × {} × {} blocks", size.x, size.y, size.z))
                .help("the limit is the volume of 8192 × 256 × 8192; move the blocks closer together"));
        }
        Ok((low, high))
    }

    /// Makes room for blocks between two ordered corners.
    pub fn reserve(&mut self, low: IVec3, high: IVec3) -> Result<()> {
        let (low, high) = self.grown(low, high)?;
        let (first, span) = (chunk_of(low), chunk_of(high) - chunk_of(low) + 1);
        if (first, span) != (self.first_chunk, self.span) {
            let mut chunks = vec![Chunk::air(); span.element_product() as usize];
            for (y, z) in (0..self.span.y).flat_map(|y| (0..self.span.z).map(move |z| (y, z))) {
                let old = ((y * self.span.z + z) * self.span.x) as usize;
                let at = self.first_chunk + ivec3(0, y, z) - first;
                let new = ((at.y * span.z + at.z) * span.x + at.x) as usize;
                let length = self.span.x as usize;
                chunks[new..new + length].swap_with_slice(&mut self.chunks[old..old + length]);
            }
            (self.chunks, self.first_chunk, self.span) = (chunks, first, span);
        }
        (self.low, self.high, self.sky) = (low, high, self.sky.max(f64::from(high.y + 1)));
        Ok(())
    }

    fn count_allocations(&mut self, new: usize) -> Result<()> {
        self.allocations += new;
        if self.allocations > 2 * MAX_DISTINCT {
            let distinct: std::collections::HashSet<_> = self.chunks.iter().map(Arc::as_ptr).collect();
            self.allocations = distinct.len();
            if self.allocations > MAX_DISTINCT {
                return Err(Error::new("the arena has more than the limit of 65,536 different 16-block chunks"));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn chunk_index(&self, chunk: IVec3) -> Option<usize> {
        let at = (chunk - self.first_chunk).as_uvec3();
        let span = self.span.as_uvec3();
        at.cmplt(span).all().then(|| ((at.y * span.z + at.z) * span.x + at.x) as usize)
    }

    #[inline(always)]
    fn chunk(&self, chunk: IVec3) -> Option<&Chunk> {
        self.chunk_index(chunk).map(|index| &*self.chunks[index])
    }

    pub fn chunk_corner(chunk: IVec3) -> IVec3 {
        chunk * 16 - LIFT
    }

    /// A number that changes whenever a chunk's blocks do; 0 for untouched air.
    pub fn revision(&self, chunk: IVec3) -> u64 {
        self.chunk(chunk).map_or(0, |chunk| chunk.revision)
    }

    /// The chunks that are not untouched air, with their revisions.
    pub fn chunk_revisions(&self) -> impl Iterator<Item = (IVec3, u64)> {
        let all = cells(self.first_chunk, self.first_chunk + self.span - 1);
        all.map(|at| (at, self.revision(at))).filter(|(_, revision)| *revision != 0)
    }

    #[inline(always)]
    pub fn id_at(&self, at: IVec3) -> BlockId {
        self.chunk(chunk_of(at)).map_or(AIR, |chunk| chunk.id(within(at)))
    }

    #[inline(always)]
    pub fn block(&self, at: IVec3) -> &Block {
        &self.blocks[usize::from(self.id_at(at))]
    }

    #[inline(always)]
    pub fn block_at(&self, point: DVec3) -> &Block {
        self.block(cell(point))
    }

    /// The y of the column's highest block that is not air.
    pub fn top(&self, x: i32, z: i32) -> Option<i32> {
        (self.low.y..=self.high.y).rev().find(|&y| self.id_at(ivec3(x, y, z)) != AIR)
    }

    /// The same fluids with nothing to run into.
    pub fn fluids_only(&self) -> Self {
        let hollow = |block: &Arc<Block>| Arc::new(Block { boxes: Vec::new(), outline: None, ..Block::clone(block) });
        Self {
            blocks: self.blocks.iter().map(hollow).collect(),
            flags: self.flags.without(Flags::SOLID),
            ..self.clone()
        }
    }

    /// Roughly the memory that this arena holds and `other` does not share.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let changed = |(mine, theirs): &(&Arc<Chunk>, &Arc<Chunk>)| !Arc::ptr_eq(mine, theirs);
        let differing = self.chunks.iter().zip(&other.chunks).filter(changed).count();
        self.chunks.len() * 8 + self.blocks.len() * 64 + differing.min(self.allocations) * size_of::<Chunk>()
    }
}

#[inline(always)]
fn chunk_of(at: IVec3) -> IVec3 {
    (at + LIFT) >> 4
}

#[inline(always)]
fn within(at: IVec3) -> IVec3 {
    (at + LIFT) & 15
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Stream;

    #[test]
    fn fills_and_solid_visits_agree_with_a_plain_map() {
        let mut random = Stream::new(1, 1);
        let corner = |random: &mut Stream| cell(random.offset(DVec3::splat(22.0)));
        let (mut arena, mut plain) = (Arena::default(), HashMap::new());
        let ids = ["air", "stone", "water", "oak_slab"].map(|name| arena.id_of(name).unwrap());
        for _ in 0..40 {
            let (a, b, id) = (corner(&mut random), corner(&mut random), ids[random.below(4)]);
            let before = arena.clone();
            arena.fill(a, b, id).unwrap();
            assert_eq!(before.id_at(a), plain.get(&a).copied().unwrap_or(AIR), "a clone keeps its blocks");
            plain.extend(cells(a.min(b), a.max(b)).map(|at| (at, id)));
        }
        for _ in 0..300 {
            let low = corner(&mut random);
            let high = low + cell(random.offset(DVec3::splat(7.0))).abs();
            let mut seen = Vec::new();
            arena.solids(low, high, |at, _| seen.push(at));
            let solid = |at: &IVec3| plain.get(at).is_some_and(|id| [ids[1], ids[3]].contains(id));
            assert_eq!(seen, cells(low, high).filter(solid).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_huge_floor_shares_its_chunks_and_a_huger_one_is_refused() {
        let mut arena = Arena::default();
        let stone = arena.id_of("stone").unwrap();
        arena.fill(ivec3(-4000, -1, -4000), ivec3(4000, -1, 4000), stone).unwrap();
        assert!(arena.allocations <= 9);
        assert!(arena.fill(IVec3::ZERO, IVec3::splat(1_000_000), stone).is_err());
    }
}
