//! One chunk's triangles.

use super::Colour;
use super::colours::look;
use super::faces::{Face, join};
use super::textures::Pattern;
use crate::arena::{AIR, Arena, Block, BlockId, Flags, Fluid};
use crate::math::{Aabb, DVec3, IVec3, cells, dvec3};

/// How bright a corner is with 0 to 3 blocks round it.
const OCCLUSION: [f32; 4] = [1.0, 0.72, 0.55, 0.42];
/// By axis, for the negative side and the positive one. It matches the light on bodies.
const SHADE: [[f32; 2]; 3] = [[0.70, 0.54], [0.41, 1.0], [0.49, 0.75]];

/// Each with its axis, whether it is the positive one, and its normal.
const SIDES: [(usize, bool, IVec3); 6] = [
    (0, false, IVec3::NEG_X),
    (0, true, IVec3::X),
    (1, false, IVec3::NEG_Y),
    (1, true, IVec3::Y),
    (2, false, IVec3::NEG_Z),
    (2, true, IVec3::Z),
];

const WATER: (Colour, Pattern) = (Colour::hex(0x2f78d8), Pattern::Water);
const LAVA: (Colour, Pattern) = (Colour::hex(0xff7018), Pattern::Leaves);

#[derive(Default)]
pub struct Triangles {
    pub positions: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    /// Linear light, and the pattern's layer.
    pub colours: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
}

/// How one block of the palette is drawn.
pub struct Drawn {
    /// Top, sides and bottom.
    faces: [(Colour, Pattern); 3],
    boxes: Vec<Aabb>,
    is_cube: bool,
    /// Hides the faces that touch it.
    hides: bool,
    /// Two crossed sheets.
    is_plant: bool,
    fluid: Option<Fluid>,
}

impl Drawn {
    pub fn of(block: &Block) -> Self {
        let (faces, name) = (look(block), block.kind());
        let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        let sheet = |part: &Aabb| {
            // A ladder is drawn as a sheet just off its wall.
            let (axis, mut part) = (part.size().min_position(), *part);
            part.min[axis] = if part.min[axis] <= 0.0 { 0.05 } else { 0.95 };
            part.max[axis] = part.min[axis];
            part
        };
        let boxes: Vec<Aabb> = match name {
            "barrier" | "light" | "structure_void" | "moving_piston" => Vec::new(),
            "ladder" => block.boxes.iter().map(sheet).collect(),
            _ if ends(&["rail", "_plate", "_wire", "tripwire", "_litter", "_petals"])
                || (name == "snow" && block.boxes.is_empty()) =>
            {
                vec![Aabb { min: DVec3::ZERO, max: dvec3(1.0, 0.04, 1.0) }]
            }
            _ if ends(&["torch", "lever", "_button", "_sign", "_banner"]) && block.boxes.is_empty() => {
                vec![Aabb::from_array([0.42, 0.1, 0.42, 0.58, 0.7, 0.58])]
            }
            _ if block.is(Flags::FENCE) => block
                .boxes
                .iter()
                .flat_map(fence_parts)
                .chain([Aabb::from_array([0.375, 0.0, 0.375, 0.625, 1.0, 0.625])])
                .collect(),
            _ if block.is(Flags::WALL_OR_GATE) => block.outline.clone().unwrap_or_default(),
            _ => block.boxes.clone(),
        };
        let is_cube = boxes == [Aabb::CUBE];
        let unseen =
            ["", "air", "water", "lava", "bubble_column", "barrier", "light", "structure_void", "moving_piston"]
                .contains(&name);
        let fluid = [Fluid::Water, Fluid::Lava].into_iter().find(|fluid| block.is(fluid.flag()));
        Self {
            hides: is_cube && !faces[0].1.is_see_through(),
            is_plant: boxes.is_empty() && !unseen,
            faces,
            boxes,
            is_cube,
            fluid,
        }
    }

    /// Whether another of this block, across a side that `part` reaches, has a box against all of that side.
    fn meets_itself(&self, part: &Aabb, axis: usize, positive: bool) -> bool {
        self.boxes.iter().any(|other| {
            let spans = |axis: usize| other.min[axis] <= part.min[axis] && other.max[axis] >= part.max[axis];
            reaches(other, axis, !positive) && spans((axis + 1) % 3) && spans((axis + 2) % 3)
        })
    }

