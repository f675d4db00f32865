//! Why a text is not a scenario, in the user's words.

use std::sync::Arc;

use super::probe::line_of;
use super::{FORMAT, Spec};
use crate::error::{Error, Result};
use crate::mods::{self, Source};

/// The text as the more forgiving reader of entity files sees it.
pub fn tree(text: &str) -> Option<mods::Node> {
    mods::parse(&Arc::new(Source::new(String::new(), None, None, text.as_bytes()))).ok().map(|parsed| parsed.root)
}

pub fn check_format(text: &str, format: f64) -> Result<()> {
    let error = if format == f64::from(FORMAT) {
        return Ok(());
    } else if format > f64::from(FORMAT) {
        Error::new(format!("this scenario has format {format}, and this tickfall reads only format {FORMAT}"))
            .help("install a newer tickfall")
    } else {
        Error::new(format!("there is no format {format}")).help(format!("write format: {FORMAT}"))
    };
    Err(line_of(text, &["format".to_owned()]).into_iter().fold(error, Error::at_line))
}

pub fn explain(text: &str, cause: &json5::Error) -> Error {
    #[derive(serde::Deserialize)]
    struct Head {
        format: f64,
    }
    // A newer format may have keys that this one lacks, and that is then the real cause.
    if let Ok(Err(error)) = json5::from_str(text).map(|head: Head| check_format(text, head.format)) {
        return error;
    }
    let said = cause.to_string();
    let said = said.rsplit_once(" at line ").map_or(said.as_str(), |(said, _)| said);
    let mut quoted = said.split('`').skip(1).step_by(2);
    let line = cause.position().map_or(1, |position| position.line + 1);
    let error = match said.split_once(" `").map(|(start, _)| start) {
        _ if text.trim().is_empty() => Error::new("the file is empty").help("start from `tickfall examples showcase`"),
        _ if tree(text).is_some_and(|root| root.typed("code").is_some() && root.exact("format").is_none()) => {
            Error::new("this is an entity file, not a scenario")
                .help("open it with `tickfall FILE`, or measure it with `tickfall inspect FILE`")
        }
        Some("unknown field") => Error::unknown("key", quoted.next().unwrap_or_default(), quoted),
        Some("unknown variant") => Error::unknown("value", quoted.next().unwrap_or_default(), quoted),
        Some("missing field") => {
            Error::new(format!("the key `{}` is missing", quoted.next().unwrap_or_default())).help("add it")
        }
        Some("duplicate field") => {
            Error::new(format!("the key `{}` is given twice", quoted.next().unwrap_or_default())).help("keep one")
        }
        _ if text.lines().nth(line - 1).is_some_and(|line| line.contains(['“', '”', '‘', '’'])) => {
            Error::new(said).help("use straight quotes, not curly ones")
        }
        _ if json5::from_str::<serde::de::IgnoredAny>(text).is_ok() => wrong_value(text, said),
        _ => {
            Error::new(said).help("a scenario is JSON5: look for a missing comma, quote or bracket here or just above")
        }
    };
    error.at_line(line)
}

/// For a text that is JSON5, with a value that its key cannot take.
fn wrong_value(text: &str, said: &str) -> Error {
    const WANTED: [(&str, &str); 12] = [
        ("opening brace", "an object, in { }"),
        ("opening bracket", "a list, in [ ]"),
        ("an array of length 3", "three numbers, such as [0, 1.5, 0]"),
        ("an array of length 2", "two numbers"),
        ("bool", "true or false, without quotes"),
        ("string", "text, in quotes"),
        ("number", "a number, without quotes"),
        ("f64", "a number"),
        ("u8", "a whole number from 0 to 255"),
        ("u32", "a whole number, 0 or more, with no decimal point"),
        ("u64", "a whole number, 0 or more, with no decimal point"),
        ("i32", "a whole number, with no decimal point"),
    ];
    let wanted = WANTED.iter().find(|(name, _)| said.ends_with(&format!("expected {name}")));
    let fault = serde_path_to_error::deserialize::<_, Spec>(&mut json5::Deserializer::from_str(text)).err();
    let place = fault.filter(|fault| fault.path().iter().len() > 0).map(|fault| format!("`{}`", fault.path()));
    match (wanted, place) {
        (Some((_, words)), place) => {
            Error::new(format!("{} has the wrong kind of value", place.as_deref().unwrap_or("the scenario")))
                .help(format!("write {words}"))
        }
        (None, _) => Error::new(said),
    }
}
