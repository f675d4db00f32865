//! Saves made in other programs: of the entity files that a scenario names, and of a file that would not open.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::opening::Request;
use super::session::Session;
use super::settings::Settings;
use crate::error::Error;
use crate::mods::{EntityFile, to_json};
use crate::scenario::Edit;

/// How often files are looked at. Looking works on any file system, and however an editor saves.
pub const LOOK_EVERY: Duration = Duration::from_millis(200);

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let found = std::fs::metadata(path).ok().filter(|found| found.is_file())?;
    Some((found.modified().ok()?, found.len()))
}

/// A file that would not open.
pub struct Broken {
    pub error: Error,
    request: Request,
    stamps: Vec<(PathBuf, Stamp)>,
}

impl Broken {
    /// Gives the error back if there is no file to wait for.
    pub fn new(request: Request, error: Error) -> Result<Self, Error> {
        let asked = if let Request::Open(path) = &request { Some(path.clone()) } else { None };
        let files = asked.into_iter().chain(error.file.as_ref().map(PathBuf::from));
        let stamps: Vec<_> = files.filter_map(|path| stamp(&path).map(|now| (path, Some(now)))).collect();
        if stamps.is_empty() { Err(error) } else { Ok(Self { error, request, stamps }) }
    }
}

#[derive(Default)]
pub struct Watch {
    pub broken: Option<Broken>,
    stamps: Vec<Stamp>,
    since: Duration,
}

impl Watch {
    /// Returns what to try again.
    pub fn update(&mut self, session: &mut Session, settings: &Settings, elapsed: Duration) -> Option<Request> {
        self.since += elapsed;
        if self.since < LOOK_EVERY {
            return None;
        }
        self.since = Duration::ZERO;
        self.reload_entities(session, settings);
        let was_saved = |(path, before): &(PathBuf, Stamp)| stamp(path).is_some_and(|now| Some(now) != *before);
        self.broken.take_if(|broken| broken.stamps.iter().any(was_saved)).map(|broken| broken.request)
    }

    /// A save in an outside editor acts on the next tick. A broken one changes nothing.
    fn reload_entities(&mut self, session: &mut Session, settings: &Settings) {
        let named = session.timeline.scenario.entity_files.clone();
        let before = std::mem::replace(&mut self.stamps, named.iter().map(|(path, _)| stamp(path)).collect());
        for ((path, code), _) in named
            .iter()
            .zip(before.iter().zip(&self.stamps))
            .filter(|(_, (before, now))| before != now && now.is_some())
        {
            let read = EntityFile::open(path, settings.install())
                .and_then(|file| Ok(to_json(file.resolve(file.variant(Some(code))?).checked()?)));
            if let Some(entity) = session.report(read) {
                session.edit(Edit::Reload { entity: Arc::new(entity) });
                session.say(format!("Reloaded {}", path.display()));
            }
        }
    }
}
