//! Where a mod's files are: a folder or a zip, with the game's own folder behind it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::folders::{Listings, whole_paths};
use super::patch::Patches;
use super::source::MAX_FILE_BYTES;
use super::{Source, parse};
use crate::error::{Error, Result};
use crate::files;

/// The folders of `assets/` that make up the domain `game`.
const GAME_FOLDERS: [&str; 3] = ["game", "survival", "creative"];
const MAX_ZIP_ENTRIES: usize = 200_000;

enum Store {
    /// A file that is in no mod.
    Nothing,
    Folder(PathBuf),
    /// With each entry's index by its name in lower case.
    Zip(PathBuf, Mutex<zip::ZipArchive<File>>, BTreeMap<String, usize>),
}

pub struct Mod {
    store: Store,
    install: Option<PathBuf>,
    listings: Listings,
    info: OnceLock<(Option<String>, bool)>,
    pub(super) patches: OnceLock<Patches>,
}

/// The game's folder: `VINTAGE_STORY` if it is set, else the first usual place that has it.
pub fn find_install() -> Option<PathBuf> {
    let under = |variable, rest: &str| std::env::var_os(variable).map(|base| Path::new(&base).join(rest));
    let flatpak = "flatpak/app/at.vintagestory.VintageStory/current/active/files/extra/vintagestory";
    let usual = [
        under("APPDATA", "Vintagestory"),
        under("HOME", ".local/share/vintagestory"),
        under("HOME", ".local/share/Vintagestory"),
        under("HOME", &format!(".local/share/{flatpak}")),
        Some(Path::new("/var/lib").join(flatpak)),
        Some("/opt/vintagestory".into()),
        Some("/Applications/Vintagestory.app".into()),
    ];
    let chosen = std::env::var_os("VINTAGE_STORY").map(PathBuf::from);
    chosen.or_else(|| usual.into_iter().flatten().find(|folder| folder.join("assets").is_dir()))
}

/// `name` with its domain, which is `own` unless it names one, in lower case and without `.json`.
pub fn qualify(name: &str, own: &str) -> String {
    let name = name.trim().to_lowercase().replace('\\', "/");
    let name = name.strip_suffix(".json").unwrap_or(&name);
    if name.contains(':') { name.to_owned() } else { format!("{own}:{name}") }
}

/// The game's name for `assets/DOMAIN/rest.json`.
fn asset_name(inside: &str) -> Option<String> {
    let lower = inside.to_lowercase();
    let (folder, rest) = lower.strip_prefix("assets/")?.split_once('/')?;
    Some(qualify(rest, if GAME_FOLDERS.contains(&folder) { "game" } else { folder }))
}

impl Mod {
    fn new(store: Store, install: Option<PathBuf>) -> Arc<Self> {
        Arc::new(Self {
            store,
            install,
            listings: Listings::default(),
            info: OnceLock::new(),
            patches: OnceLock::new(),
        })
    }

    pub(super) fn nothing() -> Arc<Self> {
        Self::new(Store::Nothing, None)
    }

    /// Whether `path` is a folder or a zip, and so not a single file.
    pub fn is_at(path: &Path) -> bool {
        path.is_dir() || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
    }

