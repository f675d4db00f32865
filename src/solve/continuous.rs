//! The smooth model that is often quoted: drag and gravity as a differential equation. The game steps
//! instead, so this misses by about half a block.

use super::aim::{Aimer, Goal, Solution, Trajectory};
use super::shot::{MAX_TICKS, OPEN_AIR, Shot};
use super::{bisect, summit};
use crate::error::{Error, Result};
use crate::math::{DVec3, horizontal_squared, rounded, yaw_of};
use crate::minecraft::projectile::TickOrder;
use crate::scenario::Species;

/// A flight in the vertical plane. Time is in ticks, and pitch in F3 degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    pub speed: f64,
    pub gravity: f64,
    /// The share of velocity lost per tick: 0.01 for most.
    pub drag: f64,
    pub height: f64,
    pub pitch: f64,
}

impl Curve {
    pub fn of(shot: &Shot, pitch: f64) -> Result<Self> {
        let Species::Projectile { projectile, .. } = &shot.species else {
            return Err(Error::new("the continuous model is Minecraft's").help("use --model exact"));
        };
        let (gravity, drag) = (rounded(projectile.gravity, 7), rounded(1.0 - f64::from(projectile.drag), 7));
        Ok(Self { speed: rounded(shot.launcher.speed(), 6), gravity, drag, height: shot.fire(0.0, 0.0).0.y, pitch })
    }

    fn launch(&self) -> (f64, f64) {
        let (sin, cos) = libm::sincos(self.pitch.to_radians());
        (self.speed * cos, -self.speed * sin)
    }

    /// x(t) and y(t).
    pub fn at(&self, time: f64) -> [f64; 2] {
        let ((across, up), drag) = (self.launch(), self.drag);
        let reach = if drag < 1e-7 { time } else { -libm::expm1(-drag * time) / drag };
        let fall = if drag < 1e-7 { time * time / 2.0 } else { (time - reach) / drag };
        [across * reach, self.height + up * reach - self.gravity * fall]
    }

    /// The time at which it is `range` out, if it ever is.
    pub fn time_at(&self, range: f64) -> Option<f64> {
        let reach = range / self.launch().0;
        let time = if self.drag < 1e-7 { reach } else { -libm::log1p(-self.drag * reach) / self.drag };
        (time.is_finite() && time >= 0.0).then_some(time)
    }

    /// y(r).
    pub fn height_at(&self, range: f64) -> Option<f64> {
        self.time_at(range).map(|time| self.at(time)[1])
    }

    /// The pitches, low then high, at which y(`range`) is `y`. With no gravity they are the same.
    pub fn pitches(&self, range: f64, y: f64) -> Option<[f64; 2]> {
        if self.gravity == 0.0 {
            let pitch = libm::atan2(self.height - y, range).to_degrees();
            return Self { pitch, ..*self }.time_at(range).map(|_| [pitch; 2]);
        } else if self.gravity < 0.0 {
            let mirrored = Self { gravity: -self.gravity, height: -self.height, ..*self };
            return mirrored.pitches(range, -y).map(|pitches| pitches.map(|pitch| -pitch));
        }
        // Beyond this pitch, drag stops the shot short of the range.
        let limit = libm::acos(self.drag * range / self.speed).to_degrees();
        let above = |pitch| Self { pitch, ..*self }.height_at(range).map_or(f64::MIN, |height| height - y);
        let top = summit(-limit, limit, above);
        (above(top) >= 0.0).then(|| [limit, -limit].map(|end| bisect(end, top, 40, above)))
    }

    /// The exact discrete closed form after `ticks`, for the same launch.
    pub fn stepped(&self, order: TickOrder, ticks: u32) -> [f64; 2] {
        let ((across, up), kept, n) = (self.launch(), 1.0 - self.drag, f64::from(ticks));
        let sum = if self.drag < 1e-7 { n } else { (1.0 - libm::pow(kept, n)) / self.drag };
        let fall = |early: bool| match (self.drag < 1e-7, early) {
            (true, _) => n * (n + if early { 1.0 } else { -1.0 }) / 2.0,
            (false, true) => (n - kept * sum) / self.drag,
            (false, false) => (n - sum) / self.drag,
        };
        let (reach, fall) = match order {
            TickOrder::MoveFirst => (sum, fall(false)),
            TickOrder::ForcesFirst => (kept * sum, kept * fall(true)),
            TickOrder::GravityFirst => (sum, fall(true)),
        };
        [across * reach, self.height + up * reach - self.gravity * fall]
    }
}

