//! One body's tick, and what it reports.

use crate::body::{BodyId, Controls, Position, Previous, StepHeight, Velocity};
use crate::math::{DVec3, dvec3};
use crate::minecraft::life::Life;
use crate::minecraft::living::Living;
use crate::minecraft::object::{Fate, Object};
use crate::minecraft::projectile::{Impact, Phase, Projectile, Struck};
use crate::minecraft::target::Targets;
use crate::scenario::Knockback;
use crate::sim::errand::Pilot;
use crate::sim::event::{Mail, Outbox};
use crate::sim::{Event, Happening, Identity, Stage};

pub type Moving = (&'static Identity, &'static mut Position, &'static mut Previous, &'static mut Velocity);
pub type Steered = (&'static Controls, &'static StepHeight, &'static mut Pilot);

/// What every tick needs of a body.
pub struct Motion<'a> {
    identity: &'a Identity,
    pub position: &'a mut DVec3,
    pub velocity: &'a mut DVec3,
}

impl<'a> Motion<'a> {
    #[inline(always)]
    pub fn begin(
        identity: &'a Identity,
        position: &'a mut Position,
        previous: &mut Previous,
        velocity: &'a mut Velocity,
    ) -> Self {
        previous.0 = position.0;
        Self { identity, position: &mut position.0, velocity: &mut velocity.0 }
    }

    #[inline(always)]
    pub fn walk(
        &mut self,
        stage: &Stage,
        outbox: &Outbox,
        living: &mut Living,
        (controls, step, pilot): (&Controls, &StepHeight, &mut Pilot),
    ) {
        // Unlike `take`, this leaves the row unwritten when there is none.
        if let Some(Knockback::Hit { strength, from: [x, z] }) = pilot.knockback.take_if(|_| true) {
            living.knock_back(self.velocity, strength, dvec3(x, 0.0, z));
        }
        let damage = living.tick(&stage.arena, controls, *step, self.position, self.velocity);
        if damage > 0.0 {
            outbox.report(
                self.identity.id,
                *self.position + DVec3::Y * living.mover.bounds.size().y,
                Happening::FallDamage(damage),
            );
        }
    }

    pub fn tumble(&mut self, stage: &Stage, outbox: &Outbox, object: &mut Object) -> Fate {
        let fate = object.tick(&stage.arena, self.identity.age(stage.step), self.position, self.velocity);
        if fate != Fate::Stays {
            outbox.remove(self.identity.id);
        }
        fate
    }

    #[inline(always)]
    pub fn fly(
        &mut self,
        stage: &Stage,
        (projectile, life): (&mut Projectile, &mut Life),
        targets: &(impl Targets + ?Sized),
    ) -> Option<Impact> {
        let age = if targets.exist() { self.identity.age(stage.step) } else { 0 };
        life.tick(
            projectile,
            #[inline(always)]
            |projectile| projectile.tick(&stage.arena, targets, age, self.position, self.velocity),
        )
    }
}

/// Reports a projectile's hit on a block, and its end.
#[inline(always)]
pub fn report_flight(mail: &mut Mail, id: BodyId, phase: Phase, impact: Option<&Impact>) {
    if let Some(&Impact { point, struck: Struck::Block(hit), .. }) = impact {
        let what = Happening::HitBlock(Some(hit.cell));
        mail.events.push(Event { body: id, position: point, what });
    }
    if phase == Phase::Removed {
        mail.removals.push(id);
    }
}