    /// Opens a mod folder, any folder inside its `assets`, or a mod zip.
    pub fn open(path: &Path, install: Option<PathBuf>) -> Result<Arc<Self>> {
        if path.is_dir() {
            let above_assets = |whole: PathBuf| {
                let is_assets =
                    |folder: &&Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("assets"));
                whole.ancestors().find(is_assets)?.parent().map(Path::to_owned)
            };
            let own = Listings::default().descend(path, "assets").transpose()?.map(|_| path.to_owned());
            let root = own.or_else(|| whole_paths(path).find_map(above_assets));
            let no_mod = || {
                Error::io(path, "this folder has no `assets` folder")
                    .help("name the folder that holds modinfo.json and assets")
            };
            return Ok(Self::new(Store::Folder(root.ok_or_else(no_mod)?), install));
        }
        let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        let archive = zip::ZipArchive::new(file).map_err(|cause| Error::io(path, cause))?;
        if archive.len() > MAX_ZIP_ENTRIES {
            return Err(Error::io(path, "the zip has more than the limit of 200,000 files"));
        }
        let name = |index| Some((archive.name_for_index(index)?.replace('\\', "/").to_lowercase(), index));
        let names: Vec<(String, usize)> = (0..archive.len()).filter_map(name).collect();
        // Zipping a mod's folder, not its contents, puts everything one level down.
        let before_assets = |name: &str| format!("/{name}").find("/assets/").map(|at| name[..at].to_owned());
        let top = names.iter().filter_map(|(name, _)| before_assets(name)).min_by_key(String::len).unwrap_or_default();
        let index =
            names.iter().filter_map(|(name, index)| Some((name.strip_prefix(&top)?.to_owned(), *index))).collect();
        Ok(Self::new(Store::Zip(path.to_owned(), Mutex::new(archive), index), install))
    }

    /// The mod that an entity file is in, if any, and that file.
    pub(super) fn around(path: &Path, install: Option<PathBuf>) -> Result<(Arc<Self>, Arc<Source>)> {
        let bytes = files::read(path, MAX_FILE_BYTES)?;
        let place = |folder: PathBuf| {
            let whole = folder.join(path.file_name()?);
            folder.ancestors().find_map(|root| {
                let inside = whole.strip_prefix(root).ok()?.to_string_lossy().replace('\\', "/");
                let asset = asset_name(&inside).filter(|asset| asset.contains(":entities/"))?;
                Some((Store::Folder(root.to_owned()), Some(asset)))
            })
        };
        let (store, asset) =
            path.parent().into_iter().flat_map(whole_paths).find_map(place).unwrap_or((Store::Nothing, None));
        Ok((
            Self::new(store, install),
            Arc::new(Source::new(path.display().to_string(), asset, Some(path.to_owned()), &bytes)),
        ))
    }

    pub fn has_install(&self) -> bool {
        self.install.is_some()
    }

    /// The `.json` files under `assets/*/FOLDER`, by their paths inside the mod.
    pub fn list(&self, folder: &str) -> Vec<String> {
        self.survey(folder).0
    }

    /// The same list, and the folders that could not be searched.
    pub fn survey(&self, folder: &str) -> (Vec<String>, Vec<Error>) {
        let (mut found, unread) = match &self.store {
            Store::Nothing => Default::default(),
            Store::Zip(_, _, index) => (index.keys().cloned().collect(), Vec::new()),
            Store::Folder(root) => self.walk(root, folder),
        };
        let wanted = format!(":{folder}/");
        found.retain(|inside| {
            inside.to_lowercase().ends_with(".json") && asset_name(inside).is_some_and(|asset| asset.contains(&wanted))
        });
        found.sort_by_key(|inside| inside.to_lowercase());
        (found, unread)
    }

    fn walk(&self, root: &Path, folder: &str) -> (Vec<String>, Vec<Error>) {
        let (mut found, mut unread) = (Vec::new(), Vec::new());
        let inside = |path: &Path| Some(path.strip_prefix(root).ok()?.to_string_lossy().replace('\\', "/"));
        let assets = self.listings.descend(root, "assets").and_then(Result::ok);
        let domains = assets.into_iter().flat_map(fs::read_dir).flatten().flatten();
        let start =
            |domain: fs::DirEntry| self.listings.descend(root, &format!("{}/{folder}", inside(&domain.path())?));
        for start in domains.filter_map(start) {
            for file in start.map_err(|error| unread.push(error)).into_iter().flat_map(walkdir::WalkDir::new) {
                match file {
                    Ok(file) if file.file_type().is_dir() => {}
                    Ok(file) => found.extend(inside(file.path())),
                    Err(cause) => unread.push(Error::io(cause.path().unwrap_or(root), "this folder cannot be listed")),
                }
            }
        }
        (found, unread)
    }

    /// One of the files that [`Self::list`] gives.
    pub(super) fn read_listed(&self, inside: &str) -> Result<Arc<Source>> {
        self.read(inside).ok_or_else(|| Error::new("the mod has no such file").in_file(inside))?
    }

    /// A file by its path inside the mod, or `None` if the mod has no such file.
    pub fn read(&self, inside: &str) -> Option<Result<Arc<Source>>> {
        match &self.store {
            Store::Nothing => None,
            Store::Folder(root) => self.read_under(root, inside, true),
            Store::Zip(path, archive, index) => {
                let (index, label) = (*index.get(&inside.to_lowercase())?, format!("{}/{inside}", path.display()));
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                let bytes = archive
                    .by_index(index)
                    .map_err(Error::new)
                    .and_then(|file| files::read_limited(file, MAX_FILE_BYTES));
                Some(
                    bytes
                        .map_err(|error| error.in_file(&label))
                        .map(|bytes| Arc::new(Source::new(label, asset_name(inside), None, &bytes))),
                )
            }
        }
    }

    /// A file by the game's name for it, from the mod or else from the game's folder.
    pub(super) fn find(&self, asset: &str) -> Option<Result<Arc<Source>>> {
        let (domain, rest) = asset.split_once(':')?;
        let folders = if domain == "game" { &GAME_FOLDERS[..] } else { &[domain][..] };
        let places = || folders.iter().map(|folder| format!("assets/{folder}/{rest}.json"));
        let in_game = |inside: String| self.read_under(self.install.as_ref()?, &inside, false);
        places().find_map(|inside| self.read(&inside)).or_else(|| places().find_map(in_game))
    }

    /// What to tell the user about an asset that [`Self::find`] did not find.
    pub(super) fn advice(&self, asset: &str) -> &'static str {
        if asset.starts_with("game:") && !self.has_install() {
            "it is the game's own: set VINTAGE_STORY to the game's folder, or choose that folder in the window"
        } else if matches!(self.store, Store::Nothing) {
            "check the path, and open the file from inside its mod folder"
        } else {
            "check the path"
        }
    }

    /// From `modinfo.json`: the mod's id, and whether it may have or need code that registers behaviors.
    pub(super) fn info(&self) -> &(Option<String>, bool) {
        self.info.get_or_init(|| self.read_info())
    }

    fn read_info(&self) -> (Option<String>, bool) {
        let Some(Ok(info)) = self.read("modinfo.json").map(|source| parse(&source?)) else { return (None, true) };
        let text = |key| info.root.typed(key).and_then(|node| node.text()).map(str::to_lowercase);
        let needs = info.root.typed("dependencies").map_or(&[][..], |node| node.entries());
        (
            text("modid"),
            text("type").as_deref() == Some("code") || needs.iter().any(|need| !GAME_FOLDERS.contains(&&*need.key)),
        )
    }

    fn read_under(&self, root: &Path, inside: &str, writable: bool) -> Option<Result<Arc<Source>>> {
        let path =
            self.listings.descend(root, inside).filter(|found| found.as_ref().map_or(true, |path| path.is_file()))?;
        Some(path.and_then(|path| {
            let bytes = files::read(&path, MAX_FILE_BYTES)?;
            Ok(Arc::new(Source::new(path.display().to_string(), asset_name(inside), writable.then_some(path), &bytes)))
        }))
    }
}
