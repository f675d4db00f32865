//! A JSON tree in which every value knows the text that it came from.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::Source;
use crate::error::Error;

#[derive(Clone, Debug)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub fn line(&self) -> usize {
        self.source.line_at(self.range.start)
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(message).at_line(self.line()).in_file(&self.source.label)
    }
}

#[derive(Clone, Debug)]
pub enum Json {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Node>),
    /// Copied on write, so that a file's variants share its tables.
    Object(Arc<Vec<Entry>>),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub json: Json,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

impl Node {
    pub fn entries(&self) -> &[Entry] {
        if let Json::Object(entries) = &self.json { entries } else { &[] }
    }

    pub fn entries_mut(&mut self) -> Option<&mut Vec<Entry>> {
        if let Json::Object(entries) = &mut self.json { Some(Arc::make_mut(entries)) } else { None }
    }

    pub fn items(&self) -> &[Node] {
        if let Json::Array(items) = &self.json { items } else { &[] }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.json, Json::Object(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.json, Json::Null)
    }

    pub fn exact(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key)
    }

    /// As the game reads a behavior or `attributes`: the exact spelling, else the first in any case.
    pub fn free_entry(&self, key: &str) -> Option<&Entry> {
        self.exact(key).or_else(|| self.entries().iter().find(|entry| entry.key.eq_ignore_ascii_case(key)))
    }

    pub fn free(&self, key: &str) -> Option<&Node> {
        self.free_entry(key).map(|entry| &entry.node)
    }

    /// As the game reads a typed field: the last in any case.
    pub fn typed(&self, key: &str) -> Option<&Node> {
        self.entries().iter().rfind(|entry| entry.key.eq_ignore_ascii_case(key)).map(|entry| &entry.node)
    }

    pub fn text(&self) -> Option<&str> {
        if let Json::String(text) = &self.json { Some(text) } else { None }
    }

    /// A number, or a string that holds one. The game drops commas, so `"1,5"` is 15.
    pub fn number(&self) -> Option<f64> {
        match &self.json {
            Json::Number(number) => Some(*number),
            Json::String(text) => text.trim().replace(',', "").parse().ok(),
            _ => None,
        }
    }

    pub fn flag(&self) -> Option<bool> {
        match &self.json {
            Json::Bool(flag) => Some(*flag),
            Json::Number(number) => Some(*number != 0.0),
            Json::String(text) => text.trim().to_lowercase().parse().ok(),
            _ => None,
        }
    }

    pub fn is_disabled(&self) -> bool {
        self.typed("enabled").and_then(Self::flag) == Some(false)
    }

    /// The number of values in the tree, and its depth.
    pub fn measure(&self) -> (usize, usize) {
        let children = self.items().iter().chain(self.entries().iter().map(|entry| &entry.node));
        let bytes = self.text().map_or(0, str::len) + self.entries().iter().map(|entry| entry.key.len()).sum::<usize>();
        children
            .map(Self::measure)
            .fold((1 + bytes / 64, 1), |(count, depth), child| (count + child.0, depth.max(child.1 + 1)))
    }

    /// The game's merge: objects key by key, arrays end to end, and null changes nothing.
    pub fn merge(&mut self, other: Self) {
        self.lay(other, false);
    }

    /// Lays a child file over its parent: keys match in any case, and arrays are replaced.
    pub fn inherit(&mut self, child: Self) {
        self.lay(child, true);
    }

    fn lay(&mut self, over: Self, inheriting: bool) {
        match (&mut self.json, over.json) {
            (_, Json::Null) => {}
            (Json::Object(entries), Json::Object(new)) => {
                let entries = Arc::make_mut(entries);
                let fold = |key: &str| if inheriting { key.to_ascii_lowercase() } else { key.to_owned() };
                let places: HashMap<String, usize> =
                    entries.iter().zip(0..).map(|(old, at)| (fold(&old.key), at)).collect();
                for entry in Arc::unwrap_or_clone(new) {
                    match places.get(&fold(&entry.key)) {
                        Some(&at) if !entry.node.is_null() => {
                            entries[at].key_span = entry.key_span;
                            entries[at].node.lay(entry.node, inheriting);
                        }
                        Some(_) => {}
                        None => entries.push(entry),
                    }
                }
                // New keys belong in the text that was laid on top.
                self.span = over.span;
            }
            (Json::Array(items), Json::Array(new)) if !inheriting => items.extend(new),
            (_, json) => *self = Self { json, span: over.span },
        }
    }

    pub fn to_value(&self) -> Value {
        match &self.json {
            Json::Null => Value::Null,
            Json::Bool(flag) => (*flag).into(),
            Json::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
            Json::Number(number) => (*number).into(),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => items.iter().map(Self::to_value).collect(),
            Json::Object(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.node.to_value())).collect(),
        }
    }
}
