//! The simulation: a private ECS world with a schedule for each game, on one clock.
//!
//! State is a function of the scenario, the edits and the step. No result depends on `Entity`, query
//! order or thread count.

mod apply;
mod bundles;
mod columns;
mod errand;
mod event;
mod hits;
mod inspect;
mod minecraft;
mod neighbours;
mod parallel;
mod roster;
mod snapshot;
#[cfg(test)]
pub mod tests;
mod view;
mod vintage_story;

use std::sync::Arc;

use bevy::ecs::prelude::*;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
pub use event::{Event, Happening};

pub use parallel::{map_in_parallel, use_threads};
pub use roster::Identity;
use roster::Roster;
pub use snapshot::Snapshot;
pub use view::{Body, State};

use crate::arena::Arena;
use crate::scenario::{Entities, Scenario, Spec};
use crate::vintage_story::rules::WorldConfig;

/// What every system may read, and only a step or an edit changes.
#[derive(Resource, Clone)]
struct Stage {
    arena: Arc<Arena>,
    config: WorldConfig,
    seed: u64,
    step: u32,
    entity_collisions: bool,
}

/// The parts of a tick, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum TickSystems {
    Begin,
    Control,
    Move,
    Interact,
}

fn schedule(label: impl ScheduleLabel) -> Schedule {
    use TickSystems::*;
    let mut schedule = Schedule::new(label);
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
    schedule.configure_sets((Begin, Control, Move, Interact).chain());
    schedule
}

/// A running scenario.
pub struct Sim {
    world: World,
    /// By the steps in their tick, less one: the Vintage Story player, Vintage Story, Minecraft.
    /// Each is built when its first body appears.
    schedules: [Option<Schedule>; 3],
    bodies: QueryState<view::Viewed>,
    spec: Arc<Spec>,
    entities: Entities,
    events: Vec<Event>,
    /// The bodies that the last step removed, as they ended.
    departed: Vec<(Identity, State)>,
}

impl Sim {
    /// The state at step 0.
    pub fn new(scenario: &Scenario) -> Self {
        let mut sim = Self::before_edits(scenario);
        sim.apply_due_edits();
        sim
    }

    pub(crate) fn before_edits(scenario: &Scenario) -> Self {
        use_threads(None);
        let (spec, mut world) = (scenario.spec.clone(), World::new());
        world.insert_resource(Stage {
            arena: scenario.arena.clone(),
            config: spec.arena.world_config(),
            seed: spec.seed,
            step: 0,
            entity_collisions: spec.entity_collisions.unwrap_or(true),
        });
        world.init_resource::<Roster>();
        world.init_resource::<event::Outbox>();
        world.init_resource::<neighbours::Neighbours>();
        world.init_resource::<minecraft::Plan>();
        let bodies = world.query();
        let (entities, events, departed) = Default::default();
        let mut sim = Self { world, schedules: [None, None, None], bodies, spec, entities, events, departed };
        sim.spawn(&scenario.blueprints, None);
        sim
    }

    /// Advances by 1/60 s. Minecraft ticks on every third step, and Vintage Story on every second.
    pub fn step(&mut self) {
        self.advance();
        self.apply_due_edits();
    }

    /// Steps until `step` steps have run.
    pub fn run_to(&mut self, step: u32) {
        while self.steps() < step {
            self.step();
        }
    }

    /// The number of steps that have run.
    pub fn steps(&self) -> u32 {
        self.stage().step
    }

    /// A step's ticks, without the scenario's edits that follow them.
    pub(crate) fn advance(&mut self) {
        self.world.resource_mut::<Stage>().step += 1;
        let (step, present) = (self.steps(), self.world.resource::<Roster>().periods);
        for period in
            [3, 2, 1].into_iter().filter(|period| step.is_multiple_of(*period) && present[*period as usize - 1])
        {
            self.schedules[period as usize - 1].iter_mut().for_each(|schedule| schedule.run(&mut self.world));
        }
        self.empty_outbox();
    }

    fn build_schedules(&mut self) {
        let builders = [vintage_story::player_schedule, vintage_story::schedule, minecraft::schedule];
        let present = self.world.resource::<Roster>().periods;
        for (slot, build, present) in itertools::izip!(&mut self.schedules, builders, present) {
            if present && slot.is_none() {
                slot.insert(build()).initialize(&mut self.world).expect("the systems are in a fixed order");
            }
        }
    }

    pub(crate) fn apply_due_edits(&mut self) {
        let (spec, step) = (self.spec.clone(), self.steps());
        let due = spec.edits[spec.edits.partition_point(|timed| timed.step < step)..]
            .iter()
            .take_while(|timed| timed.step == step);
        self.apply_all(due.map(|timed| &timed.edit));
    }

    fn stage(&self) -> &Stage {
        self.world.resource()
    }

    pub(crate) fn arena(&self) -> &Arc<Arena> {
        &self.stage().arena
    }

    pub(crate) fn config(&self) -> &WorldConfig {
        &self.stage().config
    }

    /// What happened in the last step, by body.
    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }
}
