//! Writing a file's edits as a patch that runs after the mod's own.

use std::sync::Arc;

use serde_json::{Value, json};

use super::node::Node;
use super::patch::{MAX_ADDED, PatchFile};
use super::{EntityFile, Source, parse};
use crate::error::{Error, Result};

impl EntityFile {
    /// The edits as a file for a mod's `patches` folder.
    pub fn to_patch(&self) -> Result<String> {
        let saved = self.saved_sources();
        let mut operations = Vec::new();
        for (was, now) in saved.iter().zip(&self.sources).filter(|(_, source)| !is_patch(source)) {
            operations.extend(operations_for(now, self.patched(was, &saved)?, &self.patched(now, &self.sources)?)?);
        }
        Ok(patch_text(&operations))
    }

    /// What to say if the exported patch depends on the mod's own.
    pub fn patch_order_notice(&self) -> Option<String> {
        let last =
            self.sources.iter().filter(|source| is_patch(source)).max_by_key(|source| source.label.to_lowercase())?;
        Some(format!("this patch must run after {}; in that mod, give it a name that sorts later", last.label))
    }

    fn patched(&self, source: &Arc<Source>, drafts: &[Arc<Source>]) -> Result<Node> {
        let mut root = parse(source)?.root;
        if let Some(asset) = &source.asset {
            self.store.patch(asset, &mut root, drafts, &mut Vec::new());
        }
        Ok(root)
    }
}

fn is_patch(source: &Source) -> bool {
    source.asset.as_ref().is_some_and(|asset| asset.contains(":patches/"))
}

fn patch_text(operations: &[Value]) -> String {
    let lines: Vec<String> = operations.iter().map(|operation| format!("  {operation}")).collect();
    format!("[\n{}\n]\n", lines.join(",\n"))
}

/// The operations that turn `old` into `new`. They are applied before they are accepted.
fn operations_for(source: &Source, mut old: Node, new: &Node) -> Result<Vec<Value>> {
    let (mut changes, new) = (Vec::new(), new.to_value());
    compare(&old.to_value(), &new, "", &mut changes);
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    let unplaced = || Error::new("a patch can only target a file under assets/DOMAIN/entities").in_file(&source.label);
    let asset = source.asset.as_ref().filter(|asset| asset.contains(":entities/")).ok_or_else(unplaced)?;
    let operation = |(op, path, value): (&str, String, Option<Value>)| {
        let mut operation = json!({ "file": format!("{asset}.json"), "side": "server", "op": op, "path": path });
        value.into_iter().for_each(|value| operation["value"] = value);
        operation
    };
    let operations: Vec<Value> = changes.into_iter().map(operation).collect();
    let trial = PatchFile::read(source.with_text(patch_text(&operations)), None);
    trial.apply(asset, &mut old, &mut { MAX_ADDED }, &mut Vec::new());
    if old.to_value() != new {
        return Err(Error::new("found no patch that makes this change")
            .in_file(&source.label)
            .help("save a copy instead"));
    }
    Ok(operations)
}

fn compare(old: &Value, new: &Value, path: &str, changes: &mut Vec<(&'static str, String, Option<Value>)>) {
    let below = |key: &str| format!("{path}/{}", key.replace('%', "%25").replace('~', "~0").replace('/', "~1"));
    // `add` puts a key last, and a ByType table's order matters, so such a table is replaced whole.
    let reordered = |old: &serde_json::Map<_, _>, new: &serde_json::Map<_, _>| {
        path.to_lowercase().ends_with("bytype") && !old.keys().eq(new.keys())
    };
    match (old, new) {
        (Value::Object(old), Value::Object(new)) if !reordered(old, new) => {
            changes.extend(old.keys().filter(|key| !new.contains_key(*key)).map(|key| ("remove", below(key), None)));
            for (key, value) in new {
                match old.get(key) {
                    Some(was) => compare(was, value, &below(key), changes),
                    None => changes.push(("add", below(key), Some(value.clone()))),
                }
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter()
                .zip(new)
                .enumerate()
                .for_each(|(at, (was, now))| compare(was, now, &below(&at.to_string()), changes));
        }
        _ if old != new || new.is_object() => changes.push(("replace", path.to_owned(), Some(new.clone()))),
        _ => {}
    }
}
