//! Scenario files: reading, checking and writing them.

mod blueprint;
mod cast;
mod control;
mod edit;
mod examples;
mod explain;
mod fault;
mod fill;
mod game;
mod launch;
mod layout;
mod probe;
mod read;
mod spawn;
mod spec;
mod terrain;
mod write;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use blueprint::{Blueprint, Entities, MAX_BOX_SPEED, MAX_PROJECTILE_SPEED, Species};
use cast::Cast;
pub use cast::split_member;
pub use control::{Behavior, Control, Difficulty, Knockback};
pub use edit::{Edit, TimedEdit};
pub use examples::EXAMPLES;
use fault::{At, Checked, within};
pub use fill::{Fill, fit_fills};
pub use game::Game;
pub use launch::{LaunchSpec, Launcher};
pub use layout::{ArenaSpec, BlockSpec, BuildSpec};
pub use read::is_scenario;
pub use spawn::Spawn;
pub use spec::{CameraKey, Caption, Checkpoint, FORMAT, Label, Models, Spec};
pub use terrain::TerrainSpec;

use crate::arena::Arena;
use crate::builds;
use crate::error::{Error, Result};
use crate::files;
use crate::mods::{EntityFile, find_install, to_json};

pub const MAX_BODIES: u64 = 2_000_000;
pub const MAX_SECONDS: f64 = 86_400.0;
const MAX_FILE_BYTES: u64 = 256 << 20;
/// Steps in a second. A step is 1/60 s, which both games' ticks are whole numbers of.
pub const STEP_RATE: u32 = 60;

/// The number of whole steps in `seconds`.
pub fn steps_in(seconds: f64) -> u32 {
    (seconds * f64::from(STEP_RATE) + 1e-6) as u32
}

/// A checked scenario, ready to simulate.
#[derive(Clone)]
pub struct Scenario {
    /// With entity files inlined.
    pub(crate) spec: Arc<Spec>,
    pub(crate) arena: Arc<Arena>,
    pub(crate) blueprints: Arc<[Arc<Blueprint>]>,
    /// The entity files that it names, each with its variant's code.
    pub(crate) entity_files: Vec<(PathBuf, String)>,
    notices: Vec<String>,
}

