//! A creature's shape file, at rest, as plain boxes.

use bevy::math::{Affine3A, Quat, Vec3};

use super::node::Node;
use super::store::qualify;
use super::{EntityFile, Resolved, parse};
use crate::error::{Error, Result};
use crate::math::hash_text;
use crate::model::Cuboid;

const MAX_ELEMENTS: usize = 5_000;
/// Textures are not read, so each one gets one of these.
const COATS: [[u8; 3]; 6] =
    [[158, 128, 96], [126, 104, 84], [176, 156, 124], [110, 108, 112], [146, 112, 78], [188, 176, 156]];

impl EntityFile {
    /// The variant's own shape. The error says why a stand-in has to do.
    pub fn model(&self, resolved: &Resolved) -> Result<Vec<Cuboid>> {
        let client = resolved.root.typed("client");
        let shape = client.and_then(|client| client.typed("shape"));
        let base =
            shape.and_then(|shape| shape.typed("base")?.text()).ok_or_else(|| Error::new("the file names no shape"))?;
        let asset = qualify(base, self.source().domain()).replacen(':', ":shapes/", 1);
        let missing = || Error::new(format!("the shape `{asset}` was not found")).help(self.store.advice(&asset));
        let root = parse(&self.store.find(&asset).ok_or_else(missing)??)?.root;
        let turn = Quat::from_rotation_y((90.0 + number(shape, "rotateY", 0.0)).to_radians());
        let to_blocks = Affine3A::from_scale_rotation_translation(
            Vec3::splat(number(client, "size", 1.0) / 16.0),
            turn,
            Vec3::ZERO,
        );
        let mut cuboids = Vec::new();
        add_elements(
            root.typed("elements"),
            to_blocks * Affine3A::from_translation(Vec3::new(-8.0, 0.0, -8.0)),
            &mut cuboids,
        );
        match cuboids.len() {
            1..=MAX_ELEMENTS => Ok(cuboids),
            _ => Err(root.span.error("the shape has no elements, or more than the limit of 5,000")),
        }
    }
}

fn number(node: Option<&Node>, key: &str, default: f32) -> f32 {
    node.and_then(|node| node.typed(key)?.number()).map_or(default, |number| number as f32)
}

fn add_elements(list: Option<&Node>, parent: Affine3A, cuboids: &mut Vec<Cuboid>) {
    for element in list.map_or(&[][..], Node::items) {
        let point = |key| {
            Vec3::from_array(
                [0, 1, 2]
                    .map(|at| element.typed(key).and_then(|list| list.items().get(at)?.number()).unwrap_or(0.0) as f32),
            )
        };
        let axes =
            |key: &str, default| ["X", "Y", "Z"].map(|axis| number(Some(element), &format!("{key}{axis}"), default));
        let (from, origin, [x, y, z]) =
            (point("from"), point("rotationOrigin"), axes("rotation", 0.0).map(f32::to_radians));
        let turn = Quat::from_rotation_x(x) * Quat::from_rotation_y(y) * Quat::from_rotation_z(z);
        let own = Affine3A::from_scale_rotation_translation(axes("scale", 1.0).into(), turn, origin);
        let (place, size) = (parent * own * Affine3A::from_translation(from - origin), point("to") - from);
        let faces = element.typed("faces").map_or(&[][..], Node::entries);
        if let Some(face) =
            faces.iter().find(|face| !face.node.is_disabled()).filter(|_| place.is_finite() && size.is_finite())
        {
            let short =
                |vector: Vec3| ((vector.clamp(Vec3::splat(-1e3), Vec3::splat(1e3)) * 1e4).round() / 1e4).to_array();
            cuboids.push(Cuboid {
                corner: short(place.translation.into()),
                edges: Vec3::AXES.map(|axis| short(place.transform_vector3(axis * size))),
                colour: COATS[hash_text(face.node.typed("texture").and_then(Node::text).unwrap_or_default()) as usize
                    % COATS.len()],
            });
        }
        add_elements(element.typed("children"), place, cuboids);
    }
}
