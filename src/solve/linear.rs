//! In one medium a flight is linear in its launch velocity: after n ticks it has moved `v·reach[n]` and
//! fallen `fall[n]`. This is the discrete closed form, with its sums taken from the tick code itself.

use super::shot::{OPEN_AIR, Shot};
use crate::math::DVec3;
use crate::minecraft::target::NO_TARGETS;

#[derive(Clone, Debug)]
pub struct Linear {
    /// For each tick from 0: the reach per unit of speed, and the fall.
    sums: Vec<(f64, f64)>,
    speed: f64,
}

/// What a shot has to cover.
#[derive(Clone, Copy)]
pub struct Gap {
    /// From the start to the target.
    pub offset: DVec3,
    /// The target's move in each tick.
    pub drift: DVec3,
    /// The velocity that the projectile takes on from its shooter.
    pub inherited: DVec3,
}

impl Linear {
    pub fn of(shot: &Shot) -> Self {
        let (speed, mut sums) = (shot.launcher.speed(), vec![(0.0, 0.0)]);
        let probe = speed.max(1e-3);
        shot.fly((DVec3::ZERO, DVec3::X * probe), &OPEN_AIR, NO_TARGETS, |_, _, to| {
            sums.push((to.x / probe, -to.y));
            true
        });
        Self { sums, speed }
    }

    /// Between ticks, the path is a straight segment.
    #[inline]
    fn at(&self, time: f64) -> (f64, f64) {
        let tick = (time as usize).min(self.sums.len() - 2);
        let ((reach, fall), (next_reach, next_fall), part) = (self.sums[tick], self.sums[tick + 1], time - tick as f64);
        (reach + (next_reach - reach) * part, fall + (next_fall - fall) * part)
    }

    /// What the launch itself must contribute to arrive at `time`, and how far its speed can take it by then.
    #[inline(always)]
    fn need(&self, gap: &Gap, time: f64, (reach, fall): (f64, f64)) -> (DVec3, f64) {
        let need = gap.offset + gap.drift * time - gap.inherited * reach;
        (need.with_y(need.y + fall), self.speed * reach)
    }

    /// The direction to launch in to arrive at `time`, of any length.
    #[inline]
    pub fn heading(&self, gap: &Gap, time: f64) -> DVec3 {
        self.need(gap, time, self.at(time)).0
    }

    /// The times within a tick at which the target comes into reach and leaves it, as shares of the tick.
    #[inline]
    fn roots(&self, gap: &Gap, tick: usize) -> Option<[f64; 2]> {
        let [(need, range), (next_need, next_range)] =
            [tick - 1, tick].map(|at| self.need(gap, at as f64, self.sums[at]));
        let (step, growth) = (next_need - need, next_range - range);
        let (a, b, c) = (
            step.length_squared() - growth * growth,
            need.dot(step) - range * growth,
            need.length_squared() - range * range,
        );
        let root = (b * b - a * c).sqrt();
        // This form of the quadratic formula stays exact when `a` is near 0.
        let q = -(b + root.copysign(b));
        let (enter, leave) = if b < 0.0 { (c / q, q / a) } else { (q / a, c / q) };
        (!root.is_nan()).then_some([enter, leave])
    }

    /// The flight times, in ticks, of the low arc and, if it is wanted, the high one.
    #[inline]
    pub fn arrivals(&self, gap: &Gap, want_high: bool) -> [Option<f64>; 2] {
        let in_reach = |tick: usize| {
            let (need, range) = self.need(gap, f64::from(tick as u32), self.sums[tick]);
            need.length_squared() <= range * range
        };
        let time =
            |tick: usize, share: f64| (tick - 1) as f64 + if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        let crossing = |tick, which: usize| time(tick, self.roots(gap, tick).map_or(1.0, |roots| roots[which]));
        let Some(first) = (1..self.sums.len()).find(|&tick| in_reach(tick)) else {
            // Near the longest range, the target is in reach only for a part of one tick.
            let brief = |tick| {
                self.roots(gap, tick)
                    .filter(|[enter, leave]| 0.0 <= *enter && enter <= leave && *leave <= 1.0)
                    .map(|roots| (tick, roots))
            };
            return (1..self.sums.len())
                .find_map(brief)
                .map_or([None; 2], |(tick, roots)| roots.map(|share| Some(time(tick, share))));
        };
        let last = want_high.then(|| (first + 1..self.sums.len()).find(|&tick| !in_reach(tick))).flatten();
        [Some(crossing(first, 0)), last.map(|tick| crossing(tick, 1))]
    }

    /// The longest horizontal range at `rise` above the start, if any shot gets that high.
    pub fn longest_range(&self, rise: f64) -> Option<f64> {
        let squared = |time: f64| {
            let (reach, fall) = self.at(time);
            (self.speed * reach).powi(2) - (rise + fall).powi(2)
        };
        let last = self.sums.len() - 1;
        let best = (0..=last).map(|tick| tick as f64).max_by(|a, b| squared(*a).total_cmp(&squared(*b)))?;
        let sides = [((best - 1.0).max(0.0), best), (best, (best + 1.0).min(last as f64))];
        let most = sides.map(|(a, b)| squared(super::summit(a, b, squared))).into_iter().fold(squared(best), f64::max);
        (most >= 0.0).then(|| most.sqrt())
    }
}
