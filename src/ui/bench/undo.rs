//! Undo and redo of an entity file's changes, in turn with the run's own edits.

use std::sync::Arc;

use bevy_egui::egui::InputState;

use super::Bench;
use crate::error::Result;
use crate::math::hash_text;
use crate::mods::Source;
use crate::scenario::Edit;
use crate::timeline::{Entry, Timeline};
use crate::ui::session::Session;
use crate::vintage_story::parameter::Parameter;

const MAX_STEPS: usize = 200;
/// Seconds without a key or a button that end a burst of typing.
const PAUSE: f64 = 1.0;

/// Changes of one kind in one gesture are undone together, but each `Whole` one by itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Slider(Parameter),
    Typing,
    Whole,
}

struct Texts {
    sources: Vec<Arc<Source>>,
    editor: String,
    variant: String,
}

struct Step {
    /// What taking this step, back or forward, restores.
    texts: Texts,
    /// The run's [`mark`] before and after the change.
    marks: [u64; 2],
}

#[derive(Default)]
pub struct Steps {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// What the last step can still take more of.
    open: Option<Change>,
    busy_at: f64,
}

/// Tells one set of edits from another, and is the same after they are carried on to a new course.
fn mark(timeline: &Timeline) -> u64 {
    let hash = |entry: &Entry| match &entry.timed.edit {
        Edit::Spawn(spawn) => hash_text(&spawn.name),
        edit => hash_text(&format!("{edit:?}")),
    };
    timeline.entries().iter().map(hash).fold(0, u64::wrapping_add)
}

impl Steps {
    /// A new press, or a pause, ends the gesture.
    pub fn watch(&mut self, input: &InputState) {
        if input.pointer.any_down() || !input.keys_down.is_empty() {
            self.busy_at = input.time;
        }
        self.open.take_if(|_| input.pointer.any_pressed() || input.time - self.busy_at > PAUSE);
    }

    /// Whether the latest thing done was to the file, and not to the run.
    pub fn is_next_to_undo(&self, timeline: &Timeline) -> bool {
        self.done.last().is_some_and(|step| !timeline.can_undo() || step.marks[1] == mark(timeline))
    }

    pub fn is_next_to_redo(&self, timeline: &Timeline) -> bool {
        self.undone.last().is_some_and(|step| step.marks[0] == mark(timeline))
    }
}

impl Bench {
    fn texts(&self) -> Texts {
        Texts {
            sources: self.file.sources.clone(),
            editor: self.text.clone(),
            variant: self.subject.entity.code.clone(),
        }
    }

    /// Does `work` on the file, shows its effect if it succeeds, and keeps a step if any text changed.
    pub(super) fn undoably(
        &mut self,
        session: &mut Session,
        change: Change,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (texts, old, before) = (self.texts(), self.subject.entity.clone(), mark(&session.timeline));
        let joins =
            self.steps.open == Some(change) && self.steps.done.last().is_some_and(|last| last.marks[1] == before);
        let result = work(self);
        if result.is_ok() {
            (!joins).then(|| session.timeline.begin_gesture());
            self.rerun(session);
            self.tune_bodies(session, &old);
        }
        let same = texts.sources.iter().map(|old| &old.text).eq(self.file.sources.iter().map(|new| &new.text));
        if !same || texts.editor != self.text {
            let (steps, after) = (&mut self.steps, mark(&session.timeline));
            match steps.done.last_mut().filter(|_| joins) {
                Some(last) => last.marks[1] = after,
                None => steps.done.push(Step { texts, marks: [before, after] }),
            }
            steps.done.drain(..steps.done.len().saturating_sub(MAX_STEPS));
            steps.undone.clear();
            steps.open = Some(change).filter(|change| *change != Change::Whole);
        }
        result
    }

    pub fn undo(&mut self, session: &mut Session) {
        let (Some(step), timeline) = (self.steps.done.pop(), &mut session.timeline) else { return };
        let after = mark(timeline);
        while timeline.can_undo() && mark(timeline) != step.marks[0] {
            timeline.undo();
        }
        self.steps.undone.push(Step { texts: self.texts(), marks: [mark(timeline), after] });
        self.restore(session, step.texts);
    }

    pub fn redo(&mut self, session: &mut Session) {
        let (Some(step), timeline) = (self.steps.undone.pop(), &mut session.timeline) else { return };
        while timeline.can_redo() && mark(timeline) != step.marks[1] {
            timeline.redo();
        }
        self.steps.done.push(Step { texts: self.texts(), marks: [step.marks[0], mark(timeline)] });
        self.restore(session, step.texts);
    }

    /// Only the texts go back, so that after a save they count as edits of what the disk now holds.
    fn restore(&mut self, session: &mut Session, texts: Texts) {
        let file = texts.sources.iter().try_fold(self.file.clone(), |file, old| {
            match file.sources.iter().find(|now| now.label == old.label && now.text != old.text) {
                Some(now) => file.with_source(now.with_text(old.text.clone())),
                None => Ok(file),
            }
        });
        if session.report(file.and_then(|file| self.adopt(file, &texts.variant))).is_some() {
            self.error = self.take_text(texts.editor).err();
            self.rerun(session);
        }
        self.steps.open = None;
    }
}
