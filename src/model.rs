//! A creature's looks as plain boxes. It never affects physics.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A box of a model at rest, in blocks. The feet are at the origin and the nose points to +z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cuboid {
    /// One corner.
    pub corner: [f32; 3],
    /// The three edges that leave that corner.
    pub edges: [[f32; 3]; 3],
    /// Red, green and blue in sRGB.
    pub colour: [u8; 3],
}
