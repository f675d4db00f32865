//! A creature's step on to a ledge.

use std::fmt;

use super::controlled::Walker;
use super::entity_type::Habitat;
use super::parameter::Parameter;
use super::terrain::{Probe, Solid, has_solid_side};
use crate::arena::Block;
use crate::math::{DVec3, IVec3, dvec3, rounded};

/// Why a creature does not step on to what is in its way. Heights are above its feet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    TooHigh { ledge: f32 },
    NoRoom { ledge: f32 },
    Unsteppable,
    InsideBlock,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::TooHigh { ledge } => write!(f, "the ledge, {} up, is above stepHeight", rounded(ledge.into(), 4)),
            Self::NoRoom { ledge } => write!(
                f,
                "it looks only at the cells that its own box reaches, sees a top {} up, and finds no room there",
                rounded(ledge.into(), 4)
            ),
            Self::Unsteppable => f.write_str("the block has canStep: false, as fences and walls do"),
            Self::InsideBlock => f.write_str("a block overlaps its box, or the stepHeight above its feet"),
        }
    }
}

impl Walker<'_> {
    /// The height to continue the tick from, if the creature steps. `end` is where its move ended.
    #[inline]
    pub(super) fn step(&mut self, end: DVec3, wanted: DVec3) -> Option<f64> {
        let walk = self.input.walk;
        if (walk.x == 0.0 && walk.z == 0.0) || !self.may_step() {
            return None;
        }
        let feet = self.position.y;
        // On a plain floor nothing rises above the feet, so there is no ledge.
        if self.sweeper.solids.iter().all(|solid| solid.bounds.max.y <= feet) {
            return None;
        }
        let first = match self.ledge(walk) {
            Ok(top) => top,
            Err(refusal) => {
                self.footing.refusal = refusal;
                return None;
            }
        };
        let fits = |top: f64, x: f64, z: f64| {
            let room = self.sweeper.hitbox.at(end + dvec3(x, top - feet + 0.03, z));
            (!self.terrain().probe(room, Probe::Strict)).then_some(top)
        };
        let top = fits(first, wanted.x, wanted.z)
            .or_else(|| fits(self.ledge(walk.with_z(0.0)).ok()?, wanted.x, 0.0))
            .or_else(|| fits(self.ledge(walk.with_x(0.0)).ok()?, 0.0, wanted.z));
        if top.is_none() {
            self.footing.refusal = Some(Refusal::NoRoom { ledge: (first - feet) as f32 });
        }
        let lift = f64::from(self.entity().parameters[Parameter::StepUpSpeed] as f32 * self.clock.k());
        top.map(|top| if self.creature.rules.instant_step { top } else { feet + lift })
    }

    #[inline]
    pub(super) fn may_step(&self) -> bool {
        (self.contacts.on_ground || self.contacts.swimming) && self.entity().habitat != Habitat::Underwater
    }

    /// Fences and the like are stepped on only by something five times their height.
    pub(super) fn is_unsteppable(&self, solid: &Solid) -> bool {
        let bars = |block: &Block| {
            let tall = |part: &crate::math::Aabb| self.sweeper.hitbox.height < 5.0 * part.size().y as f32;
            !block.vintage.can_step && block.boxes.first().is_some_and(tall)
        };
        let hollow = || !has_solid_side(solid.block, true) && !has_solid_side(solid.block, false);
        bars(solid.block) || (hollow() && bars(self.terrain().block(solid.cell - IVec3::Y)))
    }

    /// The highest top in the way of `walk` that is within the step height.
    fn ledge(&self, walk: DVec3) -> Result<f64, Option<Refusal>> {
        let (mut body, limit) = (self.sweeper.hitbox.at(self.position), f64::from(self.step_height));
        body.max.y = body.max.y.max(body.min.y + limit);
        let mut best = Err(None);
        for solid in &self.sweeper.solids {
            let inside = solid.bounds.overlaps(&body);
            let meets = (0..3).find(|&axis| solid.bounds.overlaps(&body.shift(DVec3::AXES[axis] * walk[axis])));
            if !inside && meets.is_none() {
                continue;
            }
            let (top, height) = (solid.bounds.max.y, solid.bounds.max.y - body.min.y);
            if self.is_unsteppable(solid) {
                best = best.map_err(|_| Some(Refusal::Unsteppable));
            } else if inside && !solid.block.vintage.allow_step_when_stuck {
                return Err(Some(Refusal::InsideBlock));
            } else if !inside && meets == Some(1) && self.footing.rise > 0.0 {
                return Err(None);
            } else if height > limit {
                best = best.map_err(|_| Some(Refusal::TooHigh { ledge: height as f32 }));
            } else if height > 0.0 {
                best = Ok(best.map_or(top, |best: f64| best.max(top)));
            }
        }
        best
    }
}
