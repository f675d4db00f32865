//! A projectile's segment against other bodies.

use super::projectile::{Projectile, ProjectileKind};
use crate::arena::Arena;
use crate::body::BodyId;
use crate::math::{Aabb, DVec3};

/// A body that a projectile can hit, in arena coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub id: BodyId,
    pub bounds: Aabb,
    pub feet: DVec3,
    /// TNT and falling blocks refuse damage, so an arrow bounces off them.
    pub can_be_hurt: bool,
}

pub trait Targets {
    /// False lets a flight skip the search.
    fn exist(&self) -> bool;

    /// Visits the targets that overlap `region`, in any order.
    fn overlapping(&self, region: &Aabb, visit: impl FnMut(&Target));
}

impl Targets for [Target] {
    #[inline(always)]
    fn exist(&self) -> bool {
        !self.is_empty()
    }

    fn overlapping(&self, region: &Aabb, visit: impl FnMut(&Target)) {
        self.iter().filter(|target| target.bounds.overlaps(region)).for_each(visit);
    }
}

/// An empty world.
pub const NO_TARGETS: &[Target] = &[];

fn crossing(bounds: &Aabb, from: DVec3, to: DVec3) -> Option<DVec3> {
    let delta = to - from;
    bounds.entry(from, delta, 1.0).map(|(t, _)| from + t * delta)
}

impl Projectile {
    /// The body that the move from `from` to `to` hits first, and where.
    pub(super) fn find_target(
        &mut self,
        arena: &Arena,
        targets: &(impl Targets + ?Sized),
        age: u32,
        (from, to): (DVec3, DVec3),
        velocity: DVec3,
    ) -> Option<(Target, DVec3)> {
        let growing = self.rules.growing_margin;
        let margin = f64::from(if growing { ((age as f32 - 2.0) / 20.0).clamp(0.0, 0.3) } else { 0.3 });
        let on_real_box = growing && self.kind == ProjectileKind::Arrow;
        let (mut best, mut near_shooter) = (None::<(f64, Target, DVec3)>, false);
        targets.overlapping(&self.bounds(from).stretch(velocity).grow(1.0), |target| {
            if self.spares_shooter && Some(target.id) == self.shooter {
                near_shooter = true;
                return;
            }
            let on_margin = || crossing(&target.bounds.grow(margin), from, to);
            let towards_centre = |start| {
                let centre = target.bounds.centre();
                crossing(&target.bounds, start, arena.cast(start, centre).map_or(centre, |hit| hit.point))
            };
            let point = match on_real_box {
                true => crossing(&target.bounds, from, to).or_else(|| on_margin().and_then(towards_centre)),
                false => on_margin(),
            };
            let Some(point) = point else { return };
            let distance = (if on_real_box { target.feet } else { point } - from).length_squared();
            // At equal distances the earlier spawn wins, whatever the order of the visits.
            if best.is_none_or(|(least, other, _)| (distance, target.id) < (least, other.id)) {
                best = Some((distance, *target, point));
            }
        });
        self.spares_shooter = near_shooter;
        best.map(|(_, target, point)| (target, point))
    }
}
