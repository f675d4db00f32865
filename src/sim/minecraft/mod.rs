//! Minecraft's 20 Hz schedule.
//!
//! The game ticks its entities one after another. While none can affect another, the order cannot
//! matter and they run in parallel; otherwise they run in spawn order.

mod flight;
mod in_turn;
mod motion;

use bevy::ecs::prelude::*;
use bevy::ecs::schedule::ScheduleLabel;
use flight::fly_projectiles;
use in_turn::tick_in_turn;
use motion::{Motion, Moving, Steered};

use super::columns::each;
use super::errand::{any_busy, look_around, steer};
use super::event::Outbox;
use super::parallel::Work;
use super::{Identity, Stage, TickSystems};
use crate::body::Hitbox;
use crate::minecraft::living::Living;
use crate::minecraft::object::{Object, ObjectKind};
use crate::minecraft::projectile::{Phase, Projectile, ProjectileKind};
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

fn move_mobs(stage: Res<Stage>, outbox: Res<Outbox>, mut mobs: Query<(Moving, Steered, &mut Living, &mut Hitbox)>) {
    let (stage, outbox) = (&*stage, &*outbox);
    each(
        mobs.contiguous_iter_mut(),
        Work::Heavy,
        #[inline(always)]
        |((identity, position, previous, velocity), steered, living, hitbox)| {
            let (mut body, controls) = (Motion::begin(identity, position, previous, velocity), steered.0);
            body.walk(stage, outbox, living, steered);
            living.settle(&stage.arena, controls, *body.position, body.velocity);
            *hitbox = living.mind.hitbox();
        },
    );
}

fn move_objects(stage: Res<Stage>, outbox: Res<Outbox>, mut objects: Query<(Moving, &mut Object)>) {
    each(objects.contiguous_iter_mut(), Work::Heavy, |((identity, position, previous, velocity), object)| {
        Motion::begin(identity, position, previous, velocity).tumble(&stage, &outbox, object);
    });
}
