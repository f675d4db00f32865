//! The game's `move`, which mobs, TNT and items share.

use super::fluid::{Bather, Immersion};
use super::rules::Rules;
use super::{collide, nearby};
use crate::arena::vicinity::Vicinity;
use crate::arena::{Arena, Block, Flags, Fluid};
use crate::body::Hitbox;
use crate::math::{Aabb, DVec3, IVec3, dvec3, narrow};

/// What a body with box collision remembers between ticks.
#[derive(Clone, Debug)]
pub struct Mover {
    /// In 1.16 this is the state, and the position follows from it.
    pub bounds: Aabb,
    pub on_ground: bool,
    pub against_wall: bool,
    pub in_cobweb: bool,
    pub fall_distance: f64,
    pub immersion: Immersion,
    /// The block stood on.
    pub(super) support: Option<IVec3>,
    pub(super) lost_support: bool,
    pub(super) vicinity: Vicinity,
    /// True only if the last move is known to have left the box free of blocks.
    pub(super) is_clear: bool,
}

impl Mover {
    pub fn new(feet: DVec3, hitbox: Hitbox, on_ground: bool) -> Self {
        Self {
            bounds: hitbox.at(feet),
            on_ground,
            against_wall: false,
            in_cobweb: false,
            fall_distance: 0.0,
            immersion: Immersion::default(),
            support: None,
            lost_support: false,
            vicinity: Vicinity::default(),
            is_clear: false,
        }
    }
}

/// How a kind of body differs in `move`.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub living: bool,
    pub player: bool,
    pub sneaking: bool,
    pub ignores_cobwebs: bool,
    pub step_height: f32,
}

/// One body in the middle of its tick.
pub struct Moving<'a> {
    pub arena: &'a Arena,
    pub rules: &'a Rules,
    pub state: &'a mut Mover,
    pub position: DVec3,
    pub velocity: DVec3,
    pub hitbox: Hitbox,
    pub traits: Traits,
}

/// What a move did.
#[derive(Clone, Copy)]
pub struct Moved {
    pub from: DVec3,
    pub wanted: DVec3,
    pub made: DVec3,
    /// The fall that it ended, in blocks, or 0.
    pub fell: f64,
}

impl<'a> Moving<'a> {
    /// Runs a rare part of the tick on a copy, so that the usual path can keep the body in registers.
    #[inline(always)]
    pub fn aside<R>(&mut self, part: impl FnOnce(&mut Moving) -> R) -> R {
        #[cold]
        #[inline(never)]
        fn run<R>(part: impl FnOnce(&mut Moving) -> R, copy: &mut Moving) -> R {
            part(copy)
        }
        let mut copy = Moving { state: &mut *self.state, ..*self };
        let result = run(part, &mut copy);
        (self.position, self.velocity) = (copy.position, copy.velocity);
        result
    }

    #[inline(always)]
    pub fn make_move(&mut self) -> Moved {
        let (arena, rules, from) = (self.arena, self.rules, self.position);
        let mut wanted = self.velocity;
        if self.state.in_cobweb {
            wanted *= dvec3(0.25, narrow(0.05), 0.25);
            (self.velocity, self.state.in_cobweb) = (DVec3::ZERO, false);
        }
        if self.traits.sneaking {
            wanted = self.aside(move |body| body.held_by_edge(wanted));
        }
        let made = collide::resolve(arena, rules, self.state, wanted, self.traits.step_height);
        let squared = made.length_squared();
        if squared > 1e-7 || (rules.tiny_moves && wanted.length_squared() - squared < 1e-7) {
            if rules.float_falls
                && squared >= 1.0
                && self.state.fall_distance != 0.0
                && self.aside(move |body| body.breaks_fall(made))
            {
                self.state.fall_distance = 0.0;
            }
            self.shift(made);
        } else if squared > 0.0 {
            self.state.is_clear = false;
        }
        let (hit_x, hit_z) = ((made.x - wanted.x).abs() >= narrow(1e-5), (made.z - wanted.z).abs() >= narrow(1e-5));
        self.state.against_wall = hit_x || hit_z;
        self.state.on_ground = made.y != wanted.y && wanted.y < 0.0;
        if rules.support_cell {
            self.find_support(made);
        }
        let fell = self.count_fall(made.y);
        let (stop_x, stop_z) = match rules.walls_stop_both_axes {
            true => (hit_x, hit_z),
            false => (made.x != wanted.x && made.z == wanted.z, made.z != wanted.z),
        };
        self.velocity.x = if stop_x { 0.0 } else { self.velocity.x };
        self.velocity.z = if stop_z { 0.0 } else { self.velocity.z };
        if made.y != wanted.y {
            self.bounce_or_stop();
        }
        let moved = Moved { from, wanted, made, fell };
        if !rules.late_block_effects {
            self.apply_block_effects(&moved);
        }
        if arena.may_have(Flags::SLOWING) && arena.block_at(self.position).kind() != "water" {
            let factor = f64::from(self.aside(|body| body.factor(|block| block.speed_factor)));
            self.velocity *= dvec3(factor, 1.0, factor);
        }
        moved
    }

