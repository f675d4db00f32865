//! Edits.

use std::sync::Arc;

use bevy::ecs::prelude::*;

use super::bundles::Tuned;
use super::errand::Pilot;
use super::hits::{Blow, Member};
use super::{Identity, Roster, Sim, Stage};
use crate::body::{BodyId, Controls, Position, Velocity};
use crate::error::{Error, Result};
use crate::math::{DVec3, direction};
use crate::minecraft::life::Life;
use crate::minecraft::living::Living;
use crate::minecraft::projectile::Projectile;
use crate::scenario::{Blueprint, Edit, MAX_BODIES};
use crate::vintage_story::controlled::Creature;
use crate::vintage_story::entity_type::EntityType;
use crate::vintage_story::input::Steering;
use crate::vintage_story::parameter::Parameter;
use crate::vintage_story::passive::Passive;
use crate::vintage_story::terrain::Terrain;

impl Sim {
    /// Makes edits that were checked before. One that no longer fits, because its body is gone, does nothing.
    pub(crate) fn apply_all<'a>(&mut self, edits: impl Iterator<Item = &'a Edit>) {
        // Removals in a row share one pass over the roster.
        let mut leaving = Vec::new();
        for edit in edits {
            if let Edit::Remove { body } = edit {
                leaving.extend(self.named(body).iter().map(|(id, _)| *id));
            } else {
                self.despawn(std::mem::take(&mut leaving));
                drop(self.apply(edit));
            }
        }
        self.despawn(leaving);
    }

    /// Makes an edit at once. On an error nothing has changed.
    pub(crate) fn apply(&mut self, edit: &Edit) -> Result<()> {
        match edit {
            Edit::Spawn(spawn) => {
                let blueprint = Blueprint::of(spawn, &mut self.entities)?;
                blueprint.species.entity().into_iter().try_for_each(|entity| self.spec.arena.check_entity(entity))?;
                if self.world.resource::<Roster>().spawns.contains_key(&blueprint.name) {
                    return Err(Error::new(format!("there is already a spawn named `{}`", blueprint.name)));
                } else if self.population() as u64 + u64::from(blueprint.count.unwrap_or(1)) > MAX_BODIES {
                    return Err(Error::new("that would be more than the limit of 2,000,000 bodies"));
                }
                self.spawn(&[Arc::new(blueprint)], None);
            }
            Edit::Remove { .. } => self.apply_all(std::iter::once(edit)),
            Edit::Fill(fill) => {
                fill.apply(Arc::make_mut(&mut self.world.resource_mut::<Stage>().arena))?;
                self.notice_new_blocks();
            }
            &Edit::Tune { ref code, parameter, value } => {
                parameter.check(value)?;
                let mut objects = self.world.query::<&Passive>();
                if parameter == Parameter::GroundDragFactor
                    && objects.iter(&self.world).any(|object| object.entity.code == *code)
                {
                    self.spec.arena.check_ground_drag(value)?;
                }
                self.retune(code, |entity| entity.set(parameter, value));
            }
            Edit::Reload { entity } => {
                let new = self.entities.inline(entity, None)?;
                self.spec.arena.check_entity(&new)?;
                // A body cannot change its clock or its sort in mid-flight.
                self.retune(&new.code, |entity| {
                    *entity = if entity.behavior == new.behavior { EntityType::clone(&new) } else { entity.clone() }
                });
            }
            Edit::Steer { body, controls: control } => self.each_mob(body, |pilot, controls, mut steering, _| {
                if pilot.dismiss() {
                    release(controls, steering.as_deref_mut());
                }
                pilot.knockback = control.knockback.or(pilot.knockback);
                control.apply(controls, steering);
            }),
            Edit::Behave { body, behavior } => self.each_mob(body, |pilot, controls, steering, feet| {
                pilot.dismiss();
                release(controls, steering);
                pilot.send(behavior.clone(), feet);
            }),
            Edit::Shove { body, direction: heading } => {
                let (heading, mut members) =
                    (direction(DVec3::from(*heading).with_y(0.0)), self.world.query::<Member>());
                for (_, entity) in self.named(body) {
                    // As from a player's arm, which is above most creatures' feet.
                    let shove = |mut member: super::hits::MemberItem| {
                        member.take(&Blow::plain(heading, member.feet() - heading + DVec3::Y * 0.5))
                    };
                    members.get_mut(&mut self.world, entity).into_iter().for_each(shove);
                }
            }
            &Edit::Wind { wind, on } => {
                let config = &mut self.world.resource_mut::<Stage>().config;
                (config.wind, config.wind_affected_entity_movement) = (wind.into(), on);
            }
        }
        Ok(())
    }

    /// The living bodies that a name stands for, in spawn order.
    pub(super) fn named(&self, name: &str) -> Vec<(BodyId, Entity)> {
        let roster = self.world.resource::<Roster>();
        let is_named =
            |entity| self.world.get::<Identity>(entity).is_some_and(|identity| *identity.blueprint.name == *name);
        match roster.ids(name) {
            Some(ids) => roster.among(ids).to_vec(),
            None if name.contains('@') => {
                roster.alive.iter().copied().filter(|(_, entity)| is_named(*entity)).collect()
            }
            None => Vec::new(),
        }
    }

    fn each_mob(&mut self, name: &str, change: impl Fn(&mut Pilot, &mut Controls, Option<&mut Steering>, DVec3)) {
        let mut mobs = self.world.query::<(&mut Pilot, &mut Controls, Option<&mut Steering>)>();
        for (id, entity) in self.named(name) {
            let feet = self.body(id).map_or(DVec3::ZERO, |body| body.position());
            if let Ok((mut pilot, mut controls, mut steering)) = mobs.get_mut(&mut self.world, entity) {
                change(&mut pilot, &mut controls, steering.as_deref_mut(), feet);
            }
        }
    }

    fn retune(&mut self, code: &str, change: impl Fn(&mut EntityType)) {
        // Bodies that shared an entity still do.
        let mut last: Option<(Arc<EntityType>, Arc<EntityType>)> = None;
        let mut changed = |old: &Arc<EntityType>| match &last {
            Some((was, now)) if Arc::ptr_eq(was, old) => now.clone(),
            _ => {
                let mut new = EntityType::clone(old);
                change(&mut new);
                last.insert((old.clone(), Arc::new(new))).1.clone()
            }
        };
        let mut creatures = self.world.query::<(Entity, &Creature)>();
        let tuned = creatures.iter(&self.world).filter(|(_, creature)| creature.entity.code == code).map(
            |(entity, creature)| {
                let creature = Creature { entity: changed(&creature.entity), ..creature.clone() };
                (entity, (creature.entity.hitbox(), Tuned::of(creature)))
            },
        );
        let tuned: Vec<_> = tuned.collect();
        self.world.insert_batch(tuned);
        for (mut passive, mut hitbox) in
            self.world.query::<(&mut Passive, &mut crate::body::Hitbox)>().iter_mut(&mut self.world)
        {
            if passive.entity.code == code {
                let entity = changed(&passive.entity);
                *hitbox = entity.hitbox();
                passive.retune(entity);
            }
        }
    }

    /// Stuck arrows fall when their block goes, and players look again at their headroom.
    fn notice_new_blocks(&mut self) {
        let (Stage { arena, seed, step, .. }, world) = (self.stage().clone(), &mut self.world);
        for (identity, mut projectile, mut life, position, mut velocity) in
            world.query::<(&Identity, &mut Projectile, &mut Life, &Position, &mut Velocity)>().iter_mut(world)
        {
            projectile.loosen(&mut life, &arena, position.0, &mut velocity.0, || identity.random(seed, step));
        }
        for (mut passive, position) in world.query::<(&mut Passive, &Position)>().iter_mut(world) {
            passive.stuck = passive.stuck && passive.is_held(Terrain(&arena), position.0);
        }
        world.query::<&mut Living>().iter_mut(world).for_each(|mut living| living.mind.stood_freely = false);
    }
}

/// Lets go of every key and vector, and keeps the heading and the gait.
fn release(controls: &mut Controls, steering: Option<&mut Steering>) {
    *controls = Controls { yaw: controls.yaw, ..Controls::default() };
    steering
        .into_iter()
        .for_each(|steering| *steering = Steering { movespeed: steering.movespeed, ..Steering::default() });
}
