//! Bodies as boxes: with limbs or their own shape when near, and as one box or a speck in a far crowd.

use bevy::math::{Affine3A, Quat, Vec3};

use super::figures::{ARROW, Paint, Part, Swing, figure};
use super::{Colour, Sketch};
use crate::body::BodyId;
use crate::math::{Aabb, DVec3, dvec3, horizontal_squared, pitch_of, yaw_of};
use crate::scenario::{Models, Species};
use crate::sim::{Body, Sim};

/// More than this are thinned out.
const MAX_BODIES: usize = 20_000;
/// Boxes that detailed bodies may take, nearest first.
const DETAIL_BUDGET: usize = 6_000;
/// In radians: about 8 pixels of 720. A narrower body in a crowd is a flat patch, which takes a third of the triangles.
const SPECK_ANGLE: f64 = 0.009;

#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    /// How far the next step has come. `None` draws bodies where they are.
    pub fraction: Option<f64>,
    pub ghostly: bool,
    /// Those that were just hurt.
    pub flashing: &'a [BodyId],
    /// The body whose eyes the camera is in.
    pub hidden: Option<BodyId>,
}

pub fn place(body: &Body, step: u32, fraction: Option<f64>) -> DVec3 {
    fraction.map_or(body.position(), |fraction| body.position_between(step, fraction))
}

/// A figure's parts, with its coat and trim.
type Look = (&'static [Part], [Colour; 2]);

impl Style<'_> {
    fn tint(&self, body: &Body, colour: Colour) -> Colour {
        match (self.ghostly, self.flashing.binary_search(&body.id()).is_ok()) {
            (true, _) => colour.towards(Colour::hex(0x1070f0), 0.8).faded(0.5),
            (_, true) => colour.towards(Colour::hex(0xff2020), 0.65),
            _ => colour,
        }
    }
}

pub fn draw(sketch: &mut Sketch, sim: &Sim, models: &Models, style: Style) {
    let (step, crowded) = (sim.steps(), sim.population() > 400);
    let nth = sim.population().div_ceil(MAX_BODIES).max(1);
    sketch.every_nth = sketch.every_nth.max(nth);
    let (mut near, mut last) = (Vec::new(), None::<(*const Species, Look)>);
    for body in
        sim.unordered().filter(|body| (body.id().0 as usize).is_multiple_of(nth) && style.hidden != Some(body.id()))
    {
        let feet = place(&body, step, style.fraction);
        // The bodies of a spawn come together, so their look is found once.
        let (parts, [coat, trim]) = last
            .filter(|(species, _)| std::ptr::eq(*species, body.species()))
            .map_or_else(|| figure(body.species()), |(_, look)| look);
        last = Some((body.species(), (parts, [coat, trim])));
        let coat = body.identity.blueprint.colour.map_or(coat, Colour::of);
        match feet.distance_squared(sketch.eye) {
            squared if crowded && squared > 22.0 * 22.0 => plain(sketch, &body, feet, coat, style),
            squared => near.push((squared, body, feet, (parts, [coat, trim]))),
        }
    }
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let boxes = |sketch: &Sketch| sketch.solid.len() + sketch.see_through.len();
    let full = boxes(sketch) + DETAIL_BUDGET;
    for (_, body, feet, (parts, [coat, trim])) in near {
        if boxes(sketch) >= full {
            plain(sketch, &body, feet, coat, style);
            continue;
        }
        let (stance, tint) = (stance(&body, feet), |colour| style.tint(&body, colour));
        if let Some(model) = models.get(body.kind()).filter(|_| body.species().entity().is_some()) {
            for cuboid in model.iter() {
                let halves = cuboid.edges.map(|edge| stance.transform_vector3(edge.into()) / 2.0);
                sketch.cuboid(
                    stance.transform_point3(cuboid.corner.into()) + halves.iter().sum::<Vec3>(),
                    halves,
                    tint(Colour::of(cuboid.colour)),
                );
            }
        } else {
            let seconds = (f64::from(step) + style.fraction.unwrap_or(0.0)) / 60.0 + f64::from(body.id().0 % 7) * 0.37;
            let paints = [coat, trim, coat.towards(Colour::hex(0), 0.38), Colour::hex(0x1c1c22), Colour::hex(0xf4a428)]
                .map(tint);
            limbs(sketch, &body, stance, parts, seconds, |paint| paints[paint as usize]);
        }
        if !style.ghostly && !body.state.stuck {
            shadow(sketch, sim, &body, feet);
        }
    }
}

