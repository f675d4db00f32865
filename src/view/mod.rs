//! What the window and a recording both show. They fill in a [`Picture`], and this plugin renders it.

mod bodies;
mod boxes;
pub mod camera;
mod colours;
mod faces;
mod figures;
mod material;
mod mesher;
pub mod scene;
mod sketch;
mod terrain;
mod textures;

use std::sync::Arc;

use bevy::camera::visibility::VisibilitySystems;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::render::view::NoIndirectDrawing;
pub use colours::block_colour;
pub use sketch::{Colour, Label, Sketch};

use crate::arena::Arena;
use crate::error::{Error, Result};

/// One frame.
#[derive(Resource, Default)]
pub struct Picture {
    pub arena: Arc<Arena>,
    pub sketch: Sketch,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Picture>().add_plugins(material::plugin);
    app.sub_app_mut(bevy::render::RenderApp).add_systems(ExtractSchedule, boxes::upload);
    let systems = (terrain::update, boxes::update, draw_lines).chain();
    app.add_systems(Startup, (boxes::spawn, style_lines, skip_light_clusters));
    app.add_systems(
        PostUpdate,
        systems
            .in_set(Drawing)
            .before(VisibilitySystems::CalculateBounds)
            .before(bevy::asset::AssetEventSystems)
            .before(TransformSystems::Propagate),
    );
}

/// Reads the [`Picture`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Drawing;

/// Bevy's plugins, without what a one-shader renderer does not use.
pub fn default_plugins() -> bevy::app::PluginGroupBuilder {
    let pbr = bevy::pbr::PbrPlugin { prepass_enabled: false, add_default_deferred_lighting_plugin: false, ..default() };
    DefaultPlugins
        .set(pbr)
        .disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>()
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
}

/// Multisampling doubles a software adapter's frame time.
pub fn samples(adapter: &RenderAdapterInfo) -> Msaa {
    let smooth =
        std::env::var_os("TICKFALL_MSAA").map_or(adapter.device_type != wgpu::DeviceType::Cpu, |wanted| wanted != "0");
    if smooth { Msaa::Sample4 } else { Msaa::Off }
}

pub fn camera_parts(adapter: &RenderAdapterInfo) -> impl Bundle {
    (
        Camera3d::default(),
        Projection::Perspective(PerspectiveProjection {
            fov: camera::FIELD_OF_VIEW as f32,
            near: 0.05,
            far: 1e6,
            ..default()
        }),
        samples(adapter),
        (Tonemapping::None, DebandDither::Disabled, ClusterConfig::Single, NoIndirectDrawing),
    )
}

/// Bevy panics without an adapter, so this looks first.
pub fn check_adapter() -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    bevy::tasks::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default())).map(drop).map_err(|_| {
        Error::new("there is no graphics adapter").help(
            "install your card's driver, or a software one (Debian: mesa-vulkan-drivers libvulkan1); `tickfall run SCENARIO` needs none",
        )
    })
}

/// There are no lights, and sorting none on the adapter still takes several passes.
fn skip_light_clusters(mut settings: ResMut<GlobalClusterSettings>) {
    settings.gpu_clustering = None;
}

fn style_lines(mut store: ResMut<GizmoConfigStore>) {
    let config = store.config_mut::<DefaultGizmoConfigGroup>().0;
    (config.line.width, config.depth_bias) = (2.0, -0.0005);
}

fn draw_lines(picture: Res<Picture>, mut gizmos: Gizmos) {
    for &(from, to, Colour([red, green, blue, alpha])) in &picture.sketch.lines {
        gizmos.line(from, to, Color::srgba_u8(red, green, blue, alpha));
    }
}
