//! The only way to change a running simulation. An edit carries values, never a path or a mouse position.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fault::{At, Checked, vector};
use super::{Behavior, Control, Entities, Fill, Game, Knockback, Spawn};
use crate::arena::Arena;
use crate::error::Result;
use crate::vintage_story::parameter::Parameter;

/// A `body` is a body's name, or the name of a spawn with `count` for all of its bodies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub enum Edit {
    Spawn(Box<Spawn>),
    Remove {
        body: String,
    },
    Fill(Fill),
    /// Sets a parameter of every Vintage Story body with this entity code.
    Tune {
        code: String,
        parameter: Parameter,
        value: f64,
    },
    /// Replaces the entity of every Vintage Story body with this one's code.
    Reload {
        entity: Arc<serde_json::Value>,
    },
    /// Takes a mob over: its script and behaviour end, and these controls hold.
    Steer {
        body: String,
        controls: Box<Control>,
    },
    Behave {
        body: String,
        behavior: Arc<Behavior>,
    },
    /// A plain hit along a direction, by the body's own game's rule.
    Shove {
        body: String,
        direction: [f64; 3],
    },
    Wind {
        wind: [f64; 3],
        on: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TimedEdit {
    /// In steps of 1/60 s. The edit follows that step's ticks.
    pub step: u32,
    #[serde(rename = "do")]
    pub edit: Edit,
}

impl Edit {
    /// Checks all but a spawn's own fields. Fills are made in `arena`.
    pub(super) fn check(&self, arena: &mut Arena, known: impl Fn(&str) -> Result<()>) -> Checked<()> {
        match self {
            Self::Spawn(spawn) => spawn.bodies_named().try_for_each(|(field, name)| known(name).at(field)).at("spawn"),
            Self::Remove { body } => known(body).at("remove"),
            Self::Fill(fill) => fill.apply(arena).at("fill"),
            Self::Tune { parameter, value, .. } => parameter.check(*value).map(drop).at("tune"),
            Self::Reload { entity } => Entities::default().inline(entity, None).map(drop).at("reload"),
            Self::Steer { body, controls } => {
                let game = if matches!(controls.knockback, Some(Knockback::Hit { .. })) {
                    Game::MINECRAFT
                } else {
                    Game::VINTAGE_STORY
                };
                known(body).at("body").and_then(|()| controls.check(game)).at("steer")
            }
            Self::Behave { body, behavior } => behavior
                .bodies_named()
                .chain([body.as_str()])
                .try_for_each(known)
                .at("body")
                .and_then(|()| behavior.check(true))
                .at("behave"),
            Self::Shove { body, direction } => {
                known(body).at("body").and_then(|()| vector("direction", *direction, 1e9).map(drop)).at("shove")
            }
            Self::Wind { wind, .. } => vector("wind", *wind, 100.0).map(drop),
        }
    }
}
