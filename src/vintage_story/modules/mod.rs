//! The physics modules of `controlledphysics`: a component and a formula each.

mod gravity;
mod in_air;
mod in_liquid;
mod knockback;
mod motion_drag;
mod on_ground;
mod wind;

use std::marker::PhantomData;

use bevy::ecs::component::{Component, Mutable};
use bevy::math::Vec3;
pub use gravity::Gravity;
pub use in_air::InAir;
pub use in_liquid::InLiquid;
pub use knockback::Knockback;
pub use motion_drag::MotionDrag;
pub use on_ground::OnGround;
pub use wind::Wind;

use super::controlled::{Contacts, Creature};
use super::input::Input;
use super::rules::{Clock, WorldConfig};
use super::terrain::Terrain;
use crate::body::{Controls, DragFactors, GravityFactor};
use crate::math::{DVec3, narrow};

/// Everything that a module may read.
pub struct Context<'a> {
    pub terrain: Terrain<'a>,
    pub world: &'a WorldConfig,
    pub clock: Clock,
    pub position: &'a DVec3,
    pub creature: &'a Creature,
    pub contacts: &'a Contacts,
    pub controls: &'a Controls,
    pub input: &'a Input,
    pub gravity: &'a GravityFactor,
    pub drag: &'a DragFactors,
}

pub trait Module: Component<Mutability = Mutable> {
    const NAME: &'static str;

    /// The new velocity, or `None` if the module does not run in this tick.
    fn apply(&mut self, context: &Context, velocity: DVec3) -> Option<DVec3>;
}

/// What module `M` added to the velocity in the last tick, if it ran. Only the inspector reads it.
#[derive(Component, Clone, Debug)]
pub struct Effect<M: Module>(pub Option<Vec3>, PhantomData<M>);

impl<M: Module> Default for Effect<M> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

/// Ground or wall friction for a factor. An entity with no `attributes` keeps the game's f32 constant.
#[inline(always)]
fn friction(has_attributes: bool, factor: f64) -> f64 {
    if has_attributes { 0.3 * narrow(factor) } else { narrow(0.3) }
}
