//! From held keys to the input that travel accelerates by, and a player's pose.

use super::rules::Rules;
use super::solids::{EPSILON, is_free};
use crate::arena::Arena;
use crate::body::Hitbox;
use crate::math::DVec3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pose {
    #[default]
    Standing,
    Crouching,
    /// Swimming too.
    Crawling,
}

impl Pose {
    #[inline(always)]
    pub fn hitbox(self) -> Hitbox {
        static HEIGHTS: [f32; 3] = [1.8, 1.5, 0.6];
        Hitbox { width: 0.6, height: HEIGHTS[self as usize] }
    }

    pub fn eye(self) -> f32 {
        [1.62, 1.27, 0.4][self as usize]
    }

    pub fn fits(self, arena: &Arena, feet: DVec3) -> bool {
        is_free(arena, &self.hitbox().at(feet).grow(-EPSILON))
    }
}

/// A player's strafe and forward input from its keys, with `slowdown` for sneaking.
#[inline(always)]
pub fn player_input(rules: &Rules, strafe: f32, forward: f32, slowdown: f32) -> (f32, f32) {
    if !rules.square_input {
        return (strafe * slowdown * 0.98, forward * slowdown * 0.98);
    }
    if (strafe == 0.0 && forward == 0.0) || slowdown == 0.0 {
        return (0.0, 0.0);
    }
    let keys = (strafe * strafe + forward * forward).sqrt();
    let (strafe, forward) = (strafe / keys * 0.98 * slowdown, forward / keys * 0.98 * slowdown);
    let length = (strafe * strafe + forward * forward).sqrt();
    let (strafe, forward) = (strafe * (1.0 / length), forward * (1.0 / length));
    let ratio = strafe.abs().min(forward.abs()) / strafe.abs().max(forward.abs());
    let to_square = (length * (1.0 + ratio * ratio).sqrt()).min(1.0);
    (strafe * to_square, forward * to_square)
}

/// A mob's forward input is its speed, so its acceleration goes as the square.
#[inline(always)]
pub fn mob_input(rules: &Rules, speed: f32) -> f32 {
    if rules.square_input { speed } else { speed * 0.98 }
}
