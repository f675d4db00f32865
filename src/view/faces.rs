//! Rectangles on the sides of blocks, and joining those that lie edge to edge.

use bevy::math::DVec2;

use super::Colour;
use super::textures::Pattern;
use crate::math::{Aabb, DVec3};

pub struct Face {
    pub axis: usize,
    pub positive: bool,
    pub look: (Colour, Pattern),
    /// For each corner, how many blocks crowd it.
    pub shade: [u8; 4],
    depth: f64,
    /// Along the two axes that follow `axis`.
    low: DVec2,
    high: DVec2,
}

impl Face {
    /// One side of `bounds`.
    pub fn of(bounds: Aabb, axis: usize, positive: bool, look: (Colour, Pattern), shade: [u8; 4]) -> Self {
        let [low, high] =
            [bounds.min, bounds.max].map(|corner| DVec2::new(corner[(axis + 1) % 3], corner[(axis + 2) % 3]));
        Self { axis, positive, look, shade, depth: if positive { bounds.max } else { bounds.min }[axis], low, high }
    }

    /// In the order of `shade`.
    pub fn corners(&self) -> [DVec3; 4] {
        let ([normal, u, v], Self { low, high, .. }) =
            ([0, 1, 2].map(|turn| DVec3::AXES[(self.axis + turn) % 3]), self);
        [(low.x, low.y), (high.x, low.y), (high.x, high.y), (low.x, high.y)]
            .map(|(along_u, along_v)| normal * self.depth + u * along_u + v * along_v)
    }

    /// Whether its shade stays the same in that direction.
    fn is_even(&self, along: usize) -> bool {
        let [a, b, c, d] = self.shade;
        if along == 0 { a == b && c == d } else { a == d && b == c }
    }

    /// The same for all faces that could join in that direction.
    fn row(&self, along: usize) -> impl Ord + use<> {
        let place = [self.depth, self.low[1 - along], self.high[1 - along]].map(f64::to_bits);
        (self.axis, self.positive, place, self.look.0.0, self.look.1 as u8, self.shade)
    }
}

/// Joins faces into rows, and then rows into rectangles.
pub fn join(faces: &mut Vec<Face>) {
    for along in 0..2 {
        faces.sort_by_cached_key(|face| (face.row(along), face.low[along].to_bits()));
        faces.dedup_by(|next, run| {
            let joins = run.high[along] == next.low[along] && run.is_even(along) && run.row(along) == next.row(along);
            run.high = if joins { next.high } else { run.high };
            joins
        });
    }
}
