//! The 4 × 4 × 4 cells round a body as bit sets, kept from tick to tick, so that most moves never search the arena.
//!
//! Places in it are rounded to fixed point, so it only tells which cells need no look.

use super::{Arena, Flags, chunk_of};
use crate::math::{Aabb, DVec3, IVec3, cell, ivec3};

/// A bit for each cell of a vicinity. Counting up, they go z outermost, then y, then x.
pub type Cells = u64;

/// Adding this leaves a number's whole 2^-32ths in the low bits.
const FIXER: f64 = 1.5 * (1 << 20) as f64;

/// By axis, the cells whose index on it is at least 0, 1, ... 5, then -2 and -1.
static FROM: [[Cells; 8]; 3] = {
    let mut table = [[0, 0, 0, 0, 0, 0, Cells::MAX, Cells::MAX]; 3];
    let mut at = 0;
    while at < 3 * 4 * 64 {
        let (axis, index, bit) = (at / 256, at / 64 % 4, at % 64);
        table[axis][index] |= ((bit >> (2 * axis) & 3 >= index) as Cells) << bit;
        at += 1;
    }
    table
};

/// A length in 2^-32 blocks. One of more than 500,000 blocks is only known to be that long.
#[inline(always)]
pub const fn fixed(length: f64) -> i64 {
    (length + FIXER).to_bits().wrapping_sub(FIXER.to_bits()) as i64
}

/// Two places on one axis, in 2^-32 blocks from a vicinity's corner.
#[derive(Clone, Copy)]
pub struct Span(pub i64, pub i64);

impl Span {
    #[inline(always)]
    pub fn grow(self, margin: i64) -> Self {
        Self(self.0.wrapping_sub(margin), self.1.wrapping_add(margin))
    }

    #[inline(always)]
    pub fn shift(self, by: i64) -> Self {
        Self(self.0.wrapping_add(by), self.1.wrapping_add(by))
    }

    #[inline(always)]
    pub fn stretch(self, by: i64) -> Self {
        Self(self.0.wrapping_add(by.min(0)), self.1.wrapping_add(by.max(0)))
    }

    /// The layers across `axis` from the one that holds the first place to the one that holds the second.
    /// Neither is more than a block outside.
    #[inline(always)]
    pub fn layers(self, axis: usize) -> Cells {
        FROM[axis][(self.0 >> 32) as usize & 7] & !FROM[axis][((self.1 >> 32) + 1) as usize & 7]
    }
}

/// The cells that a box reaches into, unless it reaches outside.
#[inline(always)]
pub fn cells_of([x, y, z]: [Span; 3]) -> Option<Cells> {
    ((x.0 | x.1 | y.0 | y.1 | z.0 | z.1) >> 34 == 0).then(|| x.layers(0) & y.layers(1) & z.layers(2))
}

/// The lowest cell of each column that has one of `cells`.
#[inline(always)]
pub fn columns_of(cells: Cells) -> Cells {
    let pairs = cells | cells >> 8;
    (pairs | pairs >> 4) & !FROM[1][1]
}

#[derive(Clone, Debug, Default)]
pub struct Vicinity {
    /// [`FIXER`] less the lowest corner.
    fixer: DVec3,
    corner: IVec3,
    /// The arena's when it was read.
    revision: u64,
    /// With boxes, or near a box that reaches outside its own cell.
    pub solid: Cells,
    /// Those of them that are not known to hold one whole cube and nothing else.
    pub partial: Cells,
    /// With fluid, or a slipperiness of their own.
    pub unusual: Cells,
    /// Whether a box that reaches outside its own cell is near.
    pub crowded: bool,
}

impl Vicinity {
    #[inline(always)]
    pub fn is_of(&self, arena: &Arena) -> bool {
        self.revision == arena.revision
    }

    #[inline(always)]
    pub fn place(&self, axis: usize, x: f64) -> i64 {
        (x + self.fixer[axis]).to_bits().wrapping_sub(FIXER.to_bits()) as i64
    }

    #[inline(always)]
    pub fn span(&self, axis: usize, of: &Aabb) -> Span {
        Span(self.place(axis, of.min[axis]), self.place(axis, of.max[axis]))
    }

    /// True only if the block at `at` has the usual slipperiness.
    #[inline(always)]
    pub fn is_ordinary(&self, arena: &Arena, at: IVec3) -> bool {
        let (x, y, z) = (at.x - self.corner.x, at.y - self.corner.y, at.z - self.corner.z);
        (x | y | z) >> 2 == 0 && self.unusual >> (z << 4 | y << 2 | x) & 1 == 0 && self.is_of(arena)
    }

    /// The first of `cells`.
    #[inline(always)]
    pub fn cell(&self, cells: Cells) -> IVec3 {
        let bit = cells.trailing_zeros() as i32;
        self.corner + ivec3(bit & 3, bit >> 2 & 3, bit >> 4)
    }

    /// Moves to hold `region` and as much as it can of the way along `heading`, if the region fits.
    #[inline(never)]
    pub fn move_to(&mut self, arena: &Arena, region: &Aabb, heading: DVec3) -> bool {
        let (low, high) = (cell(region.min - 1e-6), cell(region.max + 1e-6));
        if (high - low).max_element() > 3 || !arena.takes_shortcuts() {
            return false;
        }
        let corner = cell(region.centre() + heading.with_y(0.0) * 5.0 - 1.5).min(low).max(high - 3);
        let crowded = arena.has_oversized(corner - 1, corner + 4);
        let [solid, partial, unusual] = arena.bits_from(corner);
        let (solid, partial) = if crowded { (Cells::MAX, Cells::MAX) } else { (solid, partial) };
        *self = Self {
            fixer: FIXER - corner.as_dvec3(),
            corner,
            revision: arena.revision,
            solid,
            partial,
            unusual,
            crowded,
        };
        true
    }
}

impl Arena {
    /// The solid, partial and unusual cells of the vicinity that starts at `corner`.
    #[inline(always)]
    fn bits_from(&self, corner: IVec3) -> [Cells; 3] {
        let (first, last, mut bits) = (chunk_of(corner), chunk_of(corner + 3), [0; 3]);
        for z in first.z..last.z + 1 {
            for y in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    let Some(chunk) = self.chunk(ivec3(x, y, z)) else { continue };
                    let [solid, partial, unusual] = chunk.bits_from(corner - Self::chunk_corner(ivec3(x, y, z)));
                    bits = [bits[0] | solid, bits[1] | partial, bits[2] | unusual];
                }
            }
        }
        bits
    }

    #[inline(always)]
    fn has_oversized(&self, low: IVec3, high: IVec3) -> bool {
        let mut found = false;
        if self.may_hold(Flags::OVERSIZED, &Aabb { min: low.as_dvec3(), max: high.as_dvec3() }) {
            self.solids(low, high, |_, block| found |= block.is(Flags::OVERSIZED));
        }
        found
    }
}
