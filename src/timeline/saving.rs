//! A run as a scenario to save.

use super::Timeline;
use crate::scenario::{Edit, STEP_RATE, Spec, TimedEdit};
use crate::trace::checkpoints;

impl Timeline {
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
