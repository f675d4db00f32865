//! Minecraft's 20 Hz schedule.
//!
//! The game ticks its entities one after another. While none can affect another, the order cannot
//! matter and they run in parallel; otherwise they run in spawn order.

use bevy::ecs::change_detection::ContiguousMut;
use bevy::ecs::prelude::*;
use bevy::ecs::schedule::ScheduleLabel;
use itertools::izip;

use super::errand::{Pilot, any_busy, look_around, steer};
use super::event::{Mail, Outbox};
use super::hits::Crowd;
use super::neighbours::Sort;
use super::parallel::{FEW, Work, each, each_piece, pieces};
use super::{Event, Happening, Identity, Stage, TickSystems};
use crate::body::{BodyId, Controls, Hitbox, Position, Previous, StepHeight, Velocity};
use crate::math::{Aabb, DVec3, dvec3};
use crate::minecraft::explosion::Explosion;
use crate::minecraft::living::Living;
use crate::minecraft::object::{Fate, Object, ObjectKind};
use crate::minecraft::projectile::{Impact, Life, Phase, Projectile, ProjectileKind, Struck};
use crate::minecraft::target::{NO_TARGETS, Targets};
use crate::scenario::Knockback;
use crate::vintage_story::controlled::Creature;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct MinecraftTick;

pub fn schedule() -> Schedule {
    let mut schedule = super::schedule(MinecraftTick);
    schedule.add_systems((
        plan.in_set(TickSystems::Begin),
        (look_around::<Living>, steer::<Living>).chain().run_if(any_busy::<Living>).in_set(TickSystems::Control),
        (move_mobs, move_objects, fly_projectiles)
            .chain()
            .run_if(|plan: Res<Plan>| !plan.in_turn)
            .in_set(TickSystems::Move),
        tick_in_turn.run_if(|plan: Res<Plan>| plan.in_turn).in_set(TickSystems::Interact),
    ));
    schedule
}

#[derive(Resource, Default)]
pub struct Plan {
    in_turn: bool,
    may_explode: bool,
    /// Whether a fireball, a wind charge or a pearl with an owner has ever been spawned. Looking costs a pass.
    pub has_had_special_projectiles: bool,
}

/// Whether a projectile's hit on a block can move another body.
pub fn is_special(projectile: &Projectile) -> bool {
    projectile.kind.explodes() || (projectile.kind == ProjectileKind::EnderPearl && projectile.shooter.is_some())
}

fn plan(
    stage: Res<Stage>,
    mut plan: ResMut<Plan>,
    mobs: Query<(), With<Living>>,
    creatures: Query<(), With<Creature>>,
    objects: Query<(&Identity, &Object)>,
    projectiles: Query<&Projectile>,
) {
    let fuse_out = objects
        .iter()
        .any(|(identity, object)| object.kind == ObjectKind::Tnt && identity.age(stage.step) >= object.fuse);
    let special = plan.has_had_special_projectiles && projectiles.iter().any(is_special);
    let has_targets =
        || !mobs.is_empty() || !creatures.is_empty() || objects.iter().any(|(_, object)| object.kind.is_block());
    let may_hit = || has_targets() && projectiles.iter().any(|projectile| projectile.phase == Phase::Flying);
    plan.may_explode = fuse_out || (special && projectiles.iter().any(|projectile| projectile.kind.explodes()));
    plan.in_turn = fuse_out || special || (stage.entity_collisions && (mobs.iter().len() > 1 || may_hit()));
}

/// What every tick needs of a body.
struct Motion<'a> {
    identity: &'a Identity,
    position: &'a mut DVec3,
    velocity: &'a mut DVec3,
}

impl<'a> Motion<'a> {
    #[inline(always)]
    fn begin(
        identity: &'a Identity,
        position: &'a mut Position,
        previous: &mut Previous,
        velocity: &'a mut Velocity,
    ) -> Self {
        previous.0 = position.0;
        Self { identity, position: &mut position.0, velocity: &mut velocity.0 }
    }

