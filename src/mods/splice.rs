//! Small changes to a file's text that leave every other byte alone.

use std::sync::Arc;

use super::dialect::blank_length;
use super::node::{Entry, Node, Span};
use super::{Source, parse};

/// The source with the text of `span` replaced.
pub fn replace(span: &Span, with: &str) -> Arc<Source> {
    let mut text = span.source.text.clone();
    text.replace_range(span.range.clone(), with);
    span.source.with_text(text)
}

/// As [`replace`], inside the quotes if the old text has them.
pub fn replace_word(span: &Span, word: &str) -> Arc<Source> {
    match span.text().chars().next() {
        Some(quote @ ('"' | '\'')) => replace(span, &format!("{quote}{word}{quote}")),
        _ => replace(span, word),
    }
}

/// The object at `span` as it is written, before merging and ByType changed its entries.
fn written<'a>(node: &'a Node, span: &Span) -> Option<&'a Node> {
    if node.span.range == span.range {
        return node.is_object().then_some(node);
    }
    let mut children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.node));
    written(children.find(|child| child.span.range.contains(&span.range.start))?, span)
}

/// How a file writes its keys.
struct Style<'a> {
    quote: &'a str,
    colon: &'a str,
}

impl<'a> Style<'a> {
    fn of(entry: Option<&'a Entry>) -> Self {
        let Some(entry) = entry else { return Self { quote: "\"", colon: ": " } };
        let between = &entry.key_span.source.text[entry.key_span.range.end..entry.node.span.range.start];
        let quote = ["\"", "'"].into_iter().find(|quote| entry.key_span.text().starts_with(quote));
        Self { quote: quote.unwrap_or(""), colon: if matches!(between, ":" | " : ") { between } else { ": " } }
    }

    fn space(&self) -> &'static str {
        if self.colon == ":" { "" } else { " " }
    }

    /// `a: { b: value }` for the keys `a`, `b`.
    fn nest(&self, keys: &[&str], value: &str) -> String {
        let plain = |key: &str| key.chars().all(|letter| letter.is_ascii_alphanumeric());
        let (key, rest) = (keys[0], &keys[1..]);
        let key =
            if plain(key) { format!("{0}{key}{0}", self.quote) } else { serde_json::Value::from(key).to_string() };
        let value = if rest.is_empty() {
            value.to_owned()
        } else {
            format!("{{{0}{1}{0}}}", self.space(), self.nest(rest, value))
        };
        format!("{key}{}{value}", self.colon)
    }
}

/// The line break and indent before `at`, if nothing else is on its line before it.
fn line_start(text: &str, at: usize) -> Option<&str> {
    let before = text[..at].trim_end_matches([' ', '\t']);
    let end = ["\r\n", "\n", "\r"].into_iter().find(|end| before.ends_with(end))?;
    Some(&text[before.len() - end.len()..at])
}

/// Where the comma after a value ends, if there is one.
fn after_comma(text: &str, value_end: usize) -> Option<usize> {
    let at = value_end + blank_length(&text[value_end..])?;
    text[at..].starts_with(',').then_some(at + 1)
}

/// Adds `keys`, nested, to the object at `span` in its neighbours' style: last, or else first.
pub fn insert(span: &Span, keys: &[&str], value: &str, first: bool) -> Option<Arc<Source>> {
    let root = parse(&span.source).ok()?.root;
    let entries = written(&root, span)?.entries();
    let start = |entry: &&Entry| entry.key_span.range.start;
    let neighbour = if first { entries.iter().min_by_key(start) } else { entries.iter().max_by_key(start) };
    let style = Style::of(neighbour.or(root.entries().first()));
    let (mut text, new, space) = (span.source.text.clone(), style.nest(keys, value), style.space());
    let Some(neighbour) = neighbour else {
        text.insert_str(span.range.start + 1, &format!("{space}{new}{}", if span.text() == "{}" { space } else { "" }));
        return Some(span.source.with_text(text));
    };
    let (key_start, value_end) = (neighbour.key_span.range.start, neighbour.node.span.range.end);
    let indent = line_start(&span.source.text, key_start);
    match (indent, first) {
        (_, true) => text.insert_str(key_start, &format!("{new},{}", indent.unwrap_or(space))),
        (None, false) => text.insert_str(value_end, &format!(",{space}{new}")),
        (Some(indent), false) => {
            // A comment at the end of the neighbour's line stays with the neighbour.
            let comma = after_comma(&text, value_end);
            let from = comma.unwrap_or(value_end);
            let line = text[from..].split(['\r', '\n']).next().unwrap_or_default();
            let at =
                if line.trim().is_empty() || line.trim_start().starts_with("//") { from + line.len() } else { from };
            text.insert_str(at, &format!("{indent}{new}{}", if comma.is_some() { "," } else { "" }));
            if comma.is_none() {
                text.insert(value_end, ',');
            }
        }
    }
    Some(span.source.with_text(text))
}

/// The span that removing an entry removes, if its key and value stand together in the text.
pub fn whole_entry(entry: &Entry) -> Option<Span> {
    let (key, value) = (&entry.key_span, &entry.node.span);
    let text = &key.source.text;
    let between = text.get(key.range.end..value.range.start).filter(|_| Arc::ptr_eq(&key.source, &value.source))?;
    let end = after_comma(text, value.range.end).filter(|end| text[value.range.end..end - 1].trim().is_empty());
    if between.trim() != ":" || (end.is_none() && after_comma(text, value.range.end).is_some()) {
        return None;
    }
    let end = end.unwrap_or(value.range.end);
    let alone = text[end..].split(['\r', '\n']).next().is_some_and(|rest| rest.trim().is_empty());
    let indent = line_start(text, key.range.start).filter(|_| alone).map(str::len);
    let start = indent.map_or(text[..key.range.start].trim_end_matches(' ').len(), |length| key.range.start - length);
    Some(Span { source: key.source.clone(), range: start..end })
}
