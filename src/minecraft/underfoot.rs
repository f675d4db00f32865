//! The block that a body stands on, which gives its slipperiness, its factors and its landing.

use super::mover::Moving;
use super::nearby;
use super::solids::{EPSILON, gather};
use crate::arena::{Block, Flags};
use crate::math::{Aabb, DVec3, IVec3, cell, dvec3, floor, narrow};

impl<'a> Moving<'a> {
    #[inline(always)]
    pub(super) fn find_support(&mut self, made: DVec3) {
        if !self.state.on_ground {
            (self.state.support, self.state.lost_support) = (None, false);
            return;
        }
        let cube = nearby::cube_under(self.arena, &self.state.vicinity, self.position);
        let found = if cube.is_some() { cube } else { self.aside(move |body| body.search_for_support(made)) };
        (self.state.support, self.state.lost_support) = (found, found.is_none());
    }

    fn search_for_support(&self, made: DVec3) -> Option<IVec3> {
        let Aabb { min, max } = self.state.bounds;
        let sole = Aabb { min: min.with_y(min.y - 1e-6), max: max.with_y(min.y) };
        let before = || self.nearest_block(&sole.shift(dvec3(-made.x, 0.0, -made.z)));
        self.nearest_block(&sole).or_else(|| if self.state.lost_support { None } else { before() })
    }

    fn nearest_block(&self, region: &Aabb) -> Option<IVec3> {
        let (mut best, mut least) = (None, f64::MAX);
        gather(self.arena, region, |at, _| {
            let distance = (at.as_dvec3() + 0.5 - self.position).length_squared();
            let wins_tie = |other: IVec3| (at.y, at.z, at.x) > (other.y, other.z, other.x);
            if distance < least || (distance == least && best.is_none_or(wins_tie)) {
                (best, least) = (Some(at), distance);
            }
        });
        best
    }

    /// The block `depth` under the feet, in the column of the block stood on.
    #[inline(always)]
    pub fn block_under(&self, depth: f64) -> &'a Block {
        let y = floor(self.position.y - depth);
        let Some(support) = self.state.support else { return self.arena.block(cell(self.position).with_y(y)) };
        let tall = if depth <= 0.5 { Flags::WALL_OR_GATE | Flags::FENCE } else { Flags::WALL_OR_GATE };
        let stays = self.arena.may_have(tall) && self.arena.block(support).is(tall);
        self.arena.block(if stays { support } else { support.with_y(y) })
    }

    /// The block that gives slipperiness and factors.
    #[inline(always)]
    pub fn block_below(&self) -> &'a Block {
        self.block_under(if self.rules.support_cell { narrow(0.500_001) } else { 0.5 + EPSILON })
    }

    #[inline(always)]
    pub fn slipperiness(&self) -> f32 {
        let on_top = self.state.support.filter(|at| self.position.y == f64::from(at.y + 1));
        match on_top.is_some_and(|at| self.state.vicinity.is_ordinary(self.arena, at)) {
            true => Block::SLIPPERINESS,
            false => self.block_below().slipperiness,
        }
    }

    pub fn landing_block(&self) -> &'a Block {
        let block = self.block_under(narrow(0.2));
        if self.rules.support_cell || block.kind() != "air" {
            return block;
        }
        let lower = self.arena.block(cell(self.position.with_y(self.position.y - narrow(0.2))) - IVec3::Y);
        if lower.is(Flags::FENCE | Flags::WALL_OR_GATE) { lower } else { block }
    }

    /// The factor of the block at the feet, or if that is 1, of the block below.
    pub fn factor(&self, of: impl Fn(&Block) -> f32) -> f32 {
        let inside = of(self.arena.block_at(self.position));
        if inside == 1.0 { of(self.block_below()) } else { inside }
    }
}
