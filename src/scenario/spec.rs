//! The top level of a scenario file.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fault::{At, Checked, vector, within};
use super::{ArenaSpec, MAX_SECONDS, Spawn, TimedEdit};
use crate::model::Cuboid;

/// The newest format that this release reads, and the one that it writes.
pub const FORMAT: u32 = 1;

pub type Models = BTreeMap<String, Arc<[Cuboid]>>;

/// A tickfall scenario or replay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(title = "tickfall scenario")]
pub struct Spec {
    /// Lets an editor find this schema.
    #[serde(rename = "$schema")]
    pub schema: Option<String>,
    /// The format's version: 1.
    pub format: u32,
    /// One line, which the window shows.
    pub about: Option<String>,
    /// The only source of randomness.
    #[serde(default)]
    pub seed: u64,
    /// Simulated time.
    #[serde(default = "ten")]
    pub seconds: f64,
    /// False turns off pushing and hits between bodies.
    pub entity_collisions: Option<bool>,
    #[serde(default)]
    pub arena: ArenaSpec,
    #[serde(default)]
    pub spawn: Vec<Spawn>,
    /// What happens later: a recording's actions.
    #[serde(default)]
    pub edits: Vec<TimedEdit>,
    #[serde(default)]
    pub camera: Vec<CameraKey>,
    #[serde(default)]
    pub captions: Vec<Caption>,
    #[serde(default)]
    pub labels: Vec<Label>,
    /// How Vintage Story entities look, by their codes.
    #[serde(default)]
    pub models: Models,
    /// Hashes of the state, which show whether a replay still matches.
    #[serde(default)]
    pub hashes: Vec<Checkpoint>,
}

/// A step, its hash, and two characters of the hash of each step that leads up to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Checkpoint(pub u32, pub String, #[serde(default)] pub String);

fn ten() -> f64 {
    10.0
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            schema: None,
            format: FORMAT,
            about: None,
            seed: 0,
            seconds: ten(),
            entity_collisions: None,
            arena: ArenaSpec::default(),
            spawn: Vec::new(),
            edits: Vec::new(),
            camera: Vec::new(),
            captions: Vec::new(),
            labels: Vec::new(),
            models: Models::new(),
            hashes: Vec::new(),
        }
    }
}

/// Where the camera is at a step. It moves smoothly between keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CameraKey {
    #[serde(default)]
    pub step: u32,
    /// The point that it looks at.
    pub focus: [f64; 3],
    /// The way that it looks, in F3 degrees.
    pub yaw: f64,
    pub pitch: f64,
    /// From the focus, in blocks.
    pub distance: f64,
}

/// Text over the picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Caption {
    /// In seconds.
    pub from: f64,
    pub to: f64,
    pub text: String,
}

/// Text at a place in the arena.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Label {
    pub position: [f64; 3],
    pub text: String,
}

impl Spec {
    pub(super) fn check_presentation(&mut self) -> Checked<()> {
        for (at, key) in self.camera.iter().enumerate() {
            let checks = [
                vector("focus", key.focus, 1e9).map(drop),
                within("yaw", key.yaw, -1e9..=1e9).map(drop),
                within("pitch", key.pitch, -90.0..=90.0).map(drop),
                within("distance", key.distance, 0.0..=1e9).map(drop),
            ];
            checks.into_iter().collect::<Checked<()>>().at(at).at("camera")?;
        }
        for (at, caption) in self.captions.iter().enumerate() {
            let from = within("from", caption.from, 0.0..=MAX_SECONDS);
            from.and_then(|from| within("to", caption.to, from..=MAX_SECONDS)).at(at).at("captions")?;
        }
        for (at, label) in self.labels.iter().enumerate() {
            vector("position", label.position, 1e9).at(at).at("labels")?;
        }
        for (code, model) in &self.models {
            let points = model.iter().flat_map(|cuboid| cuboid.edges.iter().chain([&cuboid.corner]));
            points
                .map(|point| point.map(f64::from))
                .try_for_each(|point| vector(code, point, 1e3).map(drop))
                .at("models")?;
        }
        self.camera.sort_by_key(|key| key.step);
        self.hashes.sort();
        Ok(())
    }
}
