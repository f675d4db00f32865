//! Draws a sketch's boxes, and the sky. A box is a row in a buffer, so no body is a Bevy entity.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::RenderQueue;
use bevy::render::storage::{GpuShaderBuffer, ShaderBuffer};

use super::Picture;
use super::material::{Flat, Layer};
use super::sketch::{Row, Sketch};

const BATCH: usize = 1024;
/// The layer of each buffer, and its rows.
const BUFFERS: [(Layer, usize); 3] =
    [(Layer::Boxes, 32 * BATCH), (Layer::ClearBoxes, 8 * BATCH), (Layer::Specks, 24 * BATCH)];

#[derive(Resource)]
#[cfg_attr(test, derive(Default))]
pub struct Materials {
    /// In the order of [`Layer`].
    pub all: [Handle<Flat>; 6],
    buffers: [Handle<ShaderBuffer>; 3],
}

#[derive(Component)]
pub struct Batch {
    buffer: usize,
    first: usize,
}

fn mesh(positions: Vec<[f32; 3]>, indices: Vec<u16>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_indices(Indices::U16(indices))
}

/// Numbered corners, as `flat.wgsl` reads them.
fn batch_mesh(first: usize) -> Mesh {
    let face_of = |far: u16| [6, 5, 3].iter().position(|start| *start == far).unwrap_or(0) as f32;
    let corners =
        (first..first + BATCH).flat_map(|row| (0..7).map(move |far| [row as f32, f32::from(far), face_of(far)]));
    let triangles = [6, 2, 0, 6, 0, 4, 5, 1, 0, 5, 0, 4, 3, 1, 0, 3, 0, 2];
    mesh(corners.collect(), (0..BATCH as u16).flat_map(|row| triangles.map(|corner| row * 7 + corner)).collect())
}

fn speck_mesh(first: usize) -> Mesh {
    let sides = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    let corners = (first..first + BATCH).flat_map(|row| sides.map(|[x, y]| [row as f32, x, y]));
    mesh(
        corners.collect(),
        (0..BATCH as u16).flat_map(|row| [0, 1, 2, 2, 1, 3].map(|corner| row * 4 + corner)).collect(),
    )
}

fn sky_mesh() -> Mesh {
    let corners = (0..=24u8)
        .flat_map(|row| (0..=4u8).map(move |column| [f32::from(column) / 2.0 - 1.0, f32::from(row) / 12.0 - 1.0, 0.0]));
    let cells = (0..24).flat_map(|row| (0..4).map(move |column| row * 5 + column));
    mesh(corners.collect(), cells.flat_map(|corner| [0, 1, 5, 5, 1, 6].map(|offset| corner + offset)).collect())
}

pub fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Flat>>,
    mut images: ResMut<Assets<Image>>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) {
    let buffers = BUFFERS.map(|(_, rows)| {
        buffers.add(ShaderBuffer::new(&vec![0; rows * size_of::<Row>()], RenderAssetUsages::default()))
    });
    let patterns = images.add(super::textures::patterns());
    let all = [Layer::Terrain, Layer::ClearTerrain, Layer::Boxes, Layer::ClearBoxes, Layer::Specks, Layer::Sky].map(
        |layer| {
            materials.add(Flat {
                fog: Vec4::ZERO,
                patterns: patterns.clone(),
                rows: buffers[BUFFERS.iter().position(|(own, _)| *own == layer).unwrap_or(0)].clone(),
                layer,
            })
        },
    );
    for (buffer, (layer, capacity)) in BUFFERS.into_iter().enumerate() {
        for first in (0..capacity).step_by(BATCH) {
            let material = MeshMaterial3d(all[layer as usize].clone());
            commands.spawn((
                Batch { buffer, first },
                Mesh3d(meshes.add(if layer == Layer::Specks { speck_mesh(first) } else { batch_mesh(first) })),
                material,
                NoFrustumCulling,
            ));
        }
    }
    commands.spawn((
        Mesh3d(meshes.add(sky_mesh())),
        MeshMaterial3d(all[Layer::Sky as usize].clone()),
        NoFrustumCulling,
    ));
    commands.insert_resource(Materials { all, buffers });
}

fn lists(sketch: &Sketch) -> [&[Row]; 3] {
    [&sketch.solid, &sketch.see_through, &sketch.specks]
}

/// Sends only the batches in use. Changing the assets would copy every buffer whole, three times.
pub fn upload(
    picture: Extract<Res<Picture>>,
    own: Extract<Res<Materials>>,
    buffers: Res<RenderAssets<GpuShaderBuffer>>,
    queue: Res<RenderQueue>,
    mut bytes: Local<Vec<u8>>,
) {
    for (rows, handle, (_, capacity)) in itertools::izip!(lists(&picture.sketch), &own.buffers, BUFFERS) {
        let (rows, Some(on_adapter)) = (&rows[..rows.len().min(capacity)], buffers.get(handle)) else { continue };
        bytes.clear();
        bytes.extend(rows.as_flattened().as_flattened().iter().flat_map(|word| word.to_le_bytes()));
        bytes.resize(rows.len().next_multiple_of(BATCH) * size_of::<Row>(), 0);
        queue.write_buffer(&on_adapter.buffer, 0, &bytes);
    }
}

pub fn update(
    picture: Res<Picture>,
    own: Res<Materials>,
    mut materials: ResMut<Assets<Flat>>,
    mut batches: Query<(&Batch, &mut Visibility)>,
) {
    let lists = lists(&picture.sketch);
    for (batch, mut visibility) in &mut batches {
        visibility.set_if_neq(if batch.first < lists[batch.buffer].len() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
    // In steps, so that the materials are rarely rebuilt.
    let reach = ((picture.sketch.camera.distance.max(30.0).log2() * 4.0).ceil() / 4.0).exp2() as f32;
    let fog = Vec4::new(reach * 1.1, 1.0 / (reach * 6.0), 0.0, 0.0);
    for handle in &own.all {
        if materials.get(handle).is_some_and(|material| material.fog != fog) {
            materials.get_mut(handle).into_iter().for_each(|mut material| material.fog = fog);
        }
    }
}
