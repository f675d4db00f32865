//! Minecraft's and Vintage Story's entity physics, tick for tick, in one voxel arena.
//!
//! A [`Scenario`] says what is in the arena, and a [`Sim`] runs it:
//!
//! ```
//! let scenario = tickfall::Scenario::parse(
//!     r#"{ format: 1, spawn: [
//!         { name: "pearl", rules: "minecraft@1.16.1", kind: "ender_pearl", position: [0, 2, 0], velocity: [1, 0.5, 0] },
//!     ] }"#,
//! )?;
//! let mut sim = tickfall::Sim::new(&scenario);
//! sim.run_to(3); // Three steps of 1/60 s are one Minecraft tick.
//! assert_eq!(sim.find("pearl").unwrap().position().x, 1.0);
//! # Ok::<(), tickfall::Error>(())
//! ```
//!
//! An [`Aimer`] finds the angles at which a [`Shot`] hits. With `default-features = false`, none of this
//! needs a renderer.

#![warn(missing_docs)]
// Much of the timeline and of the mod reader serves only the window. The default build checks for dead code.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod arena;
mod body;
mod builds;
mod cli;
mod error;
mod files;
#[cfg(test)]
mod fuzz;
mod math;
mod minecraft;
mod model;
mod mods;
#[cfg(feature = "gui")]
mod record;
mod scenario;
mod sim;
mod solve;
mod text;
mod timeline;
mod trace;
#[cfg(feature = "gui")]
mod ui;
#[cfg(feature = "gui")]
mod view;
mod vintage_story;
mod workbench;

pub use bevy::math::DVec3;
#[doc(hidden)]
pub use cli::main;
pub use error::{Error, Result};
pub use scenario::Scenario;
pub use sim::{Body, Sim};
pub use solve::aim::{Aimer, Obstacle, Solution, Trajectory};
pub use solve::shot::Shot;
#[doc(hidden)]
pub use timeline::slowest_seek;
