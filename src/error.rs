//! The one error type: a cause, where it is, and a likely fix.

use std::fmt;
use std::path::Path;

/// A result whose error is tickfall's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Bad input, or a file that could not be read or written.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// The file at fault, as the user named it.
    pub file: Option<String>,
    /// The line at fault, counted from 1.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
    /// A likely fix.
    pub help: Option<String>,
}

impl Error {
    /// An error with a cause and no place yet.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { file: None, line: None, message: message.to_string(), help: None }
    }

    /// `name` is not a known `what`: suggests the nearest of `known`, or lists them if they are few.
    pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let error = Self::new(format!("unknown {what} `{name}`"));
        match nearest(name, known.iter().copied()) {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None if (1..=40).contains(&known.len()) => error.help(format!("use one of: {}", known.join(", "))),
            None => error,
        }
    }

    /// A failed read or write of `path`.
    pub(crate) fn io(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(cause).in_file(path.display())
    }

    /// Names the file, unless an inner one is named already.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the line, unless an inner place is named already.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        if self.file.is_none() {
            self.line.get_or_insert(line);
        }
        self
    }

    pub(crate) fn help(mut self, help: impl fmt::Display) -> Self {
        self.help = Some(help.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl std::error::Error for Error {}

/// The candidate that `name` is most likely a misspelling of.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name: String = name.chars().take(100).flat_map(char::to_lowercase).collect();
    let scored =
        known.into_iter().map(|word| (strsim::normalized_damerau_levenshtein(&name, &word.to_lowercase()), word));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
}
