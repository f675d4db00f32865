//! The game's JSON. It is neither JSON nor JSON5, and no crate accepts and refuses the same files.

use std::collections::HashMap;
use std::sync::Arc;

use super::Source;
use super::node::{Entry, Json, Node, Span};
use crate::error::{Error, Result};

pub const MAX_DEPTH: usize = 128;

pub struct Parsed {
    pub root: Node,
    /// Entries that a later one with the same key replaced, each with that later key.
    pub hidden: Vec<(Entry, Span)>,
}

pub fn parse(source: &Arc<Source>) -> Result<Parsed> {
    let mut reader = Reader { source, text: &source.text, at: 0, hidden: Vec::new() };
    reader.skip()?;
    if reader.rest().is_empty() {
        return Err(Error::new("the file is empty").in_file(&source.label));
    }
    let root = reader.value(0)?;
    reader.skip()?;
    if !reader.rest().is_empty() {
        return Err(reader.error("there is more text after the end", "remove it, or look for a `}` too many above"));
    }
    Ok(Parsed { root, hidden: reader.hidden })
}

/// The length of the white space and comments that `text` starts with, or `None` for an unclosed comment.
pub fn blank_length(text: &str) -> Option<usize> {
    let mut rest = text.trim_start();
    loop {
        rest = if let Some(comment) = rest.strip_prefix("//") {
            comment.trim_start_matches(|letter| letter != '\n' && letter != '\r')
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.split_once("*/")?.1
        } else {
            return Some(text.len() - rest.len());
        }
        .trim_start();
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    text: &'a str,
    at: usize,
    hidden: Vec<(Entry, Span)>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self, start: usize) -> Span {
        Span { source: self.source.clone(), range: start..self.at }
    }

    fn error(&self, cause: impl std::fmt::Display, help: impl std::fmt::Display) -> Error {
        let curly = self.rest().starts_with(['“', '”', '‘', '’']);
        let error = self.span(self.at).error(cause);
        if curly { error.help("use straight quotes, not curly ones") } else { error.help(help) }
    }

    fn skip(&mut self) -> Result<()> {
        self.at += blank_length(self.rest()).ok_or_else(|| self.error("a `/*` comment never ends", "add `*/`"))?;
        Ok(())
    }

    fn eat(&mut self, letter: char) -> bool {
        let found = self.rest().starts_with(letter);
        self.at += usize::from(found);
        found
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let word = &rest[..rest.find(|letter| !keep(letter)).unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    fn value(&mut self, depth: usize) -> Result<Node> {
        if depth > MAX_DEPTH {
            return Err(self.error(format!("nested deeper than the limit of {MAX_DEPTH}"), "flatten it"));
        }
        let start = self.at;
        let json = match self.rest().chars().next() {
            Some('{') => Json::Object(self.object(depth)?.into()),
            Some('[') => {
                let mut items = Vec::new();
                self.list(']', |reader| reader.value(depth + 1).map(|item| items.push(item)))?;
                Json::Array(items)
            }
            Some(quote @ ('"' | '\'')) => Json::String(self.string(quote)?),
            // An empty slot.
            Some(',') if depth > 0 => Json::Null,
            _ => self.word()?,
        };
        Ok(Node { json, span: self.span(start) })
    }

    fn list(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.at;
        self.at += 1;
        loop {
            self.skip()?;
            if self.eat(close) {
                return Ok(());
            }
            if self.rest().is_empty() {
                let opened = self.source.line_at(start);
                self.at = self.text.trim_end().len();
                return Err(self.error(
                    format!("the bracket opened on line {opened} is never closed"),
                    format!("add a `{close}`"),
                ));
            }
            item(self)?;
            let end = self.at;
            self.skip()?;
            if !self.eat(',') && !self.rest().starts_with(close) && !self.rest().is_empty() {
                self.at = end;
                return Err(self.error(format!("a `,` or `{close}` is missing after this value"), "add it"));
            }
        }
    }

    fn object(&mut self, depth: usize) -> Result<Vec<Entry>> {
        let (mut entries, mut places) = (Vec::<Entry>::new(), HashMap::new());
        self.list('}', |reader| {
            let start = reader.at;
            let key = match reader.rest().chars().next() {
                Some(quote @ ('"' | '\'')) => reader.string(quote)?,
                _ => reader.take_while(|letter| letter.is_alphanumeric() || letter == '_' || letter == '$').to_owned(),
            };
            let key_span = reader.span(start);
            reader.take_while(char::is_whitespace);
            if key_span.range.is_empty() {
                return Err(reader.error("expected a key", "write `key: value`, and start comments with `//`"));
            } else if !reader.eat(':') {
                let help = "put `:` straight after it, and quote a key that has more than letters, digits, `_` and `$`";
                return Err(reader.error(format!("expected `:` after the key `{key}`"), help));
            }
            reader.skip()?;
            let entry = Entry { key: key.clone(), key_span: key_span.clone(), node: reader.value(depth + 1)? };
            match *places.entry(key).or_insert(entries.len()) {
                at if at < entries.len() => reader.hidden.push((std::mem::replace(&mut entries[at], entry), key_span)),
                _ => entries.push(entry),
            }
            Ok(())
        })?;
        Ok(entries)
    }

    fn string(&mut self, quote: char) -> Result<String> {
        let start = self.at;
        self.at += 1;
        let mut text = String::new();
        loop {
            text += self.take_while(|letter| letter != quote && letter != '\\');
            if self.eat(quote) {
                return Ok(text);
            } else if !self.eat('\\') {
                self.at = start;
                return Err(self.error("this string never ends", format!("add a closing {quote}")));
            }
            let code = |digits: &str| {
                u32::from_str_radix(digits, 16).ok().map(|code| char::from_u32(code).unwrap_or('\u{fffd}'))
            };
            let escaped = match self.rest().chars().next() {
                Some('u') => self.rest().get(1..5).and_then(code).map(|letter| (letter, 5)),
                Some(letter @ ('"' | '\'' | '\\' | '/')) => Some((letter, 1)),
                Some(letter) => "bfnrt".find(letter).map(|at| (['\u{8}', '\u{c}', '\n', '\r', '\t'][at], 1)),
                None => None,
            };
            let (letter, length) = escaped
                .ok_or_else(|| self.error("the game does not know this escape", "write a backslash as `\\\\`"))?;
            text.push(letter);
            self.at += length;
        }
    }

    fn word(&mut self) -> Result<Json> {
        let word = self.take_while(|letter| letter.is_alphanumeric() || "+-._".contains(letter));
        let whole = |digits: &str, radix| u64::from_str_radix(digits, radix).ok().map(|number| number as f64);
        let number = match word.as_bytes() {
            b"true" | b"false" => return Ok(Json::Bool(word == "true")),
            b"null" | b"undefined" => return Ok(Json::Null),
            b"NaN" | b"Infinity" | b"-Infinity" => word.parse().ok(),
            [b'0', b'x' | b'X', ..] => whole(&word[2..], 16),
            [b'0', b'0'..=b'9', ..] => whole(word, 8),
            [b'-', b'0'..=b'9' | b'.', ..] | [b'0'..=b'9' | b'.', ..] => word.parse().ok(),
            _ => None,
        };
        number.map(Json::Number).ok_or_else(|| match word {
            "" => self.error("expected a value", "write a number, a quoted string, true, false, a list or an object"),
            _ => self.error(
                format!("the game cannot read `{word}`"),
                "write numbers plainly, `true` and `false` in lower case, and text in quotes",
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(text: &str) -> Result<serde_json::Value> {
        parse(&Arc::new(Source::new("test".into(), None, None, text.as_bytes()))).map(|parsed| parsed.root.to_value())
    }

    #[test]
    fn accepts_what_the_game_accepts() {
        let text = "\u{feff}{ /* c */ 2a: .5, $b: 5., 'c': 0x1F, d: 010, e: [1,,2,], f: 'it\\'s\n\u{9}', g: undefined, // x\r\n d: 011, }";
        let expected = json!({"2a": 0.5, "$b": 5, "c": 31, "d": 9, "e": [1, null, 2], "f": "it's\n\t", "g": null});
        assert_eq!(read(text).unwrap(), expected);
    }

    #[test]
    fn refuses_what_the_game_refuses_and_names_the_line() {
        let values = [
            "1 b: 2",
            "+1",
            "0.5f",
            "00.5",
            "08",
            "True",
            "word",
            "'\\d'",
            "-0x1F",
            "1, a-b: 2",
            "1, b/**/: 2",
            "1, # c",
        ];
        for value in values {
            assert_eq!(read(&format!("{{\na: {value}\n}}")).unwrap_err().line, Some(2), "{value}");
        }
        assert!(read("{} x").is_err());
        assert!(read("{\na: {\n}").unwrap_err().message.contains("line 1"));
        assert!(read(&"[".repeat(100_000)).unwrap_err().message.contains("limit"));
    }
}
