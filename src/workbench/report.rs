//! Every figure comes from a body in a scratch simulation. None is copied from a key.

use serde_json::{Value, json};

use super::{Figure, Subject, ledges};
use crate::error::Result;
use crate::math::{DVec3, dvec3, rounded};
use crate::scenario::{self, ArenaSpec, Control, Edit, Fill, Scenario, Spec};
use crate::sim::Sim;
use crate::vintage_story::entity_type::{Behavior, Gait, Habitat};
use crate::vintage_story::modules::Knockback;

/// Seconds of walking before a stop, which is enough on ice too.
const RUN_UP: f64 = 8.0;
/// Seconds after which a measurement gives up.
const PATIENCE: u32 = 24;
const RUNWAY: i32 = 4000;
const POOL_DEPTH: i32 = 230;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// `None` where the entity has no such figure: a bird never falls 10 blocks.
    figures: [Option<f64>; 9],
    /// Each AI task with its top speed.
    pub gaits: Vec<(Gait, Option<f64>)>,
    /// Why the next ledge up is not climbed.
    pub step_failure: Option<String>,
    limit: Option<ledges::Limit>,
}

/// One body being watched.
struct Trial {
    figure: Figure,
    /// The gait that it stands for, if it is not the chosen one.
    gait: Option<usize>,
    path: Vec<DVec3>,
    /// The velocity after each tick.
    speeds: Vec<DVec3>,
}

impl Report {
    pub fn of(subject: &Subject) -> Result<Self> {
        let mut report = Self::measure(subject, &Figure::ALL, &subject.entity.gaits)?;
        report.step_failure = report.limit.map(|limit| limit.explain(subject));
        Ok(report)
    }

    pub fn get(&self, figure: Figure) -> Option<f64> {
        self.figures[figure as usize]
    }

    pub(super) fn measure(subject: &Subject, figures: &[Figure], gaits: &[Gait]) -> Result<Self> {
        let Some(behavior) = subject.entity.behavior else { return Ok(Self::default()) };
        let (legs, gaits) = (behavior != Behavior::Passive, if behavior == Behavior::Controlled { gaits } else { &[] });
        let mut report = Self { gaits: gaits.iter().map(|gait| (gait.clone(), None)).collect(), ..Self::default() };
        if legs && figures.contains(&Figure::HighestLedge) {
            let (highest, limit) = ledges::measure(subject)?;
            (report.figures[Figure::HighestLedge as usize], report.limit) = (highest, Some(limit));
        }
        let wanted = figures
            .iter()
            .filter(|figure| **figure != Figure::HighestLedge && (legs || figure.needs_no_legs()))
            .map(|figure| (*figure, None));
        let wanted = wanted.chain((0..gaits.len()).map(|gait| (Figure::TopSpeed, Some(gait))));
        let mut trials: Vec<_> =
            wanted.map(|(figure, gait)| Some(Trial { figure, gait, path: Vec::new(), speeds: Vec::new() })).collect();
        if trials.is_empty() {
            return Ok(report);
        }
        let mut sim = Sim::new(&proving_ground(subject, trials.iter().flatten(), gaits)?);
        let rate = subject.rate();
        for tick in 0..=PATIENCE * rate {
            sim.run_to(tick * 60 / rate);
            let mut done = Vec::new();
            for body in sim.unordered() {
                let Some(trial) = &mut trials[body.id().0 as usize] else { continue };
                trial.path.push(body.position());
                trial.speeds.push(body.real_velocity());
                if let Some(result) = trial.result(rate as usize, tick == PATIENCE * rate) {
                    *trial.gait.map_or(&mut report.figures[trial.figure as usize], |gait| &mut report.gaits[gait].1) =
                        result;
                    done.push(body.name());
                }
            }
            done.into_iter().try_for_each(|body| sim.apply(&Edit::Remove { body }))?;
            if sim.population() == 0 {
                break;
            }
        }
        Ok(report)
    }

    pub fn to_json(&self) -> Value {
        let short = |figure: Option<f64>| figure.map(|figure| rounded(figure, 4));
        let mut report: Value =
            Figure::ALL.iter().map(|figure| (figure.key(), json!(short(self.get(*figure))))).collect();
        let gait = |(gait, speed): &(Gait, _)| json!({ "task": gait.task, "movespeed": gait.movespeed, "topSpeed": short(*speed) });
        report["gaits"] = self.gaits.iter().map(gait).collect();
        report["stepFailure"] = json!(self.step_failure);
        report
    }
}

