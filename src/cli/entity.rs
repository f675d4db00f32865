//! What the commands for Vintage Story's entity files share.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::output::printable;
use crate::error::{Error, Result};
use crate::mods::{self, EntityFile, Warning, find_install};
use crate::scenario::Game;
use crate::vintage_story::entity_type::EntityType;
use crate::workbench::{Figure, Report, Subject};

#[derive(clap::Args)]
pub struct EntityOptions {
    /// An entity file, or a built-in entity such as wolf
    pub file: PathBuf,
    /// A variant's code [default: the first]
    #[arg(long)]
    variant: Option<String>,
    /// The AI task to walk at, or a movespeed [default: the fastest]
    #[arg(long)]
    gait: Option<String>,
    /// vintagestory, or vintagestory@wiki
    #[arg(long, default_value = "vintagestory")]
    rules: Game,
}

/// A file on disk, else the built-in entity of that name.
pub fn open_entity(path: &Path, variant: Option<&str>) -> Result<(EntityFile, usize)> {
    let file = match path.to_str().filter(|name| !path.exists() && mods::built_in_names().any(|known| known == *name)) {
        Some(name) => mods::built_in(name)?,
        None => EntityFile::open(path, find_install())?,
    };
    file.check_is_entity()?;
    let variant = file.variant(variant)?;
    Ok((file, variant))
}

impl EntityOptions {
    pub fn open(&self) -> Result<(EntityFile, usize)> {
        open_entity(&self.file, self.variant.as_deref())
    }

    pub fn subject(&self, entity: &EntityType) -> Result<Subject> {
        if self.rules.is_minecraft() {
            return Err(Error::new("an entity file is Vintage Story's").help("use --rules vintagestory"));
        }
        let named = |name: &String| {
            let task = entity.gaits.iter().find(|gait| gait.task == *name).map(|gait| gait.movespeed);
            task.or(name.parse().ok())
                .ok_or_else(|| Error::unknown("gait", name, entity.gaits.iter().map(|gait| gait.task.as_str())))
        };
        let subject = Subject { game: self.rules, ..Subject::new(entity.clone()) };
        Ok(Subject { movespeed: self.gait.as_ref().map_or(Ok(subject.movespeed), named)?, ..subject })
    }
}

pub fn warning_json(warning: &Warning) -> Value {
    json!({ "file": warning.file, "line": warning.line, "level": warning.level(), "message": warning.message, "fix": warning.fix })
}

pub fn print_report(out: &mut dyn Write, report: &Report) -> std::io::Result<()> {
    let shown = |figure: Option<f64>| figure.map_or("none".to_owned(), |figure| format!("{figure:.3}"));
    for figure in Figure::ALL {
        writeln!(out, "  {:28} {:>9} {}", figure.key(), shown(report.get(figure)), figure.unit())?;
    }
    for (gait, speed) in &report.gaits {
        writeln!(
            out,
            "  {:28} {:>9} blocks/s",
            printable(format_args!("{} at {}", gait.task, gait.movespeed)),
            shown(*speed)
        )?;
    }
    report.step_failure.iter().try_for_each(|why| writeln!(out, "  Stepping: {why}."))
}
