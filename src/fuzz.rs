//! A seeded fuzzer for the readers. Nothing may panic. `TICKFALL_FUZZ_ROUNDS` makes it run longer.

use crate::arena::Arena;
use crate::builds::place_bytes;
use crate::builds::tests::{files, gzip};
use crate::math::{IVec3, Stream};
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::mods::tests::LAYOUTS;
use crate::mods::{EntityFile, Scope};
use crate::scenario::{EXAMPLES, Scenario};
use crate::sim::Sim;
use crate::sim::tests::pick;
use crate::text::{read_log, read_pasted};
use crate::vintage_story::parameter::Parameter;

const PIECES: [&str; 20] = [
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "'",
    "\"",
    "\\",
    "//",
    "/*",
    "ByType",
    "null",
    "-",
    "1e308",
    "NaN",
    "é",
    "\r",
    "4294967295",
    "{k}",
];

fn mutants<T: AsRef<[u8]>>(originals: &[T], mut read: impl FnMut(&[u8], &mut Stream) -> bool) {
    let rounds = std::env::var("TICKFALL_FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let accepted = (0..rounds).filter(|round| {
        let random = &mut Stream::new(rounds, *round);
        let mut bytes = originals[random.below(originals.len())].as_ref().to_vec();
        for _ in 0..=random.below(3) {
            let (at, from) = (random.below(bytes.len()), random.below(bytes.len()));
            let [end, until] = [at, from].map(|start| (start + random.below(12)).min(bytes.len()));
            match random.below(4) {
                0 => drop(bytes.drain(at..end)),
                1 => drop(bytes.splice(at..at, pick(random, PIECES).bytes())),
                2 => drop(bytes.splice(at..end, bytes[from..until].to_vec())),
                _ => bytes[at] = pick(random, [0, 1, 9, 127, 255, b'0', b'9']),
            }
        }
        read(&bytes, random)
    });
    assert!((20..rounds as usize).contains(&accepted.count()), "the mutants should be a mix of good and bad");
}

#[test]
fn entity_files() {
    mutants(&LAYOUTS, |bytes, random| {
        let Ok(file) = EntityFile::from_text("a.json", &String::from_utf8_lossy(bytes)) else { return false };
        file.all_warnings().iter().for_each(|warning| drop(file.repair(0, warning)));
        let (parameter, scope) = (pick(random, Parameter::ALL), pick(random, [Scope::Shared, Scope::Alone]));
        file.set(0, parameter, 0.75, scope)
            .into_iter()
            .for_each(|edited| assert_eq!(edited.resolve(0).entity.parameters[parameter], 0.75));
        true
    });
}

#[test]
fn builds() {
    mutants(&files(), |bytes, _| place_bytes(&gzip(bytes), &mut Arena::default(), IVec3::ZERO).is_ok());
}

#[test]
fn pasted_text() {
    let texts = [
        "/summon minecraft:arrow ~1 64 -3.5 {Motion:[1.0d,0.5d,0.0d],Tags:['a}'],fuse:20s}",
        "/execute in minecraft:overworld run tp @s 12.50 64.00 -3.25 -271.35 12.60",
        "tick: 0 pos [ 0.0, 64.0, 0.0 ] mot [ 1.0, 0.5, 0.0 ]\ntick: 1 pos [ 1.0, 64.5, 0.0 ] mot [ 1.0, 0.5, 0.0 ]",
        "tick;x;y;z\n0;0,0;64;0\n1;1;64,5;0\n2;2;65;0\n",
    ];
    mutants(&texts, |bytes, _| {
        let text = String::from_utf8_lossy(bytes);
        let compared = read_log(&text)
            .and_then(|log| crate::solve::compare::compare(&log, Kind::named("egg")?, Version::NEWEST, None));
        read_pasted(&text, Some(crate::DVec3::ZERO)).is_ok() | compared.is_ok()
    });
}

#[test]
fn scenarios() {
    mutants(&EXAMPLES[1..13].iter().map(|example| example.text).collect::<Vec<_>>(), |bytes, _| {
        let Ok(scenario) = Scenario::parse(&String::from_utf8_lossy(bytes)) else { return false };
        let mut sim = Sim::new(&scenario);
        sim.run_to(if sim.population() < 500 { 20 } else { 0 });
        assert!(sim.bodies().all(|body| body.position().is_finite() && body.velocity().is_finite()));
        true
    });
}
