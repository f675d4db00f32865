//! One shot under several Minecraft versions.

use super::flight::{Flight, Ground, in_blocks};
use super::land::{Answer, Fixed, Request};
use crate::arena::MAX_COORDINATE;
use crate::error::{Error, Result};
use crate::math::{DVec3, cell, rounded};
use crate::minecraft::kind::Kind;
use crate::minecraft::projectile::Family;
use crate::minecraft::rules::{Topic, Version};
use crate::scenario::{ArenaSpec, BlockSpec, Fill, Game, Scenario, Spawn, Spec};
use crate::text::Source;

/// In blocks. A flight up to this long has a floor under all of it, and a longer one only where it lands.
const WHOLE_FLOOR: f64 = 200.0;

/// How a version's flight differs from that of the first version.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub version: Version,
    pub spawn: Spawn,
    pub flight: Flight,
    /// Between the landings, in blocks.
    pub gap: Option<f64>,
    /// The first tick whose position differs before either lands, and by how much.
    pub first_difference: Option<(usize, f64)>,
    /// The changed rules that could be the cause.
    pub rules: Vec<&'static str>,
    /// The motion that reaches the first version's spot under this one.
    pub replacement: Option<Answer>,
}

impl Outcome {
    pub fn agrees(&self) -> bool {
        self.first_difference.is_none() && self.gap.is_none_or(|gap| gap == 0.0)
    }
}

fn topics(kind: Kind, launched: bool, in_arena: bool) -> Vec<Topic> {
    let own: &[Topic] = match kind {
        Kind::Projectile(kind) => match kind.row().family {
            Family::Thrown => &[Topic::Thrown, Topic::Flight],
            Family::Fireball => &[Topic::Fireball, Topic::Thrown],
            Family::Arrow | Family::Spit => &[Topic::Flight],
        },
        _ => &[Topic::Movement],
    };
    own.iter()
        .copied()
        .chain(launched.then_some(Topic::Launch))
        .chain(in_arena.then_some(Topic::Water))
        .chain(in_arena.then_some(Topic::Arrow).filter(|_| kind.id() == "arrow"))
        .collect()
}

pub fn compare(spawn: &Spawn, kind: Kind, versions: &[Version], ground: &Ground) -> Result<Vec<Outcome>> {
    if let Some(floor) = ground.floor.filter(|floor| floor.is_nan() || floor.abs() > MAX_COORDINATE) {
        return Err(Error::new(format!("the floor is at {floor}")).help("use a height within 30,000,000, such as 64"));
    }
    let under = |version: Version| Spawn { rules: Game::Minecraft(version).to_string(), ..spawn.clone() };
    let flights: Vec<Flight> =
        versions.iter().map(|version| Flight::of(under(*version), ground)).collect::<Result<_>>()?;
    let outcome = |(&version, flight): (&Version, &Flight)| {
        let (first, shared) = (&flights[0], flights[0].positions.len().min(flight.positions.len()) - 1);
        let apart = (0..shared).map(|tick| (tick, first.positions[tick].distance(flight.positions[tick])));
        let gap = first.landing.as_ref().zip(flight.landing.as_ref()).map(|(a, b)| a.point.distance(b.point));
        let first_difference = apart.clone().find(|(_, distance)| *distance > 0.0);
        let mut outcome = Outcome {
            version,
            spawn: under(version),
            flight: flight.clone(),
            gap,
            first_difference,
            rules: Vec::new(),
            replacement: None,
        };
        if !outcome.agrees() {
            let topics = topics(kind, spawn.launch.is_some(), ground.arena.is_some());
            outcome.rules =
                topics.into_iter().flat_map(|topic| versions[0].rules().differences(version.rules(), topic)).collect();
        }
        if let Some(spot) = first.landing.as_ref().filter(|_| gap.is_some_and(|gap| gap > 1e-4)) {
            let request = Request {
                version,
                kind,
                from: flight.positions[0],
                // A box is aimed at where its last move was heading, so that it comes down in the same tick.
                to: if matches!(kind, Kind::Projectile(_)) { spot.point } else { first.at(spot.time) },
                fixed: Fixed::Ticks(spot.time),
                ground: ground.clone(),
                body: spawn.clone(),
                source: Source::default(),
            };
            outcome.replacement = request.solve().ok().and_then(std::result::Result::ok);
        }
        outcome
    };
    Ok(versions.iter().zip(&flights).map(outcome).collect())
}

/// For people, a sentence to a line.
pub fn describe(outcomes: &[Outcome], every_digit: bool) -> Vec<String> {
    let mut lines = Vec::new();
    let point = |point: DVec3, places: usize| {
        if every_digit {
            point.to_string()
        } else {
            format!("{:.places$}", point.map(|along| rounded(along, places as i32)))
        }
    };
    for Outcome { version, flight, gap, first_difference, rules, replacement, .. } in outcomes {
        lines.push(match &flight.landing {
            Some(landing) => format!("{version} lands at {} in tick {}.", point(landing.point, 3), landing.tick()),
            None => format!("{version} does not land within {} ticks.", flight.positions.len() - 1),
        });
        lines.extend(
            gap.filter(|gap| *gap > 0.0)
                .map(|gap| format!("  That is {} from {}.", in_blocks(gap), outcomes[0].version)),
        );
        lines.extend(
            first_difference.map(|(tick, gap)| format!("  It first differs in tick {tick}, by {}.", in_blocks(gap))),
        );
        lines.extend(rules.iter().map(|rule| format!("  Changed: {rule}.")));
        lines.extend(
            replacement
                .iter()
                .map(|answer| format!("  To reach the same spot, use the motion {}.", point(answer.velocity, 6))),
        );
    }
    lines.extend(
        (outcomes.len() > 1 && outcomes.iter().all(Outcome::agrees)).then(|| "These versions agree.".to_owned()),
    );
    lines
}

