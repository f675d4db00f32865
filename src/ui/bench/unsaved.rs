//! An entity file's unsaved changes, in a form that outlasts a crash.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Bench;
use crate::error::{Error, Result};
use crate::mods::{EntityFile, diff};
use crate::ui::session::Session;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Unsaved {
    /// None for a file that is built in, or in a zip.
    path: Option<PathBuf>,
    label: String,
    variant: String,
    /// As saved and as edited: the file's own text, then that of each edited parent or patch.
    texts: Vec<[String; 2]>,
    editor: String,
    on_course: bool,
}

impl Unsaved {
    /// The changes, for a person to read.
    pub fn diff(&self) -> String {
        // The editor's text is the file's own, unless that has a mistake.
        let edited = std::iter::once(&self.editor).chain(self.texts.iter().skip(1).map(|[_, edited]| edited));
        self.texts.iter().zip(edited).map(|([saved, _], edited)| diff(&self.label, saved, edited)).collect()
    }
}

impl Bench {
    pub fn unsaved(&self) -> Option<Unsaved> {
        let (own, others) = self.file.sources.split_first().filter(|_| self.is_edited())?;
        let sources = std::iter::once(own).chain(others.iter().filter(|source| source.is_edited()));
        Some(Unsaved {
            path: own.path.as_ref().and_then(|path| std::path::absolute(path).ok()),
            label: own.label.clone(),
            variant: self.subject.entity.code.clone(),
            texts: sources.map(|source| [source.saved_text.to_string(), source.text.clone()]).collect(),
            editor: self.text.clone(),
            on_course: self.on_course,
        })
    }

    /// Opens the file again, and makes the changes again as things to undo. `session` is the run that they were made in.
    pub fn recover(unsaved: Unsaved, session: &mut Session, install: Option<PathBuf>) -> Result<Self> {
        let Unsaved { path, label, variant, texts, editor, on_course } = unsaved;
        let saved = match path {
            Some(path) => EntityFile::open(&path, install),
            None => EntityFile::from_text(&label, texts.first().map_or("", |[saved, _]| saved)),
        }?;
        let edited = texts.into_iter().try_fold(saved.clone(), |file, [old, new]| {
            let source = file.sources.iter().find(|source| *source.saved_text == old);
            file.with_source(source.ok_or_else(|| Error::new(format!("{label} has changed since")))?.with_text(new))
        })?;
        let mut bench = Self { on_course, ..Self::new(saved)? };
        bench.choose_variant(session, &variant);
        bench.change(session, Ok(edited));
        if editor != bench.text {
            bench.typed(session, editor);
        }
        Ok(bench)
    }
}
