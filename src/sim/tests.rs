//! Seeded properties over random arenas and inputs.

use std::sync::Arc;

use super::Sim;
use crate::math::{DVec3, IVec3, Stream, cell, dvec3, ivec3};
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::minecraft::solids::is_free;
use crate::mods::built_in_names;
use crate::scenario::{Control, Edit, Fill, Game, Scenario, Spawn, Spec, Species, TimedEdit};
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

fn assert_shortcuts_change_nothing(scenario: &Scenario, seed: u64) {
    let mut thorough = scenario.clone();
    Arc::make_mut(&mut thorough.arena).without_shortcuts();
    let mut sims = [Sim::new(scenario), Sim::new(&thorough)];
    // The two zeroes differ here, as they do in a trace.
    let bits = |body: super::Body| {
        ([body.position(), body.velocity()].map(|v| v.to_array().map(f64::to_bits)), body.size(), body.on_ground())
    };
    for step in (3..=360).step_by(3) {
        sims.iter_mut().for_each(|sim| sim.run_to(step));
        assert!(sims[0].bodies().map(bits).eq(sims[1].bodies().map(bits)), "seed {seed}, step {step}");
    }
}

#[test]
fn shortcuts_change_nothing() {
    (100..125).for_each(|seed| assert_shortcuts_change_nothing(&random_scenario(seed), seed));
}

/// Bodies that start a hair from faces, among cubes and slabs that come and go, near the origin and the border.
#[test]
fn shortcuts_change_nothing_on_the_edge_of_contact() {
    for seed in 0..std::env::var("TICKFALL_FUZZ_ROUNDS").map_or(40, |rounds| rounds.parse().unwrap()) {
        let (random, mut spec) =
            (&mut Stream::new(seed, 1), Spec { entity_collisions: Some(false), ..Spec::default() });
        let centre = pick(random, [IVec3::ZERO, ivec3(29_999_900, 72, -29_999_900)]);
        let fill = |random: &mut Stream| {
            let corner = centre + cell(random.offset(dvec3(12.0, 2.5, 12.0)) + DVec3::Y);
            let block = pick(random, "stone stone stone stone ice air oak_slab oak_stairs".split(' '));
            Fill::new(corner, corner + cell(random.offset(DVec3::splat(1.5))), block)
        };
        spec.arena.fill.push(Fill::new(centre - ivec3(40, 1, 40), centre + ivec3(40, -1, 40), "stone"));
        spec.arena.fill.extend((0..60).map(|_| fill(random)));
        spec.edits.extend((1..10).map(|turn| TimedEdit { step: turn * 35, edit: Edit::Fill(fill(random)) }));
        for number in 0..80 {
            let kind = pick(random, "player player player zombie spider chicken tnt item arrow snowball".split(' '));
            let hair =
                |random: &mut Stream| pick(random, [0.0, 0.0, 1e-11, 3e-8, 1e-7, 1.2e-7]) * pick(random, [1.0, -1.0]);
            let half = |random: &mut Stream| f64::from(pick(random, [0.3f32, -0.3, 0.125, 0.0]));
            let corner = (centre + cell(random.offset(dvec3(12.0, 1.5, 12.0)) + DVec3::Y * 1.5)).as_dvec3();
            let position = corner + dvec3(half(random) + hair(random), hair(random), half(random) + hair(random));
            let game = Game::Minecraft(pick(random, Version::PROFILES));
            let mut spawn = Spawn::of_kind(number.to_string(), game, kind, position);
            spawn.velocity = Some([(); 3].map(|()| pick(random, [0.0, -0.0, 0.25, -1.0, 3.0]) + hair(random)));
            if let Ok(Kind::Living(_)) = Kind::named(kind) {
                spawn.controls = (0..5).map(|turn| random_control(random, 1 + turn * 20)).collect();
                spawn.controls[number % 5].yaw = Some(pick(random, [0.0, 90.0, 180.0, -45.0]));
            }
            spec.spawn.push(spawn);
        }
        assert_shortcuts_change_nothing(&Scenario::from_spec(spec).unwrap(), seed);
    }
}