    fn held_by_edge(&self, wanted: DVec3) -> DVec3 {
        match self.holds_edge(wanted) {
            true => collide::hold_edge(self.arena, self.rules, &self.state.bounds, wanted, self.traits.step_height),
            false => wanted,
        }
    }

    fn holds_edge(&self, wanted: DVec3) -> bool {
        if !self.rules.edges_hold_in_the_air {
            return self.state.on_ground;
        }
        let (height, fall) = (f64::from(self.traits.step_height), self.state.fall_distance);
        let left = if self.rules.wide_falls { height - fall } else { narrow(height - fall) };
        let near_floor =
            || fall < height && !collide::would_drop(self.arena, self.rules, &self.state.bounds, 0.0, 0.0, left);
        wanted.y <= 0.0 && (self.state.on_ground || near_floor())
    }

    #[inline(always)]
    fn shift(&mut self, by: DVec3) {
        if self.rules.position_is_state {
            self.position += by;
            self.state.bounds = self.hitbox.at(self.position);
        } else {
            let Aabb { min, max } = self.state.bounds.shift(by);
            self.state.bounds = Aabb { min, max };
            self.position = dvec3((min.x + max.x) / 2.0, min.y, (min.z + max.z) / 2.0);
        }
    }

    /// Whether a fast move passes through water, a climbable or a cobweb.
    fn breaks_fall(&self, made: DVec3) -> bool {
        let soft = Flags::CLIMBABLE | Flags::COBWEB;
        let shape = |at, block: &Block| {
            let height = if block.is(soft) { None } else { self.arena.fluid_height(at, Fluid::Water) };
            Aabb { min: DVec3::ZERO, max: dvec3(1.0, height.map_or(1.0, f64::from), 1.0) }
        };
        self.arena.cast_at(self.position, self.position + made, soft | Flags::WATER, shape).is_some()
    }

    /// Finds the water that the box is in, and perhaps the lava, and takes on their currents.
    #[inline(always)]
    pub fn sense_fluids(&mut self, lava_too: bool) {
        let (arena, Mover { bounds, vicinity, immersion, .. }) = (self.arena, &mut *self.state);
        let known_dry = !arena.may_have(Flags::FLUID) || nearby::is_dry(arena, vicinity, bounds);
        let bather = Bather { arena, rules: self.rules, bounds, player: self.traits.player, known_dry };
        immersion.scan(&bather, lava_too, &mut self.velocity);
    }

    #[inline(always)]
    fn count_fall(&mut self, rise: f64) -> f64 {
        if self.traits.living && !self.state.immersion.in_water {
            self.sense_fluids(self.rules.wide_fluids);
            if self.state.immersion.in_water {
                self.state.fall_distance = 0.0;
            }
        }
        let (rules, state) = (self.rules, &mut *self.state);
        if rise < 0.0 {
            if rules.wide_falls {
                state.fall_distance -= if state.immersion.in_water { 0.0 } else { narrow(rise) };
            } else if !state.on_ground {
                state.fall_distance = narrow(state.fall_distance - if rules.float_falls { narrow(rise) } else { rise });
            }
        }
        if state.on_ground { std::mem::take(&mut state.fall_distance) } else { 0.0 }
    }

    #[inline(always)]
    fn bounce_or_stop(&mut self) {
        if !self.is_on_slime() {
            self.velocity.y = 0.0;
        } else if self.velocity.y < 0.0 {
            self.velocity.y = -self.velocity.y * if self.traits.living { 1.0 } else { 0.8 };
        }
    }

    #[inline(always)]
    pub fn is_on_slime(&mut self) -> bool {
        self.arena.may_have(Flags::SLIME)
            && !self.traits.sneaking
            && self.aside(|body| body.landing_block().is(Flags::SLIME))
    }
}
