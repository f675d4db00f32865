//! Reading bodies, all in arena coordinates.

use bevy::ecs::query::{QueryData, Without};

use super::{Identity, Roster, Sim};
use crate::body::{BodyId, Controls, Hitbox, Position, Previous, Velocity};
use crate::math::{Aabb, DVec3};
use crate::minecraft::living::Living;
use crate::minecraft::object::Object;
use crate::minecraft::projectile::{Phase, Projectile};
use crate::scenario::Species;
use crate::vintage_story::controlled::Contacts;
use crate::vintage_story::passive::Passive;
use crate::vintage_story::terrain::ORIGIN;

#[derive(QueryData)]
pub struct Viewed {
    identity: &'static Identity,
    position: &'static Position,
    previous: &'static Previous,
    velocity: &'static Velocity,
    hitbox: &'static Hitbox,
    controls: Option<&'static Controls>,
    projectile: Option<&'static Projectile>,
    object: Option<&'static Object>,
    living: Option<&'static Living>,
    contacts: Option<&'static Contacts>,
    passive: Option<&'static Passive>,
}

#[derive(Clone, Copy, Debug)]
pub struct State {
    pub tick: u32,
    pub position: DVec3,
    pub previous: DVec3,
    pub velocity: DVec3,
    /// The way that it points, of any length.
    pub heading: DVec3,
    pub hitbox: Hitbox,
    pub on_ground: bool,
    pub stuck: bool,
    /// A Minecraft mob's.
    pub fall_distance: Option<f64>,
}

/// One body at one moment.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub(crate) identity: &'a Identity,
    pub(crate) state: State,
    pub(crate) controls: Option<&'a Controls>,
}

impl<'a> Body<'a> {
    /// Its spawn's name, with `#N` if the spawn has a `count`.
    pub fn name(&self) -> String {
        self.identity.to_string()
    }

    /// Its Minecraft id or Vintage Story code.
    pub fn kind(&self) -> &'a str {
        self.species().kind()
    }

    /// The ticks of its own clock that it has had.
    pub fn tick(&self) -> u32 {
        self.state.tick
    }

    /// Its feet, in blocks.
    pub fn position(&self) -> DVec3 {
        self.state.position
    }

    /// In its game's unit: blocks per tick in Minecraft, blocks per 1/60 s in Vintage Story.
    pub fn velocity(&self) -> DVec3 {
        self.state.velocity
    }

    /// The game's own flag.
    pub fn on_ground(&self) -> bool {
        self.state.on_ground
    }

    /// Its collision box's width and height.
    pub fn size(&self) -> [f32; 2] {
        [self.state.hitbox.width, self.state.hitbox.height]
    }

    /// Where to draw it when `fraction` of a step has passed since step `step`.
    pub fn position_between(&self, step: u32, fraction: f64) -> DVec3 {
        let period = u32::from(self.identity.period);
        let share = (f64::from(step % period) + fraction) / f64::from(period);
        self.state.previous + (self.state.position - self.state.previous) * share
    }

    pub(crate) fn id(&self) -> BodyId {
        self.identity.id
    }

    pub(crate) fn species(&self) -> &'a Species {
        &self.identity.blueprint.species
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.state.hitbox.at(self.state.position)
    }

    /// How fast it moved in its last tick, in blocks per second. A walker's own velocity is less, being after drag.
    pub(crate) fn pace(&self) -> DVec3 {
        (self.state.position - self.state.previous) * 60.0 / f64::from(self.identity.period)
    }

    /// In blocks per second.
    pub(crate) fn real_velocity(&self) -> DVec3 {
        self.state.velocity * self.identity.blueprint.game.units_per_second()
    }
}

