//! Seeded properties over random arenas and inputs.

use std::sync::Arc;

use super::Sim;
use crate::math::{DVec3, Stream, cell, dvec3};
use crate::minecraft::collide::is_free;
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::mods::built_in_names;
use crate::scenario::{Control, Fill, Game, Scenario, Spawn, Spec, Species};
use crate::vintage_story::rules::Rules;

const BLOCKS: &str = "stone ice oak_slab oak_stairs[facing=east] oak_fence[north=true] cobblestone_wall snow[layers=3] ladder \
    water water[level=3] water[level=9] lava slime_block honey_block soul_sand cobweb glass_pane short_grass air";

pub fn pick<T>(random: &mut Stream, options: impl IntoIterator<Item = T>) -> T {
    let mut options: Vec<T> = options.into_iter().collect();
    options.swap_remove(random.below(options.len()))
}

pub fn random_fill(random: &mut Stream) -> Fill {
    let corner = cell(random.offset(dvec3(18.0, 3.0, 18.0)) + DVec3::Y * 2.0);
    Fill::new(corner, corner + cell(random.offset(dvec3(4.0, 1.5, 4.0))), pick(random, BLOCKS.split(' ')))
}

pub fn random_control(random: &mut Stream, tick: u32) -> Control {
    let [jump, sprint, sneak] = [0.3, 0.5, 0.15].map(|chance| Some(random.uniform() < chance));
    let [forward, strafe] = [[1.0, 1.0, 0.0], [-1.0, 0.0, 1.0]].map(|keys| Some(pick(random, keys)));
    Control {
        tick: Some(tick),
        forward,
        strafe,
        yaw: Some(random.between(-180.0, 180.0)),
        jump,
        sprint,
        sneak,
        ..Control::default()
    }
}

pub fn random_spawn(random: &mut Stream, name: String) -> Spawn {
    let (game, kind, is_mob) = if random.uniform() < 0.65 {
        let kind = pick(random, Kind::all().chain(std::iter::repeat_n(Kind::named("player").unwrap(), 12)));
        let version = if kind.id() == "wind_charge" { Version::NEWEST } else { pick(random, Version::PROFILES) };
        (Game::Minecraft(version), kind.id(), matches!(kind, Kind::Living(_)))
    } else {
        let (at, kind) = pick(random, built_in_names().enumerate());
        (Game::VintageStory(pick(random, [Rules::GAME, Rules::WIKI])), kind, at < 7)
    };
    let position = random.offset(dvec3(15.0, 4.0, 15.0)) + DVec3::Y * 5.0;
    let controls = (0..if is_mob { 5 } else { 0 }).map(|turn| random_control(random, 1 + turn * 20)).collect();
    let velocity = Some(random.offset(DVec3::splat(if game.is_minecraft() { 1.2 } else { 0.3 })).into());
    Spawn { controls, velocity, ..Spawn::of_kind(name, game, kind, position) }
}

pub fn random_scenario(seed: u64) -> Scenario {
    let (random, mut spec) =
        (&mut Stream::new(seed, 0), Spec { seed, entity_collisions: Some(!seed.is_multiple_of(3)), ..Spec::default() });
    spec.arena.fill.push(Fill::new([-24, -1, -24], [24, -1, 24], "stone"));
    spec.arena.fill.extend((0..pick(random, [3, 40, 90])).map(|_| random_fill(random)));
    spec.spawn.extend((0..60).map(|number| random_spawn(random, format!("body {number}"))));
    Scenario::from_spec(spec).unwrap()
}

#[test]
fn state_stays_finite_and_a_free_minecraft_box_never_enters_a_block() {
    for seed in 0..25 {
        let mut sim = Sim::new(&random_scenario(seed));
        let is_clear = |sim: &Sim, body: &super::Body| is_free(sim.arena(), &body.bounds().grow(-1e-6));
        let has_box = |body: &super::Body| matches!(body.species(), Species::Living { .. } | Species::Object { .. });
        let free: Vec<_> =
            sim.bodies().filter(|body| has_box(body) && is_clear(&sim, body)).map(|body| body.id()).collect();
        for step in (3..=360).step_by(3) {
            sim.run_to(step);
            for body in sim.bodies() {
                assert!(body.position().is_finite() && body.velocity().is_finite(), "seed {seed}: {}", body.name());
                assert!(
                    !free.contains(&body.id()) || is_clear(&sim, &body),
                    "seed {seed}: {} at step {step}",
                    body.name()
                );
            }
        }
    }
}

#[test]
fn shortcuts_change_nothing() {
    for seed in 100..125 {
        let scenario = random_scenario(seed);
        let mut thorough = scenario.clone();
        Arc::make_mut(&mut thorough.arena).without_shortcuts();
        let mut sims = [Sim::new(&scenario), Sim::new(&thorough)];
        for step in (30..=360).step_by(30) {
            sims.iter_mut().for_each(|sim| sim.run_to(step));
            assert_eq!(sims[0].state_hash(), sims[1].state_hash(), "seed {seed}, step {step}");
        }
    }
}