    fn face(&self, axis: usize, positive: bool) -> (Colour, Pattern) {
        self.faces[if axis != 1 {
            1
        } else if positive {
            0
        } else {
            2
        }]
    }
}

fn reaches(part: &Aabb, axis: usize, positive: bool) -> bool {
    if positive { part.max[axis] == 1.0 } else { part.min[axis] == 0.0 }
}

/// Two rails in place of a fence's tall collision box.
fn fence_parts(part: &Aabb) -> [Aabb; 2] {
    let slim = |side: f64| if (0.3..0.7).contains(&side) { 0.5 + (side - 0.5) / 2.0 } else { side };
    [0.35, 0.72].map(|y| Aabb { min: part.min.map(slim).with_y(y), max: part.max.map(slim).with_y(y + 0.18) })
}

struct Mesher<'a> {
    arena: &'a Arena,
    palette: &'a [Drawn],
    corner: IVec3,
    /// The chunk with a border of one cell.
    ids: Vec<BlockId>,
    faces: Vec<Face>,
    /// Solid, then see-through.
    layers: [Triangles; 2],
}

pub fn mesh(arena: &Arena, palette: &[Drawn], chunk: IVec3) -> [Triangles; 2] {
    let (corner, mut ids) = (Arena::chunk_corner(chunk), Vec::with_capacity(18 * 18 * 18));
    cells(corner - 1, corner + 16).for_each(|at| ids.push(arena.id_at(at)));
    let mut mesher = Mesher { arena, palette, corner, ids, faces: Vec::new(), layers: Default::default() };
    if !mesher.ids.iter().all(|id| palette[usize::from(*id)].hides) {
        cells(IVec3::ZERO, IVec3::splat(15)).for_each(|at| mesher.block(at));
    }
    join(&mut mesher.faces);
    std::mem::take(&mut mesher.faces).iter().for_each(|face| mesher.face(face));
    mesher.layers
}

impl<'a> Mesher<'a> {
    #[inline(always)]
    fn id(&self, at: IVec3) -> BlockId {
        self.ids[(((at.z + 1) * 18 + at.y + 1) * 18 + at.x + 1) as usize]
    }

