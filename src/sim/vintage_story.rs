//! Vintage Story's 30 Hz schedule, and the player's 60 Hz one, which runs the same modules.

use bevy::ecs::prelude::*;
use bevy::ecs::query::QueryData;
use bevy::ecs::schedule::ScheduleLabel;

use super::errand::{Pilot, any_busy, look_around, steer};
use super::event::Outbox;
use super::hits::{Blow, Crowd};
use super::neighbours::{Neighbour, Neighbours, Sort};
use super::parallel::{Work, each};
use super::{Happening, Identity, Stage, TickSystems};
use crate::body::{Controls, DragFactors, GravityFactor, Hitbox, Position, Previous, StepHeight, Velocity};
use crate::math::{Aabb, DVec3};
use crate::minecraft::target::Target;
use crate::scenario::{self, Species};
use crate::vintage_story::controlled::{Contacts, Creature, Footing, Walker};
use crate::vintage_story::entity_type::{Class, Repulsion};
use crate::vintage_story::input::{Input, Steering};
use crate::vintage_story::modules::{
    Context, Effect, Gravity, InAir, InLiquid, Knockback, Module, MotionDrag, OnGround, Wind,
};
use crate::vintage_story::passive::Passive;
use crate::vintage_story::repulse::Agent;
use crate::vintage_story::rules::Clock;
use crate::vintage_story::sweep::Sweeper;
use crate::vintage_story::terrain::{ORIGIN, Terrain};

/// Marks the creatures of one clock.
pub trait Cadence: Component + Clone + Default {
    const CLOCK: Clock;
}

#[derive(Component, Clone, Default)]
pub struct ServerClock;

#[derive(Component, Clone, Default)]
pub struct PlayerClock;

impl Cadence for ServerClock {
    const CLOCK: Clock = Clock::SERVER;
}

