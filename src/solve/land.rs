//! The velocity that puts a Minecraft body on a spot, and the command that gives it.

use super::bisect;
use super::flight::{Flight, Ground, has_thrust};
use super::shot::MAX_TICKS;
use super::tags::{life_left, tagged};
use crate::error::{Error, Result};
use crate::math::{DVec3, dvec3, rounded};
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::scenario::{Game, MAX_BOX_SPEED, MAX_PROJECTILE_SPEED, Spawn};
use crate::text::{MAX_MOTION, Source};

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
    /// Anything else about the body, such as its own gravity.
    pub body: Spawn,
    /// What was pasted, if anything was. The answer keeps its tags.
    pub source: Source,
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

    pub fn describe(&self) -> String {
        let Self { landing, tick, error, .. } = self;
        let landing = landing.map(|along| rounded(along, 4));
        format!("Run as written, it reaches {landing:.4} in tick {tick}, {error:.5} blocks from the target.")
    }
}

impl Request {
    fn spawn(&self, from: DVec3, velocity: DVec3) -> Spawn {
        Spawn {
            name: self.kind.id().into(),
            rules: Game::Minecraft(self.version).to_string(),
            kind: Some(self.kind.id().into()),
            position: from.into(),
            velocity: Some(velocity.into()),
            launch: None,
            ..self.body.clone()
        }
    }

    fn command(&self, velocity: DVec3) -> Source {
        self.source.summoning(self.version, self.kind, self.from, velocity)
    }

    fn free_flight(&self, velocity: DVec3, ticks: f64) -> Result<Flight> {
        Flight::lasting(self.spawn(DVec3::ZERO, velocity), &Ground::default(), ticks.ceil() as u32)
    }

    /// The inner error is an honest "it cannot be done".
    pub fn solve(&self) -> Result<std::result::Result<Answer, String>> {
        // The body is the one that the answer's command will make.
        let source = self.command(DVec3::ZERO);
        Self { body: tagged(self.body.clone(), self.kind, &source)?, source, ..self.clone() }.solve_tagged()
    }

