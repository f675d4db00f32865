//! Changing a run's list of edits, and undoing and redoing that.

use std::sync::Arc;
use std::time::Duration;

use super::Timeline;
use crate::error::Result;
use crate::scenario::{CameraKey, Edit, TimedEdit, fit_fills};

const MAX_UNDO: usize = 1000;

/// An edit, with a number that orders it among those of its step and lets undo find it.
#[derive(Clone)]
pub struct Entry {
    pub timed: Arc<TimedEdit>,
    pub(super) serial: u64,
}

/// What one action of the user did to the list of edits.
#[derive(Default)]
pub(super) struct Gesture {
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

impl Timeline {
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
        self.edit_all(vec![edit])
    }

    /// Makes edits in turn, up to the first that fails. Many cost far less this way than one by one.
    pub fn edit_all(&mut self, edits: Vec<Edit>) -> Result<()> {
        self.catch_up(Duration::MAX);
        if edits.iter().any(|edit| edit.fill().is_some()) {
            // A replay is checked whole, with the fills that come later.
            let all = self.entries.iter().map(|entry| &entry.timed.edit).chain(&edits);
            let fills: Vec<_> = all.filter_map(Edit::fill).collect();
            fit_fills(&self.scenario.spec.arena.fill, &fills, self.sim.arena()).map_err(|(_, fault)| fault)?;
        }
        let mut made = Vec::new();
        let result = edits.into_iter().try_for_each(|edit| {
            self.sim.apply(&edit).map(|()| made.push(self.entry(TimedEdit { step: self.step(), edit })))
        });
        if !made.is_empty() {
            self.splice(&made, &[]);
            self.gesture().added.extend(made);
            self.forget_future();
            self.history.notice_spawns(&self.sim);
        }
        result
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

    /// Ends the run at the cursor. Later edits and camera moves go, which can be undone.
    pub fn cut_at_cursor(&mut self) {
        let cursor = self.cursor();
        self.rewrite(Vec::new(), |timed| timed.step > cursor);
        let before = (std::mem::replace(&mut self.end, cursor), self.camera.clone());
        self.gesture().cut.get_or_insert(before);
        self.camera.retain(|key| key.step <= cursor);
        self.revision += 1;
    }
}
