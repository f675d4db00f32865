//! The arena as Vintage Story sees it: far from the origin, with boxes in f32.

use crate::arena::{Arena, Block, Flags, Fluid};
use crate::math::{Aabb, DVec3, IVec3, cell, dvec3, floor, ivec3, narrow, sign};

/// Where the arena's origin lies: the middle of a default map, at sea level. The game relies on large
/// coordinates to swallow rounding at contacts.
pub const ORIGIN: DVec3 = dvec3(512_000.0, 110.0, 512_000.0);
const ORIGIN_CELL: IVec3 = ivec3(512_000, 110, 512_000);

/// All coordinates here are the game's.
#[derive(Clone, Copy)]
pub struct Terrain<'a>(pub &'a Arena);

/// One collision box of a block.
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    pub bounds: Aabb,
    pub block: &'a Block,
    pub cell: IVec3,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Probe {
    Touching,
    Strict,
}

/// Rounds to five decimals, as the game does to heights that it compares.
#[inline]
pub fn level(y: f64) -> f64 {
    (y * 1e5).round_ties_even() / 1e5
}

impl<'a> Terrain<'a> {
    #[inline(always)]
    pub fn block(self, at: IVec3) -> &'a Block {
        self.0.block(at - ORIGIN_CELL)
    }

    /// The block `rise` above the feet.
    #[inline(always)]
    pub fn at(self, feet: DVec3, rise: f64) -> &'a Block {
        self.block(cell(feet.with_y(feet.y + rise)))
    }

    /// The block `count` cells above the one that the feet are in.
    #[inline(always)]
    pub fn column(self, feet: DVec3, count: i32) -> &'a Block {
        self.block(cell(feet) + ivec3(0, count, 0))
    }

    #[inline(always)]
    pub fn liquid_level(self, feet: DVec3, rise: f64) -> u8 {
        if self.0.may_have(Flags::FLUID) { self.at(feet, rise).vintage.liquid_level } else { 0 }
    }

    pub fn is_liquid(self, feet: DVec3, count: i32) -> bool {
        self.column(feet, count).vintage.liquid_level > 0
    }

    /// The height of the liquid's surface, looking `above` cells up.
    pub fn surface(self, feet: DVec3, above: i32) -> f32 {
        let own = floor(feet.y) as f32 + f32::from(self.column(feet, 0).vintage.liquid_level) / 8.0;
        (1..=above).filter(|&count| self.is_liquid(feet, count)).fold(own, |surface, _| surface + 1.125)
    }

    pub fn push_vector(self, feet: DVec3) -> [f32; 3] {
        self.column(feet, 0).vintage.push_vector.unwrap_or_else(|| {
            let slope = self.0.slope(cell(feet) - ORIGIN_CELL, Fluid::Water);
            [0.0015 * sign(slope.x) as f32, 0.0, 0.0015 * sign(slope.z) as f32]
        })
    }

    pub fn is_sheltered(self, feet: DVec3) -> bool {
        let at = cell(feet) - ORIGIN_CELL;
        self.0.top(at.x, at.z).is_some_and(|top| f64::from(top + ORIGIN_CELL.y) > feet.y)
    }

    /// Visits each box, in f64, of the cells between two inclusive corners.
    #[inline(always)]
    pub fn solids(self, low: IVec3, high: IVec3, mut visit: impl FnMut(Solid<'a>)) {
        self.0.solids(low - ORIGIN_CELL, high - ORIGIN_CELL, |at, block| {
            let cell = at + ORIGIN_CELL;
            for part in &block.boxes {
                visit(Solid { bounds: part.shift(cell.as_dvec3()), block, cell });
            }
        });
    }

    /// Whether `bounds` meets a block.
    pub fn probe(self, bounds: Aabb, probe: Probe) -> bool {
        let tested = Aabb { min: bounds.min.with_y(level(bounds.min.y)), ..bounds };
        let mut found = false;
        self.solids(cell(bounds.min) - IVec3::Y, cell(bounds.max), |Solid { bounds, .. }| {
            let solid = Aabb { max: bounds.max.with_y(level(bounds.max.y)), ..bounds };
            found |= if probe == Probe::Strict { solid.overlaps(&tested) } else { solid.touches(&tested) };
        });
        found
    }
}

#[inline(always)]
pub fn narrowed(bounds: Aabb) -> Aabb {
    Aabb { min: bounds.min.map(narrow), max: bounds.max.map(narrow) }
}

/// Whether one box covers the whole top, or else the whole bottom, of the block's cell.
pub fn has_solid_side(block: &Block, top: bool) -> bool {
    block.boxes.iter().any(|Aabb { min, max }| {
        min.x <= 0.0 && min.z <= 0.0 && max.x >= 1.0 && max.z >= 1.0 && if top { max.y >= 1.0 } else { min.y <= 0.0 }
    })
}
