//! File dialogs, and writing what they were asked for.

use std::path::{Path, PathBuf};

use egui_file_dialog::FileDialog;

use super::Workspace;
use super::opening::Request;
use crate::error::{Error, Result};
use crate::scenario::{Scenario, Spec};
use crate::{files, trace};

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
