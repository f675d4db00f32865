//! Files in the background: the copy of an unsaved run, and the entity files that a scenario names.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use egui_file_dialog::FileDialog;

use super::opening::{Purpose, Request};
use super::session::Session;
use crate::files;
use crate::mods::{EntityFile, find_install, to_json};
use crate::scenario::Edit;

const AUTOSAVE_EVERY: Duration = Duration::from_secs(2);
/// How often files are looked at. Looking works on any file system, and however an editor saves.
pub const LOOK_EVERY: Duration = Duration::from_millis(200);
const MAX_UNSAVED: usize = 10;

pub struct Desk {
    pub dialog: Option<(Purpose, FileDialog)>,
    /// What waits for the user to decide about unsaved work.
    pub pending: Option<Request>,
    pub shows_shortcuts: bool,
    /// Unsaved runs from earlier, newest first.
    pub recoverable: Vec<PathBuf>,
    pub offers_recovery: bool,
    folder: Option<PathBuf>,
    /// This run's copy, and a lock that tells other windows that it is in use.
    copy: Option<(PathBuf, File)>,
    copied: (u64, u32),
    writer: Option<JoinHandle<()>>,
    since_copy: Duration,
    since_look: Duration,
    stamps: Vec<Option<SystemTime>>,
}

impl Desk {
    pub fn new(home: Option<&Path>) -> Self {
        let folder = home.map(|home| home.join("unsaved"));
        let all = folder.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let is_free =
            |path: &PathBuf| File::open(path.with_extension("lock")).map_or(true, |lock| lock.try_lock().is_ok());
        let mut recoverable: Vec<PathBuf> =
            all.filter(|path| path.extension().is_some_and(|ending| ending == "json5")).filter(is_free).collect();
        recoverable.sort_by(|a, b| b.cmp(a));
        recoverable.drain(MAX_UNSAVED.min(recoverable.len())..).for_each(|old| remove_copy(&old));
        // A lock file stays only while its run has not been offered yet.
        let offers_recovery =
            recoverable.first().is_some_and(|newest| fs::remove_file(newest.with_extension("lock")).is_ok());
        let (copied, since_copy, since_look, stamps) = Default::default();
        Self {
            dialog: None,
            pending: None,
            shows_shortcuts: false,
            recoverable,
            offers_recovery,
            folder,
            copy: None,
            copied,
            writer: None,
            since_copy,
            since_look,
            stamps,
        }
    }

    pub fn update(&mut self, session: &mut Session, elapsed: Duration) {
        (self.since_copy, self.since_look) = (self.since_copy + elapsed, self.since_look + elapsed);
        if self.since_copy >= AUTOSAVE_EVERY && self.writer.as_ref().is_none_or(JoinHandle::is_finished) {
            self.since_copy = Duration::ZERO;
            self.keep_copy(session);
        }
        if self.since_look >= LOOK_EVERY {
            self.since_look = Duration::ZERO;
            self.reload_entities(session);
        }
    }

    fn wait(&mut self) {
        self.writer.take().map(JoinHandle::join);
    }

    fn keep_copy(&mut self, session: &Session) {
        let state = (session.timeline.revision, session.timeline.end());
        if !session.has_unsaved_edits() || std::mem::replace(&mut self.copied, state) == state {
            return;
        }
        self.copy = self.copy.take().or_else(|| {
            let (folder, now) = (self.folder.as_ref()?, SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).ok()?);
            let path = folder.join(format!("{}-{}.json5", now.as_millis(), std::process::id()));
            let lock = fs::create_dir_all(folder).and_then(|()| File::create(path.with_extension("lock"))).ok()?;
            lock.try_lock().ok().map(|()| (path, lock))
        });
        if let Some((path, _)) = &self.copy {
            let (path, replay) = (path.clone(), session.replay());
            self.writer = Some(std::thread::spawn(move || _ = files::write(&path, replay().to_text().as_bytes())));
        }
    }

    /// Ends this run's copy: it is brought up to date and kept if the run is unsaved, and removed if not.
    pub fn put_away(&mut self, session: &Session) {
        self.wait();
        self.keep_copy(session);
        self.wait();
        match self.copy.take() {
            Some((path, _)) if session.has_unsaved_edits() => self.recoverable.insert(0, path),
            Some((path, _)) => remove_copy(&path),
            None => {}
        }
        (self.copied, self.stamps) = Default::default();
    }

    /// A save in an outside editor acts on the next tick. A broken one changes nothing.
    fn reload_entities(&mut self, session: &mut Session) {
        let named = session.timeline.scenario.entity_files.clone();
        let stamps = named.iter().map(|(path, _)| fs::metadata(path).and_then(|found| found.modified()).ok()).collect();
        let before = std::mem::replace(&mut self.stamps, stamps);
        for ((path, code), _) in named
            .iter()
            .zip(before.iter().zip(&self.stamps))
            .filter(|(_, (before, now))| before != now && now.is_some())
        {
            let read = EntityFile::open(path, find_install())
                .and_then(|file| Ok(to_json(file.resolve(file.variant(Some(code))?).checked()?)));
            if let Some(entity) = session.report(read) {
                session.edit(Edit::Reload { entity: Arc::new(entity) });
                session.say(format!("Reloaded {}", path.display()));
            }
        }
    }
}

fn remove_copy(path: &Path) {
    let _ = (fs::remove_file(path), fs::remove_file(path.with_extension("lock")));
}
