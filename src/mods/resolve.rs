//! From a file's tree to one variant's: ByType tables and placeholders.

use std::collections::HashMap;
use std::sync::Arc;

use super::node::{Entry, Json, Node};
use super::tables::{Tables, plain_key};
use super::variants::Variant;

/// The tables stay in the tree, unresolved, so that warnings and edits can find them.
pub fn specialise(node: &mut Node, variant: &Variant, tables: &Tables) {
    match &mut node.json {
        Json::String(text) if text.contains('{') => *text = fill_placeholders(text, variant),
        Json::Array(items) => items.iter_mut().for_each(|item| specialise(item, variant, tables)),
        Json::Object(entries) => {
            let choose = |table: &Entry| {
                let key = plain_key(&table.key)?.to_owned();
                let chosen = tables.row_for(&table.node, &variant.code)?;
                Some(Entry { key, key_span: table.key_span.clone(), node: chosen.node.clone() })
            };
            let entries = Arc::make_mut(entries);
            let chosen: Vec<Entry> = entries.iter().filter_map(choose).collect();
            if !chosen.is_empty() {
                lay_in(entries, chosen);
            }
            let plain = entries.iter_mut().filter(|entry| plain_key(&entry.key).is_none());
            plain.for_each(|entry| specialise(&mut entry.node, variant, tables));
        }
        _ => {}
    }
}

fn lay_in(entries: &mut Vec<Entry>, chosen: Vec<Entry>) {
    let mut places: HashMap<String, usize> = entries.iter().zip(0..).map(|(old, at)| (old.key.clone(), at)).collect();
    for chosen in chosen {
        let at = *places.entry(chosen.key.clone()).or_insert(entries.len());
        match entries.get_mut(at) {
            Some(plain) if plain.node.is_object() && chosen.node.is_object() => plain.node.merge(chosen.node),
            Some(plain) => *plain = chosen,
            None => entries.push(chosen),
        }
    }
}

fn fill_placeholders(text: &str, variant: &Variant) -> String {
    let mut parts = text.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |done, part| {
        let filled = part.split_once('}').and_then(|(names, rest)| {
            let state = variant.states.iter().find(|(group, _)| names.split('|').any(|name| name == group))?;
            Some((&state.1, rest))
        });
        match filled {
            Some((state, rest)) => done + state + rest,
            None => done + "{" + part,
        }
    })
}

/// Drops the bulky parts that neither physics nor drawing reads, so that each variant resolves quickly.
pub fn prune(node: &mut Node) {
    const UNREAD: [&str; 11] = [
        "animations",
        "drops",
        "sounds",
        "textures",
        "spawnconditions",
        "states",
        "skipVariants",
        "allowedVariants",
        "entityCodes",
        "acceptStacks",
        "controls",
    ];
    match &mut node.json {
        Json::Array(items) => items.iter_mut().for_each(prune),
        Json::Object(entries) => {
            let unread = |key: &str| UNREAD.iter().any(|name| name.eq_ignore_ascii_case(plain_key(key).unwrap_or(key)));
            let entries = Arc::make_mut(entries);
            entries.retain(|entry| !unread(&entry.key));
            for entry in entries {
                // A table's keys are patterns, whatever they look like.
                match (&mut entry.node.json, plain_key(&entry.key)) {
                    (Json::Object(rows), Some(_)) => {
                        Arc::make_mut(rows).iter_mut().for_each(|row| prune(&mut row.node))
                    }
                    _ => prune(&mut entry.node),
                }
            }
        }
        _ => {}
    }
}