    #[inline(always)]
    fn walk(
        &mut self,
        stage: &Stage,
        outbox: &Outbox,
        living: &mut Living,
        (controls, step, pilot): (&Controls, &StepHeight, &mut Pilot),
    ) {
        if let Some(Knockback::Hit { strength, from: [x, z] }) = pilot.knockback.take() {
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

    fn tumble(&mut self, stage: &Stage, outbox: &Outbox, object: &mut Object) -> Fate {
        let fate = object.tick(&stage.arena, self.identity.age(stage.step), self.position, self.velocity);
        if fate != Fate::Stays {
            outbox.remove(self.identity.id);
        }
        fate
    }

    #[inline(always)]
    fn fly(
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
fn report_flight(stage: &Stage, mail: &mut Mail, id: BodyId, phase: Phase, impact: Option<&Impact>) {
    if let Some(&Impact { point, struck: Struck::Block(hit), .. }) = impact {
        let what = Happening::HitBlock(Some(stage.arena.id_at(hit.cell)));
        mail.events.push(Event { body: id, position: point, what });
    }
    if phase == Phase::Removed {
        mail.removals.push(id);
    }
}

type Moving = (&'static Identity, &'static mut Position, &'static mut Previous, &'static mut Velocity);
type Steered = (&'static Controls, &'static StepHeight, &'static mut Pilot);

type MotionColumns<'w> =
    (&'w [Identity], ContiguousMut<'w, Position>, ContiguousMut<'w, Previous>, ContiguousMut<'w, Velocity>);

/// Some rows of a table's [`Moving`] columns. A row of a query costs more to fetch than a short tick does to run.
struct Motions<'w>(&'w [Identity], &'w mut [Position], &'w mut [Previous], &'w mut [Velocity]);

impl<'w> Motions<'w> {
    fn pieces((identities, positions, previous, velocities): MotionColumns<'w>) -> impl Iterator<Item = Self> {
        izip!(identities.chunks(FEW), pieces(positions), pieces(previous), pieces(velocities))
            .map(|(identities, positions, previous, velocities)| Self(identities, positions, previous, velocities))
    }

    #[inline(always)]
    fn begin(&mut self, row: usize) -> Motion<'_> {
        Motion::begin(&self.0[row], &mut self.1[row], &mut self.2[row], &mut self.3[row])
    }
}

fn move_mobs(stage: Res<Stage>, outbox: Res<Outbox>, mut mobs: Query<(Moving, Steered, &mut Living, &mut Hitbox)>) {
    let (stage, outbox) = (&*stage, &*outbox);
    let tables = mobs.contiguous_iter_mut().expect("bodies are stored in tables");
    let rows = tables.flat_map(|(motions, (controls, steps, pilots), livings, hitboxes)| {
        let steering = izip!(controls.chunks(FEW), steps.chunks(FEW), pieces(pilots));
        izip!(Motions::pieces(motions), steering, pieces(livings), pieces(hitboxes))
    });
    each_piece(rows.collect(), |(mut motions, (controls, steps, pilots), livings, hitboxes)| {
        for (row, (controls, step, pilot, living, hitbox)) in
            izip!(controls, steps, pilots, livings, hitboxes).enumerate()
        {
            let mut body = motions.begin(row);
            body.walk(stage, outbox, living, (controls, step, pilot));
            living.settle(&stage.arena, controls, *body.position, body.velocity);
            *hitbox = living.mind.hitbox();
        }
    });
}

fn move_objects(stage: Res<Stage>, outbox: Res<Outbox>, mut objects: Query<(Moving, &mut Object)>) {
    each(&mut objects, Work::Heavy, |((identity, mut position, mut previous, mut velocity), mut object)| {
        Motion::begin(identity, &mut position, &mut previous, &mut velocity).tumble(&stage, &outbox, &mut object);
    });
}

fn fly_projectiles(
    stage: Res<Stage>,
    outbox: Res<Outbox>,
    mut projectiles: Query<(Moving, &mut Projectile, &mut Life)>,
) {
    let (stage, outbox) = (&*stage, &*outbox);
    let tables = projectiles.contiguous_iter_mut().expect("bodies are stored in tables");
    let rows = tables
        .flat_map(|(motions, projectiles, lives)| izip!(Motions::pieces(motions), pieces(projectiles), pieces(lives)));
    each_piece(rows.collect(), |(mut motions, projectiles, lives)| {
        let mut ended = Vec::new();
        for (run, lives) in lives.chunks_mut(64).enumerate() {
            let mut left = awake(lives);
            while left != 0 {
                let place = left.trailing_zeros() as usize;
                let row = run * 64 + place;
                left &= left - 1;
                let impact = motions.begin(row).fly(stage, (&mut projectiles[row], &mut lives[place]), NO_TARGETS);
                if impact.is_some() || projectiles[row].phase == Phase::Removed {
                    ended.push((row, impact));
                }
            }
        }
        // Afterwards, so that the waits for ids that are in no cache overlap.
        let mail = &mut outbox.open();
        for (row, impact) in &ended {
            report_flight(stage, mail, motions.0[*row].id, projectiles[*row].phase, impact.as_ref());
        }
    });
}

/// Counts the tick of those of up to 64 projectiles that rest, many at a time, and gives a bit for each of the others.
#[inline(always)]
fn awake(lives: &mut [Life]) -> u64 {
    let mut bytes = [0u8; 64];
    lives.iter_mut().zip(&mut bytes).for_each(|(life, byte)| *byte = u8::from(!life.rests()));
    // The product brings the low bit of each byte together at the top.
    let pack = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | pack(eight))
}

fn tick_in_turn(plan: Res<Plan>, mut crowd: Crowd, mut steered: Query<Steered>, mut lives: Query<&mut Life>) {
    crowd.gather(plan.may_explode);
    for at in 0..crowd.roster.alive.len() {
        let (id, entity) = crowd.roster.alive[at];
        let Crowd { stage, outbox, neighbours, members, .. } = &mut crowd;
        let Some(mut member) = members.get_mut(entity).ok().filter(|member| member.identity.is_minecraft()) else {
            continue;
        };
        let mut body = Motion::begin(member.identity, &mut member.position, &mut member.previous, &mut member.velocity);
        if let Some(projectile) = &mut member.projectile {
            let Ok(mut life) = lives.get_mut(entity) else { continue };
            let impact = body.fly(stage, (projectile, &mut life), &**neighbours);
            if impact.is_some() || projectile.phase == Phase::Removed {
                report_flight(stage, &mut outbox.open(), id, projectile.phase, impact.as_ref());
            }
            if plan.may_explode {
                let gone = projectile.phase == Phase::Removed;
                neighbours.update(
                    id,
                    *body.position,
                    if gone { Aabb::NOTHING } else { projectile.bounds(*body.position) },
                );
            }
            if let Some(impact) = impact {
                let (identity, projectile) = (member.identity.clone(), projectile.clone());
                crowd.land(&identity, &projectile, &impact);
            }
        } else if let Some(object) = &mut member.object {
            let (fate, feet, rules) = (body.tumble(stage, outbox, object), *body.position, object.rules);
            neighbours.update(id, feet, if fate == Fate::Stays { object.mover.bounds } else { Aabb::NOTHING });
            if fate == Fate::Explodes {
                crowd.explode(id, &Explosion::of_tnt(rules, feet));
            }
        } else if let (Some(living), Ok((controls, step, mut pilot))) = (&mut member.living, steered.get_mut(entity)) {
            body.walk(stage, outbox, living, (controls, step, &mut pilot));
            let (feet, bounds) = (*body.position, living.mover.bounds);
            // Pushing changes only x and z of the velocity, which settling neither reads nor writes.
            living.settle(&stage.arena, controls, feet, body.velocity);
            *member.hitbox = living.mind.hitbox();
            neighbours.update(id, feet, living.mover.bounds);
            if stage.entity_collisions {
                push_neighbours(&mut crowd, id, entity, &bounds);
            }
        }
    }
}

fn push_neighbours(crowd: &mut Crowd, id: BodyId, entity: Entity, bounds: &Aabb) {
    let others = crowd.neighbours.in_order(bounds, |near| near.sort == Sort::Living && near.target.id != id);
    let Some(own) = others.first().and_then(|_| crowd.members.get(entity).ok()) else { return };
    let (arena, feet, mut velocity) = (&crowd.stage.arena, own.position.0, own.velocity.0);
    let Some((rules, pushable)) = own.living.map(|living| (living.mind.rules, living.is_pushable(arena, feet))) else {
        return;
    };
    for near in others {
        let Ok(mut other) = crowd.members.get_mut(near.entity) else { continue };
        let gives_way = other.living.is_some_and(|living| living.is_pushable(arena, near.target.feet));
        if let Some(push) = Living::push(rules, near.target.feet - feet).filter(|_| gives_way) {
            other.velocity.0 += push;
            velocity -= if pushable || !rules.climbers_stand_firm { push } else { DVec3::ZERO };
        }
    }
    crowd.members.get_mut(entity).into_iter().for_each(|mut own| own.velocity.0 = velocity);
}
