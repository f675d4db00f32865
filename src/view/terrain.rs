//! Keeps a mesh for each chunk near the camera, and remakes only those that changed.

use std::collections::HashMap;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use super::Picture;
use super::boxes::Materials;
use super::mesher::{Drawn, Triangles, mesh};
use crate::arena::Arena;
use crate::math::{DVec3, cells, mix};
use crate::sim::map_in_parallel;

/// Of a larger arena, only this many chunks nearest the camera's focus are drawn.
const MAX_CHUNKS: usize = 5000;

#[derive(Default)]
pub struct Shown {
    arena: Arc<Arena>,
    /// Set while some chunks are left out.
    centred_on: Option<DVec3>,
    /// Each with a number for its blocks and its neighbours'.
    chunks: HashMap<IVec3, (u64, Vec<Entity>)>,
}

pub fn update(
    mut commands: Commands,
    picture: Res<Picture>,
    materials: Res<Materials>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut shown: Local<Shown>,
) {
    let (arena, focus) = (&picture.arena, DVec3::from(picture.sketch.camera.focus));
    if Arc::ptr_eq(arena, &shown.arena) && shown.centred_on.is_none_or(|centre| centre.distance(focus) < 64.0) {
        return;
    }
    let mut near: Vec<IVec3> = arena.chunk_revisions().map(|(chunk, _)| chunk).collect();
    (shown.arena, shown.centred_on) = (arena.clone(), (near.len() > MAX_CHUNKS).then_some(focus));
    if near.len() > MAX_CHUNKS {
        near.select_nth_unstable_by_key(MAX_CHUNKS, |chunk| {
            Arena::chunk_corner(*chunk).as_dvec3().distance_squared(focus) as u64
        });
        near.truncate(MAX_CHUNKS);
    }
    let stamp = |chunk: IVec3| cells(chunk - 1, chunk + 1).fold(0, |stamp, beside| mix(stamp, arena.revision(beside)));
    let wanted: HashMap<IVec3, u64> = near.iter().map(|chunk| (*chunk, stamp(*chunk))).collect();
    for (_, (_, entities)) in shown.chunks.extract_if(|chunk, (stamp, _)| wanted.get(chunk) != Some(stamp)) {
        entities.into_iter().for_each(|entity| commands.entity(entity).despawn());
    }
    near.retain(|chunk| !shown.chunks.contains_key(chunk));
    let palette: Vec<Drawn> = arena.palette().iter().map(|block| Drawn::of(block)).collect();
    for (chunk, layers) in near.iter().zip(map_in_parallel(&near, 1, |chunk| mesh(arena, &palette, chunk[0]))) {
        let layers = layers.into_iter().zip(&materials.all).filter(|(triangles, _)| !triangles.indices.is_empty());
        let entities = layers.map(|(triangles, material)| {
            commands.spawn((Mesh3d(meshes.add(to_mesh(triangles))), MeshMaterial3d(material.clone()))).id()
        });
        shown.chunks.insert(*chunk, (wanted[chunk], entities.collect()));
    }
}

fn to_mesh(triangles: Triangles) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, triangles.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, triangles.uvs)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, triangles.colours)
        .with_inserted_indices(Indices::U32(triangles.indices))
}
