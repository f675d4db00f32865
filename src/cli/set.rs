use std::io::Write;
use std::path::PathBuf;

use super::entity::open_entity;
use super::output::{Outcome, assignment, notice, printable};
use crate::mods::Scope;
use crate::vintage_story::parameter::Parameter;

/// Write parameters into an entity file, leaving every other byte as it is
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickfall set wolf gravityFactor=0.5 stepHeight=2 --dry-run")]
pub struct Set {
    /// An entity file
    file: PathBuf,
    #[arg(value_name = "KEY=VALUE", required = true)]
    values: Vec<String>,
    /// A variant's code [default: the first]
    #[arg(long)]
    variant: Option<String>,
    /// Change this variant alone, even where a value serves others too
    #[arg(long)]
    alone: bool,
    /// Print the diff and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the change as a JSON patch and write nothing
    #[arg(long)]
    patch: bool,
}

impl Set {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let (saved, variant) = open_entity(&self.file, self.variant.as_deref())?;
        let edited = self.values.iter().try_fold(saved.clone(), |file, text| {
            let (key, value) = assignment(text)?;
            file.set(variant, Parameter::named(key)?, value, if self.alone { Scope::Alone } else { Scope::Shared })
        })?;
        if let Some(others) = saved.also_changed_in(&edited, variant) {
            notice(format_args!("{others}; add --alone to change only {}", saved.variants[variant].code));
        }
        edited.other_files_edited().into_iter().for_each(notice);
        if self.patch {
            let patch = edited.to_patch()?;
            edited.patch_order_notice().into_iter().for_each(notice);
            return Ok(out.write_all(patch.as_bytes())?);
        } else if !self.dry_run {
            edited.save()?;
        }
        if edited.edited_sources().next().is_none() {
            notice("nothing to change: the file already gives those values");
        }
        Ok(edited.edited_sources().try_for_each(|source| write!(out, "{}", printable(source.diff())))?)
    }
}
