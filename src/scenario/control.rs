//! What steers a mob: a script of controls, or a simple behaviour.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Game;
use super::fault::{At, Checked, optional, refuse, vector, within};
use crate::arena::MAX_COORDINATE;
use crate::body::Controls;
use crate::error::Error;
use crate::vintage_story::input::Steering;

/// Each field holds until a later entry changes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Control {
    /// Takes effect at the start of this tick of the body's own clock. The first is 1.
    pub tick: Option<u32>,
    /// A key: -1, 0 or 1. For a Minecraft mob, its speed modifier.
    pub forward: Option<f64>,
    /// +1 is left.
    pub strafe: Option<f64>,
    /// F3 degrees: 0 faces +z, and -90 faces +x.
    pub yaw: Option<f64>,
    /// Negative is up.
    pub pitch: Option<f64>,
    pub jump: Option<bool>,
    pub sprint: Option<bool>,
    pub sneak: Option<bool>,
    pub flying: Option<bool>,
    pub up: Option<bool>,
    pub down: Option<bool>,
    pub walk_vector: Option<[f64; 3]>,
    pub fly_vector: Option<[f64; 3]>,
    /// The walk vector's length when a Vintage Story creature is steered by `forward` and `yaw`.
    pub movespeed: Option<f64>,
    /// One impulse.
    pub knockback: Option<Knockback>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "write knockback as [x, y, z] for Vintage Story, or { strength, from: [x, z] } for Minecraft"
)]
pub enum Knockback {
    /// Vintage Story: added to the velocity.
    Velocity([f64; 3]),
    /// Minecraft: a hit from the attacker's horizontal offset.
    Hit { strength: f64, from: [f64; 2] },
}

impl Control {
    pub(crate) fn check(&self, game: Game) -> Checked<()> {
        optional("forward", self.forward, -5.0..=5.0)?;
        optional("strafe", self.strafe, -5.0..=5.0)?;
        optional("yaw", self.yaw, -1e9..=1e9)?;
        optional("pitch", self.pitch, -90.0..=90.0)?;
        optional("movespeed", self.movespeed, 0.0..=10.0)?;
        vector("walkVector", self.walk_vector, 10.0)?;
        vector("flyVector", self.fly_vector, 10.0)?;
        match (self.knockback, game.is_minecraft()) {
            (None, _) => {}
            (Some(Knockback::Velocity(velocity)), false) => drop(vector("knockback", velocity, 50.0)?),
            (Some(Knockback::Hit { strength, from: [x, z] }), true) => {
                within("strength", strength, 0.0..=100.0)
                    .and_then(|_| vector("from", [x, 0.0, z], 1e9))
                    .at("knockback")?;
            }
            (Some(_), minecraft) => {
                let form = if minecraft { "{ strength, from: [x, z] }" } else { "[x, y, z]" };
                return Err(Error::new("this knockback is in the other game's form").help(format!("write {form}")))
                    .at("knockback");
            }
        }
        if !game.is_minecraft() {
            return Ok(());
        }
        let vintage = [
            ("walkVector", self.walk_vector.is_some()),
            ("flyVector", self.fly_vector.is_some()),
            ("movespeed", self.movespeed.is_some()),
            ("flying", self.flying.is_some()),
            ("up", self.up.is_some()),
            ("down", self.down.is_some()),
        ];
        refuse("a Minecraft mob", &vintage)
    }

    /// Holds the keys and angles of `controls` that both games have.
    pub fn holding(controls: &Controls) -> Self {
        Self {
            forward: Some(controls.forward),
            strafe: Some(controls.strafe),
            yaw: Some(controls.yaw),
            pitch: Some(controls.pitch),
            jump: Some(controls.jump),
            sprint: Some(controls.sprint),
            sneak: Some(controls.sneak),
            ..Self::default()
        }
    }

    /// Applies everything but the knockback.
    pub fn apply(&self, controls: &mut Controls, steering: Option<&mut Steering>) {
        *controls = Controls {
            forward: self.forward.unwrap_or(controls.forward),
            strafe: self.strafe.unwrap_or(controls.strafe),
            yaw: self.yaw.unwrap_or(controls.yaw),
            pitch: self.pitch.unwrap_or(controls.pitch),
            jump: self.jump.unwrap_or(controls.jump),
            sprint: self.sprint.unwrap_or(controls.sprint),
            sneak: self.sneak.unwrap_or(controls.sneak),
            flying: self.flying.unwrap_or(controls.flying),
            up: self.up.unwrap_or(controls.up),
            down: self.down.unwrap_or(controls.down),
        };
        if let Some(steering) = steering {
            steering.walk_vector = self.walk_vector.map_or(steering.walk_vector, Into::into);
            steering.fly_vector = self.fly_vector.map_or(steering.fly_vector, Into::into);
            steering.movespeed = self.movespeed.unwrap_or(steering.movespeed);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy = 1,
    #[default]
    Normal,
    Hard,
}

/// A seeded stand-in for the games' AI, which is not simulated. It only writes controls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Behavior {
    /// Strolls within this many blocks of where it started.
    pub wander: Option<f64>,
    pub go_to: Option<[f64; 3]>,
    /// The name of a body.
    pub follow: Option<String>,
    /// Vintage Story's `movespeed`, or a Minecraft mob's speed modifier.
    pub speed: Option<f64>,
    /// The name of a body to fire at. Only Minecraft's eight shooting mobs can.
    pub shoot: Option<String>,
    /// Seconds between shots. The default is 2.
    pub interval: Option<f64>,
    pub difficulty: Option<Difficulty>,
}

impl Behavior {
    pub(crate) fn check(&self, can_shoot: bool) -> Checked<()> {
        optional("wander", self.wander, 0.0..=10_000.0)?;
        optional("speed", self.speed, 0.0..=5.0)?;
        optional("interval", self.interval, 0.05..=3600.0)?;
        vector("goTo", self.go_to, MAX_COORDINATE)?;
        if [self.wander.is_some(), self.go_to.is_some(), self.follow.is_some()].iter().filter(|given| **given).count()
            > 1
        {
            return Err(Error::new("a behavior can go only one way")
                .help("keep one of `wander`, `goTo` and `follow`")
                .into());
        }
        refuse("a mob that has nothing to shoot with", &[("shoot", self.shoot.is_some() && !can_shoot)])
    }

    pub fn bodies_named(&self) -> impl Iterator<Item = &str> {
        self.follow.iter().chain(&self.shoot).map(String::as_str)
    }
}
