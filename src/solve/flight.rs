//! Any one body's path, from a scratch simulation.

use std::sync::Arc;

use super::shot::MAX_TICKS;
use crate::arena::Arena;
use crate::error::Result;
use crate::math::DVec3;
use crate::minecraft::kind::Kind;
use crate::scenario::{Scenario, Spawn, Species};
use crate::sim::{Happening, Sim};

/// Whether it speeds up by itself, so that its flight is not linear in its launch.
pub fn has_thrust(kind: Kind) -> bool {
    matches!(kind, Kind::Projectile(kind) if kind.has_thrust())
}

/// A distance for people, with an exponent only where it is too small to matter in the game.
pub fn in_blocks(distance: f64) -> String {
    match distance {
        ..1e-6 => format!("{distance:.1e} blocks"),
        ..1e-3 => format!("{} blocks", format!("{distance:.7}").trim_end_matches('0')),
        _ => format!("{distance:.3} blocks"),
    }
}

/// What ends a flight.
#[derive(Clone, Default)]
pub struct Ground {
    pub arena: Option<Arc<Arena>>,
    /// The height of an endless floor.
    pub floor: Option<f64>,
}

impl Ground {
    /// The share of a segment at which it comes down through the floor.
    #[inline]
    pub fn crossing(&self, from: DVec3, to: DVec3) -> Option<f64> {
        self.floor.filter(|floor| from.y >= *floor && to.y < *floor).map(|floor| (from.y - floor) / (from.y - to.y))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Flight {
    /// From tick 0.
    pub positions: Vec<DVec3>,
    pub velocities: Vec<DVec3>,
    pub landing: Option<Landing>,
}

#[derive(Clone, Debug)]
pub struct Landing {
    pub point: DVec3,
    /// In ticks, with a fraction.
    pub time: f64,
    pub block: Option<String>,
}

impl Landing {
    pub fn tick(&self) -> u32 {
        self.time.ceil() as u32
    }
}

impl Flight {
    pub fn of(spawn: Spawn, ground: &Ground) -> Result<Self> {
        Self::lasting(spawn, ground, MAX_TICKS)
    }

    pub fn lasting(spawn: Spawn, ground: &Ground, ticks: u32) -> Result<Self> {
        let scenario = Scenario::alone(spawn, ground.arena.as_ref())?;
        let (mut sim, mut flight, period) =
            (Sim::new(&scenario), Self::default(), scenario.blueprints[0].species.period());
        for tick in 0..=ticks {
            sim.run_to(tick * period);
            let Some(body) = sim.bodies().chain(sim.departed()).next() else { break };
            let (from, mut to) = (flight.positions.last().copied().unwrap_or(body.position()), body.position());
            let speed = flight.velocities.last().map_or(0.0, |velocity: &DVec3| velocity.length());
            let hit = sim.events().iter().find_map(|event| {
                if let Happening::HitBlock(cell) = event.what { Some((event.position, cell)) } else { None }
            });
            flight.velocities.push(body.velocity());
            flight.positions.push(to);
            let (mut share, mut block) = (ground.crossing(from, to), None);
            if let Some((point, cell)) = hit {
                (to, block) = (point, cell.map(|cell| sim.arena().block(cell).name.to_string()));
                share = Some((from.distance(point) / speed.max(1e-9)).clamp(1e-9, 1.0));
            } else if let Some((part, floor)) = share.zip(ground.floor) {
                // A point stops where it meets the floor. A box comes down first, then makes all of its move across.
                let is_point = matches!(body.species(), Species::Projectile { .. });
                (to, share) = if is_point { (from + (to - from) * part, share) } else { (to.with_y(floor), Some(1.0)) };
            } else if body.on_ground() || body.state.stuck {
                share = Some(1.0);
            }
            if let Some(share) = share.filter(|_| tick > 0) {
                flight.landing = Some(Landing { point: to, time: f64::from(tick - 1) + share, block });
                break;
            }
        }
        Ok(flight)
    }

    /// Between ticks, the path is a straight segment.
    pub fn at(&self, time: f64) -> DVec3 {
        let point = |tick: usize| self.positions[tick.min(self.positions.len() - 1)];
        point(time as usize) + (point(time as usize + 1) - point(time as usize)) * time.fract()
    }

    /// The positions up to the landing, for drawing.
    pub fn path(&self) -> Vec<DVec3> {
        let mut path = self.positions.clone();
        path.last_mut().zip(self.landing.as_ref()).into_iter().for_each(|(last, landing)| *last = landing.point);
        path
    }
}
