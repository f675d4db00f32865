//! The player's step, which senses a ledge ahead and rises before reaching it.

use super::controlled::Walker;
use super::sweep::Solids;
use super::terrain::{Probe, level, narrowed};
use crate::math::{Aabb, DVec3, IVec3, cell, dvec3, last_cell, narrow, sign};

impl<'a> Walker<'a> {
    /// The height to continue the tick from, if the player steps. `end` is where its move ended.
    pub(super) fn step_player(&self, end: DVec3) -> Option<f64> {
        if !self.input.moving || !self.may_step() {
            return None;
        }
        let (walk, hitbox, half) = (self.input.walk, self.sweeper.hitbox, f64::from(self.sweeper.hitbox.width / 2.0));
        let ahead = (walk / walk.length() * self.by_pace(0.75, 0.55, 0.7)).map(|along| along + sign(along) * half);
        let bottom = 0.01 - if self.contacts.hit_vertically || self.controls.jump { 0.0 } else { 0.05 };
        let top = f64::from(self.step_height.max(hitbox.height));
        let sensor =
            Aabb { min: ahead.min(DVec3::splat(-half)).with_y(bottom), max: ahead.max(DVec3::splat(half)).with_y(top) };
        let sensor = narrowed(sensor.shift(self.position));
        let all = self.ledges(sensor);
        if all.is_empty() {
            return None;
        }
        self.rise(end, walk.x, walk.z, &all)
            .or_else(|| {
                self.rise(end, walk.x, 0.0, &self.ledges(Aabb { min: sensor.min.with_z(sensor.max.z), ..sensor }))
            })
            .or_else(|| {
                self.rise(end, 0.0, walk.z, &self.ledges(Aabb { min: sensor.min.with_x(sensor.max.x), ..sensor }))
            })
    }

    fn by_pace(&self, sprinting: f64, sneaking: f64, walking: f64) -> f64 {
        match (self.controls.sprint, self.controls.sneak) {
            (true, _) => sprinting,
            (false, true) => sneaking,
            (false, false) => walking,
        }
    }

    fn ledges(&self, sensor: Aabb) -> Solids<'a> {
        let body = self.sweeper.hitbox.at(self.position);
        let lowest = if self.contacts.hit_vertically { 0.0 } else { -0.05 };
        let (mut ledges, mut stuck) = (Solids::new(), false);
        self.terrain().solids(cell(sensor.min) - IVec3::Y, last_cell(sensor.max) + 1, |solid| {
            let (max, height) = (solid.bounds.max, solid.bounds.max.y - body.min.y);
            if (Aabb { max: max.with_y(level(max.y)), ..solid.bounds }).touches(&sensor) && !self.is_unsteppable(&solid)
            {
                stuck |= solid.bounds.overlaps(&body) && !solid.block.vintage.allow_step_when_stuck;
                if lowest < height && height <= f64::from(self.step_height) {
                    ledges.push(solid);
                }
            }
        });
        if stuck { Solids::new() } else { ledges }
    }

    fn rise(&self, end: DVec3, x: f64, z: f64, ledges: &Solids) -> Option<f64> {
        let length = narrow((z * z + x * x).sqrt());
        let half = |across: f64| narrow((across / if length == 0.0 { 1.0 } else { length } * 0.3).abs() + 0.001);
        let test = Aabb {
            min: dvec3(-half(z), 0.0, -half(x)),
            max: dvec3(half(z), self.sweeper.hitbox.height.into(), half(x)),
        };
        let (body, feet) = (self.sweeper.hitbox.at(self.position), self.position.y);
        let raised = feet + self.by_pace(0.1, 0.025, 0.05) * f64::from(self.clock.k());
        let offers = ledges.iter().map(|ledge| ledge.bounds).filter_map(|ledge| {
            let above = end.clamp(ledge.min, ledge.max).with_y(end.y + (ledge.max.y - feet + 0.03));
            let free = !self.terrain().probe(test.shift(above), Probe::Strict);
            free.then(|| if ledge.touches(&body) { raised } else { raised.min(ledge.max.y + 0.03) })
        });
        offers.reduce(f64::max).map(|offer| offer.max(feet))
    }
}
