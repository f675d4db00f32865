//! The push and damage of an explosion. Blocks are never broken.

use super::rules::Rules;
use crate::arena::Arena;
use crate::math::{Aabb, DVec3, dvec3, narrow};

#[derive(Clone, Copy, Debug)]
pub struct Explosion {
    pub rules: &'static Rules,
    pub centre: DVec3,
    pub power: f32,
    /// A wind charge's burst pushes harder and does no damage.
    pub wind: bool,
}

impl Explosion {
    pub fn of_tnt(rules: &'static Rules, feet: DVec3) -> Self {
        Self { rules, centre: feet.with_y(feet.y + narrow(0.98) * 0.0625), power: 4.0, wind: false }
    }

    /// Feet further away than this are not touched.
    pub fn reach(&self) -> f64 {
        f64::from(self.power * 2.0)
    }

    /// The change of velocity and the damage for a body.
    pub fn strike(&self, arena: &Arena, feet: DVec3, eye: f32, bounds: &Aabb) -> Option<(DVec3, f64)> {
        let distance = self.rules.length(feet - self.centre) / self.reach();
        let away = feet.with_y(feet.y + f64::from(eye)) - self.centre;
        let length = self.rules.length(away);
        if distance > 1.0 || length == 0.0 {
            return None;
        }
        let impact = (1.0 - distance) * f64::from(self.exposure(arena, bounds));
        if self.wind {
            return Some((away / length * (impact * narrow(1.22)), 0.0));
        }
        let damage = (impact * impact + impact) / 2.0 * 7.0 * self.reach() + 1.0;
        Some((away / length * impact, if self.rules.wide_explosions { narrow(damage) } else { damage.trunc() }))
    }

    /// The share of a grid of points in the box that can see the centre.
    fn exposure(&self, arena: &Arena, bounds: &Aabb) -> f32 {
        let size = bounds.size();
        let stride = 1.0 / (size * 2.0 + 1.0);
        let shift = ((1.0 - (1.0 / stride).floor() * stride) / 2.0).with_y(0.0);
        let wide = self.rules.wide_explosions;
        let shares = |stride: f64| {
            let next = move |t: &f64| Some(if wide { t + stride } else { narrow(t + stride) });
            std::iter::successors(Some(0.0), next).take_while(|t| *t <= 1.0)
        };
        let (mut seen, mut total) = (0u32, 0u32);
        for x in shares(stride.x) {
            for y in shares(stride.y) {
                for z in shares(stride.z) {
                    let sample = bounds.min + dvec3(x, y, z) * size + shift;
                    seen += u32::from(arena.cast(sample, self.centre).is_none());
                    total += 1;
                }
            }
        }
        seen as f32 / total as f32
    }
}
