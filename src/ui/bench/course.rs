//! Running the test course again after each change, with the ghost and whatever the user added to it.

use std::collections::HashSet;
use std::sync::Arc;

use bevy::math::DVec2;

use super::Bench;
use crate::error::Result;
use crate::math::DVec3;
use crate::mods::to_json;
use crate::scenario::{Edit, STEP_RATE, Scenario, Spec, TimedEdit};
use crate::timeline::Timeline;
use crate::ui::session::Session;
use crate::view::camera;
use crate::workbench::course::course;

impl Bench {
    pub fn course(&self) -> Result<Scenario> {
        let mut spec = course(&self.subject, &self.baseline);
        // Between its two panels, the arena's part of the window is about square.
        for key in &mut spec.camera {
            let with_room = |at: DVec3| [at, at + DVec3::new(-1.0, 1.0, -1.0), at + DVec3::new(1.0, 0.0, 1.0)];
            let marks = || spec.labels.iter().flat_map(|label| with_room(label.position.into()));
            while marks().any(|at| camera::project(key, DVec2::ONE, at).is_none()) {
                key.distance = (key.distance * 1.01).ceil();
            }
        }
        Scenario::from_spec(spec)
    }

    /// Runs the course again from the start, beside a ghost if anything is tuned.
    pub fn take_course(&mut self, session: &mut Session) {
        let Some(scenario) = session.report(self.course()) else { return };
        let (code, entity) = (self.subject.entity.code.as_str(), Arc::new(to_json(&self.subject.entity)));
        let carried = |timed: &TimedEdit| {
            let mut timed = timed.clone();
            match &mut timed.edit {
                // A block is part of the course, so it is there from the start of each lap.
                Edit::Fill(_) => timed.step = 0,
                Edit::Spawn(spawn) if spawn.entity.as_ref().is_some_and(|old| old["code"] == code) => {
                    spawn.entity = Some(entity.clone());
                }
                _ => {}
            }
            timed
        };
        let timeline = carry_over(&mut session.timeline, scenario, carried);
        let last_edit = timeline.entries().last().map_or(0, |entry| entry.timed.step);
        session.looping = Some([0, timeline.scenario.steps().max(last_edit + 3 * STEP_RATE)]);
        (session.timeline, session.ghost, session.playing) = (timeline, None, true);
        session.timeline.camera = vec![session.camera];
        self.lend_model(session);
        self.on_course = true;
        self.keep_ghost(session);
    }

    /// The ghost meets the same blocks and wind as the subject.
    pub fn keep_ghost(&self, session: &mut Session) {
        if !self.on_course || self.subject == self.baseline {
            return;
        }
        let all = session.timeline.entries().iter().map(|entry| &*entry.timed);
        let shared = all.filter(|timed| matches!(timed.edit, Edit::Fill(_) | Edit::Wind { .. }));
        if session.ghost.as_ref().is_none_or(|ghost| !ghost.scenario.spec.edits.iter().eq(shared.clone())) {
            let spec = Spec { edits: shared.cloned().collect(), ..course(&self.baseline, &self.baseline) };
            session.ghost = Scenario::from_spec(spec).ok().map(Timeline::new);
        }
    }
}

/// A run of `scenario` with the edits of `old`, made again gesture by gesture so that undo and redo still work.
fn carry_over(old: &mut Timeline, scenario: Scenario, carried: impl Fn(&TimedEdit) -> TimedEdit) -> Timeline {
    let edits = |timeline: &Timeline| timeline.entries().iter().map(|entry| entry.timed.clone()).collect::<Vec<_>>();
    let missing = |from: &[Arc<TimedEdit>], all: &[Arc<TimedEdit>]| -> Vec<TimedEdit> {
        let known: HashSet<_> = from.iter().map(Arc::as_ptr).collect();
        all.iter().filter(|timed| !known.contains(&Arc::as_ptr(timed))).map(|timed| carried(timed)).collect()
    };
    let (mut new, revision) = (Timeline::new(scenario), old.revision + 1);
    let undone = std::iter::from_fn(|| old.can_redo().then(|| old.redo())).count();
    let (mut gestures, mut after) = (Vec::new(), edits(old));
    while old.can_undo() {
        old.undo();
        let before = edits(old);
        gestures.push((missing(&before, &after), missing(&after, &before)));
        after = before;
    }
    // One that only ended the run has nothing to make again.
    let undone = gestures.iter().take(undone).filter(|(added, removed)| added.len() + removed.len() > 0).count();
    // What is left is older than undo reaches.
    gestures.push((missing(&[], &after), Vec::new()));
    for (added, removed) in gestures.into_iter().rev() {
        new.begin_gesture();
        new.rewrite(added, |timed| removed.contains(timed));
    }
    (0..undone).for_each(|_| new.undo());
    new.revision = revision;
    new
}
