//! Fluid heights and flow, by Minecraft's levels. Arena fluids never spread.

use super::{Arena, Block, Flags, Fluid};
use crate::math::{DVec3, IVec3, ivec3};

/// The horizontal neighbours in the game's order, with their names in block states.
pub const SIDES: [(&str, IVec3); 4] =
    [("north", ivec3(0, 0, -1)), ("east", IVec3::X), ("south", IVec3::Z), ("west", ivec3(-1, 0, 0))];

fn own_height(block: &Block) -> f32 {
    f32::from(if (1..8).contains(&block.fluid_level) { 8 - block.fluid_level } else { 8 }) / 9.0
}

impl Arena {
    /// How much of the cell `fluid` fills, if it is there.
    #[inline]
    pub fn fluid_height(&self, at: IVec3, fluid: Fluid) -> Option<f32> {
        let block = self.block(at);
        block.is(fluid.flag()).then(|| if self.block(at + IVec3::Y).is(fluid.flag()) { 1.0 } else { own_height(block) })
    }

    /// Which way the fluid in a cell runs downhill, not normalised.
    pub fn slope(&self, at: IVec3, fluid: Fluid) -> DVec3 {
        let own = own_height(self.block(at));
        SIDES.iter().fold(DVec3::ZERO, |sum, &(_, side)| {
            let beside = self.block(at + side);
            let drop = if beside.is(fluid.flag()) {
                own - own_height(beside)
            } else if beside.is(Flags::FLUID | Flags::DAM) {
                0.0
            } else {
                let below = self.block(at + side - IVec3::Y);
                if below.is(fluid.flag()) { own - (own_height(below) - 0.888_888_9) } else { 0.0 }
            };
            sum + side.as_dvec3() * f64::from(drop)
        })
    }

    /// Whether the cell's fluid falls along a wall, which is what makes it pull downward.
    pub fn falls_along_wall(&self, at: IVec3, fluid: Fluid) -> bool {
        let wall = |at: IVec3, side: IVec3| {
            let block = self.block(at);
            !block.is(fluid.flag()) && block.has_full_face(side) && !matches!(block.kind(), "ice" | "frosted_ice")
        };
        self.block(at).fluid_level >= 8
            && SIDES.iter().any(|&(_, side)| wall(at + side, side) || wall(at + side + IVec3::Y, side))
    }
}
