//! Everything in a frame but the terrain: boxes, lines and labels.

use bevy::math::Vec3;

use crate::math::{Aabb, DVec3, dvec3};
use crate::scenario::CameraKey;

/// sRGB, with opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const WHITE: Self = Self::hex(0xffffff);
    pub const GOLD: Self = Self::hex(0xffc845);
    pub const CYAN: Self = Self::hex(0x4fd8ff);
    pub const RED: Self = Self::hex(0xff5a52);
    pub const GREEN: Self = Self::hex(0x7dff8a);
    pub const VIOLET: Self = Self::hex(0xd08cff);

    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 255])
    }

    pub fn of([red, green, blue]: [u8; 3]) -> Self {
        Self([red, green, blue, 255])
    }

    pub fn faded(self, opacity: f64) -> Self {
        Self([self.0[0], self.0[1], self.0[2], (f64::from(self.0[3]) * opacity) as u8])
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|at| {
            (f32::from(self.0[at]) + (f32::from(other.0[at]) - f32::from(self.0[at])) * share) as u8
        }))
    }
}

/// A box as the shader reads it: its centre and colour, then three half edges.
pub type Row = [[u32; 4]; 4];

#[inline]
fn row(centre: Vec3, [a, b, c]: [Vec3; 3], colour: Colour) -> Row {
    let part = |vector: Vec3, last: u32| [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), last];
    [part(centre, u32::from_le_bytes(colour.0)), part(a, 0), part(b, 0), part(c, 0)]
}

#[derive(Clone, Debug)]
pub struct Label {
    pub position: DVec3,
    pub text: String,
    pub colour: Colour,
}

#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub camera: CameraKey,
    pub eye: DVec3,
    pub solid: Vec<Row>,
    pub see_through: Vec<Row>,
    /// Solid boxes so far away that each is drawn as one flat patch.
    pub specks: Vec<Row>,
    pub lines: Vec<(Vec3, Vec3, Colour)>,
    pub labels: Vec<Label>,
    /// Past a cap, only every nth body is drawn.
    pub every_nth: usize,
}

impl Sketch {
    pub fn begin(&mut self, camera: CameraKey) {
        (self.camera, self.eye, self.every_nth) = (camera, super::camera::eye(&camera), 1);
        self.solid.clear();
        self.see_through.clear();
        self.specks.clear();
        self.lines.clear();
        self.labels.clear();
    }

    #[inline]
    pub fn cuboid(&mut self, centre: Vec3, halves: [Vec3; 3], colour: Colour) {
        let rows = if colour.0[3] == 255 { &mut self.solid } else { &mut self.see_through };
        rows.push(row(centre, halves, colour));
    }

    #[inline]
    pub fn block(&mut self, bounds: Aabb, colour: Colour) {
        self.cuboid(bounds.centre().as_vec3(), Vec3::AXES.map(|axis| axis * bounds.size().as_vec3() / 2.0), colour);
    }

    #[inline]
    pub fn speck(&mut self, bounds: Aabb, colour: Colour) {
        self.specks.push(row(bounds.centre().as_vec3(), [bounds.size().as_vec3() / 2.0; 3], colour));
    }

    /// A cube that looks about `pixels` wide from any distance.
    pub fn dot(&mut self, at: DVec3, pixels: f64, colour: Colour) {
        self.block(Aabb::between(at, at).grow(at.distance(self.eye) * pixels * 0.0006), colour);
    }

    pub fn line(&mut self, from: DVec3, to: DVec3, colour: Colour) {
        self.lines.push((from.as_vec3(), to.as_vec3(), colour));
    }

    /// A line through `points`, with a dot on each if `dots` is above 0.
    pub fn path(&mut self, points: impl IntoIterator<Item = DVec3>, dots: f64, colour: Colour) {
        let mut last = None;
        for point in points {
            last.replace(point).into_iter().for_each(|from| self.line(from, point, colour));
            if dots > 0.0 {
                self.dot(point, dots, Colour([colour.0[0], colour.0[1], colour.0[2], 255]));
            }
        }
    }

    pub fn outline(&mut self, bounds: Aabb, colour: Colour) {
        let corner = |bits: u32| {
            bounds.min + bounds.size() * dvec3(f64::from(bits & 1), f64::from(bits >> 1 & 1), f64::from(bits >> 2))
        };
        for (bits, axis) in
            (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))).filter(|(bits, axis)| bits & axis == 0)
        {
            self.line(corner(bits), corner(bits | axis), colour);
        }
    }

    /// A level circle.
    pub fn ring(&mut self, centre: DVec3, radius: f64, colour: Colour) {
        self.path(
            (0..=16).map(|part| centre + crate::math::facing(f64::from(part) * 22.5, 0.0) * radius + DVec3::Y * 0.02),
            0.0,
            colour,
        );
    }

    pub fn label(&mut self, position: DVec3, text: impl Into<String>, colour: Colour) {
        self.labels.push(Label { position, text: text.into(), colour });
    }
}
