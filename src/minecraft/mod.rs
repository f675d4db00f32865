//! Minecraft Java's entity physics, as pure functions. Units are blocks and ticks.

pub mod block_effects;
mod collide;
pub mod explosion;
pub mod fluid;
pub mod input;
pub mod kind;
pub mod launch;
pub mod life;
pub mod living;
pub mod mob;
pub mod mover;
mod nearby;
pub mod object;
pub mod projectile;
mod projectile_kind;
pub mod rules;
pub mod sine;
pub mod solids;
pub mod target;
mod travel;
mod underfoot;
