//! Finding the solid blocks in a region, and proving that a region has none worth looking at.

use super::{Arena, Block, Flags, LIFT, chunk_of, within};
use crate::math::{Aabb, DVec3, IVec3, cell, cells, ivec3};

impl Arena {
    /// The part of a range of cells that can hold blocks. It may be empty.
    #[inline(always)]
    pub fn clip(&self, low: IVec3, high: IVec3) -> (IVec3, IVec3) {
        (low.max(self.low), high.min(self.high))
    }

    /// False only if no block anywhere has one of `flags`.
    #[inline(always)]
    pub fn may_have(&self, flags: Flags) -> bool {
        self.flags.any(flags)
    }

    /// False only if no cell that `region` touches has one of `flags`, so a rule about them can be skipped.
    #[inline(always)]
    pub fn may_hold(&self, flags: Flags, region: &Aabb) -> bool {
        self.may_have(flags) && !self.is_above_all(region.min.y) && self.chunks_hold(flags, region)
    }

    /// True only if every cell from height `y` up is air.
    #[inline(always)]
    pub fn is_above_all(&self, y: f64) -> bool {
        y >= self.sky
    }

    #[inline]
    fn chunks_hold(&self, flags: Flags, region: &Aabb) -> bool {
        if self.thorough {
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

    /// Whether a cell has boxes. It reads far less memory than [`Self::block`].
    #[inline(always)]
    pub fn is_solid(&self, at: IVec3) -> bool {
        let IVec3 { x, y, z } = within(at);
        self.chunk(chunk_of(at)).is_some_and(|chunk| chunk.solid_bits((x, x), y, 1, z) != 0)
    }

    /// The boxes of a cell that has some. A whole cube is known without a look at the block.
    #[inline(always)]
    pub(super) fn boxes_of_solid(&self, at: IVec3) -> &[Aabb] {
        let is_cube =
            self.takes_shortcuts() && self.chunk(chunk_of(at)).is_some_and(|chunk| !chunk.is_partial(within(at)));
        if is_cube { &[Aabb::CUBE] } else { &self.block(at).boxes }
    }

    /// True only if no cell with boxes touches the box round a short segment, or nearly does.
    #[inline(always)]
    pub fn is_plainly_clear(&self, from: DVec3, to: DVec3) -> bool {
        let (x, y, z) = (rough_cells(from.x, to.x), rough_cells(from.y, to.y), rough_cells(from.z, to.z));
        let (low, high) = (ivec3(x.0, y.0, z.0), ivec3(x.1, y.1, z.1));
        let is_near = (from.abs().element_sum() + to.abs().element_sum()) < 1e9;
        if !(is_near && ((x.1 - x.0) | (y.1 - y.0) | (z.1 - z.0)) < 4 && self.takes_shortcuts()) {
            return false;
        }
        let (first, last, start, end) = (chunk_of(low), chunk_of(high), within(low), within(high));
        if first == last {
            return self.is_clear_within(first, start, end);
        }
        // Across one side of a chunk it is two parts. A corner is too rare to be worth four.
        let crossed = last - first;
        let (cut, resumed) = (end | (crossed * 15), start & (crossed - 1));
        crossed.element_sum() == 1 && self.is_clear_within(first, start, cut) & self.is_clear_within(last, resumed, end)
    }

    #[inline(always)]
    fn is_clear_within(&self, chunk: IVec3, from: IVec3, to: IVec3) -> bool {
        let Some(chunk) = self.chunk(chunk) else { return true };
        chunk.is_clear(from, to)
    }

    #[inline(always)]
    pub(super) fn takes_shortcuts(&self) -> bool {
        !self.thorough
    }

    /// Makes every shortcut take the long way, to show that they change nothing.
    #[cfg(test)]
    pub fn without_shortcuts(&mut self) {
        (self.flags, self.sky, self.thorough) = (Flags::ALL, f64::INFINITY, true);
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

/// The first and last cells within 0.00001 of two coordinates, which are below 2^30. It costs less than a floor.
#[inline(always)]
fn rough_cells(a: f64, b: f64) -> (i32, i32) {
    // Adding this leaves a number's whole 2^-20ths in the low bits.
    const FIXER: f64 = 1.5 * (1u64 << 32) as f64;
    let cell = |x: f64| (x.to_bits() >> 20) as i32 ^ i32::MIN;
    let (low, high) = (if a < b { a } else { b }, if a > b { a } else { b });
    (cell(low + (FIXER - 1e-5)), cell(high + (FIXER + 1e-5)))
}
