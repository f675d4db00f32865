//! A weapon in a shooter's hands, which can be fired in a plain loop with no ECS world.

use std::sync::LazyLock;

use crate::arena::Arena;
use crate::error::{Error, Result};
use crate::math::{DVec3, IVec3, Stream, cell};
use crate::minecraft::projectile::{Phase, Struck};
use crate::minecraft::target::{NO_TARGETS, Target};
use crate::scenario::{Blueprint, Entities, Game, LaunchSpec, Launcher, Spawn, Species};
use crate::vintage_story::passive::Passive;
use crate::vintage_story::rules::WorldConfig;
use crate::vintage_story::terrain::{ORIGIN, Terrain};

/// The longest flight that a solver looks at.
pub const MAX_TICKS: u32 = 1200;
pub static OPEN_AIR: LazyLock<Arena> = LazyLock::new(Arena::default);

/// A weapon and where it is fired from.
#[derive(Clone, Debug)]
pub struct Shot {
    pub(crate) spawn: Spawn,
    pub(crate) game: Game,
    pub(crate) species: Species,
    pub(crate) launcher: Launcher,
    /// The shooter's feet.
    pub(crate) from: DVec3,
}

/// Where a flight ended.
#[derive(Clone, Copy, Debug)]
pub struct Ending {
    pub point: DVec3,
    pub tick: u32,
    /// `None` for a body.
    pub cell: Option<IVec3>,
}

impl Shot {
    /// A preset such as `bow`, under rules such as `minecraft@1.20.4`, from a still shooter's feet.
    pub fn new(rules: &str, preset: &str, from: DVec3) -> Result<Self> {
        Self::of(Spawn { launch: Some(Box::new(LaunchSpec::of(preset))), ..Spawn::new("shot", rules.parse()?, from) })
    }

    /// The same shot from a moving shooter. The velocity is in blocks per tick.
    pub fn moving(&self, velocity: DVec3, on_ground: bool) -> Result<Self> {
        self.with(|launch| {
            (launch.shooter_velocity, launch.shooter_on_ground) = (Some(velocity.into()), Some(on_ground))
        })
    }

    /// The same bow, drawn for 3 to 20 ticks.
    pub fn drawn_for(&self, ticks: u32) -> Result<Self> {
        self.with(|launch| launch.charge_ticks = Some(ticks))
    }

    pub(crate) fn with(&self, change: impl FnOnce(&mut LaunchSpec)) -> Result<Self> {
        let mut spawn = self.spawn.clone();
        change(spawn.launch.get_or_insert_default());
        Self::of(spawn)
    }

    pub(crate) fn of(spawn: Spawn) -> Result<Self> {
        let Blueprint { game, species, launcher, position, .. } = Blueprint::of(&spawn, &mut Entities::default())?;
        let launcher = *launcher.ok_or_else(|| Error::new("a shot needs a preset or a speed"))?;
        Ok(Self { spawn, game, species, launcher, from: position })
    }

    /// Ticks in a second.
    pub(crate) fn rate(&self) -> f64 {
        60.0 / f64::from(self.species.period())
    }

    /// The start and velocity for these angles, with no spread.
    #[inline]
    pub(crate) fn fire(&self, yaw: f64, pitch: f64) -> (DVec3, DVec3) {
        let mut launcher = self.launcher.aimed(yaw, pitch);
        if let Launcher::Minecraft(launch) = &mut launcher {
            launch.inaccuracy = 0.0;
        }
        launcher.fire(self.from, || Stream::new(0, 0))
    }

    /// Flies until something is hit or `each`, which is given a tick and its segment, returns false.
    #[inline(always)]
    pub(crate) fn fly(
        &self,
        (mut position, mut velocity): (DVec3, DVec3),
        arena: &Arena,
        targets: &[Target],
        mut each: impl FnMut(u32, DVec3, DVec3) -> bool,
    ) -> Option<Ending> {
        let Species::Projectile { projectile, .. } = &self.species else {
            return self.fly_passive(position, velocity, arena, &mut each);
        };
        let mut projectile = projectile.clone();
        for tick in 1..MAX_TICKS + 1 {
            let from = position;
            if let Some(impact) = projectile.tick(arena, targets, tick, &mut position, &mut velocity) {
                each(tick, from, impact.point);
                let cell = if let Struck::Block(hit) = impact.struck { Some(hit.cell) } else { None };
                return Some(Ending { point: impact.point, tick, cell });
            } else if projectile.phase != Phase::Flying {
                return Some(Ending { point: from, tick, cell: Some(cell(from)) });
            } else if !each(tick, from, position) {
                break;
            }
        }
        None
    }

    fn fly_passive(
        &self,
        start: DVec3,
        mut velocity: DVec3,
        arena: &Arena,
        each: &mut dyn FnMut(u32, DVec3, DVec3) -> bool,
    ) -> Option<Ending> {
        let Species::Passive { entity, density, .. } = &self.species else { return None };
        let mut position = start + ORIGIN;
        let mut passive = Passive::new(entity.clone(), *density, Terrain(arena), position);
        for tick in 1..=MAX_TICKS {
            let from = position - ORIGIN;
            passive.tick(Terrain(arena), &WorldConfig::default(), &mut position, &mut velocity);
            let point = position - ORIGIN;
            let go_on = each(tick, from, point);
            if passive.stuck || passive.touched {
                let (near, mut nearest) = (entity.hitbox().at(point).grow(0.6), (f64::MAX, cell(point)));
                arena.solids(cell(near.min), cell(near.max), |at, _| {
                    let distance = (at.as_dvec3() + 0.5).distance_squared(point);
                    nearest = if distance < nearest.0 { (distance, at) } else { nearest };
                });
                return Some(Ending { point, tick, cell: Some(nearest.1) });
            } else if !go_on {
                break;
            }
        }
        None
    }

    /// The position after each tick, from the start to the hit, or to `depth` below the start.
    pub(crate) fn path(&self, yaw: f64, pitch: f64, arena: &Arena, depth: f64) -> (Vec<DVec3>, Option<Ending>) {
        let launch = self.fire(yaw, pitch);
        let mut path = vec![launch.0];
        let ending = self.fly(launch, arena, NO_TARGETS, |_, _, to| {
            path.push(to);
            to.y > launch.0.y - depth
        });
        (path, ending)
    }
}
