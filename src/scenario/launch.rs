//! A spawn's `launch`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Game;
use super::fault::{At, Checked, optional, refuse, vector};
use crate::arena::{MAX_COORDINATE, SIDES};
use crate::error::{Error, Result};
use crate::math::{DVec3, IVec3, Stream};
use crate::minecraft::input::Pose;
use crate::minecraft::launch::{Aim, Launch, Mark, Preset, Style, bow_speed};
use crate::minecraft::projectile::ProjectileKind;
use crate::minecraft::rules::Rules;
use crate::vintage_story::launch as vintage;

/// Gives a projectile its start and velocity as the game does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct LaunchSpec {
    /// One that `tickfall presets` lists, or `dispenser`. The spawn's position is then the shooter's.
    pub preset: Option<String>,
    /// F3 degrees.
    pub yaw: Option<f64>,
    pub pitch: Option<f64>,
    /// Replaces the preset's.
    pub speed: Option<f64>,
    /// The default is 0; a player's is 1.
    pub inaccuracy: Option<f64>,
    /// For a mob's preset: the feet of a standing player to aim at.
    pub target: Option<[f64; 3]>,
    /// How long a bow is drawn. The default is 20.
    pub charge_ticks: Option<u32>,
    pub sneaking: Option<bool>,
    pub shooter_velocity: Option<[f64; 3]>,
    pub shooter_on_ground: Option<bool>,
    /// A dispenser's: north, east, south, west, up or down.
    pub facing: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub enum Launcher {
    Minecraft(Launch),
    VintageStory(vintage::Launch),
}

impl Launcher {
    /// The start and velocity.
    #[inline]
    pub fn fire(&self, feet: DVec3, random: impl FnOnce() -> Stream) -> (DVec3, DVec3) {
        match self {
            Self::Minecraft(launch) => launch.fire(feet, random),
            Self::VintageStory(launch) => launch.fire(feet),
        }
    }

    #[inline]
    pub fn aimed(self, yaw: f64, pitch: f64) -> Self {
        match self {
            Self::Minecraft(launch) => Self::Minecraft(Launch { yaw: yaw as f32, pitch: pitch as f32, ..launch }),
            Self::VintageStory(launch) => Self::VintageStory(vintage::Launch { yaw, pitch, ..launch }),
        }
    }

    pub fn speed(&self) -> f64 {
        match self {
            Self::Minecraft(launch) => launch.speed.into(),
            Self::VintageStory(launch) => launch.speed,
        }
    }
}

impl LaunchSpec {
    pub fn of(preset: &str) -> Self {
        Self { preset: Some(preset.to_owned()), ..Self::default() }
    }

    /// The kind that the preset launches.
    pub(super) fn kind(&self, game: Game) -> Result<Option<&'static str>> {
        match (self.preset.as_deref(), game.is_minecraft()) {
            (None, _) | (Some("dispenser"), true) => Ok(None),
            (Some(name), true) => Ok(Some(Preset::named(name)?.kind.row().id)),
            (Some(name), false) => Ok(Some(vintage::Preset::named(name)?.kind)),
        }
    }

    fn angles(&self) -> Checked<(f64, f64)> {
        Ok((
            optional("yaw", self.yaw, -1e9..=1e9)?.unwrap_or(0.0),
            optional("pitch", self.pitch, -90.0..=90.0)?.unwrap_or(0.0),
        ))
    }

    fn no_speed() -> Error {
        Error::new("a launch needs a `preset` or a `speed`")
    }

    pub(super) fn minecraft(&self, rules: &'static Rules, kind: ProjectileKind) -> Checked<Launch> {
        let speed = optional("speed", self.speed, 0.0..=super::MAX_PROJECTILE_SPEED)?;
        let mut launch = match self.preset.as_deref() {
            None => Launch::bare(rules, speed.ok_or_else(Self::no_speed)? as f32),
            Some("dispenser") => {
                let sides = SIDES.into_iter().chain([("up", IVec3::Y), ("down", IVec3::NEG_Y)]);
                let name = self.facing.as_deref().unwrap_or("north");
                let facing = sides
                    .clone()
                    .find(|side| side.0 == name)
                    .ok_or_else(|| Error::unknown("facing", name, sides.map(|side| side.0)));
                Launch::from_dispenser(rules, kind, facing.at("facing")?.1)
            }
            Some(name) => {
                let preset = Preset::named(name).at("preset")?;
                let mut launch = Launch::of(
                    preset,
                    rules,
                    if self.sneaking == Some(true) { Pose::Crouching } else { Pose::Standing },
                );
                if let Some(target) = self.target.filter(|_| !preset.is_players()) {
                    launch.aim = Aim::At(Mark::standing_player(vector("target", target, MAX_COORDINATE)?));
                }
                launch
            }
        };
        let unused = [
            ("target", self.target.is_some() && !matches!(launch.aim, Aim::At(_))),
            ("facing", self.facing.is_some() && !matches!(launch.aim, Aim::Dispenser(_))),
            ("charge_ticks", self.charge_ticks.is_some() && launch.style != Style::Bow),
        ];
        refuse(format_args!("the preset {}", self.preset.as_deref().unwrap_or("(none)")), &unused)?;
        if let Some(ticks) = self.charge_ticks {
            launch.speed = bow_speed(ticks).at("charge_ticks")?;
        }
        launch
            .inherit(vector("shooter_velocity", self.shooter_velocity, 100.0)?, self.shooter_on_ground.unwrap_or(true));
        let ((yaw, pitch), inaccuracy) = (self.angles()?, optional("inaccuracy", self.inaccuracy, 0.0..=1000.0)?);
        let speed = speed.map_or(launch.speed, |speed| speed as f32);
        Ok(Launch { yaw: yaw as f32, pitch: pitch as f32, speed, inaccuracy: inaccuracy.unwrap_or(0.0), ..launch })
    }

    pub(super) fn vintage_story(&self) -> Checked<vintage::Launch> {
        let unused = [
            ("inaccuracy", self.inaccuracy.is_some_and(|inaccuracy| inaccuracy != 0.0)),
            ("target", self.target.is_some()),
            ("charge_ticks", self.charge_ticks.is_some()),
            ("sneaking", self.sneaking.is_some()),
            ("shooter_velocity", self.shooter_velocity.is_some()),
            ("facing", self.facing.is_some()),
        ];
        refuse("a Vintage Story launch", &unused)?;
        let preset = self.preset.as_deref().map(vintage::Preset::named).transpose().at("preset")?;
        let speed = optional("speed", self.speed, 0.0..=50.0)?
            .or(preset.map(|preset| preset.speed))
            .ok_or_else(Self::no_speed)?;
        let (yaw, pitch) = self.angles()?;
        Ok(vintage::Launch { eye: preset.map_or(0.0, |_| vintage::EYE_HEIGHT), yaw, pitch, speed })
    }
}
