//! An open entity file: its text, the chosen variant, and what was measured of it before and after tuning.

mod course;
mod undo;
mod unsaved;

use std::sync::Arc;

use undo::{Change, Steps};
pub use unsaved::Unsaved;

use super::session::Session;
use crate::error::{Error, Result};
use crate::math::rounded;
use crate::model::Cuboid;
use crate::mods::{EntityFile, Resolved, Scope, Warning, to_json};
use crate::scenario::Edit;
use crate::vintage_story::entity_type::EntityType;
use crate::vintage_story::parameter::Parameter;
use crate::workbench::{Report, Subject};

pub struct Bench {
    /// The last text that was good.
    pub file: EntityFile,
    pub saved: EntityFile,
    /// The file before another program saved it. It is the baseline until something is changed here.
    earlier: Option<EntityFile>,
    pub variant: usize,
    pub gait: usize,
    /// What the editor shows, which may not parse.
    pub text: String,
    pub error: Option<Error>,
    pub resolved: Resolved,
    pub subject: Subject,
    /// What the ghost and the report's first column show.
    pub baseline: Subject,
    /// Of the baseline, then of the subject.
    pub reports: [Report; 2],
    pub warnings: Vec<Warning>,
    pub model: Result<Arc<[Cuboid]>>,
    /// Whether the run on screen is this entity's course.
    pub on_course: bool,
    pub alone: bool,
    /// Counts changes.
    pub revision: u64,
    pub steps: Steps,
}

fn fastest_gait(entity: &EntityType) -> usize {
    let fastest = Subject::new(entity.clone()).movespeed;
    entity.gaits.iter().position(|gait| gait.movespeed == fastest).unwrap_or(0)
}

impl Bench {
    pub fn new(file: EntityFile) -> Result<Self> {
        file.check_is_entity()?;
        let resolved = file.resolve(0);
        let subject = Subject::new(resolved.checked()?.clone());
        let report = Report::of(&subject)?;
        Ok(Self {
            saved: file.clone(),
            earlier: None,
            variant: 0,
            gait: fastest_gait(&subject.entity),
            text: file.source().text.clone(),
            error: None,
            baseline: subject.clone(),
            subject,
            reports: [report.clone(), report],
            warnings: file.warnings(&resolved),
            model: file.model(&resolved).map(Into::into),
            on_course: false,
            alone: false,
            revision: 0,
            steps: Steps::default(),
            resolved,
            file,
        })
    }

    pub fn is_edited(&self) -> bool {
        self.file.edited_sources().next().is_some() || self.has_broken_text()
    }

    pub fn has_broken_text(&self) -> bool {
        self.text != self.file.source().text
    }

    /// What to call the baseline and the subject.
    pub fn titles(&self) -> [&'static str; 2] {
        if self.earlier.is_some() { ["before", "now"] } else { ["saved", "tuned"] }
    }

    fn changed_parameters(&self) -> impl Iterator<Item = Parameter> {
        let [old, new] = [&self.baseline, &self.subject].map(|subject| &subject.entity.parameters);
        Parameter::ALL.into_iter().filter(|parameter| old[*parameter] != new[*parameter])
    }

    /// How the subject differs from the baseline, such as `gravityFactor 1 to 0.5`.
    pub fn changes(&self) -> Vec<String> {
        let pair = [&self.baseline, &self.subject];
        let side = |at: usize| pair.map(|subject| rounded(subject.entity.collision_box[at].into(), 4));
        let others =
            [("movespeed", pair.map(|subject| subject.movespeed)), ("box width", side(0)), ("box height", side(1))];
        self.changed_parameters()
            .map(|parameter| (parameter.key(), pair.map(|subject| subject.entity.parameters[parameter])))
            .chain(others.into_iter().filter(|(_, [old, new])| old != new))
            .map(|(name, [old, new])| format!("{name} {old} to {new}"))
            .collect()
    }

    pub fn lend_model(&self, session: &mut Session) {
        session.models.extend(self.model.iter().map(|model| (self.subject.entity.code.clone(), model.clone())));
    }

    /// Takes a new text or variant. If it is broken, the last good values stay. [`Self::rerun`] follows it.
    fn adopt(&mut self, file: EntityFile, code: &str) -> Result<()> {
        let variant = file.variant(Some(code)).unwrap_or(0);
        let resolved = file.resolve(variant);
        let entity = resolved.checked()?.clone();
        let new_variant = entity.code != self.subject.entity.code;
        if new_variant {
            self.model = file.model(&resolved).map(Into::into);
        }
        if new_variant || self.gait >= entity.gaits.len() {
            self.gait = fastest_gait(&entity);
        }
        (self.subject.entity, self.warnings, self.error) = (entity, file.warnings(&resolved), None);
        (self.file, self.variant, self.resolved) = (file, variant, resolved);
        Ok(())
    }

    /// The chosen variant and gait as `file` has them.
    fn subject_in(&self, file: &EntityFile) -> Subject {
        let resolved = file.resolve(file.variant(Some(&self.subject.entity.code)).unwrap_or(0));
        let usual = Subject::new(resolved.checked().unwrap_or(&self.subject.entity).clone());
        let movespeed = usual.entity.gaits.get(self.gait).map_or(usual.movespeed, |gait| gait.movespeed);
        Subject { movespeed, game: self.subject.game, ..usual }
    }

