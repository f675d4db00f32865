//! A Bevy app with no window, driven a frame at a time.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, PollType, TextureFormat};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice};
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::ExitCondition;

use super::lettering::{Lettering, Overlay};
use crate::error::{Error, Result};
use crate::math::{Aabb, DVec3};
use crate::view::{self, Colour, Picture};

const PATIENCE: Duration = Duration::from_secs(120);

/// A picture arrives some frames after it is asked for, so it comes with its number.
type Numbered = (u64, Vec<u8>);

pub struct Studio {
    app: App,
    target: Handle<Image>,
    camera: Entity,
    pub lettering: Lettering,
    post: (Sender<Numbered>, Receiver<Numbered>),
    arrived: BTreeMap<u64, Vec<u8>>,
    awaited: VecDeque<(u64, Overlay)>,
    asked: u64,
}

impl Studio {
    pub fn new(size: [u32; 2]) -> Result<Self> {
        view::check_adapter()?;
        let plugins = view::default_plugins()
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<bevy::log::LogPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, view::plugin));
        app.finish();
        app.cleanup();
        let world = app.world_mut();
        let target = world.resource_mut::<Assets<Image>>().add(Image::new_target_texture(
            size[0],
            size[1],
            TextureFormat::Rgba8UnormSrgb,
            None,
        ));
        let parts = view::camera_parts(world.resource::<RenderAdapterInfo>());
        let camera = world.spawn((parts, RenderTarget::from(target.clone()))).id();
        let (arrived, awaited) = Default::default();
        let mut studio =
            Self { app, target, camera, lettering: Lettering::new(size), post: channel(), arrived, awaited, asked: 0 };
        studio.warm_up()?;
        Ok(studio)
    }

    /// Draws one of everything until every pipeline is ready, so that the first frame is whole.
    fn warm_up(&mut self) -> Result<()> {
        let mut picture = self.app.world_mut().resource_mut::<Picture>();
        picture.sketch.line(DVec3::ZERO, DVec3::ONE, Colour::WHITE);
        [1.0, 0.5].into_iter().for_each(|opacity| picture.sketch.block(Aabb::CUBE, Colour::WHITE.faded(opacity)));
        picture.sketch.speck(Aabb::CUBE, Colour::WHITE);
        let mut calm = 0;
        self.update_until(|studio| {
            let waiting = studio.app.sub_app(RenderApp).world().resource::<PipelineCache>().waiting_pipelines().count();
            calm = if waiting == 0 { calm + 1 } else { 0 };
            calm > 4
        })
    }

    fn update(&mut self) -> Result<()> {
        self.app.update();
        self.arrived.extend(self.post.1.try_iter());
        self.app
            .should_exit()
            .map_or(Ok(()), |_| Err(Error::new("the renderer failed").help("try a smaller size, or another adapter")))
    }

    fn update_until(&mut self, mut done: impl FnMut(&Self) -> bool) -> Result<()> {
        let started = Instant::now();
        while !done(self) {
            let _ = self.app.world().resource::<RenderDevice>().wgpu_device().poll(PollType::wait_indefinitely());
            self.update()?;
            if started.elapsed() > PATIENCE {
                return Err(Error::new("the graphics adapter stopped answering"));
            }
        }
        Ok(())
    }

    /// Renders what `stage` puts in the picture.
    pub fn shoot(&mut self, stage: impl FnOnce(&mut Picture) -> Overlay) -> Result<()> {
        let (world, number, sender) = (self.app.world_mut(), self.asked, self.post.0.clone());
        let mut picture = world.resource_mut::<Picture>();
        self.awaited.push_back((number, stage(&mut picture)));
        let transform = view::camera::transform(&picture.sketch.camera);
        world.entity_mut(self.camera).insert(transform);
        world.spawn(Screenshot::image(self.target.clone())).observe(move |mut shot: On<ScreenshotCaptured>| {
            let _ = sender.send((number, shot.image.data.take().unwrap_or_default()));
        });
        self.asked += 1;
        self.update()?;
        // Waiting here keeps frames from piling up in memory.
        self.update_until(|studio| studio.awaited.len() - studio.arrived.len() < 8)
    }

    pub fn wait(&mut self) -> Result<()> {
        self.update_until(|studio| studio.arrived.len() == studio.awaited.len())
    }

    /// The frames that are ready, in order, as RGBA with their lettering.
    pub fn finished(&mut self) -> impl Iterator<Item = Vec<u8>> {
        std::iter::from_fn(|| {
            let mut pixels = self.arrived.remove(&self.awaited.front()?.0)?;
            self.lettering.draw(&mut pixels, &self.awaited.pop_front()?.1);
            Some(pixels)
        })
    }
}
