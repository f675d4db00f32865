//! How a command ends, and what commands share in reading and writing.

use std::fmt::Display;
use std::io::{self, Read, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use crate::error::{Error, Result};

pub enum Failure {
    /// The input was fine, and the answer is no.
    No(String),
    Input(Error),
    Output(io::Error),
}

pub type Outcome = std::result::Result<(), Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Output(cause)
    }
}

/// For results that are not rows.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    /// For people.
    #[default]
    #[value(alias = "table")]
    Text,
    #[value(alias = "jsonl")]
    Json,
}

/// Unlike `eprintln!`, this survives a closed pipe, and keeps a file's control characters off the terminal.
pub fn notice(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

pub fn printable(text: impl Display) -> String {
    text.to_string().replace(|letter: char| letter.is_control() && !"\n\t\r".contains(letter), "\u{fffd}")
}

pub fn print_json(out: &mut dyn Write, value: &Value) -> io::Result<()> {
    writeln!(out, "{value}")
}

/// A file, or standard input for `-`, as UTF-8 or what its byte order mark says.
pub fn open_text(path: &Path) -> Result<impl Read + use<>> {
    let source: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(std::fs::File::open(path).map_err(|cause| Error::io(path, cause))?),
    };
    Ok(encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source))
}

/// Shown only on a terminal.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left").expect("the template is valid");
    ProgressBar::new(length).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}

/// Splits `KEY=NUMBER`.
pub fn assignment(text: &str) -> Result<(&str, f64)> {
    let parsed = text.split_once('=').and_then(|(key, value)| {
        Some((key.trim(), value.trim().parse::<f64>().ok().filter(|value| value.is_finite())?))
    });
    parsed.ok_or_else(|| {
        Error::new(format!("`{text}` is not KEY=NUMBER")).help("write it like gravityFactor=0.5, with a point")
    })
}
