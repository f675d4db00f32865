use std::io::Write;

use serde_json::{Value, json};

use super::entity::{EntityOptions, print_report, warning_json};
use super::output::{Outcome, Style, notice, print_json, printable};
use crate::arena::Arena;
use crate::builds;
use crate::math::{IVec3, rounded};
use crate::mods::{Mod, find_install};
use crate::vintage_story::parameter::Parameter;
use crate::workbench::Report;

/// Measure a Vintage Story entity, list a mod's entities, or count a Minecraft build's blocks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickfall inspect hen")]
pub struct Inspect {
    #[command(flatten)]
    entity: EntityOptions,
    #[arg(long, value_enum, default_value_t)]
    format: Style,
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
        let (entities, unread) = Mod::open(&self.entity.file, find_install())?.survey("entities");
        unread.iter().for_each(notice);
        match self.format {
            Style::Json => print_json(out, &json!({ "entities": entities }))?,
            Style::Text => entities.iter().try_for_each(|inside| writeln!(out, "{}", printable(inside)))?,
        }
        Ok(())
    }
}
