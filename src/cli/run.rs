use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::output::{Failure, Outcome, notice};
use crate::error::{Error, Result};
use crate::scenario::{Edit, Scenario, Spec};
use crate::trace::{self, Format};

/// Simulate a scenario and print its trace
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickfall run same-drop --every 10 --format csv")]
pub struct Run {
    /// A scenario or replay file, or an example's name
    scenario: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Keep only the ticks that are multiples of N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    every: Option<u32>,
    /// Keep each body's last row
    #[arg(long = "final")]
    last: bool,
    /// Keep only the rows of this body or spawn
    #[arg(long, value_name = "NAME")]
    body: Option<String>,
    /// End standard error with the ticks simulated and the time that they took, as JSON
    #[arg(long)]
    stats: bool,
}

impl Run {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let scenario = Scenario::find(&self.scenario, None)?;
        scenario.notices().iter().for_each(notice);
        if let Some(late) = scenario.spec.edits.iter().find(|timed| timed.step > scenario.steps()) {
            notice(format!("the run ends at step {}, before the edits from step {} on", scenario.steps(), late.step));
        }
        self.body.iter().try_for_each(|body| check_name(&scenario.spec, body))?;
        let options = trace::Options {
            format: self.format,
            every: self.every,
            last: self.last,
            only: self.body,
            count: self.stats,
        };
        let outcome = trace::run(&scenario, &options, out)?;
        // Freeing 100,000 spawns takes longer than ending the process does.
        std::mem::forget(scenario);
        let stats = self.stats.then(|| {
            json!({ "body_ticks": outcome.body_ticks, "simulate_seconds": outcome.simulating.as_secs_f64() })
                .to_string()
        });
        match outcome.mismatch {
            Some(why) => Err(Failure::No(
                [format!("{why}\n  help: if you changed it on purpose, delete its `hashes`")]
                    .into_iter()
                    .chain(stats)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )),
            None => {
                stats.into_iter().for_each(notice);
                Ok(())
            }
        }
    }
}

/// A body is named after its spawn, then `#` for one of many, or `@` for what it shot.
fn check_name(spec: &Spec, body: &str) -> Result<()> {
    let late =
        spec.edits.iter().filter_map(|timed| if let Edit::Spawn(spawn) = &timed.edit { Some(&**spawn) } else { None });
    let names: Vec<&str> = spec.spawn.iter().chain(late).map(|spawn| spawn.name.as_str()).collect();
    let fits =
        |name: &&str| body.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['#', '@']));
    if names.iter().any(fits) { Ok(()) } else { Err(Error::unknown("body", body, names)) }
}
