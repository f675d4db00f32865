//! The angles that hit a target.

use std::sync::Arc;

use serde::Serialize;

use super::linear::{Gap, Linear};
use super::search::Search;
use super::shot::{MAX_TICKS, OPEN_AIR, Shot};
use crate::arena::{Arena, Flags};
use crate::error::{Error, Result};
use crate::math::{DVec3, floor, horizontal_squared, pitch_of, yaw_of};
use crate::minecraft::launch::{Launch, Style};
use crate::minecraft::sine::QUANTUM;
use crate::minecraft::target::NO_TARGETS;
use crate::scenario::{Launcher, Scenario, Species};

/// An answer that flies further than this from the target is no answer.
pub const MAX_MISS: f64 = 0.1;
/// A block met this near the target is the target's own surface, and not in the way.
const SURFACE: f64 = 0.3;

/// One of the two ways to reach a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Trajectory {
    /// The direct shot.
    Low,
    /// The lob.
    High,
}

impl Trajectory {
    pub(crate) const BOTH: [Self; 2] = [Self::Low, Self::High];

    pub(crate) fn name(self) -> &'static str {
        ["low", "high"][self as usize]
    }
}

/// Angles to fire at, and what happened when they were flown.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Solution {
    /// Which of the two it is.
    pub arc: Trajectory,
    /// F3 degrees: 0 faces +z, and -90 faces +x.
    pub yaw: f64,
    /// F3 degrees: negative is up.
    pub pitch: f64,
    /// The tick in which it arrives.
    pub ticks: u32,
    /// Its closest approach to the target, in blocks.
    pub miss: f64,
    /// The block that stops it first, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<Obstacle>,
}

/// A block in the way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Obstacle {
    /// Its block state.
    pub block: String,
    /// Its coordinates.
    pub cell: [i32; 3],
    /// The tick in which it is hit.
    pub tick: u32,
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [x, y, z] = self.cell;
        write!(f, "blocked by {} at {x}, {y}, {z} in tick {}", self.block.escape_debug(), self.tick)
    }
}

/// A point to hit, which may move steadily.
#[derive(Clone, Copy, Debug, Default)]
pub struct Goal {
    pub position: DVec3,
    /// Its move in each of the projectile's ticks.
    pub drift: DVec3,
}

/// Solves any number of targets for one [`Shot`].
#[derive(Clone)]
pub struct Aimer {
    pub(crate) shot: Shot,
    linear: Linear,
    arena: Option<Arc<Arena>>,
    /// The arena's fluids alone, if it has any.
    fluids: Option<Arena>,
}

impl Aimer {
    /// For open air.
    pub fn new(shot: Shot) -> Result<Self> {
        if matches!(&shot.species, Species::Projectile { projectile, .. } if projectile.kind.has_thrust()) {
            return Err(
                Error::new("a fireball flies straight, so it needs no aim").help("point its `direction` at the target")
            );
        }
        if matches!(shot.launcher, Launcher::Minecraft(Launch { aim: crate::minecraft::launch::Aim::Dispenser(_), .. }))
        {
            return Err(Error::new("a dispenser cannot be aimed"));
        }
        Ok(Self { linear: Linear::of(&shot), shot, arena: None, fluids: None })
    }

    /// Takes a scenario's water into account, and names its blocks that are in the way.
    pub fn within(self, scenario: &Scenario) -> Self {
        self.in_arena(&scenario.arena)
    }

    pub(crate) fn in_arena(self, arena: &Arc<Arena>) -> Self {
        Self { arena: Some(arena.clone()), fluids: arena.may_have(Flags::FLUID).then(|| arena.fluids_only()), ..self }
    }

    /// The low arc and the high one, or nothing if the target is out of reach. `velocity` is the target's,
    /// in the game's unit.
    pub fn aim(&self, target: DVec3, velocity: DVec3) -> Vec<Solution> {
        self.solve(&self.goal(target, velocity), None).into_iter().flatten().collect()
    }

    pub(crate) fn goal(&self, position: DVec3, velocity: DVec3) -> Goal {
        Goal { position, drift: velocity * (self.shot.game.units_per_second() / self.shot.rate()) }
    }

    /// The longest range, in open air, to a point at height `y`. `None` if no shot gets that high.
    pub fn longest_range(&self, y: f64) -> Option<f64> {
        let start = self.shot.fire(0.0, 0.0).0;
        self.linear.longest_range(y - start.y).map(|range| range + (start.z - self.shot.from.z))
    }

    /// What to say when there is no solution.
    pub(crate) fn why_not(&self, target: DVec3) -> String {
        let distance = horizontal_squared(target - self.shot.from).sqrt();
        match self.longest_range(target.y) {
            None if target.y < self.shot.from.y => {
                format!("out of reach: no shot gets that low within the limit of {MAX_TICKS} ticks")
            }
            None => "out of reach: no shot gets that high, so the longest range at that height is 0".into(),
            Some(range) if range < distance => format!(
                "out of reach: the longest range at that height is {range:.2}, and the target is {distance:.2} away"
            ),
            Some(range) => format!(
                "out of reach: no such arc gets there, though the longest range at that height in still, open air is {range:.2}"
            ),
        }
    }

    #[inline]
    pub(crate) fn solve(&self, goal: &Goal, only: Option<Trajectory>) -> [Option<Solution>; 2] {
        let exact = self.shot.game.is_minecraft() && self.fluids.is_none();
        let guesses = self.guess(goal, !exact || only != Some(Trajectory::Low));
        let air = self.fluids.as_ref().unwrap_or(&OPEN_AIR);
        let found = if exact { guesses } else { Search { aimer: self, goal, air }.improve(guesses) };
        Trajectory::BOTH.map(|arc| {
            let (yaw, pitch, time) = found[arc as usize].filter(|_| only.is_none_or(|only| only == arc))?;
            let solution = self.try_out(arc, (yaw, pitch, time), goal, air);
            (solution.miss <= MAX_MISS).then(|| self.among_blocks(solution, goal, time))
        })
    }

