//! A run that can be rewound, edited and saved. It is a scenario plus a list of edits; all else is derived.

mod history;
mod keyframes;
pub mod margin;
mod pacer;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use history::{History, Sample, Track};
use keyframes::Keyframes;
pub use pacer::Pacer;

use crate::error::Result;
use crate::scenario::{CameraKey, Edit, MAX_SECONDS, STEP_RATE, Scenario, Spec, TimedEdit, fit_fills, steps_in};
use crate::sim::Sim;
use crate::trace::{HashCheck, checkpoints};

const MAX_UNDO: usize = 1000;

/// An edit, with a number that orders it among those of its step and lets undo find it.
#[derive(Clone)]
pub struct Entry {
    pub timed: Arc<TimedEdit>,
    serial: u64,
}

/// What one action of the user did to the list of edits.
#[derive(Default)]
struct Gesture {
    added: Vec<Entry>,
    removed: Vec<Entry>,
    /// If it ended the run: the end and the camera's keys that undoing or redoing it brings back.
    cut: Option<(u32, Vec<CameraKey>)>,
}

impl Gesture {
    fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.cut.is_none()
    }
}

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

    /// Starts a new thing to undo. Edits until the next call are undone together.
    pub fn begin_gesture(&mut self) {
        if self.done.last().is_none_or(|last| !last.is_empty()) {
            self.done.push(Gesture::default());
            self.done.drain(..self.done.len().saturating_sub(MAX_UNDO));
        }
    }

    fn gesture(&mut self) -> &mut Gesture {
        self.undone.clear();
        if self.done.is_empty() {
            self.begin_gesture();
        }
        self.done.last_mut().expect("one was just begun")
    }

    fn entry(&mut self, timed: TimedEdit) -> Entry {
        self.serials += 1;
        Entry { timed: Arc::new(timed), serial: self.serials }
    }

    /// Makes an edit at the cursor. Later edits stay, and play again.
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        self.catch_up(Duration::MAX);
        if let Edit::Fill(_) = edit {
            // A replay is checked whole, with the fills that come later.
            let edits = self.entries.iter().map(|entry| &entry.timed.edit).chain([&edit]);
            let fills: Vec<_> = edits.filter_map(Edit::fill).collect();
            fit_fills(&self.scenario.spec.arena.fill, &fills, self.sim.arena()).map_err(|(_, fault)| fault)?;
        }
        self.sim.apply(&edit)?;
        let entry = self.entry(TimedEdit { step: self.step(), edit });
        self.gesture().added.push(entry.clone());
        self.splice(&[entry], &[]);
        self.forget_future();
        self.history.notice_spawns(&self.sim);
        Ok(())
    }

    /// Adds and removes edits at any steps, and comes back to the cursor.
    pub fn rewrite(&mut self, add: Vec<TimedEdit>, remove: impl Fn(&TimedEdit) -> bool) {
        let removed: Vec<Entry> = self.entries.iter().filter(|entry| remove(&entry.timed)).cloned().collect();
        let added: Vec<Entry> = add.into_iter().map(|timed| self.entry(timed)).collect();
        if added.is_empty() && removed.is_empty() {
            return;
        }
        self.replay_with(&added, &removed);
        let gesture = self.gesture();
        // What this gesture itself added was never there to bring back.
        let (own, older): (Vec<_>, Vec<_>) =
            removed.into_iter().partition(|entry| gesture.added.iter().any(|own| own.serial == entry.serial));
        gesture.added.retain(|entry| own.iter().all(|own| own.serial != entry.serial));
        gesture.added.extend(added);
        gesture.removed.extend(older);
    }

    pub fn can_undo(&self) -> bool {
        self.done.iter().any(|gesture| !gesture.is_empty())
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.done.retain(|gesture| !gesture.is_empty());
        if let Some(mut gesture) = self.done.pop() {
            self.replay_with(&gesture.removed, &gesture.added);
            self.swap_cut(&mut gesture);
            self.undone.push(gesture);
        }
        self.begin_gesture();
    }

    pub fn redo(&mut self) {
        if let Some(mut gesture) = self.undone.pop() {
            self.replay_with(&gesture.added, &gesture.removed);
            self.swap_cut(&mut gesture);
            self.done.push(gesture);
        }
        self.begin_gesture();
    }

    fn swap_cut(&mut self, gesture: &mut Gesture) {
        if let Some((end, camera)) = &mut gesture.cut {
            std::mem::swap(&mut self.camera, camera);
            (self.end, *end) = (self.cursor().max(*end), self.end);
        }
    }

    fn splice(&mut self, added: &[Entry], removed: &[Entry]) {
        let gone: std::collections::HashSet<u64> = removed.iter().map(|entry| entry.serial).collect();
        self.entries.retain(|entry| !gone.contains(&entry.serial));
        self.entries.extend(added.iter().cloned());
        self.entries.sort_by_key(|entry| (entry.timed.step, entry.serial));
        (self.check, self.revision) = (None, self.revision + 1);
    }

    fn replay_with(&mut self, added: &[Entry], removed: &[Entry]) {
        let (cursor, first) = (self.cursor(), added.iter().chain(removed).map(|entry| entry.timed.step).min());
        self.splice(added, removed);
        if let Some(first) = first.filter(|first| *first <= self.known) {
            self.sim.restore(self.keyframes.before(first));
            self.forget_future();
            self.apply_due_edits();
            self.seek(cursor);
        }
    }

    fn forget_future(&mut self) {
        self.known = self.step();
        self.keyframes.forget_after(self.known);
        self.history.forget_after(&self.sim);
        self.hashes.truncate(self.known as usize + 1);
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

    /// Ends the run at the cursor. Later edits and camera moves go, which can be undone.
    pub fn cut_at_cursor(&mut self) {
        let cursor = self.cursor();
        self.rewrite(Vec::new(), |timed| timed.step > cursor);
        let before = (std::mem::replace(&mut self.end, cursor), self.camera.clone());
        self.gesture().cut.get_or_insert(before);
        self.camera.retain(|key| key.step <= cursor);
        self.revision += 1;
    }

    /// The whole run as a scenario that needs no other file. Calling the result does the slow part.
    pub fn replay(&self) -> impl FnOnce() -> Spec + Send + use<> {
        let spec = &self.scenario.spec;
        let last = self.entries.last().map_or(0, |entry| entry.timed.step).max(self.end);
        let steps = if last == 0 { self.scenario.steps() } else { last };
        let mut replay = Spec {
            seconds: (f64::from(steps) * 1e3 / f64::from(STEP_RATE)).ceil() / 1e3,
            edits: self.entries.iter().map(|entry| TimedEdit::clone(&entry.timed)).collect(),
            camera: self.camera.clone(),
            ..Spec::clone(spec)
        };
        // A file that has not been changed or played to its end keeps its own hashes.
        let has_more = self.check.is_some() && spec.hashes.last().is_some_and(|last| last.0 > self.known);
        let hashes = (!has_more).then(|| self.hashes[..=self.known.min(steps) as usize].to_vec());
        let arena = self.scenario.arena.clone();
        move || {
            hashes.into_iter().for_each(|hashes| replay.hashes = checkpoints(&hashes));
            if replay.arena.builds.is_empty() { replay } else { Spec { arena: replay.arena.holding(&arena), ..replay } }
        }
    }

    /// The blocks as they are now, with the spawns as they began, and no edits.
    pub fn flattened(&self) -> Spec {
        let (spec, config) = (&self.scenario.spec, self.sim.config());
        let mut flat = Spec {
            arena: spec.arena.holding(self.sim.arena()),
            edits: Vec::new(),
            hashes: Vec::new(),
            ..Spec::clone(spec)
        };
        if *config != spec.arena.world_config() {
            (flat.arena.wind, flat.arena.wind_affected_entity_movement) =
                (Some(config.wind.into()), Some(config.wind_affected_entity_movement));
        }
        for entry in self.entries.iter().filter(|entry| entry.timed.step <= self.step()) {
            match &entry.timed.edit {
                Edit::Spawn(spawn) => flat.spawn.push(*spawn.clone()),
                Edit::Fill(_) | Edit::Wind { .. } => {}
                // These are kept at the start, so that the bodies are as they are now.
                edit @ (Edit::Remove { .. } | Edit::Tune { .. } | Edit::Reload { .. } | Edit::Behave { .. }) => {
                    flat.edits.push(TimedEdit { step: 0, edit: edit.clone() });
                }
                Edit::Steer { .. } | Edit::Shove { .. } => {}
            }
        }
        flat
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
