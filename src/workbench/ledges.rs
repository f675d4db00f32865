//! The highest ledge that a creature walks up, and why the next one stops it.

use super::Subject;
use crate::error::Result;
use crate::math::{IVec3, dvec3, ivec3, rounded};
use crate::scenario::{ArenaSpec, BlockSpec, Edit, Fill, Scenario, Spec};
use crate::sim::Sim;
use crate::vintage_story::entity_type::Habitat;
use crate::vintage_story::parameter::Parameter;
use crate::vintage_story::step::Refusal;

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

/// What keeps a creature from going higher.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Nature(&'static str),
    /// The first that it failed at. `reached` is whether it came up to that ledge.
    Ledge {
        height: f64,
        reached: bool,
        refusal: Option<Refusal>,
    },
}

pub fn measure(subject: &Subject) -> Result<(Option<f64>, Limit)> {
    let entity = &subject.entity;
    match entity.habitat {
        Habitat::Air => {
            return Ok((None, Limit::Nature("with habitat Air it never stands on the ground, so it never steps")));
        }
        Habitat::Underwater => return Ok((None, Limit::Nature("the game lets nothing with habitat Underwater step"))),
        _ => {}
    }
    let (tall, limit) = (f64::from(entity.collision_box[1]), entity.parameters[Parameter::StepHeight]);
    // No creature sees a top beyond the cell that its head is in; the player's sensor does.
    let most = if entity.is_player() { limit.min(8.0) } else { limit.min(tall.floor() + 1.5) } + 0.125;
    let stride = (most / 3.0).ceil() / 16.0;
    let mut heights: Vec<f64> = (1..=(most / stride).ceil() as u32).map(|count| f64::from(count) * stride).collect();
    // Just under, because the game rounds heights to f32.
    heights.extend((0.001..most).contains(&limit).then_some(limit - 2e-5));
    heights.sort_by(f64::total_cmp);
    Ok(match first_failure(subject, &heights)? {
        Some((failed, limit)) => (Some(failed.checked_sub(1).map_or(0.0, |last| rounded(heights[last], 4))), limit),
        None if entity.can_climb && entity.can_climb_anywhere => {
            (heights.last().copied(), Limit::Nature("it climbs any wall"))
        }
        None => (heights.last().copied(), Limit::Nature("it got up every ledge that was tried")),
    })
}

/// Walks at a ledge of each height.
fn first_failure(subject: &Subject, heights: &[f64]) -> Result<Option<(usize, Limit)>> {
    let width = f64::from(subject.entity.collision_box[0]);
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
    Ok(climbed.iter().position(|climbed| !climbed).map(|failed| {
        let id = crate::body::BodyId(failed as u32);
        let reached = sim.body(id).is_some_and(|body| body.position().x + width / 2.0 > -0.02);
        let refusal = sim.details(id).and_then(|details| details.refusal);
        (failed, Limit::Ledge { height: heights[failed], reached, refusal })
    }))
}

impl Limit {
    /// The cause, with a cure if one is found. A cure is named only after it was tried on that ledge.
    pub fn explain(self, subject: &Subject) -> String {
        let (height, reached, refusal) = match self {
            Self::Nature(why) => return why.into(),
            Self::Ledge { height, reached, refusal } => (height, reached, refusal),
        };
        let (entity, values) = (&subject.entity, &subject.entity.parameters);
        let (tall, limit, lift) =
            (rounded(entity.collision_box[1].into(), 4), values[Parameter::StepHeight], values[Parameter::StepUpSpeed]);
        let cure = |tries: &[f64], change: fn(&mut Subject, f64)| {
            tries.iter().copied().find(|value| {
                let mut changed = subject.clone();
                change(&mut changed, *value);
                first_failure(&changed, &[height]).is_ok_and(|failure| failure.is_none())
            })
        };
        let taller = || {
            let tries = [1.0, 1.1, 2.0, 2.1].map(|more| tall.floor() + more);
            cure(&tries, |subject, tall| subject.entity.collision_box[1] = tall as f32)
        };
        let faster = || {
            let tries = [0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0];
            let tries = &tries[tries.partition_point(|value| *value <= lift)..];
            cure(tries, |subject, lift| subject.entity.set(Parameter::StepUpSpeed, lift))
        };
        let cause = match refusal {
            _ if height > limit => "the ledge is above stepHeight".to_owned(),
            Some(refusal @ Refusal::NoRoom { .. }) if let Some(enough) = taller() => format!(
                "its box, {tall} tall, is too short, whatever stepHeight is: {refusal}. A box {enough} tall gets up"
            ),
            Some(refusal) => refusal.to_string(),
            None if !reached => {
                format!("at movespeed {} it does not reach the ledge in {PATIENCE} s", subject.movespeed)
            }
            None if let Some(enough) = faster() => format!(
                "it starts up, but stepUpSpeed {lift} lifts it too slowly against gravityFactor {}. With stepUpSpeed {enough} it gets up",
                values[Parameter::GravityFactor]
            ),
            None => format!("it did not get up within {PATIENCE} s, and a higher stepUpSpeed does not help"),
        };
        format!("ledge {}, stepHeight {limit}: {cause}", rounded(height, 4))
    }
}

#[cfg(test)]
mod tests {
    use crate::vintage_story::parameter::Parameter;
    use crate::workbench::{Report, Subject};

    #[test]
    fn a_failed_step_names_its_cause_and_a_cure() {
        for (parameter, value, words) in [
            (Parameter::StepHeight, 2.8, "0.6 tall, is too short"),
            (Parameter::GravityFactor, 4.0, "against gravityFactor 4. With stepUpSpeed"),
            (Parameter::StepHeight, 0.5, "above stepHeight"),
        ] {
            let mut subject = Subject::new(crate::mods::built_in("hen").unwrap().resolve(0).entity);
            subject.entity.set(parameter, value);
            let why = Report::of(&subject).unwrap().step_failure.unwrap();
            assert!(why.contains(words), "{why}");
        }
    }
}
