use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::output::{Outcome, Style, print_json, printable};
use crate::arena::Arena;
use crate::builds;
use crate::error::{Error, Result};
use crate::math::{IVec3, rounded};
use crate::mods::{self, EntityFile, Mod, Warning, find_install};
use crate::scenario::Game;
use crate::vintage_story::entity_type::EntityType;
use crate::vintage_story::parameter::Parameter;
use crate::workbench::{Figure, Report, Subject};

/// Measure a Vintage Story entity, list a mod's entities, or count a Minecraft build's blocks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickfall inspect hen")]
pub struct Inspect {
    #[command(flatten)]
    entity: EntityOptions,
    #[arg(long, value_enum, default_value_t)]
    format: Style,
}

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
    json!({ "file": warning.file, "line": warning.line, "message": warning.message, "fix": warning.fix })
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

impl Inspect {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let path = &self.entity.file;
        if builds::is_build(path) {
            return self.build(out);
        } else if Mod::is_at(path) {
            return self.list(out);
        }
        let (file, variant) = self.entity.open()?;
        let resolved = file.resolve(variant);
        let entity = resolved.checked()?;
        let (report, warnings) = (Report::of(&self.entity.subject(entity)?)?, file.warnings(&resolved));
        let parameters = || {
            entity
                .behavior
                .into_iter()
                .flat_map(Parameter::of)
                .map(|parameter| (parameter.key(), entity.parameters[parameter]))
        };
        let [width, height] = entity.collision_box.map(|side| rounded(side.into(), 6));
        let codes: Vec<&str> = file.variants.iter().map(|variant| variant.code.as_str()).collect();
        if self.format == Style::Json {
            let result = json!({
                "variant": entity.code, "variants": codes, "behavior": resolved.behavior_code(), "habitat": entity.habitat.name(),
                "collisionBox": [width, height], "parameters": parameters().collect::<Value>(), "report": report.to_json(),
                "notSimulated": resolved.unsimulated(), "warnings": warnings.iter().map(warning_json).collect::<Vec<_>>(),
            });
            return Ok(print_json(out, &result)?);
        }
        let behavior = resolved.behavior_code().unwrap_or("no physics");
        writeln!(
            out,
            "{}: {behavior}, habitat {}, box {width} × {height}",
            printable(&entity.code),
            entity.habitat.name()
        )?;
        if codes.len() > 1 {
            writeln!(out, "Variants: {}", printable(codes.join(", ")))?;
        }
        if entity.behavior.is_some() {
            writeln!(out, "\nParameters")?;
            parameters().try_for_each(|(key, value)| writeln!(out, "  {key:28} {value:>9}"))?;
            writeln!(out, "\nMeasured")?;
            print_report(out, &report)?;
        }
        if !resolved.unsimulated().is_empty() {
            writeln!(out, "\nNot simulated: {}", printable(resolved.unsimulated().join(", ")))?;
        }
        Ok(warnings.iter().try_for_each(|warning| writeln!(out, "\n{}", printable(warning)))?)
    }

    fn build(&self, out: &mut dyn Write) -> Outcome {
        let summary = builds::place(&self.entity.file, &mut Arena::default(), IVec3::ZERO)?;
        if self.format == Style::Json {
            return Ok(print_json(out, &json!(summary))?);
        }
        let [x, y, z] = summary.size;
        writeln!(out, "{x} × {y} × {z}, with {} blocks", summary.blocks)?;
        Ok(summary
            .unknown
            .iter()
            .try_for_each(|(name, count)| writeln!(out, "unknown, so a full cube: {} × {count}", printable(name)))?)
    }

    fn list(&self, out: &mut dyn Write) -> Outcome {
        let entities = Mod::open(&self.entity.file, find_install())?.list("entities");
        match self.format {
            Style::Json => print_json(out, &json!({ "entities": entities }))?,
            Style::Text => entities.iter().try_for_each(|inside| writeln!(out, "{}", printable(inside)))?,
        }
        Ok(())
    }
}
