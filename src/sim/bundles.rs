//! The components of each sort of body. This one list drives spawning and snapshots.

use std::sync::Arc;

use bevy::ecs::bundle::NoBundleEffect;
use bevy::ecs::prelude::*;

use super::errand::Pilot;
use super::minecraft::{Plan, is_special};
use super::vintage_story::{Cadence, PlayerClock, ServerClock};
use super::{Identity, Roster, Sim};
use crate::body::{BodyId, Controls, DragFactors, GravityFactor, Hitbox, Position, Previous, StepHeight, Velocity};
use crate::math::DVec3;
use crate::minecraft::life::Life;
use crate::minecraft::living::Living;
use crate::minecraft::mover::Mover;
use crate::minecraft::object::Object;
use crate::minecraft::projectile::Projectile;
use crate::scenario::{Blueprint, Species};
use crate::vintage_story::controlled::{Contacts, Creature, Footing};
use crate::vintage_story::input::{Input, Steering};
use crate::vintage_story::modules::{Effect, Gravity, InAir, InLiquid, Knockback, MotionDrag, OnGround, Wind};
use crate::vintage_story::parameter::Parameter;
use crate::vintage_story::passive::Passive;
use crate::vintage_story::rules::Clock;
use crate::vintage_story::terrain::{ORIGIN, Terrain};

/// A set of components that can be copied out of a body.
pub trait Parts: Bundle<Effect: NoBundleEffect> + Clone {
    fn copy(body: EntityRef) -> Self;
}

macro_rules! parts {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $part:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Bundle, Clone)]
        pub struct $name { $(pub $field: $part),* }

        impl Parts for $name {
            fn copy(body: EntityRef) -> Self {
                Self { $($field: body.get::<$part>().expect("a body has all of its parts").clone()),* }
            }
        }
    )*};
}

parts! {
    Common { identity: Identity, position: Position, previous: Previous, velocity: Velocity, hitbox: Hitbox }
    Steered { controls: Controls, pilot: Pilot }
    ProjectileParts { projectile: Projectile, life: Life }
    ObjectParts { object: Object }
    LivingParts { living: Living, step_height: StepHeight }
    PassiveParts { passive: Passive }
    /// What an entity file decides. Tuning replaces these, and leaves the rest running.
    Tuned {
        creature: Creature,
        gravity_factor: GravityFactor,
        drag_factors: DragFactors,
        step_height: StepHeight,
        in_air: InAir,
        motion_drag: MotionDrag,
    }
    CreatureParts {
        contacts: Contacts,
        footing: Footing,
        steering: Steering,
        input: Input,
        wind: Wind,
        on_ground: OnGround,
        in_liquid: InLiquid,
        gravity: Gravity,
        knockback: Knockback,
    }
    Effects {
        wind: Effect<Wind>,
        on_ground: Effect<OnGround>,
        in_liquid: Effect<InLiquid>,
        in_air: Effect<InAir>,
        gravity: Effect<Gravity>,
        motion_drag: Effect<MotionDrag>,
        knockback: Effect<Knockback>,
    }
}

impl<A: Parts, B: Parts> Parts for (A, B) {
    fn copy(body: EntityRef) -> Self {
        (A::copy(body), B::copy(body))
    }
}

impl<C: Cadence> Parts for Clocked<C> {
    fn copy(_: EntityRef) -> Self {
        Self::default()
    }
}

#[derive(Bundle, Clone, Default)]
pub struct Clocked<C: Cadence>(C);

pub type LivingBody = (Steered, LivingParts);
pub type CreatureBody<C> = ((Steered, Clocked<C>), (Tuned, (CreatureParts, Effects)));

impl Tuned {
    pub fn of(creature: Creature) -> Self {
        let values = &creature.entity.parameters;
        let air = if creature.rules.reads_air_drag_factor {
            Parameter::AirDragFactor
        } else {
            Parameter::AirDragFallingFactor
        };
        let drag_factors = DragFactors {
            ground: values[Parameter::GroundDragFactor],
            wall: values[Parameter::WallDragFactor],
            air: values[air],
            water: values[Parameter::WaterDragFactor],
        };
        Self {
            gravity_factor: GravityFactor(values[Parameter::GravityFactor]),
            step_height: StepHeight(values[Parameter::StepHeight] as f32),
            in_air: InAir { air_moving_strength: values[Parameter::AirMovingStrength] as f32 },
            motion_drag: MotionDrag::new(
                if creature.entity.is_player() { Clock::PLAYER } else { Clock::SERVER },
                &drag_factors,
            ),
            drag_factors,
            creature,
        }
    }
}

fn steered(blueprint: &Blueprint, feet: DVec3) -> Steered {
    Steered { controls: Controls { sneak: blueprint.sneak, ..Controls::default() }, pilot: Pilot::new(blueprint, feet) }
}