#[inline]
fn plain(sketch: &mut Sketch, body: &Body, feet: DVec3, coat: Colour, style: Style) {
    let slim = if body.species().is_missile() { 0.4 } else { 0.85 };
    let bounds = Aabb::standing(feet, body.state.hitbox.width * slim, body.state.hitbox.height * slim);
    let is_tiny = (bounds.size().x / SPECK_ANGLE).powi(2) < feet.distance_squared(sketch.eye);
    if is_tiny && !style.ghostly {
        sketch.speck(bounds, style.tint(body, coat))
    } else {
        sketch.block(bounds, style.tint(body, coat))
    }
}

/// Faces where the body walks, or along its flight.
fn stance(body: &Body, feet: DVec3) -> Affine3A {
    let heading = body.state.heading;
    let (yaw, pitch) = match body.controls {
        Some(controls)
            if controls.forward != 0.0 || body.identity.period != 2 || horizontal_squared(heading) < 1e-6 =>
        {
            (controls.yaw, 0.0)
        }
        Some(_) => (yaw_of(heading), 0.0),
        None if body.species().is_missile() => (yaw_of(heading), pitch_of(heading)),
        None => (0.0, 0.0),
    };
    let turn = Quat::from_rotation_y(-yaw.to_radians() as f32) * Quat::from_rotation_x(pitch.to_radians() as f32);
    Affine3A::from_rotation_translation(turn, feet.as_vec3())
}

fn limbs(
    sketch: &mut Sketch,
    body: &Body,
    stance: Affine3A,
    parts: &[Part],
    seconds: f64,
    paint: impl Fn(Paint) -> Colour,
) {
    let [width, height] = body.size();
    let scale = if std::ptr::eq(parts, &ARROW[..]) {
        Vec3::ONE
    } else {
        Vec3::new(width, height, width).max(Vec3::splat(0.16))
    };
    let pace = horizontal_squared(body.pace()).sqrt();
    let beat = |rate: f64| (seconds * rate).sin() as f32;
    let stride = beat(if pace > 3.0 { 13.0 } else { 9.0 }) * (pace / 2.5).min(1.0) as f32;
    for (part, side) in parts
        .iter()
        .flat_map(|part| [1.0, -1.0].into_iter().take(1 + usize::from(part.paired)).map(move |side| (part, side)))
    {
        let (centre, half) =
            (Vec3::from(part.centre) * scale * Vec3::new(side, 1.0, 1.0), Vec3::from(part.size) * scale / 2.0);
        let (turn, pivot) = match part.swing {
            Swing::Still => (Quat::IDENTITY, Vec3::ZERO),
            Swing::Leg(reach) => (Quat::from_rotation_x(reach * side * stride), Vec3::Y * half.y),
            Swing::Wing(_) if body.on_ground() => (Quat::from_rotation_z(-1.3 * side), Vec3::X * half.x * -side),
            Swing::Wing(reach) => (Quat::from_rotation_z(reach * side * beat(16.0)), Vec3::X * half.x * -side),
            Swing::Tail(reach) => (Quat::from_rotation_y(reach * beat(7.0) * 0.7), Vec3::Z * half.z),
        };
        let halves = Vec3::AXES.map(|axis| stance.transform_vector3(turn * (axis * half)));
        sketch.cuboid(stance.transform_point3(centre + pivot - turn * pivot), halves, paint(part.paint));
    }
}

fn shadow(sketch: &mut Sketch, sim: &Sim, body: &Body, feet: DVec3) {
    const DEPTH: f64 = 14.0;
    if let Some(hit) = sim.arena().cast(feet + DVec3::Y * 0.1, feet - DVec3::Y * DEPTH) {
        let (half, height) = (f64::from(body.state.hitbox.width) * 0.42, (feet.y - hit.point.y) / DEPTH);
        let corner = dvec3(half, 0.001, half);
        sketch.block(
            Aabb { min: -corner, max: corner }.shift(hit.point + DVec3::Y * 0.015),
            Colour::hex(0).faded(0.42 * (1.0 - height)),
        );
    }
}
