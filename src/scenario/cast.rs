//! Every spawn of a scenario, by name, against which the names in it are checked.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::fault::{At, Checked};
use super::{ArenaSpec, Blueprint, Edit, MAX_BODIES, Spawn, Species, TimedEdit};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Cast {
    spawns: HashMap<Arc<str>, Arc<Blueprint>>,
    /// Each Vintage Story entity's code, and those of them that are objects.
    codes: BTreeSet<String>,
    object_codes: HashSet<String>,
}

impl Cast {
    pub fn add(&mut self, blueprint: &Arc<Blueprint>) -> Checked<()> {
        self.codes.extend(blueprint.species.entity().map(|entity| entity.code.clone()));
        if let Species::Passive { entity, .. } = &blueprint.species {
            self.object_codes.insert(entity.code.clone());
        }
        match self.spawns.insert(blueprint.name.clone(), blueprint.clone()) {
            Some(_) => {
                Err(Error::new(format!("two spawns are named `{}`", blueprint.name)).help("rename one")).at("name")
            }
            None => Ok(()),
        }
    }

    /// The spawn of `NAME#3`.
    fn group_of(&self, name: &str) -> Option<&Blueprint> {
        let (group, index) = split_member(name)?;
        self.spawns.get(group).map(Arc::as_ref).filter(|group| Some(index) < group.count)
    }

    fn spawn_of(&self, name: &str) -> Option<&Blueprint> {
        self.spawns.get(name).map(Arc::as_ref).or_else(|| self.group_of(name))
    }

    /// The spawn that fires `SHOOTER@TICK`.
    fn shooter_of(&self, name: &str) -> Option<&Blueprint> {
        let (shooter, _) = name.rsplit_once('@').filter(|(_, tick)| tick.parse::<u32>().is_ok())?;
        self.spawn_of(shooter).filter(|spawn| spawn.species.weapon().is_some())
    }

    fn unknown(&self, name: &str) -> Error {
        Error::unknown("body", name, self.spawns.keys().map(|name| &**name).collect::<BTreeSet<_>>())
    }

    /// A body's spawn, or `None` for what a behaviour shoots.
    pub fn find(&self, name: &str) -> Result<Option<&Blueprint>> {
        match self.spawn_of(name) {
            None if self.shooter_of(name).is_none() => Err(self.unknown(name)),
            found => Ok(found),
        }
    }

    pub fn is_object(&self, code: &str) -> bool {
        self.object_codes.contains(code)
    }

    /// What to say if an edit is for an entity that no body has.
    pub fn code_notice(&self, edit: &str, code: &str) -> Option<String> {
        (!self.codes.contains(code)).then(|| {
            let unknown = Error::unknown("entity code", code, self.codes.iter().map(String::as_str));
            format!("a `{edit}` edit does nothing: {unknown}")
        })
    }

    /// Checks the bodies that a behaviour follows or shoots at.
    pub fn check_marks<'a>(&self, names: impl Iterator<Item = &'a str>, notices: &mut Vec<String>) -> Result<()> {
        for name in names {
            if self.find(name)?.is_none() {
                notices.push(format!("`{name}` is a mob's shot, which no behavior can follow or shoot at"));
            }
        }
        Ok(())
    }

    /// Checks what depends on the rest of the scenario, for a spawn that was added.
    pub fn check_spawn(&self, spawn: &Spawn, arena: &ArenaSpec, notices: &mut Vec<String>) -> Checked<()> {
        if let Some(other) = self.group_of(&spawn.name).or_else(|| self.shooter_of(&spawn.name)) {
            let message = format!("`{}` is also the name of a body that comes from `{}`", spawn.name, other.name);
            return Err(Error::new(message).help("rename it")).at("name");
        }
        if let Some(name) = spawn.shooter.as_ref().filter(|name| self.spawn_of(name).is_none()) {
            return Err(self.unknown(name)).at("shooter");
        }
        self.check_marks(spawn.behavior.iter().flat_map(|behavior| behavior.bodies_named()), notices).at("behavior")?;
        self.spawns[spawn.name.as_str()]
            .species
            .entity()
            .map_or(Ok(()), |entity| arena.check_entity(entity))
            .at("entity")
    }

    /// The limit is on living bodies, and which of them die by themselves is known only by running.
    pub fn crowding_notice(&self, mut bodies: u64, edits: &[TimedEdit]) -> Option<String> {
        let (count, mut removed) = (|count: Option<u32>| u64::from(count.unwrap_or(1)), HashSet::new());
        edits.iter().find_map(|timed| match &timed.edit {
            Edit::Spawn(spawn) => {
                bodies += count(spawn.count);
                (bodies > MAX_BODIES).then(|| {
                    format!(
                        "from step {}, a spawn is skipped if it would make more than 2,000,000 living bodies",
                        timed.step
                    )
                })
            }
            Edit::Remove { body } if removed.insert(body) => {
                bodies = bodies.saturating_sub(self.spawns.get(body.as_str()).map_or(0, |spawn| count(spawn.count)));
                None
            }
            _ => None,
        })
    }
}

/// Splits `NAME#3`, the name of one body of a spawn with `count`.
pub fn split_member(name: &str) -> Option<(&str, u32)> {
    name.rsplit_once('#').and_then(|(group, index)| Some((group, index.parse().ok()?)))
}
