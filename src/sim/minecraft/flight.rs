//! Projectiles that can hit no body, a piece of their columns at a time.

use bevy::ecs::prelude::*;
use itertools::izip;
use smallvec::SmallVec;

use super::motion::{Moving, report_flight};
use crate::arena::Arena;
use crate::body::{Position, Previous, Velocity};
use crate::minecraft::life::Life;
use crate::minecraft::projectile::{Phase, Projectile};
use crate::minecraft::target::NO_TARGETS;
use crate::sim::Stage;
use crate::sim::columns::{PIECE, pieces};
use crate::sim::event::Outbox;
use crate::sim::parallel::{Work, each_piece};

pub fn fly_projectiles(
    stage: Res<Stage>,
    outbox: Res<Outbox>,
    mut projectiles: Query<(Moving, &mut Projectile, &mut Life)>,
) {
    let (arena, outbox) = (&*stage.arena, &*outbox);
    let tables = projectiles.contiguous_iter_mut().expect("bodies are stored in tables");
    let rows = tables.flat_map(|((identities, positions, previous, velocities), projectiles, lives)| {
        let motions = izip!(identities.chunks(PIECE), pieces(positions), pieces(previous), pieces(velocities));
        izip!(motions, pieces(projectiles), pieces(lives))
    });
    each_piece(rows.collect(), Work::Light, |((identities, positions, previous, velocities), projectiles, lives)| {
        let mut ended = SmallVec::<[_; 32]>::new();
        for row in fly_freely(arena, positions, previous, velocities, projectiles, lives) {
            let (position, velocity) = (&mut positions[row].0, &mut velocities[row].0);
            let fly =
                |projectile: &mut Projectile| projectile.fly_among_things(arena, NO_TARGETS, 0, position, velocity);
            let impact = lives[row].tick(&mut projectiles[row], fly);
            if impact.is_some() || projectiles[row].phase == Phase::Removed {
                ended.push((row, impact));
            }
        }
        // Afterwards, so that the waits for ids that are in no cache overlap.
        if !ended.is_empty() {
            let mail = &mut outbox.open();
            for (row, impact) in &ended {
                report_flight(mail, identities[*row].id, projectiles[*row].phase, impact.as_ref());
            }
        }
    });
}

/// Ticks those that rest or meet nothing, and gives the rows of the others. Of one that rests, it reads only `lives`.
#[inline(never)]
fn fly_freely(
    arena: &Arena,
    positions: &mut [Position],
    previous: &mut [Previous],
    velocities: &mut [Velocity],
    projectiles: &mut [Projectile],
    lives: &mut [Life],
) -> SmallVec<[usize; 64]> {
    // With equal lengths, one test of a row serves every column.
    let (count, mut others) = (lives.len(), SmallVec::new());
    let (positions, previous) = (&mut positions[..count], &mut previous[..count]);
    let (velocities, projectiles) = (&mut velocities[..count], &mut projectiles[..count]);
    for (run, lives) in lives.chunks_mut(64).enumerate() {
        let mut awake = Life::pass_rests(lives);
        while awake != 0 {
            let row = run * 64 + awake.trailing_zeros() as usize;
            awake &= awake - 1;
            let (projectile, position) = (&mut projectiles[row], &mut positions[row].0);
            previous[row].0 = *position;
            if !(projectile.phase == Phase::Flying && projectile.fly_freely(arena, position, &mut velocities[row].0)) {
                others.push(row);
            }
        }
    }
    others
}
