//! Reading a variant's tree into an [`EntityType`].

use super::node::{Entry, Node};
use crate::error::{Error, Result};
use crate::vintage_story::entity_type::{Behavior, Class, EntityType, Gait, Habitat, Repulsion};
use crate::vintage_story::parameter::{Parameter, Place};

/// In blocks; the largest known creature is 3.5 wide.
const MAX_BOX: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Server,
    Client,
}

impl Side {
    pub fn key(self) -> &'static str {
        ["server", "client"][self as usize]
    }

    pub fn other(self) -> Self {
        [Self::Client, Self::Server][self as usize]
    }
}

/// One variant, as the game would load it.
#[derive(Clone)]
pub struct Resolved {
    pub entity: EntityType,
    /// The side whose physics entry moves the entity.
    pub side: Side,
    pub(super) root: Node,
    /// The field at which the game gave up, and what it wanted there.
    pub(super) unreadable: Option<(Entry, &'static str)>,
    /// Each side's entries, with `behaviorConfigs` merged in.
    behaviors: [Vec<Node>; 2],
}

pub fn code_of(entry: &Node) -> &str {
    entry.free("code").and_then(Node::text).unwrap_or_default()
}

pub fn physics_of(entry: &Node) -> Option<Behavior> {
    let code = code_of(entry);
    let code = if code == "passivephysicsmultibox" { "passivephysics" } else { code };
    [Behavior::Controlled, Behavior::Player, Behavior::Passive].into_iter().find(|behavior| behavior.code() == code)
}

impl Resolved {
    pub(super) fn read(mut root: Node, code: &str) -> Self {
        let mut entity = EntityType { code: code.to_owned(), ..EntityType::default() };
        let (mut selection, mut unreadable) = (None, None);
        if let Some(entries) = root.entries_mut() {
            let mut fields = entries.iter().enumerate();
            if let Some((at, wanted)) =
                fields.find_map(|(at, field)| Some((at, read_field(field, &mut entity, &mut selection).err()?)))
            {
                // The game stops at the first field that it cannot read.
                unreadable = entries.drain(at..).next().map(|field| (field, wanted));
            }
        }
        entity.selection_box = selection.unwrap_or(entity.collision_box);
        entity.has_attributes = root.typed("attributes").is_some_and(Node::is_object);
        let behaviors = [Side::Server, Side::Client].map(|side| behaviors(&root, side));
        let first = |side: Side| behaviors[side as usize].iter().find_map(physics_of);
        let on_client = first(Side::Client) == Some(Behavior::Player)
            && first(Side::Server).is_none_or(|found| found == Behavior::Player);
        let side = if on_client { Side::Client } else { Side::Server };
        entity.behavior = first(side);

        let served = |code: &str| behaviors[0].iter().find(|entry| code_of(entry) == code);
        entity.has_health = served("health").is_some();
        let fixed = |entry: &Node| entry.free("movable").and_then(Node::flag) == Some(false);
        entity.repulsion =
            served("repulseagents").map(|entry| if fixed(entry) { Repulsion::Fixed } else { Repulsion::Movable });
        entity.gaits = served("taskai")
            .and_then(|ai| ai.free("aitasks"))
            .map_or(&[][..], Node::items)
            .iter()
            .filter_map(gait)
            .collect();
        entity.gaits.dedup();

        let mut resolved = Self { entity, side, root, unreadable, behaviors };
        for parameter in Parameter::ALL {
            resolved.entity.parameters[parameter] = resolved.value(parameter, side);
        }
        resolved
    }

    pub(super) fn behaviors(&self, side: Side) -> &[Node] {
        &self.behaviors[side as usize]
    }

    /// The physics entry on one side.
    pub(super) fn entry(&self, side: Side) -> Option<&Node> {
        self.behaviors(side)
            .iter()
            .find(|entry| physics_of(entry).is_some_and(|found| Some(found) == self.entity.behavior))
    }

    /// The physics behavior's code as the file has it.
    pub fn behavior_code(&self) -> Option<&str> {
        self.entry(self.side).map(code_of)
    }

    /// The server's behaviors that tickfall does not simulate.
    pub fn unsimulated(&self) -> Vec<&str> {
        let simulated =
            |code: &&str| matches!(*code, "repulseagents" | "health") || Some(*code) == self.behavior_code();
        self.behaviors(Side::Server).iter().map(code_of).filter(|code| !simulated(code)).collect()
    }

    pub(super) fn attributes_physics(&self) -> Option<&Node> {
        self.root.typed("attributes")?.free("physics")
    }

    /// The entry that gives a parameter its value.
    pub(super) fn setting(&self, parameter: Parameter, side: Side) -> Option<&Entry> {
        let behavior = self.entity.behavior?;
        match (parameter.place(behavior), parameter) {
            (Some(Place::BehaviorEntry), Parameter::AirDragFactor) => {
                let entry = self.entry(side)?;
                entry.free_entry(parameter.key()).or_else(|| entry.free_entry(Parameter::AirDragFallingFactor.key()))
            }
            (Some(Place::BehaviorEntry), _) => self.entry(side)?.free_entry(parameter.key()),
            (Some(Place::AttributesPhysics), _) | (None, Parameter::AirDragFactor) => {
                self.attributes_physics()?.free_entry(parameter.key())
            }
            (None, _) => None,
        }
    }