impl Scenario {
    /// Reads a scenario or replay file. Paths in it are relative to that file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(path.as_ref(), None)
    }

    /// `install` is Vintage Story's folder, if the user chose one.
    fn read(path: &Path, install: Option<&Path>) -> Result<Self> {
        let text = files::read_text(path, MAX_FILE_BYTES)?;
        read::scenario(&text, path.parent().unwrap_or(path), install).map_err(|error| error.in_file(path.display()))
    }

    /// Reads a scenario's text. Paths in it are relative to the working folder.
    pub fn parse(text: &str) -> Result<Self> {
        read::scenario(text, Path::new(""), None)
    }

    /// A built-in example, by the name that `tickfall examples` lists.
    pub fn example(name: &str) -> Result<Self> {
        let found = EXAMPLES.iter().find(|example| example.name == name);
        Self::parse(
            found.ok_or_else(|| Error::unknown("example", name, EXAMPLES.iter().map(|example| example.name)))?.text,
        )
    }

    /// The scenario or build at `path`, or the example of that name if there is no such file.
    pub(crate) fn find(path: &Path, install: Option<&Path>) -> Result<Self> {
        match path.to_str().filter(|name| !path.is_file() && !name.contains(['.', '/', '\\'])) {
            Some(name) => Self::example(name)
                .map_err(|error| Error { message: format!("there is no file or example `{name}`"), ..error }),
            None if builds::is_build(path) => Self::of_build(path),
            None => Self::read(path, install),
        }
    }

    /// A build by itself, with its lowest corner at the origin.
    fn of_build(path: &Path) -> Result<Self> {
        let builds = vec![BuildSpec { file: path.to_string_lossy().into_owned(), at: [0; 3] }];
        Self::from_spec(Spec { arena: ArenaSpec { builds, ..ArenaSpec::default() }, ..Spec::default() })
    }

    /// Adds a lawn under everything, with room to stand round it.
    pub(crate) fn with_ground(mut self) -> Result<Self> {
        let (low, high) = self.arena.extent().unwrap_or_default();
        let lawn = Fill::new((low - 12).with_y(low.y - 1), (high + 12).with_y(low.y - 1), "grass_block");
        lawn.apply(Arc::make_mut(&mut self.arena))?;
        Arc::make_mut(&mut self.spec).arena.fill.push(lawn);
        Ok(self)
    }

    pub(crate) fn from_spec(spec: Spec) -> Result<Self> {
        Self::check(spec, Path::new(""), None).map_err(|fault| fault.error)
    }

    /// One spawn by itself, in an arena that is already built.
    pub(crate) fn alone(spawn: Spawn, arena: Option<&Arc<Arena>>) -> Result<Self> {
        let scenario = Self::from_spec(Spec { spawn: vec![spawn], ..Spec::default() })?;
        Ok(Self { arena: arena.cloned().unwrap_or(scenario.arena), ..scenario })
    }

    /// What the user should know, such as the profile that a release takes.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Its length, in steps of 1/60 s.
    pub fn steps(&self) -> u32 {
        steps_in(self.spec.seconds)
    }

    fn check(mut spec: Spec, folder: &Path, install: Option<&Path>) -> Checked<Self> {
        within("seconds", spec.seconds, 0.0..=MAX_SECONDS)?;
        spec.check_presentation()?;
        let mut notices = Vec::new();
        let arena = spec.arena.build(folder, spec.seed, &mut notices).at("arena")?;
        let mut loader = Loader {
            folder,
            install,
            files: HashMap::new(),
            entity_files: Vec::new(),
            notices,
            models: &mut spec.models,
        };
        let (mut entities, mut cast) = (Entities::default(), Cast::default());
        let mut prepare = |spawn: &mut Spawn| -> Checked<_> {
            loader.inline(spawn)?;
            let blueprint = Arc::new(Blueprint::of(spawn, &mut entities)?);
            cast.add(&blueprint)?;
            Ok(blueprint)
        };
        let blueprints = spec.spawn.iter_mut().enumerate().map(|(at, spawn)| prepare(spawn).at(at).at("spawn"));
        let blueprints: Arc<[_]> = blueprints.collect::<Checked<_>>()?;
        for (at, timed) in spec.edits.iter_mut().enumerate() {
            if let Edit::Spawn(spawn) = &mut timed.edit {
                prepare(spawn).at("spawn").at("do").at(at).at("edits")?;
            }
        }
        let Loader { entity_files, mut notices, .. } = loader;
        let mut bodies = 0;
        for (at, spawn) in spec.spawn.iter().enumerate() {
            bodies += u64::from(spawn.count.unwrap_or(1));
            if bodies > MAX_BODIES {
                let error = Error::new("the scenario starts with more than the limit of 2,000,000 bodies");
                return Err(error).at("count").at(at).at("spawn");
            }
            cast.check_spawn(spawn, &spec.arena, &mut notices).at(at).at("spawn")?;
        }
        for (at, timed) in spec.edits.iter().enumerate() {
            timed.edit.check(&cast, &spec.arena, &mut notices).at("do").at(at).at("edits")?;
        }
        edit::check_fills(&spec, &arena).at("edits")?;
        spec.edits.sort_by_key(|timed| timed.step);
        notices.extend(cast.crowding_notice(bodies, &spec.edits));
        notices.extend(entities.notices);
        notices.extend(blueprints.iter().filter_map(|blueprint| blueprint.game.notice()));
        notices.extend(blueprints.iter().filter_map(|blueprint| blueprint.wall_notice(&arena)).take(5));
        let mut seen = std::collections::HashSet::new();
        notices.retain(|notice| seen.insert(notice.clone()));
        Ok(Self { spec: Arc::new(spec), arena: Arc::new(arena), blueprints, entity_files, notices })
    }
}

/// Replaces each spawn's `file` by what physics reads of it.
struct Loader<'a> {
    folder: &'a Path,
    install: Option<&'a Path>,
    files: HashMap<(PathBuf, Option<String>), Arc<serde_json::Value>>,
    entity_files: Vec<(PathBuf, String)>,
    notices: Vec<String>,
    models: &'a mut spec::Models,
}

impl Loader<'_> {
    fn inline(&mut self, spawn: &mut Spawn) -> Checked<()> {
        let Some(name) = spawn.file.take() else { return Ok(()) };
        if spawn.entity.is_some() {
            return Err(Error::new("a spawn takes `file` or `entity`, not both")).at("file");
        }
        // A scenario written on Windows may use backslashes.
        let key = (self.folder.join(name.replace('\\', "/")), spawn.variant.take());
        if !self.files.contains_key(&key) {
            let file = EntityFile::open(&key.0, self.install.map(Path::to_owned).or_else(find_install)).at("file")?;
            let resolved = file.resolve(file.variant(key.1.as_deref()).at("variant")?);
            let entity = resolved.checked().at("file")?;
            self.notices.extend(file.warnings(&resolved).iter().map(ToString::to_string));
            self.models.extend(file.model(&resolved).map(|model| (entity.code.clone(), model.into())));
            self.entity_files.push((key.0.clone(), entity.code.clone()));
            self.files.insert(key.clone(), Arc::new(to_json(entity)));
        }
        spawn.entity = self.files.get(&key).cloned();
        Ok(())
    }
}
