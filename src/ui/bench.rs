//! An open entity file: its text, the chosen variant, and what was measured of the saved and tuned values.

use std::sync::Arc;

use super::session::Session;
use crate::error::{Error, Result};
use crate::model::Cuboid;
use crate::mods::{EntityFile, Resolved, Scope, Warning, to_json};
use crate::scenario::{Edit, Scenario};
use crate::timeline::Timeline;
use crate::vintage_story::parameter::Parameter;
use crate::workbench::course::course;
use crate::workbench::{Report, Subject};

pub struct Bench {
    /// The last text that was good.
    pub file: EntityFile,
    pub saved: EntityFile,
    pub variant: usize,
    /// What the editor shows, which may not parse.
    pub text: String,
    pub error: Option<Error>,
    pub resolved: Resolved,
    pub subject: Subject,
    pub saved_subject: Subject,
    /// Saved, then tuned.
    pub reports: [Report; 2],
    pub warnings: Vec<Warning>,
    pub model: Result<Arc<[Cuboid]>>,
    /// Whether the run on screen is this entity's course.
    pub on_course: bool,
    pub alone: bool,
    /// Counts changes.
    pub revision: u64,
}

impl Bench {
    pub fn new(file: EntityFile) -> Result<Self> {
        file.check_is_entity()?;
        let resolved = file.resolve(0);
        let subject = Subject::new(resolved.checked()?.clone());
        let report = Report::of(&subject)?;
        Ok(Self {
            saved: file.clone(),
            variant: 0,
            text: file.source().text.clone(),
            error: None,
            saved_subject: subject.clone(),
            subject,
            reports: [report.clone(), report],
            warnings: file.warnings(&resolved),
            model: file.model(&resolved).map(Into::into),
            on_course: false,
            alone: false,
            revision: 0,
            resolved,
            file,
        })
    }

    pub fn is_edited(&self) -> bool {
        self.file.edited_sources().next().is_some() || self.text != self.file.source().text
    }

    pub fn course(&self, subject: &Subject) -> Result<Scenario> {
        Scenario::from_spec(course(subject, &self.saved_subject))
    }

    /// Runs the course again from the start, beside a ghost if anything is tuned.
    pub fn take_course(&mut self, session: &mut Session) {
        let Some(scenario) = session.report(self.course(&self.subject)) else { return };
        (session.looping, session.playing) = (Some([0, scenario.steps()]), true);
        session.timeline = Timeline::new(scenario);
        session.camera_keys = vec![session.camera];
        session.saved_revision = 0;
        let differs = self.subject.entity != self.saved_subject.entity;
        session.ghost = differs.then(|| self.course(&self.saved_subject).ok()).flatten().map(Timeline::new);
        self.lend_model(session);
        self.on_course = true;
    }

    pub fn lend_model(&self, session: &mut Session) {
        session.models.extend(self.model.iter().map(|model| (self.subject.entity.code.clone(), model.clone())));
    }

    /// Takes a new text, variant or saved file. If it is broken, the last good values stay.
    fn adopt(&mut self, session: &mut Session, file: EntityFile, saved: Option<EntityFile>, code: &str) -> Result<()> {
        let variant = file.variant(Some(code)).unwrap_or(0);
        let resolved = file.resolve(variant);
        let entity = resolved.checked()?.clone();
        let new_variant = entity.code != self.subject.entity.code;
        let kept_gait = self
            .subject
            .entity
            .gaits
            .iter()
            .position(|gait| gait.movespeed == self.subject.movespeed)
            .filter(|_| !new_variant);
        let movespeed = kept_gait
            .and_then(|at| entity.gaits.get(at))
            .map_or(Subject::new(entity.clone()).movespeed, |gait| gait.movespeed);
        let old =
            std::mem::replace(&mut self.subject, Subject { entity, movespeed, game: self.saved_subject.game }).entity;
        if saved.is_some() || new_variant {
            self.saved = saved.unwrap_or_else(|| self.saved.clone());
            self.saved_subject.entity = self
                .saved
                .resolve(self.saved.variant(Some(code)).unwrap_or(0))
                .checked()
                .map_or(self.subject.entity.clone(), Clone::clone);
            self.model = file.model(&resolved).map(Into::into);
            self.measure_saved();
        }
        (self.warnings, self.error) = (file.warnings(&resolved), None);
        (self.file, self.variant, self.resolved) = (file, variant, resolved);
        self.rerun(session, &old);
        Ok(())
    }

