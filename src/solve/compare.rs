//! A logged flight against the rules: where it first differs, and whether the launch or the flight is to blame.

use serde::Serialize;

use super::flight::{Flight, Ground, has_thrust, in_blocks};
use crate::error::{Error, Result};
use crate::math::DVec3;
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::scenario::{Game, Spawn};
use crate::text::Log;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Blame {
    Nothing,
    /// It flies by the rules, from another launch than the one expected.
    Launch,
    /// No launch at all gives these positions.
    Flight,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub blame: Blame,
    pub first_differing_tick: Option<u32>,
    /// At that tick, in blocks.
    pub difference: Option<f64>,
    /// The profiles that explain the most of the log.
    pub best_versions: Vec<String>,
    /// Whether they explain all of it.
    pub best_fits_all: bool,
    /// The velocity at the first row that explains the log best under the chosen version.
    pub fitted_velocity: [f64; 3],
    pub expected_velocity: Option<[f64; 3]>,
    /// How far the log's rounding may have moved a coordinate.
    pub rounding: f64,
}

/// How much of a log some launch can explain.
struct Fit {
    rows: usize,
    velocity: DVec3,
    /// How far the first row that is not explained is from the fitted path.
    excess: f64,
}

/// Allows for rounding that adds up over a flight, which a linear model does not repeat.
fn slack(position: DVec3, tick: usize) -> f64 {
    1e-15 * (position.abs().max_element() + 100.0) * (tick + 10) as f64
}

/// In the air, a flight is linear in its start and velocity. Any two rows then bound the velocity on
/// each axis, and the log fits for as long as those bounds overlap.
fn fit(log: &Log, kind: Kind, version: Version, expected: Option<&Spawn>) -> Result<Fit> {
    let (first, [rounding, velocity_rounding]) = (log.entries[0], log.rounding());
    let ticks = log.entries[log.entries.len() - 1].tick - first.tick;
    let fly = |velocity: DVec3| {
        let spawn = Spawn {
            velocity: Some(velocity.into()),
            gravity: expected.and_then(|spawn| spawn.gravity),
            drag: expected.and_then(|spawn| spawn.drag),
            order: expected.and_then(|spawn| spawn.order),
            ..Spawn::of_kind("log", Game::Minecraft(version), kind.id(), DVec3::ZERO)
        };
        Flight::lasting(Spawn { fuse: (kind.id() == "tnt").then_some(u32::MAX), ..spawn }, &Ground::default(), ticks)
    };
    let (still, unit) = (fly(DVec3::ZERO)?, fly(DVec3::ONE)?);
    let (mut low, mut high, mut earlier) = (DVec3::MIN, DVec3::MAX, Vec::<(DVec3, DVec3)>::new());
    for entry in &log.entries {
        let tick = ((entry.tick - first.tick) as usize).min(still.positions.len() - 1);
        let (moved, reach) = (entry.position - still.positions[tick], unit.positions[tick] - still.positions[tick]);
        let (mut new_low, mut new_high, play) = (low, high, 2.0 * (rounding + slack(entry.position, tick)));
        let mut bound = |change: DVec3, per_unit: DVec3, play: f64| {
            let per_unit = per_unit.max(DVec3::splat(1e-300));
            (new_low, new_high) = (new_low.max((change - play) / per_unit), new_high.min((change + play) / per_unit));
        };
        earlier.iter().for_each(|(was_moved, had_reach)| bound(moved - *was_moved, reach - *had_reach, play));
        if let Some(velocity) = entry.velocity {
            bound(
                velocity - still.velocities[tick],
                unit.velocities[tick] - still.velocities[tick],
                velocity_rounding + slack(velocity, tick),
            );
        }
        if new_low.cmpgt(new_high).any() {
            let velocity = low / 2.0 + high / 2.0;
            return Ok(Fit {
                rows: earlier.len(),
                velocity,
                excess: moved.distance(first.position + velocity * reach),
            });
        }
        (low, high) = (new_low, new_high);
        earlier.push((moved, reach));
    }
    Ok(Fit { rows: earlier.len(), velocity: low / 2.0 + high / 2.0, excess: 0.0 })
}

