//! The game's JSON patches: reading and applying a mod's own.

use std::sync::Arc;

use super::dialect::MAX_DEPTH;
use super::node::{Entry, Json, Node};
use super::store::qualify;
use super::{Mod, Source, Warning, parse};
use crate::error::Error;

/// Values that patches may add to one file. A chain of `copy` could otherwise double it without end.
pub const MAX_ADDED: usize = 1_000_000;

pub struct PatchFile {
    pub source: Arc<Source>,
    /// Those that would run with only this mod loaded, each with the file that it targets.
    operations: Vec<(String, Node)>,
    error: Option<Error>,
}

impl PatchFile {
    pub fn read(source: Arc<Source>, modid: Option<&str>) -> Self {
        let domain = source.domain();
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

    /// Applies its operations for `asset`, and says whether it has any.
    pub fn apply(&self, asset: &str, root: &mut Node, budget: &mut usize, warnings: &mut Vec<Warning>) -> bool {
        let aims_here =
            |target: &str| target == asset || target.strip_suffix('*').is_some_and(|start| asset.starts_with(start));
        let mut any = false;
        for (_, operation) in self.operations.iter().filter(|(target, _)| aims_here(target)) {
            any = true;
            if let Err(cause) = apply(root, operation, budget) {
                let fix = "paths are case-sensitive, and point into the file as the patches before have left it";
                let message = format!("this patch fails, so the game skips it: {cause}");
                warnings.push(Warning::new(&operation.span, message, fix));
            }
        }
        any
    }
}

pub struct Patches {
    files: Vec<PatchFile>,
    /// Files and folders that tickfall could not open.
    unread: Vec<Error>,
}

impl Mod {
    fn patches(&self) -> &Patches {
        self.patches.get_or_init(|| {
            let (mut files, (names, mut unread)) = (Vec::new(), self.survey("patches"));
            for inside in names {
                match self.read_listed(&inside) {
                    Ok(source) => files.push(PatchFile::read(source, self.info().0.as_deref())),
                    Err(error) => unread.push(error),
                }
            }
            Patches { files, unread }
        })
    }

    pub(super) fn unread_patches(&self) -> &[Error] {
        &self.patches().unread
    }

    /// Patch files that cannot be opened or parsed.
    pub fn broken_patches(&self) -> impl Iterator<Item = &Error> {
        self.patches().files.iter().filter_map(|file| file.error.as_ref()).chain(self.unread_patches())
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
        for file in &self.patches().files {
            let draft = drafts.iter().find(|draft| draft.label == file.source.label);
            let edited = draft.map(|draft| PatchFile::read(draft.clone(), self.info().0.as_deref()));
            let file = edited.as_ref().unwrap_or(file);
            if file.apply(asset, root, &mut budget, warnings) || draft.is_some() {
                used.push(file.source.clone());
            }
        }
        used
    }
}

fn pointer(operation: &Node, key: &str) -> Result<Vec<String>, String> {
    let path = operation.typed(key).and_then(Node::text).ok_or(format!("it has no `{key}`"))?;
    let unescape = |part: &str| {
        percent_encoding::percent_decode_str(part).decode_utf8_lossy().replace("~1", "/").replace("~0", "~")
    };
    Ok(path.split('/').skip(1).map(unescape).collect())
}

fn child<'a>(node: &'a mut Node, key: &str) -> Option<&'a mut Node> {
    match &mut node.json {
        Json::Object(entries) => {
            Arc::make_mut(entries).iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node)
        }
        Json::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        _ => None,
    }
}

fn follow<'a>(root: &'a mut Node, path: &[String]) -> Result<&'a mut Node, String> {
    path.iter().try_fold(root, |node, key| {
        child(node, key).ok_or_else(|| format!("there is no `{key}` on the path /{}", path.join("/")))
    })
}

fn remove(root: &mut Node, path: &[String]) -> Result<(), String> {
    follow(root, path)?;
    let (key, parents) = path.split_last().ok_or("the whole file cannot be removed")?;
    match &mut follow(root, parents)?.json {
        Json::Object(entries) => Arc::make_mut(entries).retain(|entry| entry.key != *key),
        Json::Array(items) => key.parse().into_iter().for_each(|at| drop(items.remove(at))),
        _ => {}
    }
    Ok(())
}

fn apply(root: &mut Node, operation: &Node, budget: &mut usize) -> Result<(), String> {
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
        Json::Object(entries) if op != "addeach" => {
            let entries = Arc::make_mut(entries);
            match entries.iter_mut().find(|entry| entry.key == *key) {
                Some(entry) if op == "add" => entry.node = value,
                Some(entry) => entry.node.merge(value),
                None => entries.push(Entry { key: key.clone(), key_span: value.span.clone(), node: value }),
            }
        }
        _ => return Err(format!("`{op}` cannot add to /{}", parents.join("/"))),
    }
    Ok(())
}
