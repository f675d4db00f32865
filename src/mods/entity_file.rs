//! An entity file with its patches and parents laid in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fields::Resolved;
use super::node::Node;
use super::patterns::Regexes;
use super::store::qualify;
use super::tables::Tables;
use super::variants::{self, Variant};
use super::{Mod, Source, Warning, parse, resolve};
use crate::error::{Error, Result};

const MAX_PARENTS: usize = 16;
/// Duplicate keys that are reported for one file.
const MAX_DUPLICATES: usize = 100;

#[derive(Clone)]
pub struct EntityFile {
    pub store: Arc<Mod>,
    /// The file itself, then its parents and the patches that touch them.
    pub sources: Vec<Arc<Source>>,
    pub variants: Vec<Variant>,
    /// The file's own tree, as written.
    pub(super) own: Node,
    pub(super) tree: Node,
    pub(super) tables: Arc<Tables>,
    /// Those that do not depend on the variant.
    pub(super) warnings: Vec<Warning>,
}

impl EntityFile {
    pub fn open(path: &Path, install: Option<PathBuf>) -> Result<Self> {
        let (store, source) = Mod::around(path, install)?;
        Self::load(store, vec![source], Arc::default())
    }

    /// Opens one of the paths that [`Mod::list`] gives.
    pub fn in_mod(store: &Arc<Mod>, inside: &str) -> Result<Self> {
        let source = store.read_listed(inside)?;
        Self::load(store.clone(), vec![source], Arc::default())
    }

    pub fn from_text(label: &str, text: &str) -> Result<Self> {
        Self::load(
            Mod::nothing(),
            vec![Arc::new(Source::new(label.into(), None, None, text.as_bytes()))],
            Arc::default(),
        )
    }

    /// The same file with one of its sources edited. Nothing is written.
    pub fn with_source(&self, edited: Arc<Source>) -> Result<Self> {
        let drafts = self.sources.iter().map(|old| if old.label == edited.label { &edited } else { old });
        Self::load(self.store.clone(), drafts.cloned().collect(), self.tables.regexes.clone())
    }

    /// The same file without its edits.
    pub fn as_saved(&self) -> Result<Self> {
        Self::load(self.store.clone(), self.saved_sources(), self.tables.regexes.clone())
    }

    pub(super) fn saved_sources(&self) -> Vec<Arc<Source>> {
        self.sources.iter().map(|source| source.with_text(source.saved_text.to_string())).collect()
    }

    /// `drafts` starts with the file itself. The rest stand in for the mod's files of the same name.
    fn load(store: Arc<Mod>, drafts: Vec<Arc<Source>>, regexes: Arc<Regexes>) -> Result<Self> {
        let (mut sources, mut warnings, mut layers) = (Vec::<Arc<Source>>::new(), Vec::new(), Vec::<Node>::new());
        let (mut next, mut own) = (Some(drafts[0].clone()), None);
        while let Some(source) = next.take() {
            let parsed = parse(&source)?;
            let mut root = parsed.root;
            if !root.is_object() {
                let help =
                    "an entity file is one `{ ... }` object; a list is probably a patch, so open the mod's folder";
                return Err(root.span.error("this is not an entity file").help(help));
            }
            own.get_or_insert_with(|| root.clone());
            warnings.extend(
                parsed.hidden.iter().take(MAX_DUPLICATES).map(|(hidden, by)| Warning::of_duplicate(hidden, by)),
            );
            sources.push(source.clone());
            for patch in source.asset.iter().flat_map(|asset| store.patch(asset, &mut root, &drafts, &mut warnings)) {
                sources.extend(sources.iter().all(|known| known.label != patch.label).then_some(patch));
            }
            if let Some(name) = root.typed("inheritFrom").filter(|name| name.text().is_some()) {
                let asset = qualify(name.text().unwrap_or_default(), source.domain());
                if layers.len() >= MAX_PARENTS {
                    return Err(name.span.error("inheritFrom goes round in a circle, or through more than 16 files"));
                }
                let found = store.find(&asset).transpose()?;
                next =
                    found.map(|found| drafts.iter().find(|draft| draft.asset == found.asset).cloned().unwrap_or(found));
                if next.is_none() {
                    let cause = format!("the parent `{asset}` was not found, so its values are missing");
                    warnings.push(Warning::missing(&name.span, cause, store.advice(&asset)));
                }
            }
            layers.push(root);
        }
        warnings.extend(store.unread_patches().iter().map(Warning::of_unread_patch));
        let mut tree = layers.pop().expect("the file itself is a layer");
        layers.into_iter().rev().for_each(|child| tree.inherit(child));
        if let Some(enabled) = tree.typed("enabled").filter(|_| tree.is_disabled()) {
            warnings.push(Warning::missing(
                &enabled.span,
                "`enabled` is false, so the game does not load this file".into(),
                "set it to true to use it",
            ));
        }
        let variants = variants::expand(&tree, sources[0].domain(), &store, &regexes, &mut warnings)?;
        resolve::prune(&mut tree);
        let tables = Arc::new(Tables::of(&tree, &variants, regexes));
        Ok(Self { store, sources, variants, own: own.expect("the file itself was read"), tree, tables, warnings })
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.sources[0]
    }

    /// Whether the file names an entity, and so is not a shape, a block or something else.
    pub fn check_is_entity(&self) -> Result<()> {
        match ["code", "inheritFrom", "server", "client"].iter().any(|key| self.tree.typed(key).is_some()) {
            true => Ok(()),
            false => Err(self
                .own
                .span
                .error("this is not an entity file: it has no `code`")
                .help("open a file from a mod's entities folder")),
        }
    }

    /// The index of a variant by its code, or of the first.
    pub fn variant(&self, code: Option<&str>) -> Result<usize> {
        let Some(code) = code else { return Ok(0) };
        let code = code.rsplit(':').next().unwrap_or(code);
        let codes = || self.variants.iter().map(|variant| variant.code.as_str());
        codes()
            .position(|known| known.eq_ignore_ascii_case(code))
            .ok_or_else(|| Error::unknown("variant", code, codes()))
    }

    pub fn resolve(&self, variant: usize) -> Resolved {
        let mut tree = self.tree.clone();
        resolve::specialise(&mut tree, &self.variants[variant], &self.tables);
        Resolved::read(tree, &self.variants[variant].code)
    }
}
