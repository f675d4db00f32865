//! Aiming where no closed form holds: through water, and in Vintage Story. It searches over whole flights.

use super::aim::{Aimer, Goal, Trajectory};
use super::{bisect, summit};
use crate::arena::Arena;
use crate::math::{DVec3, direction, dvec3, rounded, yaw_of};
use crate::minecraft::sine::QUANTUM;
use crate::minecraft::target::NO_TARGETS;

/// Yaw, pitch and flight time.
type Angles = (f64, f64, f64);

/// Degrees between the pitches of a scan.
const STRIDE: f64 = 1.5;
/// A guess that flies this near is kept as it is.
const GOOD: f64 = 0.02;

pub struct Search<'a> {
    pub aimer: &'a Aimer,
    pub goal: &'a Goal,
    /// With nothing solid in it.
    pub air: &'a Arena,
}

impl Search<'_> {
    pub fn improve(&self, guesses: [Option<Angles>; 2]) -> [Option<Angles>; 2] {
        let exact_guess = if self.aimer.shot.game.is_minecraft() { GOOD } else { 1e-3 };
        let settle = |guess: Angles| {
            if self.miss(guess) <= exact_guess {
                Some(guess)
            } else {
                self.refine(guess.0, guess.1 - 0.2, guess.1 + 0.2)
            }
        };
        let settled = guesses.map(|guess| guess.and_then(settle));
        if settled.iter().all(Option::is_some) {
            return settled;
        }
        let mut found =
            self.scan(guesses[0].map_or(yaw_of(self.goal.position - self.aimer.shot.from), |guess| guess.0));
        found.extend(settled.into_iter().flatten());
        found.sort_by(|a, b| a.2.total_cmp(&b.2));
        let (low, high) = (found.first().copied(), found.last().copied());
        [low, high.filter(|high| low.is_some_and(|low| high.2 - low.2 > 0.5))]
    }

    fn miss(&self, angles: Angles) -> f64 {
        self.aimer.try_out(Trajectory::High, angles, self.goal, self.air).miss
    }

    /// How far above the goal a flight passes, how far to its left, and when. Falling short counts as below.
    fn pass(&self, yaw: f64, pitch: f64) -> (f64, f64, f64) {
        let launch = self.aimer.shot.fire(yaw, pitch);
        let ahead = direction((self.goal.position - self.aimer.shot.from).with_y(0.0));
        let offset = |point: DVec3, tick: u32| point - (self.goal.position + self.goal.drift * f64::from(tick));
        let mut result = (-1e9, 0.0, 0.0);
        self.aimer.shot.fly(launch, self.air, NO_TARGETS, |tick, from, to| {
            let (from, to) = (offset(from, tick - 1), offset(to, tick));
            let share = (from.dot(ahead) / (from - to).dot(ahead)).clamp(0.0, 1.0);
            let arrived = to.dot(ahead) >= 0.0 && share.is_finite();
            let at = if arrived { from + (to - from) * share } else { to };
            let above = if arrived { at.y } else { at.y.min(0.0) + at.dot(ahead) };
            result =
                (above, at.dot(dvec3(ahead.z, 0.0, -ahead.x)), f64::from(tick - 1) + if arrived { share } else { 1.0 });
            !arrived && (to.y > -2.0 || to.y > from.y)
        });
        result
    }

    fn scan(&self, yaw: f64) -> Vec<Angles> {
        let above = |pitch| self.pass(yaw, pitch).0;
        let mut samples: Vec<(f64, f64)> =
            (0..=120).map(|step| -90.0 + f64::from(step) * STRIDE).map(|pitch| (pitch, above(pitch))).collect();
        // Near the longest range, both answers can lie between two samples.
        if let Some(&(best, _)) = samples.iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 < 0.0) {
            let top = summit((best - STRIDE).max(-90.0), (best + STRIDE).min(90.0), above);
            samples.insert(samples.partition_point(|sample| sample.0 < top), (top, above(top)));
        }
        let brackets = samples.windows(2).filter(|pair| (pair[0].1 < 0.0) != (pair[1].1 < 0.0));
        let mut found: Vec<Angles> = brackets.filter_map(|pair| self.refine(yaw, pair[0].0, pair[1].0)).collect();
        found.extend([-90.0, 90.0].into_iter().flat_map(|pitch| self.straight(pitch)));
        found
    }

    /// Each time that a vertical shot passes through the goal.
    fn straight(&self, pitch: f64) -> Vec<Angles> {
        let mut found = Vec::new();
        self.aimer.shot.fly(self.aimer.shot.fire(0.0, pitch), self.air, NO_TARGETS, |tick, from, to| {
            let goal = self.goal.position + self.goal.drift * f64::from(tick);
            found.extend(((from.y < goal.y) != (to.y < goal.y)).then_some((0.0, pitch, f64::from(tick) - 0.5)));
            to.y > from.y || to.y > goal.y
        });
        found.retain(|angles| self.miss(*angles) <= GOOD);
        found
    }

    /// The answer between two pitches, with the yaw corrected for currents and for the goal's motion.
    fn refine(&self, mut yaw: f64, mut low: f64, mut high: f64) -> Option<Angles> {
        let mut best = None;
        for _ in 0..6 {
            (low, high) = (low.max(-90.0), high.min(90.0));
            if (self.pass(yaw, low).0 < 0.0) == (self.pass(yaw, high).0 < 0.0) {
                break;
            }
            let pitch = bisect(low, high, 14, |pitch| self.pass(yaw, pitch).0);
            let (_, left, time) = self.pass(yaw, pitch);
            best = Some((yaw, pitch, time));
            if left.abs() < 0.005 {
                break;
            }
            let range = (self.goal.position + self.goal.drift * time - self.aimer.shot.from).with_y(0.0).length();
            (yaw, low, high) = (yaw + libm::atan2(left, range).to_degrees(), pitch - STRIDE, pitch + STRIDE);
        }
        let (yaw, pitch, time) = best?;
        let (step, places) = if self.aimer.shot.game.is_minecraft() { (QUANTUM / 2.0, 3) } else { (0.0, 4) };
        let tries =
            [-step, step].map(|step| (rounded(yaw, places), rounded((pitch + step).clamp(-90.0, 90.0), places), time));
        let scored = tries.map(|angles| (self.miss(angles), angles));
        scored
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|(miss, _)| *miss <= super::aim::MAX_MISS)
            .map(|(_, angles)| angles)
    }
}
