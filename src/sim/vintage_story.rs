//! Vintage Story's 30 Hz schedule, and the player's 60 Hz one, which runs the same modules.

use bevy::ecs::prelude::*;
use bevy::ecs::schedule::ScheduleLabel;

use super::columns::each;
use super::errand::{Pilot, any_busy, look_around, steer};
use super::event::Outbox;
use super::hits::{Blow, Crowd};
use super::neighbours::{Neighbour, Neighbours, Sort};
use super::parallel::Work;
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

type Seen = (&'static Position, &'static Creature, &'static Contacts, &'static Controls);

fn repulse(
    mut neighbours: ResMut<Neighbours>,
    agents: Query<(Entity, &Identity, &Position, &Creature), With<ServerClock>>,
    mut moved: Query<(&Identity, Seen, &mut Velocity), With<ServerClock>>,
) {
    let agent =
        |position: &Position, creature: &Creature| Agent { position: position.0, size: creature.entity.selection_box };
    // Two agents are within reach only if these boxes overlap.
    let reach =
        |agent: Agent| Aabb::between(agent.position, agent.position).grow(f64::from(agent.size[0]) / 2.0 + 1e-6);
    let members = agents.iter().filter(|(.., creature)| creature.entity.repulsion.is_some());
    neighbours.rebuild(members.map(|(entity, identity, position, creature)| {
        let target =
            Target { id: identity.id, bounds: reach(agent(position, creature)), feet: position.0, can_be_hurt: true };
        Neighbour::new(target, entity, Sort::Creature)
    }));
    if neighbours.len() < 2 {
        return;
    }
    each(moved.contiguous_iter_mut(), Work::Heavy, |(identity, (position, creature, contacts, controls), velocity)| {
        if creature.entity.repulsion == Some(Repulsion::Movable) {
            let near = neighbours.in_order(&reach(agent(position, creature)), |near| near.target.id != identity.id);
            let others = near.iter().filter_map(|near| agents.get(near.entity).ok());
            let others = others.map(|(.., position, creature)| agent(position, creature));
            velocity.0 += agent(position, creature).repulsion(controls.sneak, contacts.on_ground, others);
        }
    });
}

type Beginning =
    (&'static mut Previous, &'static mut Footing, &'static mut Pilot, &'static mut Knockback, &'static mut Input);

fn begin<C: Cadence>(mut mobs: Query<(Seen, &Velocity, &Steering, Beginning), With<C>>) {
    each(mobs.contiguous_iter_mut(), Work::Light, |(seen, velocity, steering, beginning)| {
        let ((position, creature, contacts, controls), (previous, footing, pilot, knockback, input)) =
            (seen, beginning);
        previous.0 = position.0;
        footing.earlier_rise = std::mem::replace(&mut footing.rise, velocity.0.y);
        if let Some(scenario::Knockback::Velocity(pending)) = pilot.knockback.take() {
            knockback.pending = Some(pending.into());
        }
        let held = match creature.entity.is_player() {
            true => Input::of_player(controls),
            false => Input::of_creature(controls, steering, &creature.entity, contacts),
        };
        *input = Input { knockback_pending: knockback.pending.is_some(), ..held };
    });
}

type Factors = (&'static Input, &'static GravityFactor, &'static DragFactors);
type Run<M> = (&'static mut M, &'static mut Effect<M>, &'static mut Velocity);

/// The system of one module.
fn run<M: Module, C: Cadence>(stage: Res<Stage>, mut mobs: Query<(Run<M>, Seen, Factors), With<C>>) {
    let (terrain, world) = (Terrain(&stage.arena), &stage.config);
    each(
        mobs.contiguous_iter_mut(),
        Work::Light,
        #[inline(always)]
        |((module, effect, Velocity(velocity)), seen, (input, gravity, drag))| {
            let (Position(position), creature, contacts, controls) = seen;
            let context = Context {
                terrain,
                world,
                clock: C::CLOCK,
                position,
                creature,
                contacts,
                controls,
                input,
                gravity,
                drag,
            };
            let after = module.apply(&context, *velocity);
            effect.0 = after.map(|after| (after - std::mem::replace(velocity, after)).as_vec3());
        },
    );
}

type Traveller = (&'static Creature, &'static Hitbox, &'static StepHeight, &'static Controls, &'static Input);
type Travelling =
    (&'static mut Position, &'static mut Velocity, &'static mut Contacts, &'static mut Footing, &'static mut Knockback);

fn travel<C: Cadence>(
    stage: Res<Stage>,
    outbox: Res<Outbox>,
    mut mobs: Query<(&Identity, Traveller, Travelling), With<C>>,
) {
    each(mobs.contiguous_iter_mut(), Work::Heavy, |(identity, traveller, travelling)| {
        let (creature, hitbox, &StepHeight(step_height), controls, input) = traveller;
        let (position, velocity, contacts, footing, knockback) = travelling;
        let mut walker = Walker {
            sweeper: Sweeper::new(Terrain(&stage.arena), *hitbox, 1.0),
            clock: C::CLOCK,
            creature,
            step_height,
            controls,
            input,
            contacts,
            footing,
            position: position.0,
            velocity: velocity.0,
        };
        let damage = walker.travel();
        (position.0, velocity.0) = (walker.position, walker.velocity);
        if damage > 0.0 {
            // Any damage leaves a knockback pending, even of nothing, and that cancels coyote time.
            knockback.pending = Some(DVec3::ZERO);
            let head = position.0 - ORIGIN + DVec3::Y * f64::from(hitbox.height);
            outbox.report(identity.id, head, Happening::FallDamage(damage));
        }
    });
}

type Drifting =
    (&'static Identity, &'static mut Passive, &'static mut Position, &'static mut Previous, &'static mut Velocity);

fn move_passives(stage: Res<Stage>, outbox: Res<Outbox>, mut passives: Query<Drifting>) {
    each(passives.contiguous_iter_mut(), Work::Heavy, |(identity, passive, position, previous, velocity)| {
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