impl Cadence for PlayerClock {
    const CLOCK: Clock = Clock::PLAYER;
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct VintageStoryTick;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct VintageStoryPlayerTick;

pub fn schedule() -> Schedule {
    let mut schedule = creatures::<ServerClock>(VintageStoryTick);
    schedule.add_systems((
        repulse.run_if(collisions_on).after(steer::<ServerClock>).in_set(TickSystems::Control),
        (move_passives, hit_mobs.run_if(collisions_on)).chain().in_set(TickSystems::Interact),
    ));
    schedule
}

pub fn player_schedule() -> Schedule {
    creatures::<PlayerClock>(VintageStoryPlayerTick)
}

fn collisions_on(stage: Res<Stage>) -> bool {
    stage.entity_collisions
}

fn creatures<C: Cadence>(label: impl ScheduleLabel) -> Schedule {
    // The game's order. Swapping any two can change the trace.
    let modules = (
        run::<Wind, C>,
        run::<OnGround, C>,
        run::<InLiquid, C>,
        run::<InAir, C>,
        run::<Gravity, C>,
        run::<MotionDrag, C>,
        run::<Knockback, C>,
    );
    let mut schedule = super::schedule(label);
    schedule.add_systems((
        (look_around::<C>, steer::<C>).chain().run_if(any_busy::<C>).in_set(TickSystems::Control),
        (begin::<C>, modules.chain(), travel::<C>).chain().in_set(TickSystems::Move),
    ));
    schedule
}

#[derive(QueryData)]
struct Seen {
    position: &'static Position,
    creature: &'static Creature,
    contacts: &'static Contacts,
    controls: &'static Controls,
}

fn repulse(
    mut neighbours: ResMut<Neighbours>,
    agents: Query<(Entity, &Identity, Seen), With<ServerClock>>,
    mut moved: Query<(&Identity, Seen, &mut Velocity), With<ServerClock>>,
) {
    // Two agents are within reach only if these boxes overlap.
    let reach = |agent: &SeenItem| {
        Aabb::between(agent.position.0, agent.position.0)
            .grow(f64::from(agent.creature.entity.selection_box[0]) / 2.0 + 1e-6)
    };
    let members = agents.iter().filter(|(.., agent)| agent.creature.entity.repulsion.is_some()).map(
        |(entity, identity, agent)| {
            Neighbour::new(
                Target { id: identity.id, bounds: reach(&agent), feet: agent.position.0, can_be_hurt: true },
                entity,
                Sort::Creature,
            )
        },
    );
    neighbours.rebuild(members);
    if neighbours.len() < 2 {
        return;
    }
    each(&mut moved, Work::Heavy, |(identity, own, mut velocity)| {
        if own.creature.entity.repulsion == Some(Repulsion::Movable) {
            let agent = |seen: &SeenItem| Agent { position: seen.position.0, size: seen.creature.entity.selection_box };
            let near = neighbours.in_order(&reach(&own), |near| near.target.id != identity.id);
            let others = near.iter().filter_map(|near| agents.get(near.entity).ok()).map(|(.., other)| agent(&other));
            velocity.0 += agent(&own).repulsion(own.controls.sneak, own.contacts.on_ground, others);
        }
    });
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Beginning {
    seen: Seen,
    velocity: &'static Velocity,
    steering: &'static Steering,
    previous: &'static mut Previous,
    footing: &'static mut Footing,
    pilot: &'static mut Pilot,
    knockback: &'static mut Knockback,
    input: &'static mut Input,
}

fn begin<C: Cadence>(mut mobs: Query<Beginning, With<C>>) {
    each(&mut mobs, Work::Light, |mut mob| {
        let SeenItem { position, creature, contacts, controls } = mob.seen;
        mob.previous.0 = position.0;
        mob.footing.earlier_rise = std::mem::replace(&mut mob.footing.rise, mob.velocity.0.y);
        if let Some(scenario::Knockback::Velocity(knockback)) = mob.pilot.bypass_change_detection().knockback.take() {
            mob.knockback.pending = Some(knockback.into());
        }
        let input = match creature.entity.is_player() {
            true => Input::of_player(controls),
            false => Input::of_creature(controls, mob.steering, &creature.entity, contacts),
        };
        *mob.input = Input { knockback_pending: mob.knockback.pending.is_some(), ..input };
    });
}

type Factors = (&'static Input, &'static GravityFactor, &'static DragFactors);
type Run<M> = (&'static mut M, &'static mut Effect<M>, &'static mut Velocity);

/// The system of one module.
fn run<M: Module, C: Cadence>(stage: Res<Stage>, mut mobs: Query<(Run<M>, Seen, Factors), With<C>>) {
    let (terrain, world) = (Terrain(&stage.arena), &stage.config);
    each(&mut mobs, Work::Light, |((mut module, mut effect, mut velocity), seen, (input, gravity, drag))| {
        let SeenItem { position, creature, contacts, controls } = seen;
        let context = Context {
            terrain,
            world,
            clock: C::CLOCK,
            position: &position.0,
            creature,
            contacts,
            controls,
            input,
            gravity,
            drag,
        };
        let velocity = &mut velocity.bypass_change_detection().0;
        let after = module.bypass_change_detection().apply(&context, *velocity);
        effect.bypass_change_detection().0 = after.map(|after| (after - std::mem::replace(velocity, after)).as_vec3());
    });
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Travelling {
    identity: &'static Identity,
    creature: &'static Creature,
    hitbox: &'static Hitbox,
    step_height: &'static StepHeight,
    controls: &'static Controls,
    input: &'static Input,
    position: &'static mut Position,
    velocity: &'static mut Velocity,
    contacts: &'static mut Contacts,
    footing: &'static mut Footing,
    knockback: &'static mut Knockback,
}

fn travel<C: Cadence>(stage: Res<Stage>, outbox: Res<Outbox>, mut mobs: Query<Travelling, With<C>>) {
    each(&mut mobs, Work::Heavy, |mut mob| {
        let mut walker = Walker {
            sweeper: Sweeper::new(Terrain(&stage.arena), *mob.hitbox, 1.0),
            clock: C::CLOCK,
            creature: mob.creature,
            step_height: mob.step_height.0,
            controls: mob.controls,
            input: mob.input,
            contacts: &mut mob.contacts,
            footing: &mut mob.footing,
            position: mob.position.0,
            velocity: mob.velocity.0,
        };
        let damage = walker.travel();
        (mob.position.0, mob.velocity.0) = (walker.position, walker.velocity);
        if damage > 0.0 {
            // Any damage leaves a knockback pending, even of nothing, and that cancels coyote time.
            mob.knockback.pending = Some(DVec3::ZERO);
            outbox.report(
                mob.identity.id,
                mob.position.0 - ORIGIN + DVec3::Y * f64::from(mob.hitbox.height),
                Happening::FallDamage(damage),
            );
        }
    });
}

type Drifting =
    (&'static Identity, &'static mut Passive, &'static mut Position, &'static mut Previous, &'static mut Velocity);

fn move_passives(stage: Res<Stage>, outbox: Res<Outbox>, mut passives: Query<Drifting>) {
    each(&mut passives, Work::Heavy, |(identity, mut passive, mut position, mut previous, mut velocity)| {
        previous.0 = position.0;
        if passive.tick(Terrain(&stage.arena), &stage.config, &mut position.0, &mut velocity.0) {
            outbox.report(identity.id, position.0 - ORIGIN, Happening::HitBlock(None));
        }
    });
}

/// The game gives no rule for this: a missile hits the first mob whose box, grown by half the missile's size, it crosses.
fn hit_mobs(mut crowd: Crowd, mut passives: Query<(Entity, &Identity, &mut Passive)>) {
    let in_flight = |passive: &Passive| passive.entity.class.is_missile() && passive.speed_before > 0.02;
    let mut missiles: Vec<_> = passives
        .iter()
        .filter(|(.., passive)| in_flight(passive))
        .map(|(entity, identity, _)| (identity.id, entity))
        .collect();
    if missiles.is_empty() {
        return;
    }
    missiles.sort_unstable();
    crowd.gather(false);
    for (id, entity) in missiles {
        let (Ok((_, identity, mut passive)), Ok(mut own)) = (passives.get_mut(entity), crowd.members.get_mut(entity))
        else {
            continue;
        };
        let (from, to, half) = (own.previous.0 - ORIGIN, own.feet(), f64::from(own.hitbox.width) / 2.0);
        let (mut first, mut spared) = (None::<(f64, crate::body::BodyId)>, None);
        crowd.neighbours.visit(&Aabb::between(from, to).grow(half + 1e-6), |near| {
            let bounds = near.target.bounds.grow(half);
            let crossing = if bounds.contains(from) {
                Some(0.0)
            } else {
                bounds.entry(from, to - from, 1.0).map(|(share, _)| share)
            };
            if Some(near.target.id) == passive.spared {
                spared = passive.spared;
            } else if let Some(hit) = crossing
                .map(|share| (share, near.target.id))
                .filter(|hit| near.sort != Sort::Block && first.is_none_or(|first| *hit < first))
            {
                first = Some(hit);
            }
        });
        passive.spared = spared;
        let (Some((share, victim)), &Species::Passive { damage, .. }) = (first, &identity.blueprint.species) else {
            continue;
        };
        let point = from + (to - from) * share;
        own.position.0 = point + ORIGIN;
        crowd.outbox.report(id, point, Happening::HitBody { victim, damage });
        crowd.outbox.remove(id);
        let blow = Blow::plain(to - from, from);
        let blow = match passive.entity.class {
            Class::Projectile => Blow {
                strength: (f64::from(passive.entity.weight.unwrap_or(0.1)) * passive.speed_before * 10.0)
                    .clamp(0.0, 500.0),
                ..blow
            },
            _ => Blow { lift: 1.0 / 3.0, ..blow },
        };
        crowd.hurt(victim, damage, Some(&blow));
    }
}