/// Blocks that stand for an endless floor, for these flights.
fn floor_under(outcomes: &[Outcome], floor: f64) -> ArenaSpec {
    let layer = floor.ceil() - 1.0;
    let (mut arena, is_whole) = (ArenaSpec::default(), floor - layer == 1.0);
    if !is_whole {
        arena.blocks.insert("floor".into(), BlockSpec::slab(floor - layer));
    }
    for flight in outcomes.iter().map(|outcome| &outcome.flight).filter(|flight| flight.landing.is_some()) {
        let path = flight.path();
        let (start, end) = (path[0], path[path.len() - 1]);
        let from = if start.y >= floor && start.distance(end) < WHOLE_FLOOR { start } else { path[path.len() - 2] };
        let corner = |point: DVec3| cell(point.with_y(layer));
        let block = if is_whole { "smooth_stone" } else { "floor" };
        arena.fill.push(Fill::new(corner(from.min(end) - 8.0), corner(from.max(end) + 8.0), block));
    }
    arena.fill.dedup();
    arena
}

/// A scenario of nothing but these flights and their floor, which is checked to give the same landings.
pub fn to_scenario(outcomes: &[Outcome], floor: f64) -> Result<Spec> {
    let named = |Outcome { version, spawn, .. }: &Outcome| Spawn {
        name: format!("{} in {version}", spawn.name),
        ..spawn.clone()
    };
    let ticks = outcomes.iter().map(|outcome| outcome.flight.positions.len()).max().unwrap_or(0);
    let spec = Spec {
        about: Some(format!("One flight under several versions, over a floor at y = {floor}.")),
        seconds: (ticks / 20 + 2) as f64,
        // They start in one place, and each must fly as it would alone.
        entity_collisions: Some(false),
        arena: floor_under(outcomes, floor),
        spawn: outcomes.iter().map(named).collect(),
        ..Spec::default()
    };
    let blocks = Ground { arena: Some(Scenario::from_spec(spec.clone())?.arena), floor: None };
    for Outcome { version, spawn, flight, .. } in outcomes {
        let landings = flight.landing.clone().zip(Flight::of(spawn.clone(), &blocks)?.landing);
        if flight.landing.is_some() && !landings.is_some_and(|(said, flown)| said.point.distance(flown.point) < 1e-4) {
            return Err(Error::new(format!("in {version}, it would not land there on a floor of blocks"))
                .help("start it above the floor"));
        }
    }
    Ok(spec)
}

/// Every tick of every version.
pub fn to_csv(outcomes: &[Outcome]) -> String {
    let rows = outcomes.iter().flat_map(|Outcome { version, flight, .. }| {
        let ticks = flight.positions.iter().zip(&flight.velocities).enumerate();
        ticks.map(move |(tick, (p, v))| {
            format!("{},{tick},{},{},{},{},{},{}\n", Game::Minecraft(*version), p.x, p.y, p.z, v.x, v.y, v.z)
        })
    });
    std::iter::once("rules,tick,x,y,z,vx,vy,vz\n".to_owned()).chain(rows).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::dvec3;
    use crate::sim::Happening;

    fn outcomes(kind: &str, velocity: [f64; 3], floor: f64) -> Result<Vec<Outcome>> {
        let spawn = Spawn::of_kind(kind, Game::MINECRAFT, kind, dvec3(0.5, 100.0, 0.5));
        let (spawn, ground) = (Spawn { velocity: Some(velocity), ..spawn }, Ground { arena: None, floor: Some(floor) });
        compare(&spawn, Kind::named(kind)?, &Version::PROFILES, &ground)
    }

    #[test]
    fn the_shared_file_gives_the_same_landings() {
        for (kind, velocity, floor) in [
            ("ender_pearl", [40.0, 2.0, 15.0], 0.0),
            ("ender_pearl", [-9.0, 3.0, 0.0], 120.0),
            ("arrow", [1.0, 0.5, 0.0], -3.25),
            ("snowball", [1.0, 0.5, 0.0], 64.5),
            ("tnt", [30.0, 0.5, -4.0], 90.0),
            ("player", [1.0, 0.5, 0.0], 95.5),
        ] {
            let outcomes = outcomes(kind, velocity, floor).unwrap();
            let scenario = Scenario::parse(&to_scenario(&outcomes, floor).unwrap().to_text()).unwrap();
            for Outcome { version, flight, .. } in outcomes {
                let (said, mut sim) = (flight.landing.unwrap(), crate::Sim::new(&scenario));
                assert!(said.tick() * 3 <= scenario.steps());
                sim.run_to(said.tick() * 3);
                let name = format!("{kind} in {version}");
                let body = sim.bodies().chain(sim.departed()).find(|body| body.name() == name).unwrap();
                let mut hits = sim.events().iter().filter(|event| matches!(event.what, Happening::HitBlock(_)));
                let hit = hits.find(|event| event.body == body.id());
                let landing = hit.map_or(body.position(), |hit| hit.position);
                assert!(landing.distance(said.point) < 1e-6, "{name}: {landing}, not {}", said.point);
            }
        }
    }

    #[test]
    fn a_floor_that_blocks_cannot_stand_for_is_refused() {
        assert!(outcomes("egg", [1.0; 3], f64::NAN).is_err() && outcomes("egg", [1.0; 3], f64::INFINITY).is_err());
        assert!(to_scenario(&outcomes("egg", [0.0, 2.0, 0.0], 105.0).unwrap(), 105.0).is_err());
    }
}
