use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use super::vicinity::Cells;
use super::{AIR, Block, BlockId, Flags};
use crate::math::IVec3;

/// A bit per cell: a row along x for each z and y, padded so that any four rows can be loaded.
#[derive(Clone)]
struct Bits([[u8; 2]; 256 + 3]);

impl Bits {
    const NONE: Self = Self([[0; 2]; 259]);

    #[inline(always)]
    fn set(&mut self, y: i32, z: i32, columns: u16, on: bool) {
        let row = &mut self.0[(z << 4 | y) as usize];
        *row = (u16::from_le_bytes(*row) & !columns | if on { columns } else { 0 }).to_le_bytes();
    }

    /// Four rows, from `y` up.
    #[inline(always)]
    fn rows(&self, y: i32, z: i32) -> u64 {
        let row = ((z << 4 | y) & 255) as usize;
        u64::from_le_bytes(self.0[row..row + 4].as_flattened().try_into().expect("four rows are eight bytes"))
    }
}

/// 16 × 16 × 16 cells.
#[derive(Clone)]
pub struct Chunk {
    /// Every flag that a block here has or had.
    pub flags: Flags,
    /// Unique to these contents, and 0 for untouched air.
    pub revision: u64,
    /// The cells with boxes.
    solid: Bits,
    /// Those of them that are not whole cubes.
    partial: Bits,
    /// The cells with fluid, or a slipperiness of their own.
    unusual: Bits,
    ids: [BlockId; 4096],
}

impl Chunk {
    pub fn air() -> Arc<Self> {
        static SHARED: LazyLock<Arc<Chunk>> = LazyLock::new(|| {
            Arc::new(Chunk {
                flags: Flags::NONE,
                revision: 0,
                solid: Bits::NONE,
                partial: Bits::NONE,
                unusual: Bits::NONE,
                ids: [AIR; 4096],
            })
        });
        SHARED.clone()
    }

    #[inline(always)]
    pub fn id(&self, at: IVec3) -> BlockId {
        self.ids[((at.y << 8 | at.z << 4 | at.x) & 4095) as usize]
    }

    #[inline]
    pub fn fill(&mut self, from: IVec3, to: IVec3, id: BlockId, block: &Block) {
        let flags = block.flags;
        self.revision = next_revision();
        self.flags |= flags;
        let columns = column_mask(from.x, to.x);
        for y in from.y..=to.y {
            for z in from.z..=to.z {
                let start = (y << 8 | z << 4) as usize;
                self.ids[start + from.x as usize..=start + to.x as usize].fill(id);
                self.solid.set(y, z, columns, flags.any(Flags::SOLID));
                self.partial.set(y, z, columns, flags.any(Flags::SOLID) && !flags.any(Flags::FULL_CUBE));
                self.unusual.set(y, z, columns, flags.any(Flags::FLUID) || block.slipperiness != Block::SLIPPERINESS);
            }
        }
    }

    /// Sixteen bits for each of `layers` (1 to 4) rows from `y` up, kept to an inclusive range of x.
    #[inline(always)]
    pub fn solid_bits(&self, (from, to): (i32, i32), y: i32, layers: i32, z: i32) -> u64 {
        self.solid.rows(y, z) & rows_mask(from, to, layers)
    }

    #[inline(always)]
    pub fn is_partial(&self, at: IVec3) -> bool {
        self.partial.rows(at.y, at.z) >> at.x & 1 != 0
    }

    /// Whether no cell between two inclusive corners has boxes. They are at most three apart on each axis.
    #[inline(always)]
    pub fn is_clear(&self, from: IVec3, to: IVec3) -> bool {
        // Reading a row twice costs less than a loop of a length that cannot be guessed.
        let row = |step: i32| self.solid.rows(from.y, (from.z + step).min(to.z));
        (row(0) | row(1) | row(2) | self.solid.rows(from.y, to.z)) & rows_mask(from.x, to.x, to.y - from.y + 1) == 0
    }

    /// This chunk's solid, partial and unusual cells in the vicinity that starts at `corner`, which may be outside it.
    #[inline(always)]
    pub fn bits_from(&self, corner: IVec3) -> [Cells; 3] {
        let (from, to) = (corner.max(IVec3::ZERO), (corner + 3).min(IVec3::splat(15)));
        let (wanted, skipped) = (rows_mask(from.x, to.x, to.y - from.y + 1), from - corner);
        // The product brings the low four bits of each row together at the top.
        let pack = |rows: u64| ((rows & wanted) >> from.x).wrapping_mul(0x0001_0010_0100_1000) >> 48;
        let mut bits = [0; 3];
        for z in (from.z..to.z + 1).rev() {
            bits[0] = bits[0] << 16 | pack(self.solid.rows(from.y, z));
            bits[1] = bits[1] << 16 | pack(self.partial.rows(from.y, z));
            bits[2] = bits[2] << 16 | pack(self.unusual.rows(from.y, z));
        }
        let place = skipped.z << 4 | skipped.y << 2 | skipped.x;
        [bits[0] << place, bits[1] << place, bits[2] << place]
    }
}

pub fn next_revision() -> u64 {
    static REVISIONS: AtomicU64 = AtomicU64::new(1);
    REVISIONS.fetch_add(1, Ordering::Relaxed)
}

#[inline(always)]
fn rows_mask(from: i32, to: i32, layers: i32) -> u64 {
    u64::from(column_mask(from, to)) * (0x0001_0001_0001_0001 >> (64 - 16 * layers))
}

#[inline(always)]
fn column_mask(from: i32, to: i32) -> u16 {
    ((2u32 << to) - (1 << from)) as u16
}
