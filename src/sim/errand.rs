//! Scripts and behaviours. Both only write controls: the games' own AI is not simulated.

use std::sync::Arc;

use bevy::ecs::prelude::*;

use super::columns::each;
use super::event::Outbox;
use super::parallel::Work;
use super::view::Viewed;
use super::{Identity, Roster, Stage};
use crate::body::{Controls, Position};
use crate::math::{DVec3, Stream, dvec3, horizontal_squared, pitch_of, yaw_of};
use crate::minecraft::input::Pose;
use crate::minecraft::launch::{Aim, Launch, Mark};
use crate::minecraft::living::Living;
use crate::scenario::{Behavior, Blueprint, Knockback, STEP_RATE, Species};
use crate::vintage_story::controlled::Creature;
use crate::vintage_story::entity_type::Habitat;
use crate::vintage_story::input::Steering;
use crate::vintage_story::terrain::ORIGIN;

#[derive(Component, Clone, Debug)]
pub struct Pilot {
    /// The next entry of the script, and the tick in which it is due.
    cursor: usize,
    due: u32,
    /// For the body's next tick.
    pub knockback: Option<Knockback>,
    errand: Option<Box<Errand>>,
}

#[derive(Clone, Debug)]
struct Errand {
    behavior: Arc<Behavior>,
    home: DVec3,
    goal: Option<DVec3>,
    /// The step at which a wanderer picks a new goal.
    restless_at: u32,
    /// What a shooter aims at.
    mark: Option<DVec3>,
}

impl Pilot {
    pub fn new(blueprint: &Blueprint, feet: DVec3) -> Self {
        let mut pilot = Self { cursor: 0, due: 0, knockback: None, errand: None };
        blueprint.behavior.iter().for_each(|behavior| pilot.send(behavior.clone(), feet));
        pilot
    }

    pub fn send(&mut self, behavior: Arc<Behavior>, home: DVec3) {
        self.errand =
            Some(Box::new(Errand { goal: behavior.go_to.map(Into::into), behavior, home, restless_at: 0, mark: None }));
    }

    /// Ends the script and the behaviour. Says whether there was either.
    pub fn dismiss(&mut self) -> bool {
        let busy = self.is_busy();
        (self.errand, self.due) = (None, u32::MAX);
        busy
    }

    fn is_busy(&self) -> bool {
        self.errand.is_some() || self.due != u32::MAX
    }
}

pub fn any_busy<Mob: Component>(pilots: Query<&Pilot, With<Mob>>) -> bool {
    pilots.contiguous_iter().expect("bodies are stored in tables").any(|pilots| pilots.iter().any(Pilot::is_busy))
}

/// Finds the bodies that behaviours follow or shoot at, and fires.
pub fn look_around<Mob: Component>(
    stage: Res<Stage>,
    roster: Res<Roster>,
    outbox: Res<Outbox>,
    mut pilots: Query<(Entity, &mut Pilot), With<Mob>>,
    bodies: Query<Viewed>,
    eyes: Query<&Living>,
) {
    for (entity, mut pilot) in &mut pilots {
        let Some(errand) = &mut pilot.bypass_change_detection().errand else { continue };
        let find = |name: &String| {
            let (_, entity) = roster.first(name)?;
            Some((super::view::read(bodies.get(entity).ok()?, stage.step), entity))
        };
        if let Some(name) = &errand.behavior.follow {
            errand.goal = find(name).map(|(body, _)| body.position());
        }
        let victim = errand.behavior.shoot.as_ref().and_then(find);
        errand.mark = victim.map(|(body, _)| body.position());
        let Some((victim, victim_entity)) = victim else { continue };
        let Ok(own) = bodies.get(entity) else { continue };
        let own = super::view::read(own, stage.step);
        let interval = (errand.behavior.interval.unwrap_or(2.0) * 20.0).round() as u32;
        let (Species::Living { rules, .. }, Some(preset)) = (own.species(), own.species().weapon()) else { continue };
        if own.tick().is_multiple_of(interval) {
            let height = victim.state.hitbox.height;
            let eye = eyes.get(victim_entity).map_or(0.85 * height, |living| living.mind.eye());
            let launch = Launch {
                aim: Aim::At(Mark { feet: victim.position(), velocity: victim.real_velocity() / 20.0, height, eye }),
                yaw: yaw_of(victim.position() - own.position()) as f32,
                inaccuracy: preset.inaccuracy(errand.behavior.difficulty.unwrap_or_default() as u8),
                ..Launch::of(preset, rules, Pose::Standing)
            };
            let (name, game) = (format!("{}@{}", own.identity, own.tick()), own.identity.blueprint.game);
            outbox.open().shots.push((own.id(), Arc::new(Blueprint::shot(name, game, preset, launch, own.position()))));
        }
    }
}

