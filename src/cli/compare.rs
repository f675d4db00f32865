use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::output::{Failure, Outcome, Style, open_text, print_json};
use super::shot::{Departure, ShotOptions};
use crate::files::read_limited;
use crate::solve::compare::compare;
use crate::text::read_log;

/// Check a projectile's logged positions against the rules
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickfall compare miss.csv --rules minecraft@1.21.1 --preset bow --from 0,64,0 --yaw -90 --pitch -8\n\nWith only --kind, it asks whether any launch gives the log. It exits 1 if the log differs."
)]
#[command(mut_arg("arena", |arg| arg.hide(true).conflicts_with("log")))]
pub struct Compare {
    /// Rows of x,y,z or tick,x,y,z, a Carpet projectile log or lines of /data get entity; - is standard input
    log: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: Style,
    #[command(flatten)]
    departure: Departure,
    #[command(flatten)]
    shot: ShotOptions,
}

impl Compare {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let bytes = read_limited(open_text(&self.log)?, 16 << 20);
        let log = bytes
            .and_then(|bytes| read_log(&String::from_utf8_lossy(&bytes)))
            .map_err(|error| error.in_file(self.log.display()))?;
        let (mut spawn, version) = (self.shot.tag(self.shot.departing(&self.departure)?)?, self.shot.version()?);
        let launched = spawn.velocity.is_some() || (spawn.launch.is_some() && self.shot.is_placed());
        if !self.shot.is_placed() {
            spawn.position = log.entries[0].position.into();
        }
        let verdict = compare(&log, self.shot.kind_of(&spawn)?, version, launched.then_some(&spawn))?;
        match self.format {
            Style::Json => print_json(out, &json!(verdict))?,
            Style::Text => verdict.describe(version).iter().try_for_each(|line| writeln!(out, "{line}"))?,
        }
        verdict.advice().map_or(Ok(()), |advice| Err(Failure::No(advice.into())))
    }
}
