//! Turns wall time into whole steps.

use std::time::Duration;

/// A step, in nanoseconds × 60 × thousandths of normal speed. It is whole, which 1/60 s in nanoseconds is not.
const STEP: u64 = 1_000_000_000 * 1000;
/// A longer stall is dropped and not caught up.
const MAX_DEBT: Duration = Duration::from_millis(250);

#[derive(Clone, Debug, Default)]
pub struct Pacer {
    owed: u64,
}

impl Pacer {
    /// Adds a frame's time. A slow frame makes more steps due, and never a longer one.
    pub fn add(&mut self, elapsed: Duration, speed: f64) {
        let worth = |time: Duration| time.as_nanos() as u64 * 60 * (speed * 1000.0).round() as u64;
        self.owed = (self.owed + worth(elapsed.min(MAX_DEBT))).min(worth(MAX_DEBT) + STEP);
    }

    /// Takes one due step, if there is one.
    pub fn take(&mut self) -> bool {
        let due = self.owed >= STEP;
        self.owed -= if due { STEP } else { 0 };
        due
    }

    /// How far the next step has come, for drawing.
    pub fn fraction(&self) -> f64 {
        (self.owed as f64 / STEP as f64).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(frames: u32, millis: u64, speed: f64) -> usize {
        let mut pacer = Pacer::default();
        let frame = |_| {
            pacer.add(Duration::from_millis(millis), speed);
            std::iter::from_fn(|| pacer.take().then_some(())).count()
        };
        (0..frames).map(frame).sum()
    }

    #[test]
    fn slow_frames_get_extra_whole_steps() {
        assert_eq!(
            [steps(10_000, 1, 1.0), steps(50, 200, 1.0), steps(50, 200, 0.1), steps(50, 200, 8.0)],
            [600, 600, 60, 4800]
        );
    }

    #[test]
    fn a_long_stall_is_dropped() {
        assert_eq!(steps(1, 5000, 1.0), 15);
    }
}
