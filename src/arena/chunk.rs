use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use super::{AIR, BlockId, Flags};
use crate::math::IVec3;

/// 16 × 16 × 16 cells.
#[derive(Clone)]
pub struct Chunk {
    /// Every flag that a block here has or had.
    pub flags: Flags,
    /// Unique to these contents, and 0 for untouched air. Only drawing reads it.
    pub revision: u64,
    /// A bit per cell with boxes: a row along x for each z and y, padded so that any four rows can be loaded.
    solid: [[u8; 2]; 256 + 3],
    ids: [BlockId; 4096],
}

impl Chunk {
    pub fn air() -> Arc<Self> {
        static SHARED: LazyLock<Arc<Chunk>> = LazyLock::new(|| {
            Arc::new(Chunk { flags: Flags::NONE, revision: 0, solid: [[0; 2]; 259], ids: [AIR; 4096] })
        });
        SHARED.clone()
    }

    #[inline(always)]
    pub fn id(&self, at: IVec3) -> BlockId {
        self.ids[((at.y << 8 | at.z << 4 | at.x) & 4095) as usize]
    }

    #[inline]
    pub fn fill(&mut self, from: IVec3, to: IVec3, id: BlockId, flags: Flags) {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        self.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
        self.flags |= flags;
        let columns = column_mask(from.x, to.x);
        for y in from.y..=to.y {
            for z in from.z..=to.z {
                let start = (y << 8 | z << 4) as usize;
                self.ids[start + from.x as usize..=start + to.x as usize].fill(id);
                let row = &mut self.solid[(z << 4 | y) as usize];
                let kept = u16::from_le_bytes(*row) & !columns;
                *row = (kept | if flags.any(Flags::SOLID) { columns } else { 0 }).to_le_bytes();
            }
        }
    }

    /// Sixteen bits for each of `layers` (1 to 4) rows from `y` up, kept to an inclusive range of x.
    #[inline(always)]
    pub fn solid_bits(&self, (from, to): (i32, i32), y: i32, layers: i32, z: i32) -> u64 {
        let row = ((z << 4 | y) & 255) as usize;
        let bytes = self.solid[row..row + 4].as_flattened().try_into().expect("four rows are eight bytes");
        let wanted = u64::from(column_mask(from, to)) * (0x0001_0001_0001_0001 >> (64 - 16 * layers));
        u64::from_le_bytes(bytes) & wanted
    }
}

#[inline(always)]
fn column_mask(from: i32, to: i32) -> u16 {
    ((2u32 << to) - (1 << from)) as u16
}
