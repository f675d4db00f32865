//! A run that can be rewound, edited and saved. It is a scenario plus a list of edits; all else is derived.

mod edits;
mod history;
mod keyframes;
pub mod margin;
#[cfg(test)]
mod memory_tests;
mod pacer;
mod saving;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use edits::Entry;
use edits::Gesture;
pub use history::{History, Sample, Track};
use keyframes::Keyframes;
pub use pacer::Pacer;

use crate::scenario::{CameraKey, MAX_SECONDS, Scenario, steps_in};
use crate::sim::Sim;
use crate::trace::HashCheck;

pub struct Timeline {
    pub scenario: Scenario,
    pub sim: Sim,
    pub history: History,
    pub camera: Vec<CameraKey>,
    /// In the order of step, then serial.
    entries: Vec<Entry>,
    serials: u64,
    done: Vec<Gesture>,
    undone: Vec<Gesture>,
    keyframes: Keyframes,
    /// The furthest step that has been simulated with the present edits.
    known: u32,
    /// The furthest step that the run has ever reached.
    end: u32,
    /// Where a seek is heading.
    goal: Option<u32>,
    /// Of each step up to `known`, before its edits.
    hashes: Vec<u32>,
    /// Compares with the file's hashes, until the first edit.
    check: Option<HashCheck>,
    pub mismatch: Option<String>,
    /// Counts changes to the edits.
    pub revision: u64,
}

impl Timeline {
    pub fn new(scenario: Scenario) -> Self {
        Self::with_budget(scenario, keyframes::BUDGET_BYTES)
    }

    pub fn with_budget(scenario: Scenario, bytes: usize) -> Self {
        let mut sim = Sim::before_edits(&scenario);
        let entries: Vec<Entry> = scenario
            .spec
            .edits
            .iter()
            .zip(0..)
            .map(|(timed, serial)| Entry { timed: Arc::new(timed.clone()), serial })
            .collect();
        let mut timeline = Self {
            keyframes: Keyframes::new(&mut sim, bytes),
            history: History::default(),
            camera: scenario.spec.camera.clone(),
            serials: entries.len() as u64,
            entries,
            done: Vec::new(),
            undone: Vec::new(),
            known: 0,
            end: if scenario.spec.hashes.is_empty() { 0 } else { scenario.steps() },
            goal: None,
            hashes: Vec::new(),
            check: Some(HashCheck::default()),
            mismatch: None,
            revision: 0,
            sim,
            scenario,
        };
        timeline.take_hash();
        timeline.apply_due_edits();
        timeline
    }

    pub fn step(&self) -> u32 {
        self.sim.steps()
    }

    pub fn end(&self) -> u32 {
        self.end
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn keyframe_bytes(&self) -> usize {
        self.keyframes.bytes()
    }

    fn apply_due_edits(&mut self) {
        let step = self.step();
        let due = self.entries[self.entries.partition_point(|entry| entry.timed.step < step)..].iter();
        self.sim.apply_all(due.take_while(|entry| entry.timed.step == step).map(|entry| &entry.timed.edit));
        self.history.notice_spawns(&self.sim);
    }

    /// Runs one step, unless the run has reached the longest that a scenario can be.
    pub fn advance(&mut self) {
        if self.step() >= steps_in(MAX_SECONDS) {
            self.goal = None;
            return;
        }
        self.sim.advance();
        self.end = self.end.max(self.step());
        if self.step() > self.known {
            self.known = self.step();
            self.history.record(&self.sim);
            self.keyframes.offer(&mut self.sim);
            self.take_hash();
        }
        self.apply_due_edits();
    }

    fn take_hash(&mut self) {
        let (step, hash) = (self.step(), self.sim.short_hash());
        self.hashes.push(hash);
        let found = self.check.as_mut().and_then(|check| check.look(&self.scenario.spec.hashes, step, || hash));
        self.mismatch = self.mismatch.take().or(found);
    }

    /// Heads for `step`. [`Self::catch_up`] gets there.
    pub fn seek(&mut self, step: u32) {
        let keyframe = self.keyframes.before(step);
        if step < self.step() || keyframe.step() > self.step() {
            self.sim.restore(keyframe);
            self.apply_due_edits();
        }
        self.goal = Some(step);
    }

    /// Works on a seek for at most about `budget`, and says whether none is left.
    pub fn catch_up(&mut self, budget: Duration) -> bool {
        let started = Instant::now();
        while self.goal.is_some_and(|goal| self.step() < goal) {
            self.advance();
            if started.elapsed() > budget {
                break;
            }
        }
        self.goal = self.goal.filter(|goal| self.step() < *goal);
        self.goal.is_none()
    }

    pub fn jump(&mut self, step: u32) {
        self.seek(step);
        self.catch_up(Duration::MAX);
    }

    /// The step that is shown, or soon will be.
    pub fn cursor(&self) -> u32 {
        self.goal.unwrap_or(self.step())
    }

    /// Simulates `steps` past the cursor and comes back, so that trails and plots show what an edit leads to.
    pub fn look_ahead(&mut self, steps: u32) {
        let (cursor, end) = (self.cursor(), self.end);
        if self.known < cursor + steps {
            self.jump(cursor + steps);
            self.end = end.max(cursor);
            self.jump(cursor);
        }
    }
}

/// For the benchmarks: runs a scenario to its end, then times 200 seeks. Also gives the keyframes' bytes.
#[doc(hidden)]
pub fn slowest_seek(scenario: Scenario) -> (Duration, usize) {
    let (end, mut timeline) = (scenario.steps(), Timeline::new(scenario));
    timeline.jump(end);
    let seek = |number| {
        let started = Instant::now();
        timeline.jump(crate::math::mix(0, number) as u32 % (end + 1));
        started.elapsed()
    };
    ((0..200).map(seek).max().unwrap_or_default(), timeline.keyframe_bytes())
}
