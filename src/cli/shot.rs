//! The options that describe a shot or a body, which several commands share.

use std::path::PathBuf;

use super::output::notice;
use crate::error::{Error, Result};
use crate::math::DVec3;
use crate::minecraft::kind::Kind;
use crate::minecraft::launch::Preset;
use crate::minecraft::projectile::TickOrder;
use crate::minecraft::rules::Version;
use crate::scenario::{Game, LaunchSpec, Scenario, Spawn};
use crate::solve::flight::Ground;
use crate::solve::shot::Shot;
use crate::solve::tags::tagged;
use crate::text::{Pasted, Source, read_pasted, read_point};

#[derive(clap::Args)]
#[command(next_help_heading = "The shot")]
pub struct ShotOptions {
    /// minecraft, minecraft@1.20.4, vintagestory and so on
    #[arg(long, default_value = "minecraft")]
    pub rules: Game,
    /// A weapon from `tickfall presets`
    #[arg(long)]
    pub preset: Option<String>,
    /// An entity id such as arrow, for a shot with no preset
    #[arg(long)]
    kind: Option<String>,
    /// The shooter's feet; with no preset, the projectile's own start
    #[arg(long, value_name = "X,Y,Z", value_parser = read_point, allow_hyphen_values = true)]
    from: Option<DVec3>,
    /// A /summon command, an F3+C line or /data get entity output, in place of --from
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    paste: Option<String>,
    /// Where a pasted command's ~ counts from
    #[arg(long, value_name = "X,Y,Z", value_parser = read_point, allow_hyphen_values = true, requires = "paste")]
    origin: Option<DVec3>,
    /// The launch speed, in the game's unit
    #[arg(long)]
    pub speed: Option<f64>,
    /// How long a bow is drawn
    #[arg(long, value_name = "TICKS", visible_alias = "charge-ticks")]
    draw: Option<u32>,
    /// The shooter is sneaking
    #[arg(long)]
    sneaking: bool,
    /// In blocks per tick. A y other than 0 means that the shooter is off the ground
    #[arg(long, value_name = "X,Y,Z", value_parser = read_point, allow_hyphen_values = true)]
    shooter_velocity: Option<DVec3>,
    /// A custom projectile's gravity, in blocks per tick²
    #[arg(long, allow_hyphen_values = true)]
    gravity: Option<f64>,
    /// The share of its velocity that a custom projectile keeps in each tick, such as 0.99
    #[arg(long)]
    drag: Option<f64>,
    /// The same, in water
    #[arg(long)]
    water_drag: Option<f64>,
    /// The order of a custom projectile's tick
    #[arg(long, value_enum)]
    order: Option<TickOrder>,
    /// A scenario, example or build whose blocks and water count
    #[arg(long, value_name = "FILE")]
    arena: Option<PathBuf>,
}

/// How a body leaves, for commands that do not solve for it.
#[derive(clap::Args)]
pub struct Departure {
    /// In blocks per tick
    #[arg(long, value_name = "X,Y,Z", value_parser = read_point, allow_hyphen_values = true)]
    velocity: Option<DVec3>,
    /// F3 degrees, with --preset
    #[arg(long, allow_hyphen_values = true)]
    pub yaw: Option<f64>,
    /// F3 degrees, with --preset; negative is up
    #[arg(long, allow_hyphen_values = true)]
    pub pitch: Option<f64>,
}

impl ShotOptions {
    pub fn is_placed(&self) -> bool {
        self.from.is_some() || self.paste.is_some()
    }

    /// `--paste` and `--origin` as they were typed.
    pub fn source(&self) -> Source {
        Source { text: self.paste.clone().unwrap_or_default(), origin: self.origin }
    }

    /// `spawn` with the pasted tags, unless they are a shooter's.
    pub fn tag(&self, spawn: Spawn) -> Result<Spawn> {
        let kind = self.kind_of(&spawn)?;
        if self.preset.is_some() { Ok(spawn) } else { tagged(spawn, kind, &self.source()) }
    }

