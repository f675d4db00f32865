//! A test course made to a creature's size: a lane for each thing worth watching.

use super::Subject;
use super::ledges::add_ledge;
use crate::math::{dvec3, ivec3, rounded};
use crate::scenario::{BlockSpec, CameraKey, Fill, Label, Spec};
use crate::vintage_story::entity_type::{Behavior, Habitat};

const LEDGES: [f64; 7] = [0.25, 0.5, 1.0, 1.125, 1.25, 1.5, 2.0];
const LANES: [&str; 6] = ["drop", "ledges", "pool", "ice", "ladder", "gaps"];

/// The course for `saved`, run by `subject`. The two share an arena, so that a ghost can run beside it.
pub fn course(subject: &Subject, saved: &Subject) -> Spec {
    let (width, half, spawn) = (f64::from(saved.entity.collision_box[0]), saved.half_lane(), subject.spawner());
    let (stride, start, headroom) = (2 * half, -half - 1, saved.entity.collision_box[1].ceil() as i32);
    let length = LEDGES.len() as i32 * stride + 2;
    let middle = |lane: usize| (lane as i32 * 2 - 5) * half;
    let (near, far) = (|lane| middle(lane) - half + 1, |lane| middle(lane) + half - 2);
    let (about, pace) = (format!("The test course for {}", subject.entity.code), 134.96 * subject.movespeed);
    let mut spec = Spec {
        about: Some(about),
        seconds: (f64::from(length) / pace + 3.0).clamp(8.0, 20.0).round(),
        entity_collisions: Some(false),
        ..Spec::default()
    };
    let mut labels = Vec::new();
    let mut label = |x: i32, y: f64, lane, text: String| {
        labels.push(Label { position: [f64::from(x) + 0.5, y, f64::from(middle(lane))], text })
    };
    let arena = &mut spec.arena;
    let strip = |lane, x: [i32; 2], y: [i32; 2], block: &str| {
        Fill::new([x[0], y[0], near(lane)], [x[1], y[1], far(lane)], block)
    };
    let (west, depth) = (start - half - 1, headroom + 3);
    let ground =
        |y: [i32; 2], block| Fill::new([west, y[0], middle(0) - half - 1], [length + 1, y[1], middle(5) + half], block);
    arena.fill.extend([ground([-depth - 1, -2], "dirt"), ground([-1, -1], "grass_block")]);
    arena.fill.extend((0..LANES.len()).map(|lane| strip(lane, [west + 1, length], [-1, -1], "smooth_stone")));
    arena.fill.extend((0..LANES.len()).map(|lane| strip(lane, [length + 1; 2], [0, 2 + headroom], "glass")));

    arena.fill.push(strip(0, [west + 1, 0], [0, 9], "stone_bricks"));
    for (number, height) in LEDGES.into_iter().enumerate() {
        let x = 1 + number as i32 * stride;
        add_ledge(arena, ivec3(x, 0, near(1) - 1), ivec3(x + half / 2 - i32::from(half > 1), 0, far(1) + 1), height);
        label(x, height + 0.3, 1, height.to_string());
    }
    arena.fill.push(strip(2, [0, length - 4], [-depth, -1], "water"));
    arena.fill.push(strip(3, [0, length], [-1, -1], "ice"));
    arena.fill.extend([strip(4, [4, 4 + half], [0, 4], "oak_planks"), strip(4, [3, 3], [0, 4], "ladder[facing=west]")]);
    for (number, spare) in [0.75, 0.25, 0.05, -0.05].into_iter().enumerate() {
        let (x, gap) = (2 + number as i32 * (stride + 2), rounded((width + spare).max(0.02), 2));
        let (whole, part, top) = ((gap / 2.0).floor() as i32, (gap / 2.0).fract(), headroom + 2);
        for (side, z, sides) in
            [("south", middle(5) + whole, [part, 1.0]), ("north", middle(5) - whole - 1, [0.0, 1.0 - part])]
        {
            let (name, edge) =
                (format!("gap {gap} {side}"), if side == "south" { middle(5) + half - 1 } else { middle(5) - half });
            arena.blocks.insert(
                name.clone(),
                BlockSpec { boxes: vec![[0.0, 0.0, sides[0], 1.0, 1.0, sides[1]]], ..BlockSpec::default() },
            );
            arena.fill.extend([
                Fill::new([x, 0, z], [x, top, edge], "stone_bricks"),
                Fill::new([x, 0, z], [x, top, z], name),
            ]);
        }
        label(x, f64::from(top) + 1.3, 5, format!("gap {gap}"));
    }

    let (passive, habitat) = (subject.entity.behavior == Some(Behavior::Passive), subject.entity.habitat);
    for (lane, name) in LANES.into_iter().enumerate().filter(|_| subject.entity.behavior.is_some()) {
        let (x, y) = match (name, habitat) {
            ("drop", _) => (start + 1, 10.0),
            ("pool", Habitat::Sea | Habitat::Underwater) => (half, f64::from(1 - depth)),
            (_, Habitat::Air) => (start, 0.3),
            _ => (start, if passive { 1.5 } else { 0.0 }),
        };
        let stop = match name {
            "ice" => Some(((f64::from(length) * 0.4) / pace).min(spec.seconds / 2.0)),
            "drop" => Some(f64::from(2 * half + 3) / pace),
            _ => None,
        };
        let controls =
            std::iter::once(subject.walk(subject.movespeed)).chain(stop.map(|seconds| subject.stop(seconds)));
        let mut body =
            spawn(name, dvec3(x.into(), y, middle(lane).into()), if passive { Vec::new() } else { controls.collect() });
        body.velocity = passive.then_some([0.16, 0.05, 0.0]);
        spec.spawn.push(body);
        label(
            west,
            if name == "drop" { 10.4 } else { 0.4 },
            lane,
            if name == "drop" { "drop of 10".into() } else { name.into() },
        );
    }
    let size = f64::from(length.max(12 * half));
    spec.camera.push(CameraKey {
        step: 0,
        focus: [f64::from(length) * 0.25 - 1.0, 1.0, -1.0],
        yaw: -128.0,
        pitch: 36.0,
        distance: size * 1.3,
    });
    Spec { labels, ..spec }
}