    /// Measures again, and starts the course again if it is on screen.
    pub fn rerun(&mut self, session: &mut Session) {
        let baseline = self.subject_in(self.earlier.as_ref().unwrap_or(&self.saved));
        if baseline != self.baseline {
            (self.reports[0], self.baseline) = (Report::of(&baseline).unwrap_or_default(), baseline);
        }
        self.subject = self.subject_in(&self.file);
        (self.reports[1], self.revision) = (Report::of(&self.subject).unwrap_or_default(), self.revision + 1);
        if self.on_course {
            self.take_course(session);
        }
    }

    /// Off the course, a change acts on the next tick.
    fn tune_bodies(&self, session: &mut Session, old: &EntityType) {
        let (entity, mut tuned) = (&self.subject.entity, old.clone());
        if self.on_course || entity.code != old.code {
            return;
        }
        for parameter in Parameter::ALL.into_iter().filter(|each| entity.parameters[*each] != old.parameters[*each]) {
            tuned.set(parameter, entity.parameters[parameter]);
            session.edit_more(Edit::Tune { code: entity.code.clone(), parameter, value: entity.parameters[parameter] });
        }
        if tuned != *entity {
            session.edit_more(Edit::Reload { entity: Arc::new(to_json(entity)) });
        }
    }

    pub fn choose_variant(&mut self, session: &mut Session, code: &str) {
        // A mistake in the editor is still there afterwards.
        let mistake = self.error.clone();
        if session.report(self.adopt(self.file.clone(), code)).is_some() {
            self.error = mistake;
            self.rerun(session);
        }
    }

    /// Takes a file that code edited, and shows its text.
    pub fn change(&mut self, session: &mut Session, file: Result<EntityFile>) {
        self.change_by(session, Change::Whole, file);
    }

    fn change_by(&mut self, session: &mut Session, change: Change, file: Result<EntityFile>) {
        let result = self.undoably(session, change, |bench| {
            if bench.has_broken_text() {
                let help = "fix it, or revert, before changing values here";
                return Err(Error::new("the text in the editor has a mistake").help(help));
            }
            bench.adopt(file?, &bench.subject.entity.code.clone())?;
            (bench.text, bench.earlier) = (bench.file.source().text.clone(), None);
            Ok(())
        });
        session.report(result);
    }

    pub fn set(&mut self, session: &mut Session, parameter: Parameter, value: f64) {
        let scope = if self.alone { Scope::Alone } else { Scope::Shared };
        self.change_by(session, Change::Slider(parameter), self.file.set(self.variant, parameter, value, scope));
    }

    /// Takes the editor's text, which may be broken.
    pub fn typed(&mut self, session: &mut Session, text: String) {
        self.error = self.undoably(session, Change::Typing, |bench| bench.take_text(text)).err();
    }

    fn take_text(&mut self, text: String) -> Result<()> {
        self.text.clone_from(&text);
        self.adopt(self.file.with_source(self.file.source().with_text(text))?, &self.subject.entity.code.clone())?;
        self.earlier = None;
        Ok(())
    }

    /// Takes a file that is what the disk holds. After a save `from_outside`, the values before it are the baseline.
    pub fn load(&mut self, session: &mut Session, file: Result<EntityFile>, from_outside: bool) {
        let result = self.undoably(session, Change::Whole, |bench| {
            let (before, old) = (bench.file.clone(), bench.subject.entity.clone());
            bench.adopt(file?, &old.code)?;
            // A save that changes no physics leaves the last comparison up.
            let earlier = if bench.subject.entity == old { bench.earlier.take() } else { Some(before) };
            bench.earlier = earlier.filter(|_| from_outside);
            (bench.saved, bench.text) = (bench.file.clone(), bench.file.source().text.clone());
            bench.model = bench.file.model(&bench.resolved).map(Into::into);
            Ok(())
        });
        self.error = result.err();
    }

    /// Moves this variant's changed parameters into rows of its own. Every other edit stays.
    pub fn keep_to_variant(&mut self, session: &mut Session) {
        let set_all = |file: &EntityFile, values: &Subject, scope| {
            self.changed_parameters().try_fold(file.clone(), |file, parameter| {
                file.set(
                    file.variant(Some(&self.subject.entity.code))?,
                    parameter,
                    values.entity.parameters[parameter],
                    scope,
                )
            })
        };
        let texts = |file: &EntityFile| file.sources.iter().map(|source| source.text.clone()).collect::<Vec<_>>();
        // If parameters are all that changed, starting from the saved text leaves no needless keys behind.
        let start = match set_all(&self.saved, &self.subject, Scope::Shared) {
            Ok(redone) if texts(&redone) == texts(&self.file) => Ok(self.saved.clone()),
            _ => set_all(&self.file, &self.baseline, Scope::Shared),
        };
        let file = start.and_then(|start| set_all(&start, &self.subject, Scope::Alone));
        if file.as_ref().is_ok_and(|file| self.saved.also_changed_in(file, self.variant).is_some()) {
            session.say("Other variants still change, by edits to the text or to those variants. These are kept.");
        }
        self.alone = true;
        self.change(session, file);
    }
}
