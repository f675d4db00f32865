//! The highest ledge that a creature walks up, and why the next one stops it.

use super::Subject;
use crate::error::Result;
use crate::math::{IVec3, dvec3, ivec3, rounded};
use crate::scenario::{ArenaSpec, BlockSpec, Edit, Fill, Scenario, Spec};
use crate::sim::Sim;
use crate::vintage_story::entity_type::Habitat;
use crate::vintage_story::parameter::Parameter;

/// Seconds that a creature gets for a ledge.
const PATIENCE: u32 = 3;

/// Stone of `height` over the floor between two corners, whose y is ignored.
pub fn add_ledge(arena: &mut ArenaSpec, from: IVec3, to: IVec3, height: f64) {
    let (whole, part) = (height.floor() as i32, height.fract());
    arena.fill.extend((whole > 0).then(|| Fill::new(from.with_y(0), to.with_y(whole - 1), "stone_bricks")));
    if part > 0.0 {
        let name = format!("ledge {}", rounded(part, 5));
        arena.blocks.insert(name.clone(), BlockSpec::slab(part));
        arena.fill.push(Fill::new(from.with_y(whole), to.with_y(whole), name));
    }
}

pub fn measure(subject: &Subject) -> Result<(Option<f64>, Option<String>)> {
    let entity = &subject.entity;
    match entity.habitat {
        Habitat::Air => {
            return Ok((None, Some("with habitat Air it never stands on the ground, so it never steps".into())));
        }
        Habitat::Underwater => return Ok((None, Some("the game lets nothing with habitat Underwater step".into()))),
        _ => {}
    }
    let ([width, tall], limit) = (entity.collision_box.map(f64::from), entity.parameters[Parameter::StepHeight]);
    // No creature sees a top beyond the cell that its head is in; the player's sensor does.
    let most = if entity.is_player() { limit.min(8.0) } else { limit.min(tall.floor() + 1.5) } + 0.125;
    let stride = (most / 3.0).ceil() / 16.0;
    let mut heights: Vec<f64> = (1..=(most / stride).ceil() as u32).map(|count| f64::from(count) * stride).collect();
    // Just under, because the game rounds heights to f32.
    heights.extend((0.001..most).contains(&limit).then_some(limit - 2e-5));
    heights.sort_by(f64::total_cmp);

    let (half, spawn, mut spec) =
        (subject.half_lane(), subject.spawner(), Spec { entity_collisions: Some(false), ..Spec::default() });
    let middle = |lane: usize| lane as i32 * (2 * half + 1);
    spec.arena.fill.push(Fill::new([-2 * half, -1, -half], [2 * half + 8, -1, middle(heights.len())], "stone"));
    for (lane, height) in heights.iter().enumerate() {
        add_ledge(
            &mut spec.arena,
            ivec3(0, 0, middle(lane) - half),
            ivec3(2 * half + 8, 0, middle(lane) + half),
            *height,
        );
        spec.spawn.push(spawn(
            &lane.to_string(),
            dvec3(-width / 2.0 - 0.1, 0.0, f64::from(middle(lane)) + 0.5),
            vec![subject.walk(subject.movespeed)],
        ));
    }
    let (mut sim, mut climbed) = (Sim::new(&Scenario::from_spec(spec)?), vec![false; heights.len()]);
    for tenth in 1..=10 * PATIENCE {
        sim.run_to(tenth * 6);
        let is_up = |body: &crate::sim::Body| {
            body.position().x + width / 2.0 > 0.01 && body.position().y > heights[body.id().0 as usize] - 0.001
        };
        for (lane, body) in
            sim.unordered().filter(is_up).map(|body| (body.id().0 as usize, body.name())).collect::<Vec<_>>()
        {
            climbed[lane] = true;
            sim.apply(&Edit::Remove { body })?;
        }
    }
    let Some(failed) = climbed.iter().position(|climbed| !climbed) else {
        let why = if entity.can_climb && entity.can_climb_anywhere {
            "it climbs any wall"
        } else {
            "it got up every ledge that was tried"
        };
        return Ok((heights.last().copied(), Some(why.into())));
    };
    let refusal = sim.details(crate::body::BodyId(failed as u32)).and_then(|details| details.refusal);
    let cause = match refusal {
        _ if heights[failed] > limit => "the ledge is above stepHeight".to_owned(),
        Some(refusal) => refusal.to_string(),
        None => format!("it did not get up within {PATIENCE} s"),
    };
    let highest = failed.checked_sub(1).map_or(0.0, |last| rounded(heights[last], 4));
    Ok((Some(highest), Some(format!("ledge {}, stepHeight {limit}: {cause}", rounded(heights[failed], 4)))))
}
