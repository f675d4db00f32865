//! The game's JSON patches: applying a mod's own, and writing a change as one.

use std::sync::Arc;

use serde_json::{Value, json};

use super::dialect::MAX_DEPTH;
use super::node::{Entry, Json, Node};
use super::store::qualify;
use super::{Mod, Source, Warning, parse};
use crate::error::{Error, Result};

/// Values that patches may add to one file. A chain of `copy` could otherwise double it without end.
const MAX_ADDED: usize = 1_000_000;

pub struct PatchFile {
    pub source: Arc<Source>,
    /// Those that would run with only this mod loaded, each with the file that it targets.
    operations: Vec<(String, Node)>,
    error: Option<Error>,
}

impl PatchFile {
    fn read(source: Arc<Source>, modid: Option<&str>) -> Self {
        let domain =
            source.asset.as_deref().and_then(|asset| asset.split_once(':')).map_or("game", |(domain, _)| domain);
        let is_loaded =
            |id: &str| [modid.unwrap_or(domain), "game", "survival", "creative"].contains(&&*id.to_lowercase());
        let met = |need: &Node| {
            need.typed("modid").and_then(Node::text).is_some_and(is_loaded)
                != (need.typed("invert").and_then(Node::flag) == Some(true))
        };
        let runs = |operation: &&Node| {
            !operation.is_disabled()
                && operation.typed("condition").is_none_or(Node::is_null)
                && !operation.typed("side").and_then(Node::text).is_some_and(|side| side.eq_ignore_ascii_case("client"))
                && operation.typed("dependsOn").map_or(&[][..], Node::items).iter().all(met)
        };
        let target = |operation: &Node| Some((qualify(operation.typed("file")?.text()?, domain), operation.clone()));
        let (operations, error) = match parse(&source) {
            Ok(parsed) => (parsed.root.items().iter().filter(runs).filter_map(target).collect(), None),
            Err(error) => (Vec::new(), Some(error)),
        };
        Self { source, operations, error }
    }
}

impl Mod {
    fn patch_files(&self) -> &[PatchFile] {
        self.patches.get_or_init(|| {
            let modid = self.info().0;
            let sources = self.list("patches").into_iter().filter_map(|inside| self.read(&inside)?.ok());
            sources.map(|source| PatchFile::read(source, modid.as_deref())).collect()
        })
    }

    /// Patch files that the game cannot read, and so skips.
    pub fn broken_patches(&self) -> impl Iterator<Item = &Error> {
        self.patch_files().iter().filter_map(|file| file.error.as_ref())
    }

    /// Applies the mod's patches for `asset`, and returns the patch files that had any.
    pub(super) fn patch(
        &self,
        asset: &str,
        root: &mut Node,
        drafts: &[Arc<Source>],
        warnings: &mut Vec<Warning>,
    ) -> Vec<Arc<Source>> {
        let (mut used, mut budget) = (Vec::new(), MAX_ADDED);
        for file in self.patch_files() {
            let draft = drafts.iter().find(|draft| draft.label == file.source.label);
            let edited = draft.map(|draft| PatchFile::read(draft.clone(), self.info().0.as_deref()));
            let file = edited.as_ref().unwrap_or(file);
            let aims_here = |target: &str| {
                target == asset || target.strip_suffix('*').is_some_and(|start| asset.starts_with(start))
            };
            let mut operations = file.operations.iter().filter(|(target, _)| aims_here(target)).peekable();
            if operations.peek().is_some() || draft.is_some() {
                used.push(file.source.clone());
            }
            for (_, operation) in operations {
                if let Err(cause) = apply(root, operation, &mut budget) {
                    let fix = "paths are case-sensitive, and point into the file as it is written";
                    warnings.push(Warning::new(
                        &operation.span,
                        format!("this patch fails, so the game skips it: {cause}"),
                        fix,
                    ));
                }
            }
        }
        used
    }
}