    pub(super) fn value(&self, parameter: Parameter, side: Side) -> f64 {
        self.setting(parameter, side).and_then(|entry| entry.node.number()).unwrap_or(parameter.row().default)
    }

    /// The entity, unless it has a value at which the game's physics would fail.
    pub fn checked(&self) -> Result<&EntityType> {
        let at = |node: Option<&Node>, error: Error| {
            let span = &node.unwrap_or(&self.root).span;
            error.at_line(span.line()).in_file(&span.source.label)
        };
        let entity = &self.entity;
        for parameter in entity.behavior.into_iter().flat_map(Parameter::of) {
            let node = self.setting(parameter, self.side).map(|entry| &entry.node);
            parameter.check(entity.parameters[parameter]).map_err(|error| at(node, error))?;
        }
        if !entity.collision_box.iter().chain(&entity.selection_box).all(|side| (0.0..=MAX_BOX).contains(side)) {
            let node = self.root.typed("collisionBoxSize").or(self.root.typed("hitboxSize"));
            return Err(at(node, Error::new(format!("a box's sides must be from 0 to {MAX_BOX} blocks"))));
        }
        for key in ["climbTouchDistance", "knockbackResistance", "fallDamageMultiplier", "weight"] {
            if let Some(node) = self
                .root
                .typed(key)
                .filter(|node| node.number().is_some_and(|number| number.is_nan() || number.abs() > 1e9))
            {
                return Err(at(Some(node), Error::new(format!("{key} must be a finite number below 1e9"))));
            }
        }
        Ok(entity)
    }
}

fn read_field(
    field: &Entry,
    entity: &mut EntityType,
    selection: &mut Option<[f32; 2]>,
) -> std::result::Result<(), &'static str> {
    let node = &field.node;
    let (number, flag) =
        (|| node.number().map(|number| number as f32).ok_or("a number"), || node.flag().ok_or("true or false"));
    let size = |old: [f32; 2]| {
        let side = |key, old| node.typed(key).map_or(Some(old), |side| side.number().map(|number| number as f32));
        side("x", old[0])
            .zip(side("y", old[1]))
            .filter(|_| node.is_object())
            .map(<[f32; 2]>::from)
            .ok_or("`{ x: width, y: height }`")
    };
    match field.key.to_ascii_lowercase().as_str() {
        _ if node.is_null() => {}
        "class" => entity.class = Class::named(node.text().unwrap_or_default()),
        "habitat" => {
            let named =
                |at: &usize| node.text().is_some_and(|name| name.trim().eq_ignore_ascii_case(Habitat::ALL[*at].name()));
            let found = (0..4).find(|at| named(at) || node.number() == Some(*at as f64));
            entity.habitat = Habitat::ALL[found.ok_or("Sea, Land, Air or Underwater")?];
        }
        "hitboxsize" => (entity.collision_box, *selection) = (size([0.0; 2])?, Some(size([0.0; 2])?)),
        "collisionboxsize" => entity.collision_box = size(entity.collision_box)?,
        "selectionboxsize" => *selection = Some(size(selection.unwrap_or([0.0; 2]))?),
        "weight" => entity.weight = Some(number()?),
        "eyeheight" | "swimmingeyeheight" => drop(number()?),
        "canclimb" => entity.can_climb = flag()?,
        "canclimbanywhere" => entity.can_climb_anywhere = flag()?,
        "climbtouchdistance" => entity.climb_touch_distance = number()?,
        "knockbackresistance" => entity.knockback_resistance = number()?,
        "falldamagemultiplier" => entity.fall_damage_multiplier = number()?,
        _ => {}
    }
    Ok(())
}

fn behaviors(root: &Node, side: Side) -> Vec<Node> {
    let list = root.typed(side.key()).and_then(|side| side.typed("behaviors")).map_or(&[][..], Node::items);
    let configured =
        |entry: &Node| match root.typed("behaviorConfigs").and_then(|configs| configs.exact(code_of(entry))) {
            Some(config) if config.node.is_object() => {
                let mut merged = config.node.clone();
                merged.merge(entry.clone());
                merged
            }
            _ => entry.clone(),
        };
    list.iter().filter(|entry| !entry.is_disabled() && !code_of(entry).is_empty()).map(configured).collect()
}

fn gait(task: &Node) -> Option<Gait> {
    let code = code_of(task);
    let default = match code.trim_end_matches("-r") {
        "wander" | "fishmovefast" => Some(0.03),
        "seekentity" | "fleeentity" => Some(0.02),
        "getoutofwater" => Some(0.06),
        _ => None,
    };
    let movespeed = task.free("movespeed").and_then(Node::number).or(default)?;
    (movespeed > 0.0 && movespeed <= 10.0 && !task.is_disabled()).then(|| Gait { task: code.to_owned(), movespeed })
}
