//! Snapshots to seek from, within a memory budget.

use crate::sim::{Sim, Snapshot};

/// When the keyframes outgrow this, every second one goes.
pub const BUDGET_BYTES: usize = 256 << 20;
/// In steps.
const LEAST_SPACING: u32 = 30;

pub struct Keyframes {
    /// In step order, from step 0, each with its size. They are taken before their step's edits.
    frames: Vec<(Snapshot, usize)>,
    spacing: u32,
    budget: usize,
}

impl Keyframes {
    pub fn new(sim: &mut Sim, budget: usize) -> Self {
        let mut keyframes = Self { frames: Vec::new(), spacing: LEAST_SPACING, budget };
        keyframes.offer(sim);
        keyframes
    }

    pub fn offer(&mut self, sim: &mut Sim) {
        let last = self.frames.last().map(|(frame, _)| frame);
        if !sim.steps().is_multiple_of(self.spacing) || last.is_some_and(|last| last.step() >= sim.steps()) {
            return;
        }
        let frame = sim.snapshot();
        let bytes = frame.bytes(last);
        self.frames.push((frame, bytes));
        while self.bytes() > self.budget && self.frames.len() > 1 {
            self.spacing = self.spacing.saturating_mul(2);
            self.frames.retain(|(frame, _)| frame.step().is_multiple_of(self.spacing));
            for at in 1..self.frames.len() {
                self.frames[at].1 = self.frames[at].0.bytes(Some(&self.frames[at - 1].0));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.frames.iter().map(|(_, bytes)| bytes).sum()
    }

    /// The last one at or before `step`.
    pub fn before(&self, step: u32) -> &Snapshot {
        &self.frames[self.frames.partition_point(|(frame, _)| frame.step() <= step) - 1].0
    }

    pub fn forget_after(&mut self, step: u32) {
        if self.frames.last().is_some_and(|(last, _)| last.step() > step) {
            self.frames.retain(|(frame, _)| frame.step() <= step);
            // There is room again.
            self.spacing = LEAST_SPACING;
        }
    }
}
