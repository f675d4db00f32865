//! Opening and saving, and asking first where work could be lost.

use std::path::{Path, PathBuf};

use egui_file_dialog::FileDialog;

use super::Workspace;
use super::autosave::{entity_of, name_of};
use super::bench::Bench;
use super::session::Session;
use super::tools::Tool;
use super::watch::{Broken, Watch};
use crate::error::{Error, Result};
use crate::files;
use crate::mods::{self, EntityFile, Mod};
use crate::scenario::{Edit, Scenario, Spec, is_scenario};
use crate::trace;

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

/// A run's name, made safe for a file.
pub fn file_stem(name: &str) -> String {
    name.chars().take(50).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect()
}

/// What a file dialog is for.
#[derive(Clone, PartialEq)]
pub enum Purpose {
    Open,
    OpenMod,
    ChooseInstall,
    SaveReplay,
    SaveScenario,
    ExportTrace,
    SaveClip(&'static str),
    /// A file name, and the text for it.
    SaveText(String, String),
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
        let bench = Bench::recover(unsaved, &mut self.session, self.settings.install());
        let bench = bench.map_err(|error| error.help("so the unsaved changes to it were not made again"));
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

    pub(super) fn ask(&mut self, purpose: Purpose) {
        // Only an entity file belongs among a mod's assets.
        let is_for_entity = matches!(purpose, Purpose::Open | Purpose::OpenMod | Purpose::SaveText(..));
        let fits = |folder: &&Path| is_for_entity || folder.iter().all(|part| part != "assets");
        let folder = self.settings.recent.iter().filter_map(|path| path.parent()).find(fits);
        let folder = folder.map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned);
        let name = file_stem(&self.session.name);
        let (title, file) = match &purpose {
            Purpose::Open => ("Open a scenario, an entity file, a mod zip or a build", None),
            Purpose::OpenMod => ("Open a mod's folder", None),
            Purpose::ChooseInstall => ("Choose Vintage Story's folder", None),
            Purpose::SaveReplay => ("Save the replay", Some(format!("{name}-replay.json5"))),
            Purpose::SaveScenario => ("Save the arena and its spawns", Some(format!("{name}-scenario.json5"))),
            Purpose::ExportTrace => ("Export the trace", Some(format!("{name}.csv"))),
            Purpose::SaveClip(ending) => ("Save the clip", Some(format!("{name}.{ending}"))),
            Purpose::SaveText(file, _) => ("Save as", Some(file.clone())),
        };
        let mut dialog = FileDialog::new()
            .title(title)
            .anchor(bevy_egui::egui::Align2::CENTER_CENTER, [0.0, 0.0])
            .initial_directory(folder)
            .default_file_name(file.as_deref().unwrap_or_default());
        match (&purpose, file) {
            (_, Some(_)) => dialog.save_file(),
            (Purpose::Open, None) => dialog.pick_file(),
            (_, None) => dialog.pick_directory(),
        }
        self.desk.dialog = Some((purpose, dialog));
    }

    pub(super) fn picked(&mut self, purpose: Purpose, path: PathBuf) {
        let text = match purpose {
            Purpose::Open | Purpose::OpenMod => return self.request(Request::Open(path)),
            Purpose::SaveClip(_) => return self.export.start(&self.session, self.tools.tune.bench.as_ref(), path),
            Purpose::ChooseInstall => {
                self.settings.install = Some(path);
                self.settings.save();
                return self.tools.tune.reload(&mut self.session, &self.settings);
            }
            Purpose::SaveReplay => Ok(self.session.replay()().to_text().into_bytes()),
            Purpose::SaveScenario => {
                let session = &self.session;
                let camera = vec![crate::scenario::CameraKey { step: 0, ..session.camera }];
                Ok(Spec {
                    camera,
                    captions: session.captions.clone(),
                    models: session.models.clone(),
                    ..session.timeline.flattened()
                }
                .to_text()
                .into_bytes())
            }
            Purpose::ExportTrace => self.trace_csv(),
            Purpose::SaveText(_, ref text) => Ok(text.clone().into_bytes()),
        };
        if self.session.report(text.and_then(|bytes| files::write(&path, &bytes))).is_none() {
            return;
        }
        self.session.say(format!("Saved {}", path.display()));
        if matches!(purpose, Purpose::SaveReplay | Purpose::SaveScenario) {
            self.settings.remember(&path);
        }
        if purpose == Purpose::SaveReplay {
            (self.session.saved_revision, self.session.path) = (self.session.timeline.revision, Some(path));
        }
    }

    pub(super) fn save_replay(&mut self) {
        match self.session.path.clone() {
            Some(path) => self.picked(Purpose::SaveReplay, path),
            None => self.ask(Purpose::SaveReplay),
        }
    }

    fn trace_csv(&self) -> Result<Vec<u8>> {
        let only = Some(self.session.selected().ok_or_else(|| Error::new("select a body first"))?.name());
        let (options, mut csv) =
            (trace::Options { format: trace::Format::Csv, every: None, last: false, only, count: false }, Vec::new());
        trace::run(&Scenario::from_spec(self.session.replay()())?, &options, &mut csv).map_err(Error::new)?;
        Ok(csv)
    }
}
