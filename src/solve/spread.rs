//! Many seeded shots with the game's own inaccuracy.

use super::flight::Ground;
use super::shot::{OPEN_AIR, Shot};
use crate::body::BodyId;
use crate::error::{Error, Result};
use crate::math::{Aabb, DVec3, Stream};
use crate::minecraft::target::Target;
use crate::sim::map_in_parallel;

pub const MAX_SHOTS: u32 = 10_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub point: DVec3,
    pub tick: u32,
    pub hit: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Cloud {
    /// In shot order.
    pub landings: Vec<Landing>,
}

/// Fires `shot`, which is already aimed and has its inaccuracy, at a standing box. `progress` gets each finished count.
pub fn spread(
    shot: &Shot,
    target: Aabb,
    ground: &Ground,
    (shots, seed): (u32, u64),
    progress: impl Fn(u64) + Sync,
) -> Result<Cloud> {
    if !shot.game.is_minecraft() {
        return Err(Error::new("Vintage Story's aiming error is not simulated").help("use Minecraft's rules"));
    } else if !(1..=MAX_SHOTS).contains(&shots) {
        return Err(Error::new(format!("{shots} shots is outside the limit of 1 to 10,000,000")));
    }
    let targets =
        [Target { id: BodyId(0), bounds: target, feet: target.centre().with_y(target.min.y), can_be_hurt: true }];
    let arena = ground.arena.as_deref().unwrap_or(&OPEN_AIR);
    let lowest = arena.bounds().map_or(target.min.y, |bounds| bounds.min.y.min(target.min.y)) - 16.0;
    let fire = |number: &u32| {
        let launch = shot.launcher.fire(shot.from, || Stream::new(seed, (*number).into()));
        let mut last = Landing { point: launch.0, tick: 0, hit: false };
        let ending = shot.fly(launch, arena, &targets, |tick, from, to| {
            let crossing = ground.crossing(from, to);
            last = Landing { point: crossing.map_or(to, |share| from + (to - from) * share), tick, hit: false };
            crossing.is_none() && (to.y > lowest || to.y > from.y)
        });
        // The margin round a body reaches below the floor, where nothing can hit it.
        let hit =
            ending.is_some_and(|ending| ending.cell.is_none() && ending.point.distance_squared(last.point) < 1e-12);
        Landing { hit, ..last }
    };
    let numbers: Vec<u32> = (0..shots).collect();
    let pieces = map_in_parallel(&numbers, 2048, |piece| {
        let landings: Vec<Landing> = piece.iter().map(fire).collect();
        progress(piece.len() as u64);
        landings
    });
    Ok(Cloud { landings: pieces.concat() })
}

impl Cloud {
    pub fn hits(&self) -> usize {
        self.landings.iter().filter(|landing| landing.hit).count()
    }

    pub fn chance(&self) -> f64 {
        self.hits() as f64 / self.landings.len() as f64
    }

    /// Wilson's 95% interval for the chance.
    pub fn interval(&self) -> [f64; 2] {
        const Z: f64 = 1.959_964;
        let (count, chance) = (self.landings.len() as f64, self.chance());
        let half = Z * (chance * (1.0 - chance) / count + Z * Z / (4.0 * count * count)).sqrt();
        [-half, half].map(|half| ((chance + Z * Z / (2.0 * count) + half) / (1.0 + Z * Z / count)).clamp(0.0, 1.0))
    }

    /// The mean landing point, and the standard deviation on each axis.
    pub fn centre_and_deviation(&self) -> (DVec3, DVec3) {
        let mean = |of: &dyn Fn(DVec3) -> DVec3| {
            self.landings.iter().map(|landing| of(landing.point)).sum::<DVec3>() / self.landings.len() as f64
        };
        let centre = mean(&|point| point);
        (centre, mean(&|point| (point - centre) * (point - centre)).map(f64::sqrt))
    }

    pub fn describe(&self) -> String {
        let ([low, high], chance) = (self.interval().map(|end| end * 100.0), self.chance() * 100.0);
        format!("{} of {} hit: {chance:.1}% (95% interval {low:.1} to {high:.1})", self.hits(), self.landings.len())
    }
}
