//! One shot under several Minecraft versions.

use super::flight::{Flight, Ground};
use super::land::{Answer, Fixed, Request};
use crate::error::Result;
use crate::minecraft::kind::Kind;
use crate::minecraft::projectile::Family;
use crate::minecraft::rules::{Topic, Version};
use crate::scenario::{Game, Spawn};

/// How a version's flight differs from that of the first version.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub version: Version,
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
    let fly =
        |version: &Version| Flight::of(Spawn { rules: Game::Minecraft(*version).to_string(), ..spawn.clone() }, ground);
    let flights: Vec<Flight> = versions.iter().map(fly).collect::<Result<_>>()?;
    let outcome = |(&version, flight): (&Version, &Flight)| {
        let (first, shared) = (&flights[0], flights[0].positions.len().min(flight.positions.len()) - 1);
        let apart = (0..shared).map(|tick| (tick, first.positions[tick].distance(flight.positions[tick])));
        let gap = first.landing.as_ref().zip(flight.landing.as_ref()).map(|(a, b)| a.point.distance(b.point));
        let first_difference = apart.clone().find(|(_, distance)| *distance > 0.0);
        let mut outcome =
            Outcome { version, flight: flight.clone(), gap, first_difference, rules: Vec::new(), replacement: None };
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
                to: spot.point,
                fixed: Fixed::Ticks(spot.time),
                ground: ground.clone(),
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
    let point = |point: crate::math::DVec3, places: usize| {
        if every_digit { point.to_string() } else { format!("{point:.places$}") }
    };
    for Outcome { version, flight, gap, first_difference, rules, replacement } in outcomes {
        lines.push(match &flight.landing {
            Some(landing) => format!("{version} lands at {} in tick {}.", point(landing.point, 3), landing.tick()),
            None => format!("{version} does not land within {} ticks.", flight.positions.len() - 1),
        });
        let size = |blocks: f64| if blocks < 0.001 { format!("{blocks:.1e}") } else { format!("{blocks:.3}") };
        lines.extend(
            gap.filter(|gap| *gap > 0.0)
                .map(|gap| format!("  That is {} blocks from {}.", size(gap), outcomes[0].version)),
        );
        lines.extend(
            first_difference.map(|(tick, gap)| format!("  It first differs in tick {tick}, by {} blocks.", size(gap))),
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
