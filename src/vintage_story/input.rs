//! The walk and fly vectors that the modules read.

use bevy::ecs::component::Component;

use super::controlled::Contacts;
use super::entity_type::{EntityType, Habitat};
use super::rules::Clock;
use crate::body::Controls;
use crate::math::{DVec3, dvec3, facing, sign};

/// A creature's controls that only this game has.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Steering {
    pub walk_vector: DVec3,
    pub fly_vector: DVec3,
    /// The walk vector's length when the creature is steered by `forward` and `yaw`.
    pub movespeed: f64,
}

#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Input {
    pub walk: DVec3,
    pub fly: DVec3,
    pub moving: bool,
    pub knockback_pending: bool,
}

impl Input {
    #[inline]
    pub fn of_creature(controls: &Controls, steering: &Steering, entity: &EntityType, contacts: &Contacts) -> Self {
        let (mut walk, mut fly) = (steering.walk_vector, steering.fly_vector);
        if controls.forward != 0.0 || controls.strafe != 0.0 {
            // As the game's AI steers: level at full speed, with the rise on top.
            let ahead = facing(controls.yaw, 0.0);
            let keys = ahead * controls.forward + dvec3(ahead.z, 0.0, -ahead.x) * controls.strafe;
            let rise = match entity.habitat {
                Habitat::Land => 0.0,
                _ => libm::tan(-controls.pitch.to_radians()).clamp(-1.0, 1.0),
            };
            walk = (keys / keys.length().max(1.0)).with_y(rise) * steering.movespeed;
            let paddle = if contacts.hit_horizontally { 0.05 } else { 0.02 };
            fly = if entity.habitat == Habitat::Land { walk.with_y(paddle) } else { walk };
        }
        Self { walk, fly, moving: walk != DVec3::ZERO || fly != DVec3::ZERO, knockback_pending: false }
    }

    pub fn of_player(controls: &Controls) -> Self {
        use std::f64::consts::PI;
        let speed = f64::from(Clock::PLAYER.dt * 1.5);
        let (left, ahead) = (sign(controls.strafe) * speed, sign(controls.forward) * speed);
        let (yaw, pitch) = ((-controls.yaw * PI / 180.0) as f32, (PI + controls.pitch * PI / 180.0) as f32);
        let ((sin, cos), (pitch_sin, pitch_cos)) = (libm::sincos((-yaw).into()), libm::sincos(pitch.into()));
        let walk = dvec3(left * cos - ahead * sin, 0.0, left * sin + ahead * cos);
        Self {
            walk: if left != 0.0 && ahead != 0.0 { walk * (1.0 / 2f64.sqrt()) } else { walk },
            fly: dvec3(left * cos + ahead * pitch_cos * sin, ahead * pitch_sin, left * sin - ahead * pitch_cos * cos),
            moving: left != 0.0 || ahead != 0.0,
            knockback_pending: false,
        }
    }
}
