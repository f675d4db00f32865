//! From a file's tree to one variant's: ByType tables and placeholders.

use super::node::{Entry, Json, Node};
use super::variants::{Patterns, Variant};

/// The key that a `...ByType` key gives a value to.
pub fn plain_key(key: &str) -> Option<&str> {
    let (plain, suffix) = key.split_at_checked(key.len().checked_sub(6)?)?;
    suffix.eq_ignore_ascii_case("bytype").then_some(plain)
}

/// The tables stay in the tree, unresolved, so that warnings and edits can find them.
pub fn specialise(node: &mut Node, variant: &Variant, patterns: &Patterns) {
    match &mut node.json {
        Json::String(text) if text.contains('{') => *text = fill_placeholders(text, variant),
        Json::Array(items) => items.iter_mut().for_each(|item| specialise(item, variant, patterns)),
        Json::Object(entries) => {
            let choose = |table: &Entry| {
                let key = plain_key(&table.key)?.to_owned();
                let chosen = table.node.entries().iter().find(|row| patterns.matches(&row.key, &variant.code))?;
                Some(Entry { key, key_span: table.key_span.clone(), node: chosen.node.clone() })
            };
            for chosen in entries.iter().filter_map(choose).collect::<Vec<_>>() {
                match entries.iter_mut().find(|entry| entry.key == chosen.key) {
                    Some(plain) if plain.node.is_object() && chosen.node.is_object() => plain.node.merge(chosen.node),
                    Some(plain) => *plain = chosen,
                    None => entries.push(chosen),
                }
            }
            let plain = entries.iter_mut().filter(|entry| plain_key(&entry.key).is_none());
            plain.for_each(|entry| specialise(&mut entry.node, variant, patterns));
        }
        _ => {}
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
    const UNREAD: [&str; 9] = [
        "animations",
        "drops",
        "sounds",
        "textures",
        "spawnconditions",
        "states",
        "entityCodes",
        "acceptStacks",
        "controls",
    ];
    match &mut node.json {
        Json::Array(items) => items.iter_mut().for_each(prune),
        Json::Object(entries) => {
            let unread = |key: &str| UNREAD.iter().any(|name| name.eq_ignore_ascii_case(plain_key(key).unwrap_or(key)));
            entries.retain(|entry| !unread(&entry.key));
            for entry in entries {
                // A table's keys are patterns, whatever they look like.
                match (&mut entry.node.json, plain_key(&entry.key)) {
                    (Json::Object(rows), Some(_)) => rows.iter_mut().for_each(|row| prune(&mut row.node)),
                    _ => prune(&mut entry.node),
                }
            }
        }
        _ => {}
    }
}
