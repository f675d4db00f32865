//! One chunk's triangles. Faces of whole cubes are merged where their shading is even.

use super::Colour;
use super::colours::look;
use super::textures::Pattern;
use crate::arena::{AIR, Arena, Block, BlockId, Flags, Fluid};
use crate::math::{Aabb, DVec3, IVec3, cells, dvec3};

/// How bright a corner is with 0 to 3 blocks round it.
const OCCLUSION: [f32; 4] = [1.0, 0.72, 0.55, 0.42];
/// By axis, for the negative side and the positive one. It matches the light on bodies.
const SHADE: [[f32; 2]; 3] = [[0.70, 0.54], [0.41, 1.0], [0.49, 0.75]];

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
    /// Solid, then see-through.
    layers: [Triangles; 2],
}

pub fn mesh(arena: &Arena, palette: &[Drawn], chunk: IVec3) -> [Triangles; 2] {
    let (corner, mut ids) = (Arena::chunk_corner(chunk), Vec::with_capacity(18 * 18 * 18));
    cells(corner - 1, corner + 16).for_each(|at| ids.push(arena.id_at(at)));
    let mut mesher = Mesher { arena, palette, corner, ids, layers: Default::default() };
    if !mesher.ids.iter().all(|id| palette[usize::from(*id)].hides) {
        (0..3).for_each(|axis| [false, true].into_iter().for_each(|positive| mesher.cube_faces(axis, positive)));
        cells(IVec3::ZERO, IVec3::splat(15)).for_each(|at| mesher.other_shapes(at));
    }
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

    fn cube_faces(&mut self, axis: usize, positive: bool) {
        let (normal, u, v) = (
            IVec3::AXES[axis] * if positive { 1 } else { -1 },
            IVec3::AXES[(axis + 1) % 3],
            IVec3::AXES[(axis + 2) % 3],
        );
        for depth in 0..16 {
            let place = |index: usize| IVec3::AXES[axis] * depth + u * (index % 16) as i32 + v * (index / 16) as i32;
            let mut faces: [Option<(BlockId, [u8; 4])>; 256] = std::array::from_fn(|index| {
                let (at, id) = (place(index), self.id(place(index)));
                let shows =
                    id != AIR && self.id(at + normal) != id && self.drawn(at).is_cube && !self.drawn(at + normal).hides;
                shows.then(|| (id, self.occlusion(at + normal, axis)))
            });
            for start in 0..256 {
                let Some(face @ (id, shade)) = faces[start] else { continue };
                let (even_across, even_along) =
                    (shade[0] == shade[1] && shade[2] == shade[3], shade[0] == shade[3] && shade[1] == shade[2]);
                let width =
                    (1..16 - start % 16).take_while(|more| even_across && faces[start + more] == Some(face)).count()
                        + 1;
                let row_matches = |row: &usize| {
                    even_along && faces[start + row * 16..][..width].iter().all(|other| *other == Some(face))
                };
                let rows = (1..16 - start / 16).take_while(row_matches).count() + 1;
                (0..rows).for_each(|row| faces[start + row * 16..][..width].fill(None));
                let (low, high) = (place(start), place(start + (rows - 1) * 16 + width - 1) + 1);
                let look = self.palette[usize::from(id)].face(axis, positive);
                self.face(Aabb { min: low.as_dvec3(), max: high.as_dvec3() }, axis, positive, look, shade);
            }
        }
    }

    fn other_shapes(&mut self, at: IVec3) {
        let drawn = self.drawn(at);
        if drawn.is_cube || self.id(at) == AIR {
            return;
        }
        let sides = || (0..3).flat_map(|axis| [(axis, false, -IVec3::AXES[axis]), (axis, true, IVec3::AXES[axis])]);
        for (part, (axis, positive, normal)) in
            drawn.boxes.iter().flat_map(|part| sides().map(move |side| (part, side)))
        {
            let flush = if positive { part.max[axis] == 1.0 } else { part.min[axis] == 0.0 };
            let flat = part.size()[(axis + 1) % 3] * part.size()[(axis + 2) % 3] == 0.0
                || (positive && part.size()[axis] == 0.0);
            if !(flat || (flush && self.drawn(at + normal).hides)) {
                let shade = if axis == 1 && positive && part.size().x * part.size().z == 1.0 {
                    self.occlusion(at + IVec3::Y * i32::from(part.max.y > 0.9), 1)
                } else {
                    [0; 4]
                };
                self.face(part.shift(at.as_dvec3()), axis, positive, drawn.face(axis, positive), shade);
            }
        }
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
        let Some(fluid) = drawn.fluid else { return };
        let height =
            |mesher: &Self, at: IVec3| f64::from(mesher.arena.fluid_height(mesher.corner + at, fluid).unwrap_or(0.0));
        let (top, look) = (height(self, at), if fluid == Fluid::Water { WATER } else { LAVA });
        for (axis, positive, normal) in sides() {
            // A side shows only above the fluid beside it.
            let (beside, open_top) = (height(self, at + normal), axis == 1 && positive && top < 1.0);
            if open_top || (!self.drawn(at + normal).hides && if axis == 1 { beside == 0.0 } else { beside < top }) {
                let bounds = Aabb { min: DVec3::Y * if axis == 1 { 0.0 } else { beside }, max: dvec3(1.0, top, 1.0) };
                self.face(bounds.shift(at.as_dvec3()), axis, positive, look, [0; 4]);
            }
        }
    }

    fn face(&mut self, bounds: Aabb, axis: usize, positive: bool, look: (Colour, Pattern), shade: [u8; 4]) {
        let [u, v] = [1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] * bounds.size());
        let start = bounds.min + if positive { DVec3::AXES[axis] * bounds.size() } else { DVec3::ZERO };
        let mut corners = [start, start + u, start + u + v, start + v];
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