#[inline]
pub(super) fn read<'a>(item: ViewedItem<'a, '_>, step: u32) -> Body<'a> {
    let contacts = item.contacts.or(item.passive.map(|passive| &passive.contacts));
    let mover = item.living.map(|living| &living.mover).or(item.object.map(|object| &object.mover));
    let in_arena = |position: DVec3| if contacts.is_some() { position - ORIGIN } else { position };
    let stuck_arrow = item.projectile.filter(|projectile| projectile.phase == Phase::Stuck);
    let stuck_along = stuck_arrow.map(|arrow| arrow.stuck_along.map(f64::from).into());
    let stuck_along = stuck_along.or(item.passive.filter(|passive| passive.stuck).map(|passive| passive.heading));
    let state = State {
        heading: stuck_along.unwrap_or(item.velocity.0),
        tick: item.identity.age(step),
        position: in_arena(item.position.0),
        previous: in_arena(item.previous.0),
        velocity: item.velocity.0,
        hitbox: *item.hitbox,
        on_ground: contacts.is_some_and(|contacts| contacts.on_ground) || mover.is_some_and(|mover| mover.on_ground),
        stuck: stuck_along.is_some(),
        fall_distance: item.living.map(|living| living.mover.fall_distance),
    };
    Body { identity: item.identity, state, controls: item.controls }
}

impl Sim {
    /// Every body, in spawn order.
    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        self.bodies_from(0)
    }

    /// The body of that name, unless it has been removed.
    pub fn find(&self, name: &str) -> Option<Body<'_>> {
        self.named(name).first().and_then(|(id, _)| self.body(*id))
    }

    pub(crate) fn bodies_from(&self, first_id: u32) -> impl Iterator<Item = Body<'_>> {
        let (step, entities) = (self.steps(), self.world.resource::<Roster>().among(first_id..u32::MAX));
        entities.iter().filter_map(move |(_, entity)| {
            self.bodies.get_manual(&self.world, *entity).ok().map(|item| read(item, step))
        })
    }

    /// Faster than [`Self::bodies`].
    pub(crate) fn unordered(&self) -> impl Iterator<Item = Body<'_>> {
        let step = self.steps();
        self.bodies.iter_manual(&self.world).map(move |item| read(item, step))
    }

    pub(crate) fn body(&self, id: BodyId) -> Option<Body<'_>> {
        let entity = self.world.resource::<Roster>().entity(id)?;
        self.bodies.get_manual(&self.world, entity).ok().map(|item| read(item, self.steps()))
    }

    /// The bodies that the last step's ticks removed, in spawn order, then those that its edits removed.
    pub(crate) fn departed(&self) -> impl Iterator<Item = Body<'_>> {
        self.departed.iter().map(|(identity, state)| Body { identity, state: *state, controls: None })
    }

    /// As [`Self::body`], even if the last step removed it.
    pub(crate) fn body_or_departed(&self, id: BodyId) -> Option<Body<'_>> {
        let departed = || {
            self.departed
                .binary_search_by_key(&id, |(identity, _)| identity.id)
                .ok()
                .and_then(|at| self.departed.get(at))
        };
        self.body(id).or_else(|| departed().map(|(identity, state)| Body { identity, state: *state, controls: None }))
    }

    /// How many bodies that are not stuck tick in the next step.
    pub(crate) fn bodies_due(&mut self) -> usize {
        let (step, world) = (self.steps() + 1, &mut self.world);
        let count =
            |period: u32, count: &mut dyn FnMut() -> usize| if step.is_multiple_of(period) { count() } else { 0 };
        let mut mobs = world.query_filtered::<&Identity, (Without<Projectile>, Without<Passive>)>();
        mobs.iter(world).filter(|identity| step.is_multiple_of(identity.period.into())).count()
            + count(3, &mut || {
                world.query::<&Projectile>().iter(world).filter(|projectile| projectile.phase == Phase::Flying).count()
            })
            + count(2, &mut || world.query::<&Passive>().iter(world).filter(|passive| !passive.stuck).count())
    }

    pub(crate) fn population(&self) -> usize {
        self.world.resource::<Roster>().alive.len()
    }

    /// The id that the next body will get.
    pub(crate) fn next_id(&self) -> u32 {
        self.world.resource::<Roster>().next_id
    }
}
