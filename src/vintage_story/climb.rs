//! Whether a creature has hold of something to climb.

use super::controlled::Walker;
use super::parameter::Parameter;
use super::terrain::narrowed;
use crate::arena::{Flags, SIDES};
use crate::math::{IVec3, cell, ivec3, narrow};

impl Walker<'_> {
    pub(super) fn finds_hold(&self) -> bool {
        let (entity, own) = (self.entity(), cell(self.position));
        if !entity.can_climb_anywhere && !self.terrain().0.may_have(Flags::CLIMBABLE) {
            return false;
        }
        if self.reaches(own, own.y, f64::MIN) {
            return true;
        }
        let threshold = narrow(entity.parameters[Parameter::ClimbAnywhereStepThreshold]);
        let above = if self.contacts.on_ground { threshold + self.position.y - f64::from(own.y) } else { f64::MIN };
        let centre = own + self.leaning();
        !self.contacts.stepping && SIDES.iter().any(|&(_, side)| self.reaches(centre + side, own.y, above))
    }

    /// Whether a column has a climbable box in reach whose top, within its cell, is over `above`.
    fn reaches(&self, column: IVec3, bottom: i32, above: f64) -> bool {
        let (entity, hitbox) = (self.entity(), self.sweeper.hitbox);
        let (body, mut found) = (hitbox.at(self.position), false);
        let top = bottom + hitbox.height.ceil() as i32 - 1;
        self.terrain().solids(column.with_y(bottom), column.with_y(top), |solid| {
            found |= (entity.can_climb_anywhere || solid.block.is(Flags::CLIMBABLE))
                && narrowed(solid.bounds).distance(&body) < f64::from(entity.climb_touch_distance)
                && narrow(solid.bounds.max.y - f64::from(solid.cell.y)) > above;
        });
        found
    }

    /// The neighbouring cell that a wall climber walks towards.
    fn leaning(&self) -> IVec3 {
        let walk = self.input.walk;
        if !self.entity().can_climb_anywhere || walk.length_squared() <= 0.00001 {
            return IVec3::ZERO;
        }
        let faces = SIDES.map(|(_, side)| side).into_iter().chain([IVec3::Y, ivec3(0, -1, 0)]);
        let angles = faces.map(|face| (libm::acos(face.as_dvec3().dot(walk) / narrow(walk.length())) as f32, face));
        angles
            .filter(|(angle, _)| !angle.is_nan())
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(IVec3::ZERO, |(_, face)| face)
    }
}
