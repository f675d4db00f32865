use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::entity::{open_entity, warning_json};
use super::output::{Failure, Outcome, Style, notice, print_json, printable};
use crate::error::{Error, Result};
use crate::mods::{EntityFile, Mod, Warning, find_install};
use crate::sim::map_in_parallel;

/// Print the mistakes in entity files or whole mods, and exit 1 if there are any
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickfall check assets/entities/wolf.json")]
pub struct Check {
    /// Entity files, mod folders or mod zips
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Style,
}

fn review(file: EntityFile) -> Result<Vec<Warning>> {
    (0..file.variants.len()).try_for_each(|variant| file.resolve(variant).checked().map(drop))?;
    Ok(file.all_warnings())
}

fn review_path(path: &Path) -> Vec<Result<Vec<Warning>>> {
    let store = match Mod::is_at(path).then(|| Mod::open(path, find_install())) {
        None => return vec![open_entity(path, None).and_then(|(file, _)| review(file))],
        Some(Err(error)) => return vec![Err(error)],
        Some(Ok(store)) => store,
    };
    let (entities, unread) = store.survey("entities");
    let mut results = map_in_parallel(&entities, 1, |inside| EntityFile::in_mod(&store, &inside[0]).and_then(review));
    results.extend(unread.into_iter().chain(store.broken_patches().cloned()).map(Err));
    results
}

impl Check {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let results: Vec<_> = self.paths.iter().flat_map(|path| review_path(path)).collect();
        let errors: Vec<&Error> = results.iter().filter_map(|result| result.as_ref().err()).collect();
        // A parent's mistake is found again in each of its children.
        let mut seen = std::collections::HashSet::new();
        let warnings: Vec<&Warning> =
            results.iter().flatten().flatten().filter(|warning| seen.insert(warning.to_string())).collect();
        match self.format {
            Style::Json => {
                let error_json = |error: &&Error| json!({ "file": error.file, "line": error.line, "message": error.message, "fix": error.help });
                let errors: Vec<_> = errors.iter().map(error_json).collect();
                let warnings: Vec<_> = warnings.iter().copied().map(warning_json).collect();
                print_json(out, &json!({ "files": results.len(), "errors": errors, "warnings": warnings }))?
            }
            Style::Text => warnings.iter().try_for_each(|warning| writeln!(out, "{}", printable(warning)))?,
        }
        let mistakes = warnings.iter().filter(|warning| warning.is_mistake).count();
        let summary = format!("files checked: {}, warnings: {mistakes}", results.len());
        if let Some((last, rest)) = errors.split_last() {
            rest.iter().for_each(|error| notice(format_args!("error: {error}")));
            return Err(Error::clone(last).into());
        } else if mistakes > 0 {
            return Err(Failure::No(summary));
        }
        notice(summary);
        Ok(())
    }
}