    #[inline(always)]
    fn drawn(&self, at: IVec3) -> &'a Drawn {
        &self.palette[usize::from(self.id(at))]
    }

    /// For each corner of a face, how many blocks crowd it. `open` is the cell that the face looks into.
    fn occlusion(&self, open: IVec3, axis: usize) -> [u8; 4] {
        let (u, v) = (IVec3::AXES[(axis + 1) % 3], IVec3::AXES[(axis + 2) % 3]);
        [(-u, -v), (u, -v), (u, v), (-u, v)].map(|(u, v)| {
            let [side, other_side, corner] = [u, v, u + v].map(|step| u8::from(self.drawn(open + step).hides));
            if side + other_side == 2 { 3 } else { side + other_side + corner }
        })
    }

    fn boxes(&mut self, at: IVec3) {
        let drawn = self.drawn(at);
        for (axis, positive, normal) in SIDES {
            let (hidden, alike) = (self.drawn(at + normal).hides, self.id(at + normal) == self.id(at));
            // The commonest case of `covered`, without the arithmetic.
            if drawn.is_cube && (hidden || alike) {
                continue;
            }
            for part in &drawn.boxes {
                let size = part.size();
                let flat = size[(axis + 1) % 3] * size[(axis + 2) % 3] == 0.0 || (positive && size[axis] == 0.0);
                let covered = hidden || (alike && drawn.meets_itself(part, axis, positive));
                if flat || (covered && reaches(part, axis, positive)) {
                    continue;
                }
                let shade = if drawn.is_cube {
                    self.occlusion(at + normal, axis)
                } else if normal == IVec3::Y && size.x * size.z == 1.0 {
                    self.occlusion(at + IVec3::Y * i32::from(part.max.y > 0.9), 1)
                } else {
                    [0; 4]
                };
                self.faces.push(Face::of(part.shift(at.as_dvec3()), axis, positive, drawn.face(axis, positive), shade));
            }
        }
    }

    fn block(&mut self, at: IVec3) {
        if self.id(at) == AIR {
            return;
        }
        self.boxes(at);
        let drawn = self.drawn(at);
        if drawn.is_plant {
            let (colour, pattern) = drawn.faces[0];
            for (a, b) in [(DVec3::ZERO, dvec3(1.0, 0.0, 1.0)), (DVec3::X, DVec3::Z)] {
                let corners = [a, b, b + DVec3::Y, a + DVec3::Y].map(|corner| corner + at.as_dvec3());
                self.quad(
                    corners,
                    2,
                    (colour, if pattern.is_see_through() { pattern } else { Pattern::Plant }),
                    [0.85; 4],
                );
            }
        }
        let Some(fluid) = drawn.fluid.filter(|_| !drawn.is_cube) else { return };
        let height =
            |mesher: &Self, at: IVec3| f64::from(mesher.arena.fluid_height(mesher.corner + at, fluid).unwrap_or(0.0));
        let (top, look) = (height(self, at), if fluid == Fluid::Water { WATER } else { LAVA });
        for (axis, positive, normal) in SIDES {
            // A side shows only above the fluid beside it.
            let (beside, open_top) = (height(self, at + normal), axis == 1 && positive && top < 1.0);
            if open_top || (!self.drawn(at + normal).hides && if axis == 1 { beside == 0.0 } else { beside < top }) {
                let bounds = Aabb { min: DVec3::Y * if axis == 1 { 0.0 } else { beside }, max: dvec3(1.0, top, 1.0) };
                self.faces.push(Face::of(bounds.shift(at.as_dvec3()), axis, positive, look, [0; 4]));
            }
        }
    }

    fn face(&mut self, face: &Face) {
        let (&Face { axis, positive, look, shade, .. }, mut corners) = (face, face.corners());
        let mut light = shade.map(|crowding| OCCLUSION[usize::from(crowding)] * SHADE[axis][usize::from(positive)]);
        if !positive {
            corners.reverse();
            light.reverse();
        }
        self.quad(corners, axis, look, light);
    }

    fn quad(&mut self, corners: [DVec3; 4], axis: usize, (colour, pattern): (Colour, Pattern), light: [f32; 4]) {
        let out = &mut self.layers[usize::from(pattern.is_see_through())];
        let linear =
            colour.0.map(|channel| f32::from(channel) / 255.0).map(|channel| channel * channel * (0.8 + 0.2 * channel));
        // Split along the brighter diagonal, or the occlusion shows a crease.
        let order = if light[0] + light[2] >= light[1] + light[3] { [0, 1, 2, 0, 2, 3] } else { [1, 2, 3, 1, 3, 0] };
        out.indices.extend(order.map(|corner| out.positions.len() as u32 + corner));
        for (corner, light) in corners.into_iter().zip(light) {
            out.positions.push((corner + self.corner.as_dvec3()).as_vec3().into());
            out.uvs.push(
                [[corner.z, corner.y], [corner.x, corner.z], [corner.x, corner.y]][axis].map(|along| along as f32),
            );
            out.colours.push([linear[0] * light, linear[1] * light, linear[2] * light, pattern as u8 as f32]);
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec3;

    use super::*;

    #[test]
    fn a_floor_of_one_block_is_one_box() {
        let floors =
            [("stone", 1.0), ("glass", 1.0), ("oak_slab", 0.5), ("white_carpet", 0.0625), ("water", 8.0 / 9.0)];
        for (name, height) in floors {
            let mut arena = Arena::default();
            let id = arena.id_of(name).unwrap();
            arena.fill(IVec3::new(1, 0, 1), IVec3::new(10, 0, 12), id).unwrap();
            let palette: Vec<Drawn> = arena.palette().iter().map(|block| Drawn::of(block)).collect();
            let layers = mesh(&arena, &palette, arena.chunk_revisions().next().unwrap().0);
            let corners = layers.iter().flat_map(|layer| &layer.positions).map(|corner| Vec3::from(*corner));
            let corners: Vec<Vec3> = corners.collect();
            let area: f32 = corners.chunks(4).map(|quad| (quad[1] - quad[0]).cross(quad[3] - quad[0]).length()).sum();
            assert!(corners.len() == 24 && (area - 240.0 - 44.0 * height).abs() < 1e-3, "{name}: {area}");
        }
    }
}