type Piloting = (&'static Identity, &'static Position, &'static mut Pilot, &'static mut Controls);
type OfEitherGame = (Option<&'static mut Steering>, Option<&'static Living>, Option<&'static Creature>);

struct Piloted<'a> {
    identity: &'a Identity,
    position: &'a Position,
    pilot: &'a mut Pilot,
    controls: &'a mut Controls,
    steering: Option<&'a mut Steering>,
    living: Option<&'a Living>,
    creature: Option<&'a Creature>,
}

pub fn steer<Mob: Component>(stage: Res<Stage>, mut mobs: Query<(Piloting, OfEitherGame), With<Mob>>) {
    each(
        mobs.contiguous_iter_mut(),
        Work::Light,
        |((identity, position, pilot, controls), (steering, living, creature))| {
            let mut mob = Piloted { identity, position, pilot, controls, steering, living, creature };
            if mob.pilot.due != u32::MAX {
                follow_script(&mut mob, stage.step);
            }
            if mob.pilot.errand.is_some() {
                run_errand(&mut mob, &stage);
            }
        },
    );
}

fn follow_script(mob: &mut Piloted, step: u32) {
    let (age, pilot) = (mob.identity.age(step), &mut *mob.pilot);
    while pilot.due <= age {
        let next = mob.identity.blueprint.script.get(pilot.cursor);
        pilot.due = next.map_or(u32::MAX, |control| control.tick.unwrap_or(1));
        if let Some(control) = next.filter(|_| pilot.due <= age) {
            control.apply(mob.controls, mob.steering.as_deref_mut());
            pilot.knockback = control.knockback.or(pilot.knockback);
            pilot.cursor += 1;
        }
    }
}

fn run_errand(mob: &mut Piloted, stage: &Stage) {
    let Some(errand) = &mut mob.pilot.errand else { return };
    let feet = if mob.creature.is_some() { mob.position.0 - ORIGIN } else { mob.position.0 };
    let free_to_rise = mob.creature.is_some_and(|creature| creature.entity.habitat != Habitat::Land);
    if let Some(radius) = errand.behavior.wander.filter(|_| stage.step >= errand.restless_at) {
        errand.pick_goal(radius, free_to_rise, stage.step, &mut mob.identity.random(stage.seed, stage.step));
    }
    let near = if errand.behavior.follow.is_some() { 2.0 } else { 0.35 };
    let way = errand.goal.map(|goal| if free_to_rise { goal - feet } else { (goal - feet).with_y(0.0) });
    let way = way.filter(|way| way.length_squared() > near * near);
    let controls = &mut *mob.controls;
    // Like the games' mobs, it slows within a block of its goal.
    let pace = way.map_or(0.0, |way| way.length().clamp(0.5, 1.0));
    if let Some(heading) =
        way.or(errand.mark.map(|mark| mark - feet)).filter(|heading| horizontal_squared(*heading) > 0.0 || free_to_rise)
    {
        (controls.yaw, controls.pitch) = (yaw_of(heading), if free_to_rise { pitch_of(heading) } else { 0.0 });
    }
    (controls.forward, controls.strafe) = (pace, 0.0);
    if let Some(Living { mover, .. }) = mob.living {
        controls.forward *= errand.behavior.speed.unwrap_or(1.0);
        controls.jump =
            (way.is_some() && mover.against_wall) || mover.immersion.water_depth > 0.4 || mover.immersion.in_lava;
    } else if let Some((steering, speed)) = mob.steering.as_deref_mut().zip(errand.behavior.speed) {
        steering.movespeed = speed;
    }
}

impl Errand {
    fn pick_goal(&mut self, radius: f64, free_to_rise: bool, step: u32, random: &mut Stream) {
        let height = if free_to_rise { radius / 5.0 } else { 0.0 };
        self.goal = Some(self.home + random.offset(dvec3(radius, height, radius)));
        self.restless_at = step + (random.between(3.0, 7.0) * f64::from(STEP_RATE)) as u32;
    }
}
