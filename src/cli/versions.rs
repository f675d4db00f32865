use std::io::Write;

use serde_json::json;

use super::output::{Outcome, print_json};
use super::shot::{Departure, ShotOptions};
use crate::minecraft::rules::Version;
use crate::solve::versions::{self, compare};
use crate::trace::Format;

/// Fly one shot under several Minecraft versions, and say what differs
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickfall versions 1.21.1 1.21.2 --kind ender_pearl --from 0,1.52,0 --velocity 1,0.5,0\n\ncsv prints every tick."
)]
#[command(mut_arg("rules", |arg| arg.hide(true)))]
pub struct Versions {
    /// The first is the one that the others are compared with [default: the five profiles]
    #[arg(value_parser = |text: &str| Version::parse(text.trim_start_matches("minecraft@")))]
    versions: Vec<Version>,
    /// The height of the floor, unless there is an --arena
    #[arg(long, default_value_t = 0.0, allow_hyphen_values = true)]
    floor: f64,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    departure: Departure,
    #[command(flatten)]
    shot: ShotOptions,
}

impl Versions {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let spawn = self.shot.tag(self.shot.departing(&self.departure)?)?;
        let list = if self.versions.is_empty() { &Version::PROFILES[..] } else { &self.versions };
        let outcomes = compare(&spawn, self.shot.kind_of(&spawn)?, list, &self.shot.ground(Some(self.floor))?)?;
        match self.format {
            Format::Csv => out.write_all(versions::to_csv(&outcomes).as_bytes())?,
            Format::Table => {
                versions::describe(&outcomes, false).iter().try_for_each(|line| writeln!(out, "{line}"))?
            }
            Format::Json | Format::Jsonl => {
                let row = |outcome: &versions::Outcome| {
                    let landing = outcome.flight.landing.as_ref();
                    json!({
                        "version": outcome.version.to_string(), "landing": landing.map(|landing| landing.point.to_array()),
                        "tick": landing.map(|landing| landing.tick()), "gap": outcome.gap,
                        "firstDifferingTick": outcome.first_difference.map(|first| first.0), "difference": outcome.first_difference.map(|first| first.1),
                        "rules": outcome.rules, "motionForSameSpot": outcome.replacement.as_ref().map(|answer| answer.velocity.to_array()),
                    })
                };
                print_json(
                    out,
                    &json!({ "agree": outcomes.iter().all(versions::Outcome::agrees), "versions": outcomes.iter().map(row).collect::<Vec<_>>() }),
                )?;
            }
        }
        Ok(())
    }
}