/// Lanes of stone, ice and water along +x. Bodies do not meet, so they share them.
fn proving_ground<'a>(subject: &Subject, trials: impl Iterator<Item = &'a Trial>, gaits: &[Gait]) -> Result<Scenario> {
    let (half, entity, spawn) = (subject.half_lane(), &subject.entity, subject.spawner());
    let middle = |lane: i32| lane * (2 * half + 2);
    let strip = |lane, length, [low, high]: [i32; 2], block| {
        Fill::new([-half, low, middle(lane) - half], [length, high, middle(lane) + half], block)
    };
    let swims = matches!(entity.habitat, Habitat::Sea | Habitat::Underwater);
    let fill = vec![
        strip(0, RUNWAY, [-1, -1], "stone"),
        strip(1, RUNWAY, [-1, -1], "ice"),
        strip(2, half, [0, POOL_DEPTH], "water"),
        strip(2, if swims { RUNWAY / 8 } else { half }, [0, 12 + entity.selection_box[1] as i32], "water"),
    ];
    let at = |lane, y: f64| dvec3(0.0, y, f64::from(middle(lane)));
    let later = |control: Control| Control { tick: Some(10), ..control };
    let spawns = trials.enumerate().map(|(number, trial)| {
        let walk = subject.walk(trial.gait.map_or(subject.movespeed, |gait| gaits[gait].movespeed));
        let (position, controls) = match trial.figure {
            // The game turns gravity off far below the ground, so falls start high up.
            Figure::TerminalVelocity | Figure::TimeToFall10 => (at(-1, 1e6), vec![]),
            Figure::TopSpeed => (if swims { at(2, 6.0) } else { at(0, 0.0) }, vec![walk]),
            Figure::StoppingDistanceStone => (at(0, 0.0), vec![walk, subject.stop(RUN_UP)]),
            Figure::StoppingDistanceIce => (at(1, 0.0), vec![walk, subject.stop(RUN_UP)]),
            Figure::SinkSpeed => (at(2, f64::from(POOL_DEPTH) * 0.6), vec![]),
            Figure::JumpHeight | Figure::HighestLedge => {
                let jump = |tick, held| Control { tick: Some(tick), jump: Some(held), ..Control::default() };
                (at(0, 0.0), vec![jump(10, true), jump(11, false)])
            }
            Figure::KnockbackDistance => {
                let hit = Knockback::of_hit(dvec3(1.0, -0.5, 0.0), 1.0, entity.knockback_resistance);
                (
                    at(0, 0.0),
                    vec![later(Control {
                        knockback: Some(scenario::Knockback::Velocity(hit.into())),
                        ..Control::default()
                    })],
                )
            }
        };
        spawn(&number.to_string(), position, controls)
    });
    let arena = ArenaSpec { fill, ..ArenaSpec::default() };
    Scenario::from_spec(Spec { arena, spawn: spawns.collect(), entity_collisions: Some(false), ..Spec::default() })
}

impl Trial {
    /// The figure, once the body has shown it. The inner `None` means that it has none.
    fn result(&self, rate: usize, out_of_time: bool) -> Option<Option<f64>> {
        let (tick, start) = (self.path.len() - 1, self.path[0]);
        let (here, speed) = (self.path[tick], self.speeds[tick]);
        let at_rest_after = |first: usize| tick > first + 2 && (speed.x.abs() < 1e-3 || out_of_time);
        match self.figure {
            Figure::TerminalVelocity => (tick == 3 * rate).then(|| self.settled(1)),
            Figure::SinkSpeed => (tick == 3 * rate).then(|| self.settled(1).map(|rise| 0.0 - rise)),
            Figure::TopSpeed => (tick == 3 * rate).then(|| self.settled(0)),
            Figure::TimeToFall10 if start.y - here.y >= 10.0 => {
                let last = self.path[tick - 1].y;
                Some(Some((tick as f64 - 1.0 + (last - (start.y - 10.0)) / (last - here.y)) / rate as f64))
            }
            Figure::TimeToFall10 => (out_of_time || (tick > rate && speed.y >= 0.0)).then_some(None),
            Figure::StoppingDistanceStone | Figure::StoppingDistanceIce => {
                let release = RUN_UP as usize * rate;
                at_rest_after(release).then(|| (here.y > -1.0).then(|| here.x - self.path[release].x))
            }
            Figure::JumpHeight | Figure::HighestLedge => {
                let top = self.path[tick.saturating_sub(1)].y;
                (tick > 10 && (here.y <= top || out_of_time))
                    .then(|| (top > start.y && !out_of_time).then_some(top - start.y))
            }
            Figure::KnockbackDistance => at_rest_after(10).then_some(Some(here.x - start.x)),
        }
    }

    /// The speed that a body is settling at. Each tick closes a fixed share of the gap, so the last three
    /// ticks give the limit (Aitken's method). `None` if it keeps gaining speed.
    fn settled(&self, axis: usize) -> Option<f64> {
        let [first, second, third] = *self.speeds.last_chunk::<3>()?;
        let (earlier, later, now) = (second[axis] - first[axis], third[axis] - second[axis], third[axis]);
        match later / earlier {
            _ if later.abs() < 1e-9 => Some(now),
            share if share < 0.999_99 => Some(now + later * share / (1.0 - share)),
            _ => None,
        }
    }
}
