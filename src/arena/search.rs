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
        y >= f64::from(self.high.y + 1) && self.takes_shortcuts()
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

    /// True only if no cell with boxes touches the box round a short segment, or nearly does.
    #[inline(always)]
    pub fn is_plainly_clear(&self, from: DVec3, to: DVec3) -> bool {
        let (x, y, z) = (rough_cells(from.x, to.x), rough_cells(from.y, to.y), rough_cells(from.z, to.z));
        let (low, high) = (ivec3(x.0, y.0, z.0), ivec3(x.1, y.1, z.1));
        let is_short = (to - from).length_squared() < 25.0 && from.length_squared() < 1e18;
        let (first, last, start, end) = (chunk_of(low), chunk_of(high), within(low), within(high));
        if !(is_short && first.y == last.y && end.y - start.y < 4 && self.takes_shortcuts()) {
            return false;
        }
        let (mut chunk, mut from, mut bits) = (first, start, 0);
        // Most segments lie in one chunk, and none in more than four.
        loop {
            let to_x = if chunk.x == last.x { end.x } else { 15 };
            let to_z = if chunk.z == last.z { end.z } else { 15 };
            if let Some(chunk) = self.chunk(chunk) {
                bits |= chunk.solid_bits_through((from.x, to_x), start.y, end.y - start.y + 1, (from.z, to_z));
            }
            if chunk.x != last.x {
                (chunk.x, from.x) = (last.x, 0);
            } else if chunk.z != last.z {
                (chunk, from) = (first.with_z(last.z), start.with_z(0));
            } else {
                return bits == 0;
            }
        }
    }

    #[inline(always)]
    pub(super) fn takes_shortcuts(&self) -> bool {
        !self.thorough
    }

    /// Makes every shortcut take the long way, to show that they change nothing.
    #[cfg(test)]
    pub fn without_shortcuts(&mut self) {
        (self.flags, self.thorough) = (Flags::ALL, true);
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
