use std::io::Write;

use serde_json::json;

use super::output::{Failure, Outcome, Style, notice, print_json};
use super::shot::ShotOptions;
use crate::error::Error;
use crate::math::DVec3;
use crate::scenario::Spawn;
use crate::solve::land::{Fixed, Request};
use crate::text::read_point;

/// Find the Motion that lands an entity on a spot, as a /summon command
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickfall land --rules minecraft@1.21.2 --kind snowball --from 0.5,65,0.5 --to 20.5,65,0.5 --ticks 20"
)]
#[command(group(clap::ArgGroup::new("fixed").required(true).args(["ticks", "peak", "speed"])))]
#[command(mut_args(|arg| {
    let unused = ["preset", "draw", "sneaking", "shooter_velocity", "gravity", "drag", "water_drag", "order"].contains(&arg.get_id().as_str());
    if unused { arg.hide(true).conflicts_with("to") } else { arg }
}))]
pub struct Land {
    /// Where to land
    #[arg(long, value_name = "X,Y,Z", value_parser = read_point, allow_hyphen_values = true)]
    to: DVec3,
    /// Fix the flight time
    #[arg(long)]
    ticks: Option<f64>,
    /// Fix the peak, in blocks above the start
    #[arg(long)]
    peak: Option<f64>,
    #[arg(long, value_enum, default_value_t)]
    format: Style,
    #[command(flatten)]
    shot: ShotOptions,
}

impl Land {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let spawn = self.shot.spawn()?;
        let fixed = self.ticks.map(Fixed::Ticks).or(self.peak.map(Fixed::Peak)).or(self.shot.speed.map(Fixed::Speed));
        let request = Request {
            version: self.shot.version()?,
            kind: self.shot.kind_of(&spawn)?,
            from: spawn.position.into(),
            to: self.to,
            fixed: fixed.ok_or_else(|| Error::new("give --ticks, --peak or --speed"))?,
            ground: self.shot.ground(None)?,
            body: Spawn::default(),
            source: self.shot.source(),
        };
        let answer = request.solve()?.map_err(Failure::No)?;
        if self.format == Style::Json {
            let result = json!({
                "velocity": answer.velocity.to_array(), "command": answer.command, "landing": answer.landing.to_array(),
                "tick": answer.tick, "error": answer.error, "warnings": answer.warnings,
                "cappedLanding": answer.capped.as_ref().and_then(|flight| flight.path().last().map(DVec3::to_array)),
            });
            print_json(out, &result)?;
        } else {
            answer.command.iter().try_for_each(|command| writeln!(out, "{command}"))?;
            writeln!(out, "Velocity: {} blocks per tick", answer.velocity)?;
            writeln!(out, "{}", answer.describe())?;
            answer.warnings.iter().for_each(|warning| notice(format_args!("warning: {warning}")));
        }
        if answer.lands() { Ok(()) } else { Err(Failure::No("as written, it does not land there".into())) }
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn a_pasted_command_comes_back_with_its_tags() {
        let (paste, mut out) = ("/summon tnt ~ ~1 ~ {fuse:200,Tags:[a]}", Vec::new());
        let line = ["land", "--paste", paste, "--origin", "0,64,0", "--to", "20,65,0", "--ticks", "100"];
        let matches = Land::augment_args(clap::Command::new("land")).get_matches_from(line);
        assert!(Land::from_arg_matches(&matches).unwrap().run(&mut out).is_ok());
        assert!(out.starts_with(b"/summon tnt ~ ~1 ~ {fuse:200,Tags:[a],Motion:["));
    }
}
