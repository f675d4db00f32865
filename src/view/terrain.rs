//! Keeps a mesh for each chunk near the camera, and remakes only those that changed.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use itertools::Itertools;

use super::Picture;
use super::boxes::Materials;
use super::mesher::{Drawn, Triangles, mesh};
use crate::arena::Arena;
use crate::math::{DVec3, cells, mix};
use crate::sim::map_in_parallel;

/// Of a larger arena, only the chunks nearest the camera's focus are drawn. The faces take 340 MB.
const MAX_CHUNKS: usize = 5000;
const MAX_FACES: usize = 2_000_000;

struct Meshed {
    /// A number for its blocks and its neighbours'.
    stamp: u64,
    faces: usize,
    entities: Vec<Entity>,
}

#[derive(Default)]
pub struct Shown {
    arena: Arc<Arena>,
    /// While some chunks are left out: the focus, and how far it may move before they are chosen again.
    centred_on: Option<(DVec3, f64)>,
    chunks: HashMap<IVec3, Meshed>,
}

pub fn update(
    mut commands: Commands,
    picture: Res<Picture>,
    materials: Res<Materials>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut shown: Local<Shown>,
) {
    let (arena, focus) = (&picture.arena, DVec3::from(picture.sketch.camera.focus));
    let is_centred = shown.centred_on.is_none_or(|(centre, leeway)| centre.distance(focus) < leeway);
    if Arc::ptr_eq(arena, &shown.arena) && is_centred {
        return;
    }
    let distance = |chunk: IVec3| (Arena::chunk_corner(chunk) + 8).as_dvec3().distance(focus);
    let stamp = |chunk: IVec3| cells(chunk - 1, chunk + 1).fold(0, |stamp, beside| mix(stamp, arena.revision(beside)));
    let all = arena.chunk_revisions().map(|(chunk, _)| chunk);
    let near = all.k_smallest_by_key(MAX_CHUNKS + 1, |chunk| distance(*chunk) as u64);
    let near: Vec<(IVec3, u64)> = near.map(|chunk| (chunk, stamp(chunk))).collect();
    let palette: Vec<Drawn> = arena.palette().iter().map(|block| Drawn::of(block)).collect();
    let mut show = |stamp, layers: [Triangles; 2]| {
        let faces = layers.iter().map(|triangles| triangles.positions.len() / 4).sum();
        let layers = layers.into_iter().zip(&materials.all).filter(|(layer, _)| !layer.indices.is_empty());
        let entities = layers.map(|(triangles, material)| {
            commands.spawn((Mesh3d(meshes.add(to_mesh(triangles))), MeshMaterial3d(material.clone()))).id()
        });
        Meshed { stamp, faces, entities: entities.collect() }
    };
    let (mut earlier, mut faces) = (std::mem::take(&mut shown.chunks), 0);
    // A few at a time, so that little is meshed past the limit.
    'batches: for batch in near.chunks(16) {
        let is_stale = |(chunk, stamp): &&(IVec3, u64)| earlier.get(chunk).is_none_or(|old| old.stamp != *stamp);
        let stale: Vec<IVec3> = batch.iter().filter(is_stale).map(|(chunk, _)| *chunk).collect();
        let remade = map_in_parallel(&stale, 1, |chunk| (chunk[0], mesh(arena, &palette, chunk[0])));
        let mut remade: HashMap<_, _> = remade.into_iter().collect();
        for &(chunk, stamp) in batch {
            if faces >= MAX_FACES || shown.chunks.len() == MAX_CHUNKS {
                break 'batches;
            }
            let meshed = match remade.remove(&chunk) {
                Some(layers) => show(stamp, layers),
                None => earlier.remove(&chunk).expect("a chunk that is not stale was shown"),
            };
            faces += meshed.faces;
            shown.chunks.insert(chunk, meshed);
        }
    }
    earlier.into_values().flat_map(|old| old.entities).for_each(|entity| commands.entity(entity).despawn());
    let first_left_out = near.get(shown.chunks.len());
    shown.centred_on = first_left_out.map(|(chunk, _)| (focus, (distance(*chunk) / 3.0).min(64.0)));
    shown.arena = arena.clone();
}

fn to_mesh(triangles: Triangles) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, triangles.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, triangles.uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, triangles.colours)
        .with_inserted_indices(Indices::U32(triangles.indices))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_too_many_faces_those_near_the_focus_are_drawn() {
        let (mut arena, mut world) = (Arena::default(), World::new());
        // A plant's two faces join no others.
        let grass = arena.id_of("short_grass").unwrap();
        arena.fill(IVec3::ZERO, IVec3::new(319, 7, 511), grass).unwrap();
        world.insert_resource(Picture { arena: Arc::new(arena), ..Picture::default() });
        world.init_resource::<Materials>();
        world.init_resource::<Assets<Mesh>>();
        let update = world.register_system(update);
        let (near, far) = ([0.0; 3], [320.0, 0.0, 512.0]);
        for (focus, left_out) in [(near, far), (far, near)] {
            world.resource_mut::<Picture>().sketch.camera.focus = focus.map(f64::from);
            world.run_system(update).unwrap();
            let mut shown = world.query::<&Mesh3d>();
            let meshes = shown.iter(&world).map(|mesh| world.resource::<Assets<Mesh>>().get(mesh).unwrap());
            let chunks: Vec<_> =
                meshes.map(|mesh| mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap()).collect();
            let faces = chunks.iter().map(|corners| corners.len() / 4).sum::<usize>();
            assert!((MAX_FACES..MAX_FACES + 4096).contains(&faces), "{faces}");
            let is_drawn = |point: [f32; 3]| chunks.iter().any(|corners| corners.contains(&point));
            assert!(is_drawn(focus) && !is_drawn(left_out));
        }
    }
}
