//! Measuring a Vintage Story entity by simulating it, and solving for the value that gives a figure.

pub mod course;
mod figure;
mod ledges;
mod report;
mod tune;

pub use figure::Figure;
pub use report::Report;
pub use tune::{Tuning, sweep, tune};

use std::sync::Arc;

use crate::math::DVec3;
use crate::mods::to_json;
use crate::scenario::{Control, Game, Spawn};
use crate::vintage_story::entity_type::EntityType;

/// An entity on trial, at one gait and under one profile.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub entity: EntityType,
    pub game: Game,
    pub movespeed: f64,
}

impl Subject {
    /// At its fastest gait.
    pub fn new(entity: EntityType) -> Self {
        let fastest = entity.gaits.iter().map(|gait| gait.movespeed).reduce(f64::max);
        Self { movespeed: fastest.unwrap_or(entity.usual_movespeed()), game: Game::VINTAGE_STORY, entity }
    }

    /// Makes spawns of the entity that share one copy of it.
    fn spawner(&self) -> impl Fn(&str, DVec3, Vec<Control>) -> Spawn {
        let (entity, game) = (Some(Arc::new(to_json(&self.entity))), self.game);
        move |name, position, controls| Spawn { entity: entity.clone(), controls, ..Spawn::new(name, game, position) }
    }

    /// Ticks in a second.
    fn rate(&self) -> u32 {
        if self.entity.is_player() { 60 } else { 30 }
    }

    /// Walks along +x from the start, at `movespeed`.
    fn walk(&self, movespeed: f64) -> Control {
        Control { forward: Some(1.0), yaw: Some(-90.0), movespeed: Some(movespeed), ..Control::default() }
    }

    /// Lets go after `seconds`.
    fn stop(&self, seconds: f64) -> Control {
        Control { tick: Some((seconds * f64::from(self.rate())) as u32 + 1), forward: Some(0.0), ..Control::default() }
    }

    /// Whole blocks from a lane's middle to its edge.
    fn half_lane(&self) -> i32 {
        (self.entity.collision_box[0] / 2.0).ceil() as i32 + 1
    }
}
