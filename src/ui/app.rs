//! The Bevy side of the window: plugins, cameras, and passing each frame to the [`Workspace`].

use std::f32::consts::PI;
use std::path::Path;

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, Viewport};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::input::mouse::MouseMotion;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::render_resource::BlendState;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{PrimaryWindow, WindowCloseRequested};
use bevy_egui::{
    EguiContexts, EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext, egui,
};
use bevy_panorbit_camera::{PanOrbitCamera, PanOrbitCameraPlugin, PanOrbitCameraSystemSet};

use super::Workspace;
use super::opening::Request;
use super::settings::Settings;
use crate::error::Error;
use crate::scenario::CameraKey;
use crate::view::{self, Picture};

/// Opens the window, on `file` or else on the showcase, and returns when it closes.
pub fn open(file: Option<&Path>) -> crate::Result<()> {
    let mut workspace = Workspace::new(Settings::load());
    file.into_iter().try_for_each(|file| workspace.open_or_wait(Request::Open(file.to_owned())))?;
    // If there can be no window to show it in, what is wrong with the file comes first.
    let broken = workspace.watch.broken.as_ref().map(|broken| broken.error.clone());
    run(workspace).map_err(|error| broken.unwrap_or(error))
}

fn run(workspace: Workspace) -> crate::Result<()> {
    view::check_adapter()?;
    let window = Window { title: "tickfall".into(), resolution: workspace.settings.window_size.into(), ..default() };
    let plugins = view::default_plugins()
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() });
    let mut app = App::new();
    // Bevy reports a missing display, or a missing window library, only by panicking.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let started = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    std::panic::set_hook(hook);
    started.map_err(|_| {
        Error::new("there is no display to open a window on").help(
            "run it on a desktop (Debian's X11 needs libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2); `tickfall run SCENARIO` and `tickfall record` need none",
        )
    })?;
    app.add_plugins((EguiPlugin::default(), PanOrbitCameraPlugin, view::plugin))
        .insert_non_send(workspace)
        .add_systems(Startup, spawn_cameras)
        .add_systems(Update, ((take_requests, update).chain(), follow_cursor))
        .add_systems(EguiPrimaryContextPass, (read_camera, show, place_camera).chain())
        .configure_sets(
            PostUpdate,
            (PanOrbitCameraSystemSet, EguiPostUpdateSet::EndPass, view::Drawing)
                .chain()
                .before(bevy::camera::CameraUpdateSystems),
        );
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err(Error::new("the renderer failed")),
    }
}

fn spawn_cameras(mut commands: Commands, mut egui: ResMut<EguiGlobalSettings>, adapter: Res<RenderAdapterInfo>) {
    egui.auto_create_primary_context = false;
    let orbit = PanOrbitCamera {
        pitch_upper_limit: Some(1.55),
        pitch_lower_limit: Some(-1.55),
        zoom_upper_limit: Some(1e5),
        zoom_lower_limit: 0.01,
        zoom_sensitivity: 0.6,
        ..default()
    };
    let arena = Camera { output_mode: CameraOutputMode::Skip, clear_color: ClearColorConfig::None, ..default() };
    commands.spawn((view::camera_parts(&adapter), arena, orbit));
    // The arena's camera covers only part of the window, so the panels have their own. It draws on over the
    // same texture, which saves a software adapter two passes.
    let overlay = Camera {
        order: 1,
        output_mode: CameraOutputMode::Write {
            blend_state: Some(BlendState::REPLACE),
            clear_color: ClearColorConfig::None,
        },
        clear_color: ClearColorConfig::None,
        ..default()
    };
    commands.spawn((
        PrimaryEguiContext,
        Camera2d,
        overlay,
        RenderLayers::none(),
        view::samples(&adapter),
        Tonemapping::None,
    ));
}

pub(super) fn take_requests(
    mut workspace: NonSendMut<Workspace>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
) {
    for dropped in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = dropped {
            workspace.request(Request::Open(path_buf.clone()));
        }
    }
    closes.read().for_each(|_| workspace.request(Request::Quit));
}

fn update(
    mut workspace: NonSendMut<Workspace>,
    time: Res<Time<Real>>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut exit: MessageWriter<AppExit>,
) {
    workspace.update(time.delta());
    let title = format!("{} - tickfall", workspace.session.name);
    if window.title != title {
        window.title = title;
    }
    if workspace.quit {
        workspace.settings.window_size = [window.width() as u32, window.height() as u32];
        workspace.close();
        exit.write(AppExit::Success);
    }
}

/// The camera turns by raw motion, which a remote desktop or a virtual machine's tablet does not give. The cursor's does.
fn follow_cursor(mut cursor: MessageReader<CursorMoved>, mut motion: ResMut<Messages<MouseMotion>>) {
    motion.clear();
    motion.write_batch(cursor.read().filter_map(|moved| Some(MouseMotion { delta: moved.delta? })));
}

fn read_camera(mut workspace: NonSendMut<Workspace>, orbit: Single<&PanOrbitCamera>) {
    if let (Some(yaw), Some(pitch), Some(radius), false) =
        (orbit.yaw, orbit.pitch, orbit.radius, workspace.session.camera_moved)
    {
        let (focus, yaw, pitch) =
            (orbit.focus.as_dvec3().into(), f64::from(PI - yaw).to_degrees(), f64::from(pitch).to_degrees());
        let read = CameraKey { step: 0, focus, yaw, pitch, distance: radius.into() };
        workspace.session.camera = read;
    }
}

fn show(
    mut workspace: NonSendMut<Workspace>,
    mut contexts: EguiContexts,
    mut picture: ResMut<Picture>,
    mut styled: Local<bool>,
) -> Result {
    let context = contexts.ctx_mut()?;
    if !std::mem::replace(&mut *styled, true) {
        super::widgets::style(context);
    }
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    workspace.show(&mut egui::Ui::new(context.clone(), "window".into(), whole), &mut picture.sketch);
    picture.arena = workspace.session.timeline.sim.arena().clone();
    Ok(())
}

fn place_camera(
    mut workspace: NonSendMut<Workspace>,
    picture: Res<Picture>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut contexts: EguiContexts,
    camera: Single<(&mut Camera, &mut Transform, &mut PanOrbitCamera)>,
) -> Result {
    let ((mut camera, mut transform, mut orbit), scale) = (camera.into_inner(), contexts.ctx_mut()?.pixels_per_point());
    let corner = |at: egui::Pos2| (Vec2::new(at.x, at.y) * scale).round().as_uvec2().min(window.physical_size());
    let (start, end) = (corner(workspace.viewport.min), corner(workspace.viewport.max));
    let size = end.saturating_sub(start);
    (camera.is_active, camera.viewport) = (
        size.min_element() > 0,
        Some(Viewport { physical_position: start, physical_size: size.max(UVec2::ONE), ..default() }),
    );
    *transform = view::camera::transform(&picture.sketch.camera);

    let session = &mut workspace.session;
    let (key, focus) = (session.camera, crate::math::DVec3::from(session.camera.focus).as_vec3());
    if std::mem::take(&mut session.camera_moved) {
        (orbit.target_yaw, orbit.target_pitch, orbit.target_radius) =
            (PI - key.yaw.to_radians() as f32, key.pitch.to_radians() as f32, key.distance as f32);
        (orbit.yaw, orbit.pitch, orbit.radius) =
            (Some(orbit.target_yaw), Some(orbit.target_pitch), Some(orbit.target_radius));
    }
    if orbit.focus != focus {
        (orbit.focus, orbit.target_focus) = (focus, focus);
    }
    Ok(())
}
