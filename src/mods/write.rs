//! Setting a parameter in the text. Each way of writing it is tried and read back, so none can be silently wrong.

use std::sync::Arc;

use super::fields::code_of;
use super::node::Node;
use super::{EntityFile, Resolved, Side, Source, splice};
use crate::error::{Error, Result};
use crate::files;
use crate::vintage_story::entity_type::Behavior;
use crate::vintage_story::parameter::{Parameter, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Changes the value where it is written, for every variant that it serves.
    Shared,
    /// Leaves the other variants as they are.
    Alone,
}

/// Where a behavior reads `parameter`, or what to write instead.
pub fn place_for(parameter: Parameter, behavior: Option<Behavior>) -> Result<Place> {
    let behavior = behavior.ok_or_else(|| {
        Error::new("this entity has no physics behavior that tickfall knows")
            .help("add controlledphysics or passivephysics to server.behaviors")
    })?;
    parameter.place(behavior).ok_or_else(|| {
        let error = Error::new(format!("the game ignores {} on an entity with {}", parameter.key(), behavior.code()));
        match parameter {
            Parameter::AirDragFactor => error.help("its key is airDragFallingFactor"),
            Parameter::AirDragFallingFactor => error.help("its key is airDragFactor"),
            _ => error.help(format!(
                "it reads {}",
                Parameter::of(behavior).map(Parameter::key).collect::<Vec<_>>().join(", ")
            )),
        }
    })
}

impl EntityFile {
    /// The file with a parameter changed, on both sides if they agreed. Nothing is written to disk.
    pub fn set(&self, variant: usize, parameter: Parameter, value: f64, scope: Scope) -> Result<Self> {
        let before = self.resolve(variant);
        place_for(parameter, before.entity.behavior).map_err(|error| error.in_file(&self.source().label))?;
        let (side, twin) = (before.side, before.side.other());
        let changed = self.set_on(side, variant, parameter, parameter.check(value)?, scope)?;
        match before.entry(twin).is_some() && before.value(parameter, twin) == before.value(parameter, side) {
            true => changed.set_on(twin, variant, parameter, value, scope),
            false => Ok(changed),
        }
    }

    pub(super) fn set_on(
        &self,
        side: Side,
        variant: usize,
        parameter: Parameter,
        value: f64,
        scope: Scope,
    ) -> Result<Self> {
        let before = self.resolve(variant);
        if before.value(parameter, side) == value {
            return Ok(self.clone());
        }
        let is_right = |file: &Self| {
            let after = file.resolve(variant);
            let wanted = |each: Parameter| if each == parameter { value } else { before.value(each, side) };
            after.entity.behavior == before.entity.behavior
                && Parameter::ALL.into_iter().all(|each| {
                    after.value(each, side).total_cmp(&wanted(each)).is_eq() || after.value(each, side) == wanted(each)
                })
                && (scope == Scope::Shared || self.others_changed_in(file, variant).is_empty())
        };
        let ways = self.ways_to_write(&before, side, parameter, &value.to_string());
        ways.into_iter().filter_map(|source| self.with_source(source).ok()).find(is_right).ok_or_else(|| {
            let span = before.setting(parameter, side).map_or(&self.own.span, |entry| &entry.node.span);
            span.error(format!("found no safe way to write {}", parameter.key())).help("change it in the text")
        })
    }

    /// Edited texts that may give the value, the neatest first.
    fn ways_to_write(&self, resolved: &Resolved, side: Side, parameter: Parameter, value: &str) -> Vec<Arc<Source>> {
        let (key, table_key, code) =
            (parameter.key(), format!("{}ByType", parameter.key()), resolved.entity.code.as_str());
        let old = resolved.setting(parameter, side).map(|entry| splice::replace_word(&entry.node.span, value));
        // Each object that could take the key, with the keys that lead from it to the right place.
        let mut holders: Vec<(&Node, &[&str])> = Vec::new();
        if resolved.entity.behavior.and_then(|behavior| parameter.place(behavior)) == Some(Place::BehaviorEntry) {
            let entry = resolved.entry(side);
            let config = entry.and_then(|entry| resolved.root.typed("behaviorConfigs")?.exact(code_of(entry)));
            holders.extend(config.map(|config| &config.node).into_iter().chain(entry).map(|holder| (holder, &[][..])));
        } else {
            for root in [&resolved.root, &self.own] {
                let attributes = root.typed("attributes");
                holders.push(match (attributes.and_then(|attributes| attributes.free("physics")), attributes) {
                    (Some(physics), _) if physics.is_object() => (physics, &[]),
                    (_, Some(attributes)) if attributes.is_object() => (attributes, &["physics"]),
                    _ => (&self.own, &["attributes", "physics"]),
                });
            }
        }
        let plain = holders.iter().filter(|(holder, path)| !path.is_empty() || holder.free(key).is_none());
        let plain =
            plain.map(|(holder, path)| splice::insert(&holder.span, &[path, &[key][..]].concat(), value, false));
        let by_type = holders.iter().map(|(holder, path)| match holder.exact(&table_key).filter(|_| path.is_empty()) {
            Some(table) => splice::insert(&table.node.span, &[code], value, true),
            None => splice::insert(&holder.span, &[path, &[&table_key, code][..]].concat(), value, false),
        });
        let mut ways: Vec<_> = old.into_iter().chain(plain.chain(by_type).flatten()).collect();
        // A parent or a patch serves other entities too, so it is changed only if this file cannot say it.
        ways.sort_by_key(|source| source.label != self.source().label);
        ways
    }

    /// The codes of the other variants whose physics differs in `edited`.
    fn others_changed_in(&self, edited: &Self, variant: usize) -> Vec<String> {
        let values = |file: &Self, at| {
            let resolved = file.resolve(at);
            [Side::Server, Side::Client]
                .map(|side| Parameter::ALL.map(|parameter| resolved.value(parameter, side).to_bits()))
        };
        let same_place = |at: &usize| {
            *at != variant && edited.variants.get(*at).is_some_and(|now| now.code == self.variants[*at].code)
        };
        let changed = (0..self.variants.len()).filter(same_place).filter(|&at| values(self, at) != values(edited, at));
        changed.map(|at| self.variants[at].code.clone()).collect()
    }

    /// What to say if `edited` changes other variants too.
    pub fn also_changed_in(&self, edited: &Self, variant: usize) -> Option<String> {
        let others = self.others_changed_in(edited, variant);
        let more = if others.len() > 6 { format!(" and {} more", others.len() - 6) } else { String::new() };
        (!others.is_empty()).then(|| format!("this also changes {}{more}", others[..others.len().min(6)].join(", ")))
    }

    /// What to say about each parent or patch that holds an edited value.
    pub fn other_files_edited(&self) -> Vec<String> {
        let others = self.sources[1..].iter().filter(|source| source.is_edited());
        others
            .map(|source| format!("the value is written in {}, which may serve other entities too", source.label))
            .collect()
    }

    pub fn edited_sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.sources.iter().filter(|source| source.is_edited())
    }

    /// Writes the edited files, or none if one of them cannot be written.
    pub fn save(&self) -> Result<()> {
        let drafts = self.edited_sources().map(|source| {
            let (path, bytes) = source.bytes_to_save()?;
            files::Draft::holding(path, &bytes)
        });
        drafts.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(files::Draft::finish)
    }
}
