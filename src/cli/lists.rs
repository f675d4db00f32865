//! The commands that only print what is built in.

use std::io::Write;

use clap::CommandFactory;
use serde_json::{Value, json};

use super::output::{Outcome, print_json};
use crate::error::Result;
use crate::math::{DVec3, rounded};
use crate::scenario::{EXAMPLES, Game, Scenario, Spec, Species};
use crate::solve::aim::Aimer;
use crate::solve::shot::Shot;
use crate::trace::Format;
use crate::vintage_story::parameter::Parameter;

/// List the weapons, with speed, gravity, drag and longest range
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickfall presets --rules minecraft@1.16.1\n\nMinecraft's figures are per tick. Vintage Story's speed is per 1/60 s, and its gravity and drag are factors.\nThe range is to level ground."
)]
pub struct Presets {
    /// One game's, under this version [default: both games']
    #[arg(long)]
    rules: Option<Game>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

fn preset_row(game: Game, name: &str) -> Result<Value> {
    let shot = Shot::new(&game.to_string(), name, DVec3::ZERO)?;
    let (gravity, drag) = match &shot.species {
        Species::Projectile { projectile, .. } => (projectile.gravity, f64::from(projectile.drag)),
        other => other.entity().map_or((0.0, 0.0), |entity| {
            (entity.parameters[Parameter::GravityFactor], entity.parameters[Parameter::AirDragFactor])
        }),
    };
    let range = Aimer::new(shot.clone())?.longest_range(0.0).filter(|_| gravity > 0.0);
    Ok(json!({
        "preset": name, "rules": game.to_string(), "kind": shot.species.kind(), "speed": rounded(shot.launcher.speed(), 6),
        "gravity": rounded(gravity, 6), "drag": rounded(drag, 6), "range": range.map(|range| rounded(range, 2)),
    }))
}

impl Presets {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let games = self.rules.map_or(vec![Game::MINECRAFT, Game::VINTAGE_STORY], |game| vec![game]);
        let rows =
            games.into_iter().flat_map(|game| game.presets().into_iter().map(move |name| preset_row(game, name)));
        let rows: Vec<Value> = rows.collect::<Result<_>>()?;
        let keys = ["preset", "rules", "kind", "speed", "gravity", "drag", "range"];
        let cell = |value: &Value| {
            value.as_str().map_or(if value.is_null() { String::new() } else { value.to_string() }, str::to_owned)
        };
        let mut lines =
            std::iter::once(keys.map(str::to_owned)).chain(rows.iter().map(|row| keys.map(|key| cell(&row[key]))));
        match self.format {
            Format::Json => print_json(out, &json!(rows))?,
            Format::Jsonl => rows.iter().try_for_each(|row| print_json(out, row))?,
            Format::Csv => lines.try_for_each(|cells| writeln!(out, "{}", cells.join(",")))?,
            Format::Table => lines.try_for_each(|[preset, rules, kind, speed, gravity, drag, range]| {
                writeln!(out, "{preset:20} {rules:18} {kind:18} {speed:>6} {gravity:>8} {drag:>6} {range:>8}")
            })?,
        }
        Ok(())
    }
}

/// List the built-in examples, or print one to start your own from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickfall examples pearl-cannon")]
pub struct Examples {
    name: Option<String>,
}

impl Examples {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        self.name.as_deref().map(Scenario::example).transpose()?;
        match EXAMPLES.iter().find(|example| Some(example.name) == self.name.as_deref()) {
            Some(example) => out.write_all(example.text.as_bytes())?,
            None => EXAMPLES.iter().try_for_each(|example| writeln!(out, "{:17} {}", example.name, example.about()))?,
        }
        Ok(())
    }
}

/// Print the JSON Schema of scenario files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickfall schema")]
pub struct Schema {}

impl Schema {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        Ok(writeln!(out, "{:#}", schemars::schema_for!(Spec).as_value())?)
    }
}

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickfall completions bash")]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        // The generator panics if a write fails, so it does not get the pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Arguments::command(), "tickfall", &mut script);
        Ok(out.write_all(&script)?)
    }
}
