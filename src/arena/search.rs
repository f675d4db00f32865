//! Finding the solid blocks in a region, and proving that a region has none worth looking at.

use super::{Arena, Block, Flags, LIFT, chunk_of, within};
use crate::math::{Aabb, IVec3, cell, cells, ivec3};

impl Arena {
    /// The part of a range of cells that can hold blocks. It may be empty.
    #[inline(always)]
    pub fn clip(&self, low: IVec3, high: IVec3) -> (IVec3, IVec3) {
        (low.max(self.low), high.min(self.high))
    }

    /// False only if no block anywhere has one of `flags`.
    #[inline(always)]
    pub fn may_have(&self, flags: Flags) -> bool {
        (self.flags | self.assumed).any(flags)
    }

    /// False only if no cell that `region` touches has one of `flags`, so a rule about them can be skipped.
    #[inline(always)]
    pub fn may_hold(&self, flags: Flags, region: &Aabb) -> bool {
        self.may_have(flags) && !self.is_above_all(region.min.y) && self.chunks_hold(flags, region)
    }

    /// True only if every cell from height `y` up is air.
    #[inline(always)]
    pub fn is_above_all(&self, y: f64) -> bool {
        y >= f64::from(self.high.y + 1) && self.takes_shortcuts()
    }

    #[inline]
    fn chunks_hold(&self, flags: Flags, region: &Aabb) -> bool {
        if self.assumed.any(flags) {
            return true;
        }
        let (low, high) = self.clip(cell(region.min), cell(region.max));
        if low.cmpgt(high).any() {
            return false;
        }
        let (first, last) = (chunk_of(low), chunk_of(high));
        // A look at many chunks would cost more than the rule that it might save.
        let holds = |at| self.chunk(at).is_some_and(|chunk| chunk.flags.any(flags));
        holds(first) || (first != last && ((last - first).max_element() > 1 || cells(first, last).any(holds)))
    }

    /// True only if no cell between two inclusive corners has boxes. It looks only within one chunk.
    #[inline(always)]
    pub(super) fn is_plainly_clear(&self, low: IVec3, high: IVec3) -> bool {
        let (from, to) = (within(low), within(high));
        let Some(chunk) = self.chunk(chunk_of(low)).filter(|_| chunk_of(low) == chunk_of(high) && to.y - from.y < 4)
        else {
            return false;
        };
        self.takes_shortcuts()
            && (from.z..to.z + 1)
                .fold(0, |bits, z| bits | chunk.solid_bits((from.x, to.x), from.y, to.y - from.y + 1, z))
                == 0
    }

    #[inline(always)]
    fn takes_shortcuts(&self) -> bool {
        self.assumed == Flags::NONE
    }

    /// Makes every shortcut take the long way, to show that they change nothing.
    #[cfg(test)]
    pub fn without_shortcuts(&mut self) {
        self.assumed = Flags::ALL;
    }

    /// Visits the blocks with boxes between two inclusive corners: z outermost, then y, then x.
    #[inline(always)]
    pub fn solids<'a>(&'a self, low: IVec3, high: IVec3, mut visit: impl FnMut(IVec3, &'a Block)) {
        let (low, high) = self.clip(low, high);
        if low.cmpgt(high).any() {
            return;
        }
        let (first, last) = (chunk_of(low), chunk_of(high));
        let (from, to) = (within(low), within(high));
        // Within one chunk's width, four layers come in one load and still in order.
        let layers = if first.x == last.x { 4 } else { 1 };
        for z in low.z..high.z + 1 {
            let mut y = low.y;
            while y <= high.y {
                let row = within(ivec3(0, y, z));
                let count = layers.min(high.y - y + 1).min(16 - row.y);
                for x in first.x..last.x + 1 {
                    let Some(chunk) = self.chunk(ivec3(x, (y + LIFT.y) >> 4, z >> 4)) else { continue };
                    let columns = (if x == first.x { from.x } else { 0 }, if x == last.x { to.x } else { 15 });
                    let mut bits = chunk.solid_bits(columns, row.y, count, row.z);
                    while bits != 0 {
                        let bit = bits.trailing_zeros() as i32;
                        bits &= bits - 1;
                        let id = chunk.id(ivec3(bit & 15, row.y + (bit >> 4), row.z));
                        visit(ivec3(x * 16 + (bit & 15), y + (bit >> 4), z), &self.blocks[usize::from(id)]);
                    }
                }
                y += count;
            }
        }
    }
}