    fn solve_tagged(&self) -> Result<std::result::Result<Answer, String>> {
        if has_thrust(self.kind) {
            return Err(Error::new("a fireball speeds up by itself, so it cannot be landed")
                .help("point its Motion at the target"));
        }
        let (Fixed::Ticks(value) | Fixed::Peak(value) | Fixed::Speed(value)) = self.fixed;
        if !(value > 0.0 && value < 1e6) {
            return Err(Error::new(format!("the flight time, peak or speed is {value}")).help("use a number above 0"));
        }
        let [still, unit] = [DVec3::ZERO, DVec3::ONE].map(|velocity| self.free_flight(velocity, MAX_TICKS.into()));
        let (still, unit, gap) = (still?, unit?, self.to - self.from);
        let lasts = (still.positions.len() - 1) as f64;
        let fuse = (self.kind.id() == "tnt" && lasts < MAX_TICKS.into()).then_some(("fuse", lasts));
        let limit = life_left(self.kind, &self.source).filter(|(_, left)| *left < lasts).or(fuse);
        let longest = limit.map_or(lasts, |(_, left)| left);
        let cause = limit.map(|(key, _)| format!(", when its `{key}` runs out")).unwrap_or_default();
        let reach = |time: f64| unit.at(time) - still.at(time);
        let needed = |time: f64| (gap - still.at(time)) / reach(time);
        let first_time = |from: f64, f: &dyn Fn(f64) -> f64| {
            let tick = (from.floor() as u32 + 1..=longest as u32).map(f64::from).find(|tick| f(*tick) < 0.0)?;
            Some(bisect((tick - 1.0).max(from), tick, 50, f))
        };
        let time = match self.fixed {
            Fixed::Ticks(ticks) if ticks > longest => {
                return Ok(Err(format!("the longest flight for a {} is {longest} ticks{cause}", self.kind.id())));
            }
            Fixed::Ticks(ticks) => Some(ticks),
            Fixed::Peak(_) if still.at(lasts).y >= 0.0 && lasts > 1.0 => {
                return Ok(Err("without gravity a flight has no peak; fix its time or its speed".into()));
            }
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
                "no such flight gets there within {longest} ticks{cause}; the least speed that does is {least:.3}"
            )));
        };
        let mut velocity = needed(time);
        let limit = if matches!(self.kind, Kind::Projectile(_)) { MAX_PROJECTILE_SPEED } else { MAX_BOX_SPEED };
        if velocity.abs().max_element() > limit {
            return Ok(Err(format!(
                "that would take a speed of {:.0} blocks per tick; allow a longer flight",
                velocity.length()
            )));
        }
        // A mob's small speeds are cut off, and some glide, so its flight is not quite linear.
        for _ in 0..if matches!(self.kind, Kind::Living(_)) { 12 } else { 0 } {
            let corrected = velocity + (gap - self.free_flight(velocity, time)?.at(time)) / reach(time);
            velocity = corrected.clamp(DVec3::splat(-limit), DVec3::splat(limit));
        }
        self.check(velocity, time).map(Ok)
    }

    /// Runs the very text that will be copied.
    fn check(&self, velocity: DVec3, time: f64) -> Result<Answer> {
        let command = (self.kind.id() != "player").then(|| self.command(velocity));
        let pasted = command.as_ref().map(Source::read).transpose()?;
        let command = command.map(|command| command.text);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn land(kind: &str, tags: &str, fixed: Fixed) -> std::result::Result<Answer, String> {
        let request = Request {
            version: Version::NEWEST,
            kind: Kind::named(kind).unwrap(),
            from: dvec3(0.5, 65.0, 0.5),
            to: dvec3(20.5, 65.0, 0.5),
            fixed,
            ground: Ground::default(),
            body: Spawn::default(),
            source: Source { text: format!("/summon {kind} 0 65 0 {{{tags}}}"), origin: None },
        };
        request.solve().unwrap_or_else(|error| Err(error.to_string()))
    }

    #[test]
    fn a_tag_that_ends_a_life_limits_the_flight() {
        let long = land("tnt", "fuse:200", Fixed::Ticks(100.0)).unwrap();
        assert!(long.lands() && long.spawn.fuse == Some(200));
        for (kind, tags, cause) in
            [("tnt", "fuse:20", "`fuse`"), ("item", "Age:5980s", "`Age`"), ("falling_block", "Time:581", "`Time`")]
        {
            let why = land(kind, tags, Fixed::Ticks(21.0)).unwrap_err();
            assert!(why.contains("20 ticks") && why.contains(cause), "{why}");
            assert!(land(kind, tags, Fixed::Ticks(20.0)).unwrap().lands());
        }
        assert!(land("creeper", "Fuse:30s", Fixed::Ticks(40.0)).unwrap().lands());
    }

    #[test]
    fn without_gravity_a_level_flight_is_straight() {
        for (kind, tags) in [("snowball", "NoGravity:1b"), ("pig", "NoGravity:true")] {
            let answer = land(kind, tags, Fixed::Ticks(20.0)).unwrap();
            assert!(answer.lands() && answer.velocity.y == 0.0, "{kind}: {}", answer.velocity);
            assert!(land(kind, tags, Fixed::Peak(3.0)).unwrap_err().contains("no peak"));
        }
        assert!(land("snowball", "NoGravity:0b", Fixed::Ticks(20.0)).unwrap().velocity.y > 0.3);
    }

    #[test]
    fn a_mob_that_starts_on_the_ground_needs_more_speed() {
        let [air, ground] = ["", "OnGround:1b"].map(|tags| land("pig", tags, Fixed::Ticks(20.0)).unwrap());
        assert!(ground.lands() && ground.velocity.x > air.velocity.x * 1.4);
    }

    #[test]
    fn a_tag_that_is_not_simulated_is_named() {
        for (kind, tags) in [("tnt", "NoGravity:1b"), ("pig", "NoAI:1b"), ("pig", "active_effects:[{id:levitation}]")] {
            assert!(land(kind, tags, Fixed::Ticks(20.0)).unwrap_err().contains(tags.split(':').next().unwrap()));
        }
    }
}
