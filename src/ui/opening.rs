//! Opening files and examples, and asking first where work could be lost.

use std::path::{Path, PathBuf};

use super::Workspace;
use super::autosave::{entity_of, name_of};
use super::bench::Bench;
use super::session::Session;
use super::tools::Tool;
use super::watch::{Broken, Watch};
use crate::error::{Error, Result};
use crate::mods::{self, EntityFile, Mod};
use crate::scenario::{Edit, Scenario, is_scenario};

/// Something that replaces what is open.
#[derive(Clone)]
pub enum Request {
    Open(PathBuf),
    /// One of the open mod's files, or a built-in entity.
    Entity(String),
    Example(&'static str),
    /// The open entity's test course.
    Course,
    /// The showcase, with the open entity ready to drop.
    Sandbox,
    Quit,
}

/// What a request would lose.
#[derive(Clone)]
pub enum Loss {
    Entity,
    /// With why no copy of it can be kept.
    Run(Error),
}

impl Workspace {
    pub(super) fn request(&mut self, request: Request) {
        let replaces_entity = match &request {
            Request::Open(path) if self.autosave.recoverable.contains(path) => entity_of(path).is_some(),
            Request::Open(path) => Mod::is_at(path) || !(crate::builds::is_build(path) || is_scenario(path)),
            Request::Entity(_) | Request::Quit => true,
            Request::Example(_) | Request::Course | Request::Sandbox => false,
        };
        if replaces_entity && self.tools.tune.bench.as_ref().is_some_and(|bench| bench.is_edited()) {
            self.desk.pending = Some((request, Loss::Entity));
        } else {
            self.leave_run(request);
        }
    }

    /// Carries out a request once the run is safe.
    pub(super) fn leave_run(&mut self, request: Request) {
        match self.autosave.flush(&self.session) {
            Ok(()) => self.carry_out(request),
            Err(why) => self.desk.pending = Some((request, Loss::Run(why))),
        }
    }

    pub(super) fn carry_out(&mut self, request: Request) {
        let result = self.open_or_wait(request);
        self.session.report(result);
    }

    /// A file that is there but broken is watched, and opens once it is mended.
    pub(super) fn open_or_wait(&mut self, request: Request) -> Result<()> {
        let result = match &request {
            Request::Open(path) => self.open(path),
            Request::Entity(name) => match &self.tools.tune.store {
                Some((store, list)) if list.contains(name) => EntityFile::in_mod(store, name),
                _ => mods::built_in(name),
            }
            .and_then(|file| self.open_entity(file)),
            Request::Example(name) => Scenario::example(name).map(|scenario| {
                let about = scenario.spec.about.clone();
                self.replace(scenario, name);
                about.into_iter().for_each(|about| self.session.say(about));
            }),
            Request::Course => self.go_to_course(),
            Request::Sandbox => Scenario::example("showcase").map(|scenario| {
                self.replace(scenario, "showcase");
                self.tools.mobs.choose_open_file();
                self.tools.shown = Tool::Mobs;
            }),
            Request::Quit => {
                self.quit = true;
                Ok(())
            }
        };
        if let Err(error) = result {
            self.watch.broken = Some(Broken::new(request, error)?);
        }
        Ok(())
    }

    pub(super) fn open(&mut self, path: &Path) -> Result<()> {
        if Mod::is_at(path) {
            let store = Mod::open(path, self.settings.install())?;
            let list = store.list("entities");
            let opens = |inside: &&String| {
                EntityFile::in_mod(&store, inside).is_ok_and(|file| file.resolve(0).checked().is_ok())
            };
            let first = list.iter().find(opens).or(list.first()).cloned();
            let first = first.ok_or_else(|| Error::io(path, "this mod has no files under assets/*/entities"))?;
            (self.tools.tune.store, self.tools.shown) = (Some((store, list)), Tool::Tune);
            self.open_or_wait(Request::Entity(first))?;
        } else if crate::builds::is_build(path) || is_scenario(path) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let recovered = self.autosave.recoverable.iter().any(|known| known == path);
            let scenario = Scenario::find(path, self.settings.install.as_deref())?;
            let scenario = if crate::builds::is_build(path) { scenario.with_ground()? } else { scenario };
            self.replace(scenario, if recovered { name_of(path) } else { &name });
            if recovered {
                self.recover_entity(path);
                return Ok(());
            }
        } else {
            self.open_entity(EntityFile::open(path, self.settings.install())?)?;
        }
        self.settings.remember(path);
        Ok(())
    }

    fn recover_entity(&mut self, copy: &Path) {
        let Some(unsaved) = entity_of(copy) else { return };
        let (path, changes) = (copy.with_extension("diff"), unsaved.diff());
        let bench = Bench::recover(unsaved, &mut self.session, self.settings.install()).or_else(|error| {
            crate::files::write(&path, changes.as_bytes())?;
            Err(error.help(format!("so its unsaved changes were not made again; they are in {}", path.display())))
        });
        if let Some(bench) = self.session.report(bench) {
            (self.tools.tune.bench, self.tools.shown) = (Some(bench), Tool::Tune);
        }
    }

    fn open_entity(&mut self, file: EntityFile) -> Result<()> {
        self.tools.tune.bench = Some(Bench::new(file)?);
        self.tools.shown = Tool::Tune;
        self.go_to_course()
    }

    fn go_to_course(&mut self) -> Result<()> {
        let Some(bench) = &self.tools.tune.bench else { return Ok(()) };
        let (course, code) = (bench.course()?, bench.subject.entity.code.clone());
        // The Tune tool lists what is wrong with the entity.
        let notices = course.notices().to_vec();
        self.replace(course, &code);
        self.session.messages.retain(|message| !notices.contains(&message.text));
        self.tools.tune.bench.iter_mut().for_each(|bench| bench.take_course(&mut self.session));
        Ok(())
    }

    /// An unsaved run is kept, and the File menu offers it.
    pub(super) fn replace(&mut self, scenario: Scenario, name: &str) {
        let built = |entry: &crate::timeline::Entry| matches!(entry.timed.edit, Edit::Fill(_) | Edit::Steer { .. });
        let worth_saying = self.session.timeline.entries().iter().any(built);
        let kept = self.autosave.put_away(&self.session);
        (self.session, self.watch) = (Session::new(scenario, name), Watch::default());
        self.tools.enter(&self.session);
        let kept = kept.map_err(|error| error.help("the run before this one was not kept"));
        if self.session.report(kept) == Some(true) && worth_saying {
            self.session.say("The run before this one was not saved. File > Unsaved runs has it.");
        }
    }

    pub(super) fn close(&mut self) {
        self.export.cancel_and_wait();
        // The request to quit has already asked about a run that cannot be kept.
        let _ = self.autosave.put_away(&self.session);
        self.settings.save();
    }
}
