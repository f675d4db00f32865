//! One variant of an entity file, reduced to what its physics reads.

use super::parameter::{Parameter, Parameters, Place};
use crate::body::Hitbox;

/// The physics behavior that moves an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    Controlled,
    Player,
    Passive,
}

impl Behavior {
    pub fn code(self) -> &'static str {
        match self {
            Self::Controlled => "controlledphysics",
            Self::Player => "playerphysics",
            Self::Passive => "passivephysics",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Habitat {
    Sea,
    #[default]
    Land,
    Air,
    Underwater,
}

impl Habitat {
    /// In the order of the game's numbers for them.
    pub const ALL: [Self; 4] = [Self::Sea, Self::Land, Self::Air, Self::Underwater];

    pub fn name(self) -> &'static str {
        ["sea", "land", "air", "underwater"][self as usize]
    }
}

/// The C# classes that change `passivephysics`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Class {
    #[default]
    Other,
    Item,
    Projectile,
    ThrownStone,
    ThrownItem,
}

impl Class {
    /// A mod's `EntityProjectileSomething` is taken to extend the game's class.
    pub fn named(class: &str) -> Self {
        let exact = [Self::Item, Self::ThrownStone, Self::ThrownItem].into_iter().find(|known| known.name() == class);
        exact.unwrap_or(if class.starts_with(Self::Projectile.name()) { Self::Projectile } else { Self::Other })
    }

    pub fn name(self) -> &'static str {
        ["EntityAgent", "EntityItem", "EntityProjectile", "EntityThrownStone", "EntityThrownItem"][self as usize]
    }

    pub fn is_missile(self) -> bool {
        !matches!(self, Self::Other | Self::Item)
    }
}

/// The `repulseagents` behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repulsion {
    Movable,
    /// `movable: false`: pushes others and stays put.
    Fixed,
}

/// An AI task's speed.
#[derive(Clone, Debug, PartialEq)]
pub struct Gait {
    pub task: String,
    /// The length of the walk vector when going straight.
    pub movespeed: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntityType {
    /// The variant's code.
    pub code: String,
    pub class: Class,
    /// Without one, the game never moves the entity.
    pub behavior: Option<Behavior>,
    pub habitat: Habitat,
    /// Width and height, in blocks.
    pub collision_box: [f32; 2],
    pub selection_box: [f32; 2],
    /// Only a projectile's matters: it scales the knockback.
    pub weight: Option<f32>,
    pub can_climb: bool,
    pub can_climb_anywhere: bool,
    pub climb_touch_distance: f32,
    pub knockback_resistance: f32,
    pub fall_damage_multiplier: f32,
    /// Any `attributes` object, even an empty one, changes the last bits of ground and wall drag.
    pub has_attributes: bool,
    /// Only an entity with the `health` behavior takes fall damage.
    pub has_health: bool,
    pub repulsion: Option<Repulsion>,
    /// A creature's `airDragFactor` is that of `attributes.physics`, which only the wiki profile reads.
    pub parameters: Parameters,
    pub gaits: Vec<Gait>,
}

impl Default for EntityType {
    fn default() -> Self {
        Self {
            code: String::new(),
            class: Class::Other,
            behavior: None,
            habitat: Habitat::Land,
            collision_box: [0.5; 2],
            selection_box: [0.5; 2],
            weight: None,
            can_climb: false,
            can_climb_anywhere: false,
            climb_touch_distance: 0.5,
            knockback_resistance: 0.0,
            fall_damage_multiplier: 1.0,
            has_attributes: false,
            has_health: false,
            repulsion: None,
            parameters: Parameters::default(),
            gaits: Vec::new(),
        }
    }
}

impl EntityType {
    #[inline]
    pub fn hitbox(&self) -> Hitbox {
        Hitbox { width: self.collision_box[0], height: self.collision_box[1] }
    }

    /// How far above the feet liquid must reach for the entity to swim.
    #[inline]
    pub fn swim_line(&self) -> f64 {
        f64::from(self.selection_box[1]) * 0.66
    }

    #[inline]
    pub fn is_player(&self) -> bool {
        self.behavior == Some(Behavior::Player)
    }

    /// Whether its habitat keeps gravity off it.
    #[inline]
    pub fn is_buoyed(&self, swimming: bool) -> bool {
        self.habitat == Habitat::Air || (swimming && self.habitat != Habitat::Land)
    }

    /// The speed that it walks at unless told otherwise: its first AI task's, or the game's usual one.
    pub fn usual_movespeed(&self) -> f64 {
        let wander = self.gaits.iter().find(|gait| gait.task.starts_with("wander"));
        wander.or(self.gaits.first()).map_or(0.02, |gait| gait.movespeed)
    }

    /// Changes a value as writing it into the file would, which may add `attributes`.
    pub fn set(&mut self, parameter: Parameter, value: f64) {
        self.parameters[parameter] = value;
        self.has_attributes |= self.behavior.is_some_and(|behavior| {
            behavior != Behavior::Passive && parameter.place(behavior) != Some(Place::BehaviorEntry)
        });
    }
}