    /// The body, at its place and with any pasted motion and angles.
    pub fn spawn(&self) -> Result<Spawn> {
        self.rules.notice().into_iter().for_each(notice);
        let pasted = self.paste.as_ref().map(|text| read_pasted(text, self.origin)).transpose()?.unwrap_or_default();
        let Pasted { kind, position, velocity, rotation, fuse, notices } = pasted;
        notices.iter().for_each(notice);
        // A shooter's own motion, from /data get entity, is passed on to its projectile.
        let moving =
            self.shooter_velocity.or(velocity.map(|velocity| velocity.with_y(0.0)).filter(|_| self.preset.is_some()));
        let launch = LaunchSpec {
            preset: self.preset.clone(),
            speed: self.speed,
            yaw: rotation.map(|rotation| rotation[0]),
            pitch: rotation.map(|rotation| rotation[1]),
            charge_ticks: self.draw,
            sneaking: self.sneaking.then_some(true),
            shooter_velocity: moving.map(Into::into),
            shooter_on_ground: moving.map(|velocity| velocity.y == 0.0),
            ..LaunchSpec::default()
        };
        let launched = self.preset.is_some() || self.speed.is_some();
        Ok(Spawn {
            kind: self.kind.clone().or(kind.filter(|_| self.preset.is_none()).map(str::to_owned)),
            velocity: velocity.filter(|_| !launched).map(Into::into),
            launch: launched.then(|| Box::new(launch)),
            fuse,
            gravity: self.gravity,
            drag: self.drag,
            water_drag: self.water_drag,
            order: self.order,
            ..Spawn::new("shot", self.rules, self.from.unwrap_or(position))
        })
    }

    pub fn shot(&self) -> Result<Shot> {
        let mut spawn = self.spawn()?;
        if spawn.launch.is_none() {
            return Err(Error::new("say what is fired")
                .help("add --preset bow, or --speed for a custom projectile; `tickfall presets` lists the presets"));
        } else if self.preset.is_none() {
            spawn.kind.get_or_insert_with(|| "arrow".into());
        }
        Shot::of(if self.paste.is_some() && self.rules.is_minecraft() { self.tag(spawn)? } else { spawn })
    }

    pub fn departing(&self, departure: &Departure) -> Result<Spawn> {
        let mut spawn = self.spawn()?;
        spawn.velocity = departure.velocity.map(Into::into).or(spawn.velocity);
        match &mut spawn.launch {
            Some(_) if departure.velocity.is_some() => {
                return Err(Error::new("give --velocity, or a launch by --preset or --speed, not both"));
            }
            Some(launch) => {
                (launch.yaw, launch.pitch) = (departure.yaw.or(launch.yaw), departure.pitch.or(launch.pitch))
            }
            None if departure.yaw.or(departure.pitch).is_some() => {
                return Err(Error::new("--yaw and --pitch need --preset or --speed"));
            }
            None => {}
        }
        Ok(spawn)
    }

    pub fn version(&self) -> Result<Version> {
        let Game::Minecraft(version) = self.rules else {
            return Err(Error::new("this command is for Minecraft").help("use --rules minecraft@VERSION"));
        };
        Ok(version)
    }

    pub fn kind_of(&self, spawn: &Spawn) -> Result<Kind> {
        match (&spawn.kind, &self.preset) {
            (Some(kind), _) => Kind::named(kind),
            (None, Some(preset)) => Ok(Kind::Projectile(Preset::named(preset)?.kind)),
            (None, None) => Err(Error::new("say which entity this is").help("add --kind, such as --kind ender_pearl")),
        }
    }

    /// The arena if one is named, and otherwise an endless floor at `floor`.
    pub fn ground(&self, floor: Option<f64>) -> Result<Ground> {
        let arena =
            self.arena.as_deref().map(|path| Scenario::find(path, None)).transpose()?.map(|scenario| scenario.arena);
        Ok(Ground { floor: floor.filter(|_| arena.is_none()), arena })
    }
}
