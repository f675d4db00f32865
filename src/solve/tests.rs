use super::aim::Aimer;
use super::flight::{Flight, Ground};
use super::shot::Shot;
use crate::math::{DVec3, Stream, dvec3, facing};
use crate::minecraft::rules::Version;
use crate::scenario::{Game, Scenario};
use crate::sim::tests::pick;

#[test]
fn answers_hit_when_they_are_fired_in_the_sandbox() {
    let (random, mut flown) = (&mut Stream::new(5, 5), 0);
    for _ in 0..250 {
        let game = pick(random, Version::PROFILES.map(Game::Minecraft).into_iter().chain([Game::VINTAGE_STORY]));
        let (preset, from) = (pick(random, game.presets()), random.offset(DVec3::splat(500.0)));
        let shot = Shot::new(&game.to_string(), preset, from).unwrap();
        let shot =
            if game.is_minecraft() { shot.moving(random.offset(DVec3::splat(0.03)), false).unwrap() } else { shot };
        let aimer = Aimer::new(shot.clone()).unwrap();
        let range = aimer.longest_range(from.y).unwrap().min(150.0);
        let target = from
            + facing(random.between(-180.0, 180.0), 0.0) * range * random.between(0.25, 0.7)
            + DVec3::Y * random.between(-0.2, 0.05) * range;
        let velocity = random.offset(dvec3(0.01, 0.0, 0.01));
        let solutions = aimer.aim(target, velocity);
        assert!(!solutions.is_empty(), "{game} {preset}");
        for solution in solutions {
            let aimed =
                shot.with(|launch| (launch.yaw, launch.pitch) = (Some(solution.yaw), Some(solution.pitch))).unwrap();
            let (flight, drift) = (
                Flight::lasting(aimed.spawn, &Ground::default(), solution.ticks).unwrap(),
                aimer.goal(target, velocity).drift,
            );
            let times = (0..=1000).map(|part| f64::from(solution.ticks - 1) + f64::from(part) / 1000.0);
            let miss = times.map(|time| flight.at(time).distance(target + drift * time)).fold(f64::MAX, f64::min);
            assert!(
                miss <= 0.025 && (miss - solution.miss).abs() < 0.003,
                "{game} {preset}: {solution:?} misses by {miss}"
            );
            flown += 1;
        }
    }
    assert!(flown > 450);
}

#[test]
fn the_longest_range_is_the_edge_of_reach() {
    let aimer = Aimer::new(Shot::new("minecraft", "bow", DVec3::ZERO).unwrap()).unwrap();
    let range = aimer.longest_range(3.0).unwrap();
    assert_eq!([-1e-4, 1e-4].map(|more| aimer.aim(dvec3(range + more, 3.0, 0.0), DVec3::ZERO).len()), [2, 0]);
}

#[test]
fn a_bow_that_is_drawn_less_falls_shorter() {
    let bow = Shot::new("minecraft", "bow", DVec3::ZERO).unwrap();
    let range = |shot: Shot| Aimer::new(shot).unwrap().longest_range(0.0).unwrap();
    assert_eq!(bow.drawn_for(10).unwrap().launcher.speed(), 1.25);
    assert!(range(bow.drawn_for(10).unwrap()) < range(bow.clone()) / 3.0);
    assert!(bow.drawn_for(2).is_err());
}

#[test]
fn an_aimer_within_a_scenario_names_the_block_in_the_way() {
    let wall = "{ format: 1, arena: { fill: [{ from: [10, 0, -3], to: [10, 6, 3], block: 'bricks' }] } }";
    let aimer = Aimer::new(Shot::new("minecraft", "bow", DVec3::ZERO).unwrap()).unwrap();
    let arcs = aimer.within(&Scenario::parse(wall).unwrap()).aim(dvec3(24.0, 1.0, 0.0), DVec3::ZERO);
    let blocks: Vec<_> = arcs.iter().map(|arc| arc.blocked_by.as_ref().map(|found| found.block.as_str())).collect();
    assert_eq!(blocks, [Some("bricks"), None]);
}
