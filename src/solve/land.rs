//! The velocity that puts a Minecraft body on a spot, and the command that gives it.

use super::bisect;
use super::flight::{Flight, Ground};
use super::shot::MAX_TICKS;
use crate::error::{Error, Result};
use crate::math::{DVec3, dvec3};
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::scenario::{Game, Spawn};
use crate::text::{MAX_MOTION, read_pasted, summon_command};

/// The most that older servers send to clients on each axis, in blocks per tick.
const MAX_SENT: f64 = 3.9;

/// The one thing that is fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fixed {
    Ticks(f64),
    /// Blocks above the start.
    Peak(f64),
    /// Blocks per tick, on the low arc.
    Speed(f64),
}

#[derive(Clone)]
pub struct Request {
    pub version: Version,
    pub kind: Kind,
    pub from: DVec3,
    pub to: DVec3,
    pub fixed: Fixed,
    pub ground: Ground,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub velocity: DVec3,
    /// A player cannot be summoned.
    pub command: Option<String>,
    /// The spawn that the command's own text makes, and its flight.
    pub spawn: Spawn,
    pub flight: Flight,
    pub landing: DVec3,
    pub tick: u32,
    pub error: f64,
    /// The flight that an older client would see.
    pub capped: Option<Flight>,
    pub warnings: Vec<String>,
}

impl Answer {
    pub fn lands(&self) -> bool {
        self.error <= 0.05
    }
}

impl Request {
    fn spawn(&self, from: DVec3, velocity: DVec3) -> Spawn {
        Spawn {
            velocity: Some(velocity.into()),
            ..Spawn::of_kind(self.kind.id(), Game::Minecraft(self.version), self.kind.id(), from)
        }
    }

    fn free_flight(&self, velocity: DVec3, ticks: f64) -> Result<Flight> {
        Flight::lasting(self.spawn(DVec3::ZERO, velocity), &Ground::default(), ticks.ceil() as u32)
    }

    /// The inner error is an honest "it cannot be done".
    pub fn solve(&self) -> Result<std::result::Result<Answer, String>> {
        if matches!(self.kind, Kind::Projectile(kind) if kind.has_thrust()) {
            return Err(Error::new("a fireball speeds up by itself, so it cannot be landed")
                .help("point its Motion at the target"));
        }
        let (Fixed::Ticks(value) | Fixed::Peak(value) | Fixed::Speed(value)) = self.fixed;
        if !(value > 0.0 && value < 1e6) {
            return Err(Error::new(format!("the flight time, peak or speed is {value}")).help("use a number above 0"));
        }
        let [still, unit] = [DVec3::ZERO, DVec3::ONE].map(|velocity| self.free_flight(velocity, MAX_TICKS.into()));
        let (still, unit, gap) = (still?, unit?, self.to - self.from);
        let longest = (still.positions.len() - 1) as f64;
        let reach = |time: f64| unit.at(time) - still.at(time);
        let needed = |time: f64| (gap - still.at(time)) / reach(time);
        let first_time = |from: f64, f: &dyn Fn(f64) -> f64| {
            let tick = (from.floor() as u32 + 1..=longest as u32).map(f64::from).find(|tick| f(*tick) < 0.0)?;
            Some(bisect((tick - 1.0).max(from), tick, 50, f))
        };
        let time = match self.fixed {
            Fixed::Ticks(ticks) if ticks > longest => {
                return Ok(Err(format!("the longest flight for a {} is {longest} ticks", self.kind.id())));
            }
            Fixed::Ticks(ticks) => Some(ticks),
            Fixed::Peak(peak) if peak < gap.y => {
                return Ok(Err(format!("the target is {} above the start, which is over the peak", gap.y)));
            }
            Fixed::Peak(peak) => {
                let rises =
                    (1..=longest as u32).map(f64::from).map(|tick| ((peak - still.at(tick).y) / reach(tick).y, tick));
                let (rise, top) = rises.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
                first_time(top, &|time| still.at(time).y + rise * reach(time).y - gap.y + 1e-12)
            }
            Fixed::Speed(speed) => first_time(1e-6, &|time| needed(time).length() - speed),
        };
        let Some(time) = time else {
            let least = (1..=longest as u32).map(|tick| needed(tick.into()).length()).fold(f64::MAX, f64::min);
            return Ok(Err(format!(
                "no such flight gets there within {longest} ticks; the least speed that does is {least:.3}"
            )));
        };
        let mut velocity = needed(time);
        if velocity.abs().max_element() > if matches!(self.kind, Kind::Projectile(_)) { 10_000.0 } else { 100.0 } {
            return Ok(Err(format!(
                "that would take a speed of {:.0} blocks per tick; allow a longer flight",
                velocity.length()
            )));
        }
        // A mob's small speeds are cut off, and some glide, so its flight is not quite linear.
        for _ in 0..if matches!(self.kind, Kind::Living(_)) { 12 } else { 0 } {
            let corrected = velocity + (gap - self.free_flight(velocity, time)?.at(time)) / reach(time);
            velocity = corrected.clamp(DVec3::splat(-100.0), DVec3::splat(100.0));
        }
        self.check(velocity, time).map(Ok)
    }

    /// Runs the very text that will be copied.
    fn check(&self, velocity: DVec3, time: f64) -> Result<Answer> {
        let command =
            (self.kind.id() != "player").then(|| summon_command(self.version, self.kind, self.from, velocity));
        let pasted = command.as_ref().map(|command| read_pasted(command, None)).transpose()?;
        let spawn = pasted.map_or(self.spawn(self.from, velocity), |pasted| {
            self.spawn(pasted.position, pasted.velocity.unwrap_or_default())
        });
        let ticks = time.ceil() as u32;
        let flight = Flight::lasting(spawn.clone(), &self.ground, ticks)?;
        let (landing, tick) = flight
            .landing
            .as_ref()
            .filter(|landing| landing.time < time + 1e-3)
            .map_or((flight.at(time), ticks), |landing| (landing.point, landing.tick()));
        let (error, mut warnings, fastest) = (landing.distance(self.to), Vec::new(), velocity.abs().max_element());
        if let Some(early) = flight.landing.as_ref().filter(|_| error > 0.05) {
            warnings.push(format!(
                "{} is in the way at {:.2}, in tick {}",
                early.block.as_deref().unwrap_or("a block"),
                early.point,
                early.tick()
            ));
        }
        if fastest > MAX_MOTION && command.is_some() {
            warnings.push("/summon turns a Motion component above 10 in size into 0; allow a longer flight, or set the velocity from code".into());
        }
        let mut capped = None;
        if fastest > MAX_SENT && self.version.caps_sent_velocity() {
            warnings.push("before 1.21.9, clients are sent at most 3.9 per axis: a projectile is drawn off course, and a player falls short".into());
            let limit = dvec3(MAX_SENT, MAX_SENT, MAX_SENT);
            capped = Some(Flight::lasting(self.spawn(self.from, velocity.clamp(-limit, limit)), &self.ground, ticks)?);
        }
        Ok(Answer { velocity, command, spawn, flight, landing, tick, error, capped, warnings })
    }
}