/// `expected` is the launch that was meant, at the log's tick 0.
pub fn compare(log: &Log, kind: Kind, version: Version, expected: Option<&Spawn>) -> Result<Verdict> {
    if matches!(kind, Kind::Living(_)) || has_thrust(kind) {
        return Err(Error::new(format!("a {} does not fly freely, so its log cannot be fitted", kind.id()))
            .help("compare projectiles, TNT or items"));
    }
    // An arrow that has stuck stands still, and the row of its hit is not free flight.
    let mut log = log.clone();
    let resting = log.entries.windows(2).rev().take_while(|pair| pair[0].position == pair[1].position).count();
    log.entries.truncate((log.entries.len() - if resting > 0 { resting + 1 } else { 0 }).max(2));

    let (rows, [rounding, _]) = (log.entries.len(), log.rounding());
    let last_tick = log.entries[rows - 1].tick;
    if expected.is_some() && last_tick > 10_000 {
        return Err(Error::new("the log's ticks do not count from the launch").help("number them from 0"));
    }
    let run = |version: Version| {
        let spawn = expected.map(|spawn| Spawn { rules: Game::Minecraft(version).to_string(), ..spawn.clone() });
        spawn.map(|spawn| Flight::lasting(spawn, &Ground::default(), last_tick)).transpose()
    };
    let first_wrong = |flight: &Flight| {
        let mut gaps = log.entries.iter().map(|entry| (entry, entry.position - flight.at(entry.tick.into())));
        gaps.find(|(entry, gap)| gap.abs().max_element() > rounding + slack(entry.position, entry.tick as usize))
            .map(|(entry, gap)| (entry.tick, gap.length()))
    };
    let mut scores = Vec::new();
    for profile in
        Version::PROFILES.into_iter().filter(|profile| kind.id() != "wind_charge" || profile.rules().wind_charges)
    {
        scores.push((
            (
                fit(&log, kind, profile, expected)?.rows,
                run(profile)?.is_some_and(|flight| first_wrong(&flight).is_none()),
            ),
            profile,
        ));
    }
    let best = scores.iter().map(|(score, _)| *score).max().unwrap_or_default();

    let (own, flight) = (fit(&log, kind, version, expected)?, run(version)?);
    let unexplained = log.entries.get(own.rows).map(|entry| (entry.tick, own.excess));
    let difference = flight.as_ref().map_or(unexplained, first_wrong);
    let blame = match (difference, unexplained) {
        (None, _) => Blame::Nothing,
        (Some(_), None) => Blame::Launch,
        (Some(_), Some(_)) => Blame::Flight,
    };
    Ok(Verdict {
        blame,
        first_differing_tick: difference.map(|(tick, _)| tick),
        difference: difference.map(|(_, gap)| gap),
        best_versions: scores
            .iter()
            .filter(|(score, _)| *score == best)
            .map(|(_, profile)| profile.to_string())
            .collect(),
        best_fits_all: best.0 == rows,
        fitted_velocity: own.velocity.into(),
        expected_velocity: flight
            .and_then(|flight| flight.velocities.get(log.entries[0].tick as usize).map(DVec3::to_array)),
        rounding,
    })
}

impl Verdict {
    /// For people, a sentence to a line. The first is the verdict.
    pub fn describe(&self, version: Version) -> Vec<String> {
        let fitted = DVec3::from(self.fitted_velocity);
        let mut lines = vec![match (self.blame, self.expected_velocity.map(DVec3::from)) {
            (Blame::Nothing, _) => {
                format!("The log matches {version}, within its rounding of {}.", in_blocks(self.rounding))
            }
            (Blame::Launch, Some(expected)) => format!(
                "The launch is to blame: it flies by the rules from a velocity of {fitted:.4}, not {expected:.4}."
            ),
            (Blame::Launch, None) => "The launch is to blame.".into(),
            (Blame::Flight, _) => "The flight is to blame: no launch gives these positions.".into(),
        }];
        lines.extend(
            self.first_differing_tick.zip(self.difference).map(|(tick, gap)| {
                format!("The log first differs from {version} in tick {tick}, by {}.", in_blocks(gap))
            }),
        );
        let share = if self.best_fits_all { "Best fit" } else { "No version fits all of it. The most is explained by" };
        lines.push(format!("{share}: {}.", self.best_versions.join(", ")));
        lines
    }

    /// Where to look next, if the log differs.
    pub fn advice(&self) -> Option<&'static str> {
        match self.blame {
            Blame::Nothing => None,
            Blame::Launch => Some("Check the start, the angles, the speed and the shooter's own movement."),
            Blame::Flight => Some("Look for another version, water, a hit or a missed tick."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::read_log;

    fn verdict(velocity: [f64; 3]) -> Vec<String> {
        let log = read_log("0.000,0,0\n0.990,0,0\n1.970,0,0\n2.940,0,0").unwrap();
        let egg = Spawn::of_kind("egg", Game::MINECRAFT, "egg", DVec3::ZERO);
        let weightless = Spawn { velocity: Some(velocity), gravity: Some(0.0), ..egg };
        compare(&log, Kind::named("egg").unwrap(), Version::NEWEST, Some(&weightless))
            .unwrap()
            .describe(Version::NEWEST)
    }

    #[test]
    fn the_verdict_comes_first_and_has_plain_numbers() {
        assert!(verdict([1.0, 0.0, 0.0])[0].ends_with("rounding of 0.0005 blocks."));
        let missed = verdict([41.0, 0.0, 0.0]);
        assert!(missed[0].starts_with("The launch") && missed[1].ends_with("by 39.600 blocks."), "{missed:?}");
    }
}
