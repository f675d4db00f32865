//! TNT, falling blocks, items and bobbers: gravity, then a move with box collision, then drag.

use bevy::ecs::component::Component;

use super::mover::{Mover, Moving, Traits};
use super::rules::Rules;
use crate::arena::Arena;
use crate::body::Hitbox;
use crate::math::{DVec3, dvec3, horizontal_squared, narrow};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    Tnt,
    FallingBlock,
    Item,
    FishingBobber,
}

impl ObjectKind {
    pub const ALL: [Self; 4] = [Self::Tnt, Self::FallingBlock, Self::Item, Self::FishingBobber];

    pub fn id(self) -> &'static str {
        ["tnt", "falling_block", "item", "fishing_bobber"][self as usize]
    }

    /// Whether projectiles can hit it.
    pub fn is_block(self) -> bool {
        matches!(self, Self::Tnt | Self::FallingBlock)
    }

    pub fn hitbox(self) -> Hitbox {
        let side = if self.is_block() { 0.98 } else { 0.25 };
        Hitbox { width: side, height: side }
    }

    pub fn eye(self) -> f32 {
        if self == Self::Tnt { 0.0 } else { 0.85 * self.hitbox().height }
    }
}

#[derive(Component, Clone, Debug)]
pub struct Object {
    pub rules: &'static Rules,
    pub kind: ObjectKind,
    pub mover: Mover,
    /// TNT explodes in this tick of its life.
    pub fuse: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Stays,
    Removed,
    Explodes,
}

const ON_LANDING: DVec3 = dvec3(0.7, -0.5, 0.7);

impl Object {
    /// Runs the object's tick number `age`, counted from 1.
    pub fn tick(&mut self, arena: &Arena, age: u32, position: &mut DVec3, velocity: &mut DVec3) -> Fate {
        let (rules, hitbox, traits) = (self.rules, self.kind.hitbox(), Traits::default());
        let body = &mut Moving {
            arena,
            rules,
            state: &mut self.mover,
            position: *position,
            velocity: *velocity,
            hitbox,
            traits,
        };
        let fate = match self.kind {
            ObjectKind::Tnt => tnt(body, age >= self.fuse),
            ObjectKind::FallingBlock => falling_block(body, age),
            ObjectKind::Item => item(body, age),
            ObjectKind::FishingBobber => bobber(body),
        };
        (*position, *velocity) = (body.position, body.velocity);
        fate
    }
}

fn make_move(body: &mut Moving) {
    let moved = body.make_move();
    if body.rules.late_block_effects {
        body.apply_block_effects(&moved);
    }
}

fn drift(body: &mut Moving) {
    body.sense_fluids(true);
}

fn tnt(body: &mut Moving, fuse_out: bool) -> Fate {
    body.velocity.y -= 0.04;
    make_move(body);
    body.velocity *= 0.98;
    if body.state.on_ground {
        body.velocity *= ON_LANDING;
    }
    if fuse_out {
        return Fate::Explodes;
    }
    drift(body);
    Fate::Stays
}

fn falling_block(body: &mut Moving, age: u32) -> Fate {
    body.velocity.y -= 0.04;
    make_move(body);
    if body.state.on_ground {
        body.velocity *= ON_LANDING;
    }
    body.velocity *= 0.98;
    if body.state.on_ground || age > 600 { Fate::Removed } else { Fate::Stays }
}

fn item(body: &mut Moving, age: u32) -> Fate {
    drift(body);
    let fluid = body.state.immersion;
    let wet = fluid.in_water && fluid.water_depth > narrow(0.1);
    if wet || (fluid.in_lava && fluid.lava_depth > narrow(0.1)) {
        let (drag, rise) = (narrow(if wet { 0.99 } else { 0.95 }), body.velocity.y);
        body.velocity *= dvec3(drag, 1.0, drag);
        body.velocity.y += if rise < narrow(0.06) { narrow(5e-4) } else { 0.0 };
    } else {
        body.velocity.y -= 0.04;
    }
    let resting = body.state.on_ground && horizontal_squared(body.velocity) <= narrow(1e-5);
    if !resting || age.is_multiple_of(4) {
        make_move(body);
        let friction = if body.state.on_ground { body.block_under(narrow(0.999_999)).slipperiness } else { 1.0 };
        let drag = f64::from(friction * 0.98);
        body.velocity *= dvec3(drag, 0.98, drag);
    }
    // The game looks for fluid at both ends of an item's tick, so currents push it twice.
    drift(body);
    if age >= 6000 { Fate::Removed } else { Fate::Stays }
}

fn bobber(body: &mut Moving) -> Fate {
    body.velocity.y -= 0.03;
    make_move(body);
    if body.state.on_ground || body.state.against_wall {
        body.velocity = DVec3::ZERO;
    }
    body.velocity *= 0.92;
    Fate::Stays
}
