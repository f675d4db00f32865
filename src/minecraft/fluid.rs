//! Finding the fluid that a box is in, and its current.

use super::rules::Rules;
use crate::arena::{Arena, Fluid};
use crate::math::{Aabb, DVec3, IVec3, cell, dvec3, ivec3, last_cell, narrow};

fn scan_cells(
    arena: &Arena,
    rules: &Rules,
    bounds: &Aabb,
    fluid: Fluid,
    player: bool,
    velocity: &mut DVec3,
) -> Option<f64> {
    let inner = bounds.grow(-0.001);
    let (low, high) = (cell(inner.min), last_cell(inner.max));
    let (mut depth, mut sum, mut count) = (0.0, DVec3::ZERO, 0);
    for x in low.x..=high.x {
        for y in low.y..=high.y {
            for z in low.z..=high.z {
                let at = ivec3(x, y, z);
                let Some(height) = arena.fluid_height(at, fluid) else { continue };
                let (top, feet) = match rules.wide_fluids {
                    true => (f64::from(y) + f64::from(height), bounds.min.y),
                    false => (f64::from(y as f32 + height), inner.min.y),
                };
                if top >= inner.min.y {
                    depth = f64::max(depth, top - feet);
                    let flow = flow(arena, rules, at, fluid);
                    sum += if depth < 0.4 { flow * depth } else { flow };
                    count += 1;
                }
            }
        }
    }
    let flowing = if rules.wide_fluids { sum.length_squared() >= narrow(1e-5) } else { rules.length(sum) > 0.0 };
    if flowing {
        let mean = sum * (1.0 / f64::from(count));
        let heading = if player { mean } else { rules.unit(if rules.wide_fluids { sum } else { mean }) };
        let mut current = heading * if fluid == Fluid::Water { 0.014 } else { 0.002_333_333_333_333_333_5 };
        // Enough to get past the cut-off for small speeds.
        const LEAST: f64 = 0.004_500_000_000_000_000_5;
        if velocity.x.abs() < 0.003 && velocity.z.abs() < 0.003 && rules.length(current) < LEAST {
            current = rules.unit(current) * LEAST;
        }
        *velocity += current;
    }
    (count > 0).then_some(depth)
}

fn flow(arena: &Arena, rules: &Rules, at: IVec3, fluid: Fluid) -> DVec3 {
    let slope = arena.slope(at, fluid);
    rules.unit(if arena.falls_along_wall(at, fluid) { rules.unit(slope) + dvec3(0.0, -6.0, 0.0) } else { slope })
}

/// The fluids that a body is in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Immersion {
    pub in_water: bool,
    pub in_lava: bool,
    pub water_depth: f64,
    pub lava_depth: f64,
}

/// A box that fluids are looked for in.
pub struct Bather<'a> {
    pub arena: &'a Arena,
    pub rules: &'a Rules,
    pub bounds: &'a Aabb,
    pub player: bool,
    pub known_dry: bool,
}

impl Bather<'_> {
    /// How deep the box is in `fluid`, if at all. The current is added to `velocity`.
    #[inline(always)]
    fn depth(&self, fluid: Fluid, velocity: &mut DVec3) -> Option<f64> {
        if self.known_dry || !self.arena.may_hold(fluid.flag(), self.bounds) {
            return None;
        }
        // Through a copy, so that the caller's can stay in registers.
        let mut pushed = *velocity;
        let depth = scan_cells(self.arena, self.rules, self.bounds, fluid, self.player, &mut pushed);
        *velocity = pushed;
        depth
    }
}

impl Immersion {
    /// Water, then lava if it is wanted.
    #[inline(always)]
    pub fn scan(&mut self, bather: &Bather, lava_too: bool, velocity: &mut DVec3) {
        let depth = bather.depth(Fluid::Water, velocity);
        (self.in_water, self.water_depth) = (depth.is_some(), depth.unwrap_or(0.0));
        if lava_too {
            let skipped = self.in_water && !bather.rules.lava_by_scan;
            self.lava_depth = if skipped { 0.0 } else { bather.depth(Fluid::Lava, velocity).unwrap_or(0.0) };
            self.in_lava = if bather.rules.lava_by_scan { self.lava_depth > 0.0 } else { self.in_lava };
        }
    }
}
