//! Finding files in folders as the game does, in any letter case.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Result};

/// Each folder that had to be listed, with its names by their lower case.
#[derive(Default)]
pub struct Listings(Mutex<HashMap<PathBuf, HashMap<String, OsString>>>);

impl Listings {
    /// Follows `inside` down from `root`. It is an error if a link leads out of `root`.
    pub fn descend(&self, root: &Path, inside: &str) -> Option<Result<PathBuf>> {
        let path = inside.split('/').try_fold(root.to_owned(), |folder, name| self.child(&folder, name))?;
        if fs::canonicalize(&path).ok()?.starts_with(fs::canonicalize(root).ok()?) {
            return Some(Ok(path));
        }
        Some(Err(Error::io(&path, "a link leads out of the mod here").help("replace the link by a copy")))
    }

    fn child(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        if !Path::new(name).components().eq([Component::Normal(name.as_ref())]) {
            return None;
        } else if folder.join(name).exists() {
            return Some(folder.join(name));
        }
        let list = || {
            let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
            names.map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
        };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(folder.to_owned()).or_insert_with(list).get(&name.to_lowercase()).map(|name| folder.join(name))
    }
}

/// Whole paths to `folder` whose ancestors are really above it: as it was typed, then with its links followed.
pub fn whole_paths(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(".").join(folder);
    let typed = std::path::absolute(&folder).ok();
    let typed = typed.filter(|path| path.components().all(|part| part != Component::ParentDir));
    typed.into_iter().chain(fs::canonicalize(folder))
}