/// The smooth model's answers, each with the miss that it has in the real tick.
pub fn aim(aimer: &Aimer, curve: &Curve, target: DVec3) -> [Option<Solution>; 2] {
    let yaw = yaw_of(target - aimer.shot.from);
    let range = horizontal_squared(target - aimer.shot.fire(yaw, 0.0).0).sqrt().max(1e-9);
    let pitches = curve.pitches(range, target.y);
    Trajectory::BOTH.map(|arc| {
        let pitch = pitches.filter(|_| arc == Trajectory::Low || curve.gravity != 0.0)?[arc as usize];
        let time = Curve { pitch, ..*curve }.time_at(range).filter(|time| *time < f64::from(MAX_TICKS))?;
        let goal = Goal { position: target, drift: DVec3::ZERO };
        // The real flight can be several ticks early or late.
        let flown = [-3.0, 0.0, 3.0].map(|shift| {
            aimer.try_out(arc, (rounded(yaw, 4), rounded(pitch, 4), (time + shift).max(0.0)), &goal, &OPEN_AIR)
        });
        flown.into_iter().min_by(|a, b| a.miss.total_cmp(&b.miss))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::{Game, LaunchSpec, Spawn};

    const BOW: Curve = Curve { speed: 3.0, gravity: 0.05, drag: 0.01, height: 1.52, pitch: -40.0 };

    #[test]
    fn the_formula_solves_its_differential_equation() {
        for curve in
            [BOW, Curve { drag: 0.0, ..BOW }, Curve { speed: 0.7, gravity: 0.07, drag: 0.2, height: -3.0, pitch: 15.0 }]
        {
            let (mut position, (mut across, mut up), dt) = ([0.0, curve.height], curve.launch(), 1e-3);
            for _ in 0..30_000 {
                // The midpoint rule.
                let middle =
                    (across - curve.drag * across * dt / 2.0, up - (curve.drag * up + curve.gravity) * dt / 2.0);
                position = [position[0] + middle.0 * dt, position[1] + middle.1 * dt];
                (across, up) = (across - curve.drag * middle.0 * dt, up - (curve.drag * middle.1 + curve.gravity) * dt);
            }
            let [x, y] = curve.at(30.0);
            assert!((x - position[0]).abs() < 1e-6 && (y - position[1]).abs() < 1e-6);
            assert!((curve.height_at(x).unwrap() - y).abs() < 1e-9);
        }
    }

    #[test]
    fn the_pitch_comes_back_from_the_height() {
        let [low, high] = BOW.pitches(80.0, BOW.height_at(80.0).unwrap()).unwrap();
        assert!((low + 40.0).abs() < 1e-6 || (high + 40.0).abs() < 1e-6);
        assert!(BOW.height_at(115.91).unwrap().abs() < 0.02);
        assert_eq!(BOW.pitches(200.0, 0.0), None);
    }

    #[test]
    fn the_closed_forms_agree_with_stepping() {
        for order in [TickOrder::MoveFirst, TickOrder::ForcesFirst, TickOrder::GravityFirst] {
            let launch = Some(Box::new(LaunchSpec { speed: Some(3.0), ..LaunchSpec::default() }));
            let shot = Shot::of(Spawn {
                launch,
                order: Some(order),
                ..Spawn::of_kind("a", Game::MINECRAFT, "arrow", DVec3::ZERO)
            })
            .unwrap();
            let curve = Curve { drag: 1.0 - f64::from(0.99f32), height: 0.0, pitch: 0.0, ..BOW };
            let ([x, y], flown) = (curve.stepped(order, 60), shot.path(0.0, 0.0, &OPEN_AIR, 1e3).0[60]);
            assert!((x - flown.z).abs() < 1e-11 && (y - flown.y).abs() < 1e-11, "{order:?}");
        }
    }
}
