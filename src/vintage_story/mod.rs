//! Vintage Story's entity physics, as pure functions. Velocities are in blocks per 1/60 s.

pub mod climb;
pub mod controlled;
pub mod entity_type;
pub mod input;
pub mod launch;
pub mod modules;
pub mod parameter;
pub mod passive;
pub mod repulse;
pub mod rules;
pub mod step;
pub mod step_player;
pub mod sweep;
pub mod terrain;