fn creature<C: Cadence>(blueprint: &Blueprint, tuned: &Tuned, position: DVec3) -> CreatureBody<C> {
    let (contacts, input, wind, on_ground, in_liquid, knockback) = Default::default();
    let footing = Footing { fall_from: position.y, rise: 0.0, earlier_rise: 0.0, refusal: None };
    let steering = Steering { movespeed: tuned.creature.entity.usual_movespeed(), ..Steering::default() };
    let parts =
        CreatureParts { contacts, footing, steering, input, wind, on_ground, in_liquid, gravity: Gravity, knockback };
    let (wind, on_ground, in_liquid, in_air, gravity, motion_drag, knockback) = Default::default();
    let effects = Effects { wind, on_ground, in_liquid, in_air, gravity, motion_drag, knockback };
    ((steered(blueprint, position - ORIGIN), Clocked::default()), (tuned.clone(), (parts, effects)))
}

impl Sim {
    /// Makes each blueprint's bodies. `shooter` is given for what a behaviour shoots.
    pub(super) fn spawn(&mut self, blueprints: &[Arc<Blueprint>], shooter: Option<BodyId>) {
        if shooter.is_none() {
            // Names come first, so that a projectile can name a shooter that is spawned after it.
            let mut roster = self.world.resource_mut::<Roster>();
            let (mut next, spawns) = (roster.next_id, Arc::make_mut(&mut roster.spawns));
            spawns.extend(blueprints.iter().map(|blueprint| {
                let first = next;
                next += blueprint.count.unwrap_or(1);
                (blueprint.name.clone(), first..next)
            }));
        }
        for blueprint in blueprints {
            let named = blueprint.shooter.as_ref().and_then(|name| self.world.resource::<Roster>().ids(name));
            self.spawn_species(blueprint, shooter.or(named.map(|ids| BodyId(ids.start))));
        }
        self.build_schedules();
        self.bodies.update_archetypes(&self.world);
    }

    fn spawn_species(&mut self, blueprint: &Arc<Blueprint>, shooter: Option<BodyId>) {
        let on_ground = blueprint.on_ground;
        match &blueprint.species {
            Species::Projectile { projectile, .. } => {
                let mut projectile = projectile.clone();
                projectile.shooter = shooter;
                self.world.resource_mut::<Plan>().has_had_special_projectiles |= is_special(&projectile);
                self.spawn_each(blueprint, |_| ProjectileParts {
                    projectile: projectile.clone(),
                    life: Life::default(),
                });
            }
            &Species::Object { rules, kind, fuse } => self.spawn_each(blueprint, |common| ObjectParts {
                object: Object { rules, kind, fuse, mover: Mover::new(common.position.0, kind.hitbox(), on_ground) },
            }),
            &Species::Living { rules, mob, attributes } => self.spawn_each(blueprint, |common| {
                let living = Living::new(rules, mob, attributes, common.position.0, on_ground, blueprint.sneak);
                common.hitbox = living.mind.hitbox();
                (
                    steered(blueprint, common.position.0),
                    LivingParts { living, step_height: StepHeight(attributes.step_height) },
                )
            }),
            Species::Creature { rules, entity, walk_speed } => {
                let tuned = Tuned::of(Creature { entity: entity.clone(), rules: *rules, walk_speed: *walk_speed });
                if entity.is_player() {
                    self.spawn_each(blueprint, |common| creature::<PlayerClock>(blueprint, &tuned, common.position.0));
                } else {
                    self.spawn_each(blueprint, |common| creature::<ServerClock>(blueprint, &tuned, common.position.0));
                }
            }
            Species::Passive { entity, density, .. } => {
                let arena = self.arena().clone();
                self.spawn_each(blueprint, |common| {
                    let mut passive = Passive::new(entity.clone(), *density, Terrain(&arena), common.position.0);
                    passive.spared = shooter;
                    PassiveParts { passive }
                });
            }
        }
    }

    fn spawn_each<B: Parts>(&mut self, blueprint: &Arc<Blueprint>, make: impl Fn(&mut Common) -> B) {
        let (seed, period, count) = (self.stage().seed, blueprint.species.period(), blueprint.count.unwrap_or(1));
        let (first, born) = (self.world.resource::<Roster>().next_id, self.steps() / period);
        let body = |index| {
            let (feet, velocity) = blueprint.start(seed, index);
            let position = if blueprint.game.is_minecraft() { feet } else { feet + ORIGIN };
            let mut common = Common {
                identity: Identity {
                    id: BodyId(first + index),
                    blueprint: blueprint.clone(),
                    index,
                    born,
                    period: period as u8,
                },
                position: Position(position),
                previous: Previous(position),
                velocity: Velocity(velocity),
                hitbox: blueprint.species.hitbox(),
            };
            let parts = make(&mut common);
            (common, parts)
        };
        let entities: Vec<Entity> = self.world.spawn_batch((0..count).map(body)).collect();
        let mut roster = self.world.resource_mut::<Roster>();
        roster.alive.extend((first..).map(BodyId).zip(entities));
        roster.next_id += count;
        roster.periods[period as usize - 1] = true;
    }
}
