//! What slime, cobwebs, honey and 1.16's lava do to a body that touches them.

use super::mover::{Moved, Moving};
use super::solids::{EPSILON, axis_order};
use crate::arena::{Flags, Fluid};
use crate::math::{Aabb, DVec3, IVec3, cell, cells, dvec3, narrow};

impl Moving<'_> {
    #[inline(always)]
    pub fn apply_block_effects(&mut self, moved: &Moved) {
        if self.state.on_ground && self.velocity.y.abs() < 0.1 && self.is_on_slime() {
            let factor = 0.4 + self.velocity.y.abs() * 0.2;
            self.velocity *= dvec3(factor, 1.0, factor);
        }
        let mut wanted = Flags::COBWEB | Flags::HONEY;
        if !self.rules.lava_by_scan {
            wanted |= Flags::LAVA;
            self.state.immersion.in_lava = false;
        }
        if self.arena.may_have(wanted) {
            let moved = *moved;
            self.aside(move |body| body.touch_along(&moved, wanted));
        }
    }

    fn touch_along(&mut self, moved: &Moved, wanted: Flags) {
        let rules = self.rules;
        if !rules.late_block_effects {
            let margin = if rules.lava_by_scan { EPSILON } else { 0.001 };
            return self.touch(self.state.bounds.grow(-margin), DVec3::ZERO, wanted);
        }
        let mut inner = self.hitbox.at(moved.from).grow(-narrow(1e-5));
        let path = self.position - moved.from;
        if !rules.effects_axis_by_axis {
            return self.touch(inner, path, wanted);
        }
        for axis in axis_order(moved.wanted) {
            self.touch(inner, DVec3::AXES[axis] * path[axis], wanted);
            inner.shift_axis(axis, path[axis]);
        }
    }

    /// Applies each block that `inner` meets while it is carried along `path`.
    fn touch(&mut self, inner: Aabb, path: DVec3, wanted: Flags) {
        let region = inner.stretch(path);
        if !self.arena.may_hold(wanted, &region) {
            return;
        }
        let (low, high) = self.arena.clip(cell(region.min), cell(region.max));
        for at in cells(low, high) {
            let block = self.arena.block(at);
            if !block.is(wanted) || !meets_cell(&inner, path, at) {
                continue;
            }
            if block.is(Flags::HONEY) {
                self.slide_down_honey(at);
            } else if block.is(Flags::LAVA) {
                let top = at.y as f32 + self.arena.fluid_height(at, Fluid::Lava).unwrap_or(0.0);
                self.state.immersion.in_lava |= self.state.bounds.min.y < f64::from(top);
            } else if !self.traits.ignores_cobwebs {
                (self.state.in_cobweb, self.state.fall_distance) = (true, 0.0);
            }
        }
    }

    fn slide_down_honey(&mut self, at: IVec3) {
        // Late effects see a velocity that gravity and drag have already changed, and undo that.
        let late = self.rules.late_block_effects;
        let speed = if late { self.velocity.y / narrow(0.98) + 0.08 } else { self.velocity.y };
        let off_centre = (at.as_dvec3() + 0.5 - self.position).abs() + EPSILON;
        let side = 0.4375 + f64::from(self.hitbox.width / 2.0);
        let below_top = self.position.y <= f64::from(at.y) + 0.9375 - EPSILON;
        if self.state.on_ground || !below_top || speed >= -0.08 || !(off_centre.x > side || off_centre.z > side) {
            return;
        }
        if speed < -0.13 {
            self.velocity *= dvec3(-0.05 / speed, 1.0, -0.05 / speed);
        }
        self.velocity.y = if late { (-0.05 - 0.08) * narrow(0.98) } else { -0.05 };
        self.state.fall_distance = 0.0;
    }
}

/// For a cell inside the path's bounds: whether the box is over it on every axis at one moment.
fn meets_cell(inner: &Aabb, path: DVec3, at: IVec3) -> bool {
    let (near, far) = (at.as_dvec3() - inner.max, at.as_dvec3() + 1.0 - inner.min);
    let (enter, leave) = (0..3).filter(|&axis| path[axis] != 0.0).fold((0.0f64, 1.0f64), |(enter, leave), axis| {
        let (a, b) = (near[axis] / path[axis], far[axis] / path[axis]);
        (enter.max(a.min(b)), leave.min(a.max(b)))
    });
    enter <= leave
}
