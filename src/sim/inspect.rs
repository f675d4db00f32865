//! What the last tick did to one body, for people.

use std::sync::Arc;

use bevy::ecs::prelude::*;

use super::{Roster, Sim};
use crate::body::{BodyId, Velocity};
use crate::math::DVec3;
use crate::minecraft::living::{Ledger, Living};
use crate::minecraft::projectile::{Phase, Projectile};
use crate::vintage_story::controlled::{Contacts, Creature, Footing};
use crate::vintage_story::entity_type::EntityType;
use crate::vintage_story::modules::{Effect, Gravity, InAir, InLiquid, Knockback, Module, MotionDrag, OnGround, Wind};
use crate::vintage_story::passive::Passive;
use crate::vintage_story::step::Refusal;

#[derive(Default)]
pub struct Details {
    pub flags: Vec<(&'static str, bool)>,
    /// What each part of the tick added to the velocity, or `None` if it did not run.
    pub changes: Vec<(&'static str, Option<DVec3>)>,
    pub refusal: Option<Refusal>,
    /// A Vintage Story body's entity, with any tuning.
    pub entity: Option<Arc<EntityType>>,
}

fn effect<M: Module>(body: EntityRef) -> (&'static str, Option<DVec3>) {
    (M::NAME, body.get::<Effect<M>>().and_then(|effect| effect.0).map(|added| added.as_dvec3()))
}

impl Sim {
    pub(crate) fn details(&self, id: BodyId) -> Option<Details> {
        let body = self.world.entity(self.world.resource::<Roster>().entity(id)?);
        let (velocity, mut details) = (body.get::<Velocity>()?.0, Details::default());
        let passive = body.get::<Passive>();
        if let Some(contacts) = body.get::<Contacts>().or(passive.map(|passive| &passive.contacts)) {
            details.flags = vec![
                ("on ground", contacts.on_ground),
                ("against wall", contacts.hit_horizontally),
                ("feet in liquid", contacts.feet_in_liquid),
                ("swimming", contacts.swimming),
                ("climbing", contacts.climbing),
                passive.map_or(("stepping", contacts.stepping), |passive| ("stuck", passive.stuck)),
            ];
            details.entity = passive.map(|passive| passive.entity.clone());
        }
        if let Some(creature) = body.get::<Creature>() {
            let modules = [
                effect::<Wind>,
                effect::<OnGround>,
                effect::<InLiquid>,
                effect::<InAir>,
                effect::<Gravity>,
                effect::<MotionDrag>,
                effect::<Knockback>,
            ];
            details.changes = modules.map(|effect| effect(body)).into();
            details.refusal = body.get::<Footing>()?.refusal;
            details.entity = Some(creature.entity.clone());
        }
        if let Some(Living { mover, mind }) = body.get::<Living>() {
            let Ledger { at_start, before_move, after_move, gravity } = mind.ledger;
            let gravity = DVec3::Y * gravity;
            let parts = [
                ("Input", before_move - at_start),
                ("Collision", after_move - before_move),
                ("Gravity", gravity),
                ("Drag", velocity - after_move - gravity),
            ];
            details.changes = parts.map(|(name, change)| (name, Some(change))).into();
            details.flags = vec![
                ("on ground", mover.on_ground),
                ("against wall", mover.against_wall),
                ("in water", mover.immersion.in_water),
                ("in lava", mover.immersion.in_lava),
                ("in cobweb", mover.in_cobweb),
                ("sprinting", mind.sprinting),
            ];
        }
        if let Some(projectile) = body.get::<Projectile>() {
            let flying = projectile.phase == Phase::Flying;
            details.flags = vec![("in water", projectile.in_water), ("stuck", !flying)];
            let [gravity, drag] = projectile.last_changes(velocity);
            details.changes = vec![("Gravity", flying.then_some(gravity)), ("Drag", flying.then_some(drag))];
        }
        Some(details)
    }
}
