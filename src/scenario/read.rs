//! From text to a checked scenario, with the line of whatever is wrong.

use std::path::Path;

use super::explain::{check_format, explain, tree};
use super::probe::{check_depth, line_of};
use super::{Scenario, Spec};
use crate::error::{Error, Result};

pub fn scenario(text: &str, folder: &Path, install: Option<&Path>) -> Result<Scenario> {
    check_depth(text)?;
    let spec: Spec = json5::from_str(text).map_err(|cause| explain(text, &cause))?;
    check_format(text, spec.format.into())?;
    Scenario::check(spec, folder, install).map_err(|fault| {
        let line = line_of(text, &fault.path);
        match fault.error {
            // A file that could not be opened is this line's fault; one with a mistake inside names its own line.
            Error { file: Some(file), line: None, message, help } => {
                let has_backslash =
                    line.and_then(|line| text.lines().nth(line - 1)).is_some_and(|line| line.contains('\\'));
                let hint = has_backslash.then(|| "write / between folders, because one \\ starts an escape".to_owned());
                Error { file: None, line, message: format!("{file}: {message}"), help: help.or(hint) }
            }
            error => line.into_iter().fold(error, Error::at_line),
        }
    })
}

/// Tells a scenario from an entity file, even one that does not parse.
pub fn is_scenario(path: &Path) -> bool {
    let Ok(text) = crate::files::read_text(path, super::MAX_FILE_BYTES) else { return true };
    let has_key = |key: &str| {
        text.match_indices(key)
            .any(|(at, _)| text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':'))
    };
    let first = |keys: &[&str]| {
        keys.iter().filter(|key| has_key(key)).filter_map(|key| text.find(key)).min().unwrap_or(usize::MAX)
    };
    match (text.len() < 1 << 20).then(|| tree(&text)).flatten() {
        Some(root) => ["format", "arena", "spawn", "seconds"].iter().any(|key| root.exact(key).is_some()),
        None => first(&["format", "seconds", "arena"]) <= first(&["code", "class"]),
    }
}
