//! One file's text, as it was read and as it has been edited since.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::error::{Error, Result};
use crate::files;

/// Fifty times the largest known entity or shape file.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn diff(label: &str, old: &str, new: &str) -> String {
    similar::TextDiff::from_lines(old, new).unified_diff().context_radius(2).header(label, label).to_string()
}

#[derive(Clone, Debug)]
pub struct Source {
    /// How messages name it. Unique within a mod.
    pub label: String,
    /// The game's name for it, such as `game:entities/land/wolf`.
    pub asset: Option<String>,
    /// `None` if it cannot be written: it is in a zip, in the game's own folder, or built in.
    pub path: Option<PathBuf>,
    /// Without a byte order mark.
    pub text: String,
    pub saved_text: Arc<str>,
    saved_bytes: Arc<[u8]>,
    /// The offset of each line feed in `text`.
    line_ends: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(label: String, asset: Option<String>, path: Option<PathBuf>, bytes: &[u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(bytes).0.into_owned();
        Self {
            label,
            asset,
            path,
            saved_text: text.as_str().into(),
            text,
            saved_bytes: bytes.into(),
            line_ends: OnceLock::new(),
        }
    }

    pub fn with_text(&self, text: String) -> Arc<Self> {
        Arc::new(Self { text, line_ends: OnceLock::new(), ..self.clone() })
    }

    /// The domain of the names in it that give none.
    pub(super) fn domain(&self) -> &str {
        self.asset.as_deref().and_then(|asset| asset.split_once(':')).map_or("game", |(domain, _)| domain)
    }

    /// The line, counted from 1, that holds byte `offset`.
    pub(super) fn line_at(&self, offset: usize) -> usize {
        let ends = self.line_ends.get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at).collect());
        1 + ends.partition_point(|end| *end < offset)
    }

    pub fn is_edited(&self) -> bool {
        *self.saved_text != self.text
    }

    /// Whether the file on disk is no longer what was read.
    pub fn is_stale(&self) -> bool {
        let differs = |path: &PathBuf| !files::read(path, MAX_FILE_BYTES).is_ok_and(|now| *now == *self.saved_bytes);
        self.path.as_ref().is_some_and(differs)
    }

    /// The edits, as a unified diff.
    pub fn diff(&self) -> String {
        diff(&self.label, &self.saved_text, &self.text)
    }

    /// The bytes that saving would write, or why it cannot.
    pub fn bytes_to_save(&self) -> Result<(&PathBuf, Vec<u8>)> {
        let fail = |cause: &str, help: &str| Err(Error::new(cause).in_file(&self.label).help(help));
        let Some(path) = &self.path else {
            return fail("this file is read-only here", "export the change as a patch, or work on an unpacked copy");
        };
        let Ok(old) = std::str::from_utf8(&self.saved_bytes) else {
            return fail(
                "this file is not UTF-8, so saving would change other bytes",
                "save it as UTF-8 in your editor first",
            );
        };
        if self.is_stale() {
            return fail("this file has changed on disk since it was read", "load it again, then repeat the change");
        }
        let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        Ok((path, [mark, &self.text].concat().into_bytes()))
    }
}