fn pointer(operation: &Node, key: &str) -> std::result::Result<Vec<String>, String> {
    let path = operation.typed(key).and_then(Node::text).ok_or(format!("it has no `{key}`"))?;
    let unescape = |part: &str| {
        percent_encoding::percent_decode_str(part).decode_utf8_lossy().replace("~1", "/").replace("~0", "~")
    };
    Ok(path.split('/').skip(1).map(unescape).collect())
}

fn child<'a>(node: &'a mut Node, key: &str) -> Option<&'a mut Node> {
    match &mut node.json {
        Json::Object(entries) => entries.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node),
        Json::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        _ => None,
    }
}

fn follow<'a>(root: &'a mut Node, path: &[String]) -> std::result::Result<&'a mut Node, String> {
    path.iter().try_fold(root, |node, key| {
        child(node, key).ok_or_else(|| format!("there is no `{key}` on the path /{}", path.join("/")))
    })
}

fn remove(root: &mut Node, path: &[String]) -> std::result::Result<(), String> {
    follow(root, path)?;
    let (key, parents) = path.split_last().ok_or("the whole file cannot be removed")?;
    match &mut follow(root, parents)?.json {
        Json::Object(entries) => entries.retain(|entry| entry.key != *key),
        Json::Array(items) => key.parse().into_iter().for_each(|at| drop(items.remove(at))),
        _ => {}
    }
    Ok(())
}

fn apply(root: &mut Node, operation: &Node, budget: &mut usize) -> std::result::Result<(), String> {
    let op = operation.typed("op").and_then(Node::text).unwrap_or("add").to_lowercase();
    let path = pointer(operation, "path")?;
    let value = match op.as_str() {
        "remove" => return remove(root, &path),
        "move" | "copy" => follow(root, &pointer(operation, "fromPath")?)?.clone(),
        "add" | "addmerge" | "addeach" | "replace" => operation.typed("value").ok_or("it has no `value`")?.clone(),
        _ => return Err(format!("there is no op `{op}`")),
    };
    let (count, depth) = value.measure();
    *budget = budget
        .checked_sub(count)
        .filter(|_| depth + path.len() <= MAX_DEPTH)
        .ok_or("it makes the file larger or deeper than the limit")?;
    if op == "move" {
        remove(root, &pointer(operation, "fromPath")?)?;
    } else if op == "replace" {
        *follow(root, &path)? = value;
        return Ok(());
    }
    let (key, parents) = path.split_last().ok_or("its path is empty")?;
    match &mut follow(root, parents)?.json {
        Json::Array(items) => {
            let at = if key == "-" { Some(items.len()) } else { key.parse().ok().filter(|at| *at <= items.len()) };
            let at = at.ok_or(format!("the list has no place `{key}`"))?;
            items.splice(at..at, if op == "addeach" { value.items().to_vec() } else { vec![value] });
        }
        Json::Object(entries) if op != "addeach" => match entries.iter_mut().find(|entry| entry.key == *key) {
            Some(entry) if op == "add" => entry.node = value,
            Some(entry) => entry.node.merge(value),
            None => entries.push(Entry { key: key.clone(), key_span: value.span.clone(), node: value }),
        },
        _ => return Err(format!("`{op}` cannot add to /{}", parents.join("/"))),
    }
    Ok(())
}

/// The operations that turn a file's saved text into its edited text.
pub fn operations_for(source: &Source) -> Result<Vec<Value>> {
    let unplaced = || Error::new("a patch can only target a file under assets/DOMAIN/entities").in_file(&source.label);
    let asset = source.asset.as_ref().filter(|asset| asset.contains(":entities/")).ok_or_else(unplaced)?;
    let tree = |text: &str| parse(&source.with_text(text.to_owned())).map(|parsed| parsed.root.to_value());
    let mut changes = Vec::new();
    compare(&tree(&source.saved_text)?, &tree(&source.text)?, "", &mut changes);
    let operation = |(op, path, value): (&str, String, Option<Value>)| {
        let mut operation = json!({ "file": format!("{asset}.json"), "side": "server", "op": op, "path": path });
        value.into_iter().for_each(|value| operation["value"] = value);
        operation
    };
    Ok(changes.into_iter().map(operation).collect())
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