    fn measure_saved(&mut self) {
        (self.saved_subject.movespeed, self.saved_subject.game) = (self.subject.movespeed, self.subject.game);
        self.reports[0] = Report::of(&self.saved_subject).unwrap_or_default();
    }

    /// On the course the run starts again. Anywhere else, the change acts on the next tick.
    fn rerun(&mut self, session: &mut Session, old: &crate::vintage_story::entity_type::EntityType) {
        let (entity, mut tuned) = (&self.subject.entity, old.clone());
        (self.reports[1], self.revision) = (Report::of(&self.subject).unwrap_or_default(), self.revision + 1);
        if self.on_course {
            return self.take_course(session);
        }
        for parameter in Parameter::ALL
            .into_iter()
            .filter(|parameter| entity.code == old.code && entity.parameters[*parameter] != old.parameters[*parameter])
        {
            tuned.set(parameter, entity.parameters[parameter]);
            session.edit_more(Edit::Tune { code: entity.code.clone(), parameter, value: entity.parameters[parameter] });
        }
        if tuned != *entity && entity.code == old.code {
            session.edit_more(Edit::Reload { entity: Arc::new(to_json(entity)) });
        }
    }

    /// After the gait or the profile was changed.
    pub fn remeasure(&mut self, session: &mut Session) {
        self.measure_saved();
        self.rerun(session, &self.subject.entity.clone());
    }

    pub fn choose_variant(&mut self, session: &mut Session, code: &str) {
        let result = self.adopt(session, self.file.clone(), None, code);
        session.report(result);
    }

    /// Takes a file that code edited, and shows its text.
    pub fn change(&mut self, session: &mut Session, file: Result<EntityFile>) {
        let code = self.subject.entity.code.clone();
        let unfinished = || {
            Error::new("the text in the editor has a mistake").help("fix it, or revert, before changing values here")
        };
        let file = if self.text == self.file.source().text { file } else { Err(unfinished()) };
        let result = file.and_then(|file| self.adopt(session, file, None, &code));
        if session.report(result).is_some() {
            self.text.clone_from(&self.file.source().text);
        }
    }

    pub fn set(&mut self, session: &mut Session, parameter: Parameter, value: f64) {
        self.change(
            session,
            self.file.set(self.variant, parameter, value, if self.alone { Scope::Alone } else { Scope::Shared }),
        );
    }

    /// After the editor changed `text`.
    pub fn typed(&mut self, session: &mut Session) {
        let code = self.subject.entity.code.clone();
        self.error = self
            .file
            .with_source(self.file.source().with_text(self.text.clone()))
            .and_then(|file| self.adopt(session, file, None, &code))
            .err();
    }

    /// Takes a file that is what the disk holds. The values before it become the ghost.
    pub fn load(&mut self, session: &mut Session, file: Result<EntityFile>, keep_ghost: bool) {
        let (code, before) = (self.subject.entity.code.clone(), (self.subject.clone(), self.reports[1].clone()));
        match file.and_then(|file| self.adopt(session, file.clone(), Some(file), &code)) {
            Ok(()) => self.text.clone_from(&self.file.source().text),
            Err(error) => return self.error = Some(error),
        }
        if keep_ghost && self.on_course && before.0.entity != self.subject.entity {
            session.ghost = self.course(&before.0).ok().map(Timeline::new);
        }
    }

    /// Makes the present changes again, for this variant alone.
    pub fn keep_to_variant(&mut self, session: &mut Session) {
        let values = self.subject.entity.parameters;
        let mut changed = Parameter::ALL
            .into_iter()
            .filter(|parameter| values[*parameter] != self.saved_subject.entity.parameters[*parameter]);
        let file = changed.try_fold(self.saved.clone(), |file, parameter| {
            file.set(self.variant, parameter, values[parameter], Scope::Alone)
        });
        self.alone = true;
        self.change(session, file);
    }
}
