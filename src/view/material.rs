//! The one material. `StandardMaterial` is ten times too slow on a software adapter.

use bevy::asset::uuid_handle;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Face, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::{Shader, ShaderRef};

const SHADER: Handle<Shader> = uuid_handle!("6f0d1c52-7a3e-4b8e-9d51-2c7be3a1f0aa");

pub fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("flat.wgsl"), "tickfall/flat.wgsl");
    app.world_mut().resource_mut::<Assets<Shader>>().insert(&SHADER, shader).expect("a fixed id is always free");
    app.add_plugins(MaterialPlugin::<Flat>::default());
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Terrain,
    /// Water, glass, and plants with holes in them.
    ClearTerrain,
    Boxes,
    ClearBoxes,
    Specks,
    Sky,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Layer)]
pub struct Flat {
    #[uniform(0)]
    pub fog: Vec4,
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    pub patterns: Handle<Image>,
    #[storage(3, read_only)]
    pub rows: Handle<ShaderBuffer>,
    pub layer: Layer,
}

impl From<&Flat> for Layer {
    fn from(material: &Flat) -> Self {
        material.layer
    }
}

impl Material for Flat {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.layer {
            Layer::Terrain | Layer::Boxes | Layer::Specks => AlphaMode::Opaque,
            Layer::ClearTerrain | Layer::ClearBoxes => AlphaMode::Blend,
            // This phase follows the opaque one, so only uncovered pixels are shaded.
            Layer::Sky => AlphaMode::Mask(0.5),
        }
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let all = [
            Mesh::ATTRIBUTE_POSITION.at_shader_location(0),
            Mesh::ATTRIBUTE_UV_0.at_shader_location(1),
            Mesh::ATTRIBUTE_COLOR.at_shader_location(2),
        ];
        let (name, attributes) = match key.bind_group_data {
            Layer::Terrain | Layer::ClearTerrain => ("TERRAIN", 3),
            Layer::Boxes | Layer::ClearBoxes => ("BOXES", 1),
            Layer::Specks => ("SPECKS", 1),
            Layer::Sky => ("SKY", 1),
        };
        descriptor.vertex.buffers = vec![layout.0.get_layout(&all[..attributes])?];
        descriptor.vertex.shader_defs.push(name.into());
        descriptor.fragment.iter_mut().for_each(|fragment| fragment.shader_defs.push(name.into()));
        descriptor.primitive.cull_mode = (key.bind_group_data == Layer::Terrain).then_some(Face::Back);
        Ok(())
    }
}