    /// Yaw, pitch and flight time of each arc, in open air.
    #[inline]
    fn guess(&self, goal: &Goal, want_high: bool) -> [Option<(f64, f64, f64)>; 2] {
        let Launcher::Minecraft(launch) = &self.shot.launcher else {
            let gap =
                Gap { offset: goal.position - self.shot.fire(0.0, 0.0).0, drift: goal.drift, inherited: DVec3::ZERO };
            let angles = |time| (self.linear.heading(&gap, time), time);
            return self
                .linear
                .arrivals(&gap, true)
                .map(|time| time.map(angles).map(|(heading, time)| (yaw_of(heading), pitch_of(heading), time)));
        };
        let gap = |yaw: f64| {
            let start = Launch { yaw: yaw as f32, ..*launch }.start(self.shot.from);
            Gap { offset: goal.position - start, drift: goal.drift, inherited: launch.inherited }
        };
        let angles = |gap: &Gap, time: f64| {
            let (yaw, pitch) = table_angles(launch, self.linear.heading(gap, time));
            (yaw, pitch, time)
        };
        if launch.style != Style::Llama {
            let gap = gap(0.0);
            return self.linear.arrivals(&gap, want_high).map(|time| time.map(|time| angles(&gap, time)));
        }
        // Spit starts in front of the llama, so its start depends on the answer.
        [0, 1].map(|arc| {
            (0..4).try_fold((yaw_of(goal.position - self.shot.from), 0.0, 0.0), |(yaw, ..), _| {
                self.linear.arrivals(&gap(yaw), want_high)[arc].map(|time| angles(&gap(yaw), time))
            })
        })
    }

    /// Flies the angles, and finds the closest approach near the expected time.
    #[inline(never)]
    pub(crate) fn try_out(
        &self,
        arc: Trajectory,
        (yaw, pitch, time): (f64, f64, f64),
        goal: &Goal,
        arena: &Arena,
    ) -> Solution {
        let launch = self.shot.fire(yaw, pitch);
        let (expected, mut best) = (time as u32 + 1, (launch.0.distance_squared(goal.position), 0));
        best.0 = if expected > 2 && arc == Trajectory::High { f64::MAX } else { best.0 };
        let ending = self.shot.fly(launch, arena, NO_TARGETS, |tick, from, to| {
            if tick + 1 >= expected {
                let near = from - (goal.position + goal.drift * f64::from(tick - 1));
                let step = to - from - goal.drift;
                let share = (-near.dot(step) / step.length_squared().max(1e-30)).clamp(0.0, 1.0);
                let squared = (near + step * share).length_squared();
                best = if squared < best.0 { (squared, tick) } else { best };
            }
            tick <= expected
        });
        let (miss, ticks) = (best.0.sqrt(), best.1);
        let stopped = ending.map(|ending| (ending, ending.point.distance(goal.position + goal.drift * time)));
        let blocked_by = stopped.filter(|(_, short)| miss.min(*short) > SURFACE).and_then(|(ending, _)| {
            Some(Obstacle {
                block: arena.block(ending.cell?).name.to_string(),
                cell: ending.cell?.into(),
                tick: ending.tick,
            })
        });
        Solution { arc, yaw, pitch, ticks, miss: stopped.map_or(miss, |(_, short)| miss.min(short)), blocked_by }
    }

    #[inline]
    fn among_blocks(&self, free: Solution, goal: &Goal, time: f64) -> Solution {
        let Some(arena) = &self.arena else { return free };
        match self.try_out(free.arc, (free.yaw, free.pitch, time), goal, arena) {
            real @ Solution { blocked_by: Some(_), .. } => Solution { ticks: free.ticks, ..real },
            _ => free,
        }
    }
}

/// Among the angles that the sine table can tell apart, those nearest to `heading`, to three decimals.
#[inline]
pub(super) fn table_angles(launch: &Launch, heading: DVec3) -> (f64, f64) {
    if heading == DVec3::ZERO {
        return (0.0, 0.0);
    }
    let level = horizontal_squared(heading).sqrt();
    let mut rise = heading.y;
    if launch.style == Style::Lob {
        // The offset bends only the upward part of the aim.
        let (sin, cos) = libm::sincos(f64::from(launch.pitch_offset()).to_radians());
        rise = (rise + sin * level) / cos;
    }
    let nearest = |ideal: f64, limit: f64, error: &dyn Fn(f32) -> f64| {
        // The ideal itself, then the middles of its step of the table and of those beside it.
        let middle = (f64::from(floor(ideal / QUANTUM)) + 0.5) * QUANTUM;
        let tries = [ideal, middle, middle - QUANTUM, middle + QUANTUM]
            .map(|angle| (f64::from(floor(angle * 1e3 + 0.5)) / 1e3).clamp(-limit, limit))
            .map(|angle| (error(angle as f32).abs(), angle));
        tries.into_iter().fold(tries[0], |best, other| if other.0 < best.0 * 0.999 { other } else { best }).1
    };
    let yaw = nearest(yaw_of(heading), 181.0, &|yaw| {
        let aim = Launch { yaw, pitch: 0.0, ..*launch }.heading();
        aim.x * heading.z - aim.z * heading.x
    });
    let pitch = nearest(libm::atan2(-rise, level).to_degrees(), 90.0, &|pitch| {
        let aim = Launch { yaw: yaw as f32, pitch, ..*launch }.heading();
        aim.y * level - horizontal_squared(aim).sqrt() * heading.y
    });
    (yaw, pitch)
}
