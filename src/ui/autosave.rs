//! The copy of an unsaved run with any unsaved changes to an entity file, and the copies from earlier.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use super::bench::{Bench, Unsaved};
use super::saving::file_stem;
use super::session::Session;
use crate::error::{Error, Result};
use crate::files;

const EVERY: Duration = Duration::from_secs(2);
const MAX_COPIES: usize = 10;
/// The ending of the file beside a copy that holds an entity file's changes.
const ENTITY: &str = "entity";

#[derive(Default)]
pub struct Autosave {
    /// Unsaved runs from earlier, newest first.
    pub recoverable: Vec<PathBuf>,
    pub offers_recovery: bool,
    folder: Option<PathBuf>,
    /// This run's copy, and a lock that tells other windows that it is in use.
    copy: Option<(PathBuf, File)>,
    /// The run's revision and end in that copy, and the entity file's changes.
    copied: Option<(u64, u32, Option<Unsaved>)>,
    writer: Option<JoinHandle<Result<()>>>,
    since: Duration,
    /// Set from a failure, which is told once, to the next success.
    failing: bool,
}

impl Autosave {
    pub fn new(home: Option<&Path>) -> Self {
        let folder = home.map(|home| home.join("unsaved"));
        let all = folder.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let is_free =
            |path: &PathBuf| File::open(path.with_extension("lock")).map_or(true, |lock| lock.try_lock().is_ok());
        let mut recoverable: Vec<PathBuf> =
            all.filter(|path| path.extension().is_some_and(|ending| ending == "json5")).filter(is_free).collect();
        recoverable.sort_by(|a, b| b.cmp(a));
        recoverable.drain(MAX_COPIES.min(recoverable.len())..).for_each(|old| remove_copy(&old));
        // A lock file stays only while its run has not been offered yet.
        let offers_recovery =
            recoverable.first().is_some_and(|newest| fs::remove_file(newest.with_extension("lock")).is_ok());
        Self { recoverable, offers_recovery, folder, ..Self::default() }
    }

    pub fn update(&mut self, session: &mut Session, bench: Option<&Bench>, elapsed: Duration) {
        self.since += elapsed;
        let result = match &self.writer {
            Some(writer) if writer.is_finished() => self.wait(),
            None if self.since >= EVERY => self.start(session, bench.and_then(Bench::unsaved)),
            _ => return,
        };
        if let Some(error) = result.err().filter(|_| !std::mem::replace(&mut self.failing, true)) {
            session.report::<()>(Err(error.help("no copy of this run is being kept, so save it with Ctrl+S")));
        }
    }

    fn wait(&mut self) -> Result<()> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        let result = writer.join().unwrap_or_else(|_| Err(Error::new("the run could not be written")));
        self.copied.take_if(|_| result.is_err());
        self.failing &= result.is_err();
        result
    }

    fn start(&mut self, session: &Session, entity: Option<Unsaved>) -> Result<()> {
        self.since = Duration::ZERO;
        let had_entity = self.copied.as_ref().is_some_and(|(.., entity)| entity.is_some());
        let is_needed = session.has_unsaved_edits() || entity.is_some() || had_entity;
        let state = Some((session.timeline.revision, session.timeline.end(), entity.clone()));
        let Some(folder) = self.folder.as_ref().filter(|_| is_needed && self.copied != state) else { return Ok(()) };
        let copy = self.copy.take().map_or_else(|| claim(folder, &file_stem(&session.name)), Ok)?;
        let (path, replay) = (copy.0.clone(), session.replay());
        self.writer = Some(std::thread::spawn(move || {
            let beside = path.with_extension(ENTITY);
            match entity {
                Some(entity) => files::write(&beside, &serde_json::to_vec(&entity).map_err(Error::new)?)?,
                None => drop(fs::remove_file(beside)),
            }
            files::write(&path, replay().to_text().as_bytes())
        }));
        (self.copy, self.copied) = (Some(copy), state);
        Ok(())
    }

    /// Brings the copy up to date, if the run is unsaved. An entity file is not in it, because leaving that is asked about.
    pub fn flush(&mut self, session: &Session) -> Result<()> {
        // A write that failed is tried again here.
        let _ = self.wait();
        self.start(session, None)?;
        self.wait()
    }

    /// Ends this run's copy, which stays only if the run is unsaved. Says whether it does.
    pub fn put_away(&mut self, session: &Session) -> Result<bool> {
        let (result, copy) = (self.flush(session), self.copy.take().map(|(path, _)| path));
        let kept = copy.as_ref().is_some_and(|path| session.has_unsaved_edits() && path.is_file());
        match copy {
            Some(path) if kept => self.recoverable.insert(0, path),
            Some(path) => remove_copy(&path),
            None => {}
        }
        (self.copied, self.failing) = (None, false);
        result.map(|()| kept)
    }
}

/// A new copy is named `TIME-PROCESS-RUN.json5`.
fn claim(folder: &Path, name: &str) -> Result<(PathBuf, File)> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let path = folder.join(format!("{now}-{}-{name}.json5", std::process::id()));
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(path.with_extension("lock")));
    let lock = lock.map_err(|cause| files::cannot_write(folder, &cause))?;
    // On a file system with no locks, the copy is still worth having.
    let _ = lock.try_lock();
    Ok((path, lock))
}

/// The name of the run that a copy holds.
pub fn name_of(copy: &Path) -> &str {
    copy.file_stem().and_then(|stem| stem.to_str()?.splitn(3, '-').nth(2)).unwrap_or("unsaved run")
}

/// The entity file's changes that were unsaved when a copy's window died.
pub fn entity_of(copy: &Path) -> Option<Unsaved> {
    serde_json::from_slice(&fs::read(copy.with_extension(ENTITY)).ok()?).ok()
}

/// A copy's name and age.
pub fn describe(copy: &Path) -> String {
    let age = fs::metadata(copy).ok().and_then(|found| found.modified().ok()?.elapsed().ok());
    let age = match age.unwrap_or_default().as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} hours", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    };
    format!("{}, {age} ago", name_of(copy))
}

fn remove_copy(path: &Path) {
    for ending in ["json5", "lock", ENTITY] {
        let _ = fs::remove_file(path.with_extension(ending));
    }
}
