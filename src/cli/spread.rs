use std::io::{BufWriter, Write};

use serde_json::json;

use super::output::{Failure, Outcome, print_json, progress_bar};
use super::shot::ShotOptions;
use crate::error::Error;
use crate::math::{Aabb, DVec3};
use crate::minecraft::launch::Preset;
use crate::scenario::Difficulty;
use crate::solve::aim::{Aimer, Trajectory};
use crate::solve::spread::spread;
use crate::text::read_point;
use crate::trace::Format;

/// Fire many seeded shots with the game's inaccuracy, and count the hits
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickfall spread --preset bow --from 0,0,0 --to 50,0,0 --shots 1000\n\ncsv and jsonl print every landing."
)]
pub struct Spread {
    /// The target's feet
    #[arg(long, value_name = "X,Y,Z", value_parser = read_point, allow_hyphen_values = true)]
    to: DVec3,
    /// The target's width and height
    #[arg(long, value_name = "W,H", value_delimiter = ',', default_value = "0.6,1.8")]
    size: Vec<f32>,
    #[arg(long, default_value_t = 10_000)]
    shots: u32,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The arc to aim on, at the target's middle. A mob's preset uses the game's own aim unless this is given
    #[arg(long, value_enum)]
    arc: Option<Trajectory>,
    /// Fire at these F3 degrees instead
    #[arg(long, allow_hyphen_values = true, requires = "pitch")]
    yaw: Option<f64>,
    #[arg(long, allow_hyphen_values = true, requires = "yaw")]
    pitch: Option<f64>,
    /// In place of the game's own, which is 1 for a player
    #[arg(long)]
    inaccuracy: Option<f64>,
    /// Sets a mob's inaccuracy
    #[arg(long, value_enum, default_value_t)]
    difficulty: Difficulty,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    shot: ShotOptions,
}

impl Spread {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        self.shot.version()?;
        let target = match self.size[..] {
            [width, height] if [width, height].iter().all(|side| (0.0..=1000.0).contains(side)) => {
                Aabb::standing(self.to, width, height)
            }
            _ => return Err(Error::new("--size takes a width and a height, such as 0.6,1.8").into()),
        };
        let (shot, ground) = (self.shot.shot()?, self.shot.ground(Some(self.to.y))?);
        let preset = self.shot.preset.as_deref().and_then(|name| Preset::named(name).ok());
        let own_aim = preset.is_some_and(|preset| !preset.is_players()) && self.arc.is_none() && self.yaw.is_none();
        let angles = match self.yaw.zip(self.pitch) {
            None if own_aim => (crate::math::yaw_of(self.to - shot.from), 0.0),
            None => {
                let aimer = ground.arena.iter().fold(Aimer::new(shot.clone())?, Aimer::in_arena);
                let found = aimer
                    .aim(target.centre(), DVec3::ZERO)
                    .into_iter()
                    .find(|found| found.arc == self.arc.unwrap_or(Trajectory::Low));
                found
                    .map(|found| (found.yaw, found.pitch))
                    .ok_or_else(|| Failure::No(aimer.why_not(target.centre())))?
            }
            Some(angles) => angles,
        };
        let inaccuracy =
            self.inaccuracy.unwrap_or(preset.map_or(1.0, |preset| preset.inaccuracy(self.difficulty as u8)));
        let shot = shot.with(|launch| {
            (launch.yaw, launch.pitch, launch.inaccuracy) = (Some(angles.0), Some(angles.1), Some(inaccuracy));
            launch.target = own_aim.then_some(self.to.into());
        })?;
        let bar = (self.shots >= 200_000).then(|| progress_bar(self.shots.into()));
        let cloud =
            spread(&shot, target, &ground, (self.shots, self.seed), |count| bar.iter().for_each(|bar| bar.inc(count)))?;
        drop(bar);
        let ((centre, deviation), mut out) = (cloud.centre_and_deviation(), BufWriter::new(out));
        match self.format {
            Format::Table => {
                let aim =
                    if own_aim { "the mob's own aim".into() } else { format!("yaw {}, pitch {}", angles.0, angles.1) };
                writeln!(out, "{}\nFired with {aim} and inaccuracy {inaccuracy}.", cloud.describe())?;
                writeln!(out, "They land round {centre:.2}, with a standard deviation of {deviation:.2}.")?;
            }
            Format::Json => {
                let angles = (!own_aim).then_some(angles);
                let summary = json!({
                    "shots": self.shots, "hits": cloud.hits(), "chance": cloud.chance(), "interval": cloud.interval(),
                    "yaw": angles.map(|angles| angles.0), "pitch": angles.map(|angles| angles.1), "inaccuracy": inaccuracy,
                    "centre": centre.to_array(), "deviation": deviation.to_array(),
                });
                print_json(&mut out, &summary)?;
            }
            Format::Jsonl => {
                let row = |end: &crate::solve::spread::Landing| json!({ "position": end.point.to_array(), "tick": end.tick, "hit": end.hit });
                cloud.landings.iter().try_for_each(|end| print_json(&mut out, &row(end)))?;
            }
            Format::Csv => {
                writeln!(out, "x,y,z,tick,hit")?;
                cloud.landings.iter().try_for_each(|end| {
                    writeln!(out, "{},{},{},{},{}", end.point.x, end.point.y, end.point.z, end.tick, end.hit)
                })?;
            }
        }
        Ok(out.flush()?)
    }
}
