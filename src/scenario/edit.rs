//! The only way to change a running simulation. An edit carries values, never a path or a mouse position.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cast::Cast;
use super::fault::{At, Checked, vector};
use super::fill::apply_fills;
use super::{ArenaSpec, Behavior, Blueprint, Control, Entities, Fill, Spawn, Spec};
use crate::arena::Arena;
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
    pub fn fill(&self) -> Option<&Fill> {
        if let Self::Fill(fill) = self { Some(fill) } else { None }
    }

    /// Checks all but a fill and a spawn's own fields. An edit that does nothing gets only a notice, because the
    /// window records such edits too.
    pub(super) fn check(&self, cast: &Cast, arena: &ArenaSpec, notices: &mut Vec<String>) -> Checked<()> {
        match self {
            Self::Spawn(spawn) => cast.check_spawn(spawn, arena, notices).at("spawn"),
            Self::Remove { body } => cast.find(body).map(drop).at("remove"),
            Self::Fill(_) => Ok(()),
            &Self::Tune { ref code, parameter, value } => {
                notices.extend(cast.code_notice("tune", code));
                let slides = parameter == Parameter::GroundDragFactor && cast.is_object(code);
                parameter
                    .check(value)
                    .and_then(|_| if slides { arena.check_ground_drag(value) } else { Ok(()) })
                    .at("tune")
            }
            Self::Reload { entity } => {
                let entity = Entities::default().inline(entity, None).at("reload")?;
                notices.extend(cast.code_notice("reload", &entity.code));
                arena.check_entity(&entity).at("reload")
            }
            Self::Steer { body, controls } => {
                let mob = mob_for("steer", body, cast, notices)?;
                mob.map_or(Ok(()), |mob| controls.check(mob.game)).at("controls").at("steer")
            }
            Self::Behave { body, behavior } => {
                let mob = mob_for("behave", body, cast, notices)?;
                cast.check_marks(behavior.bodies_named(), notices).at("behavior").at("behave")?;
                behavior.check(mob.is_some_and(|mob| mob.species.weapon().is_some())).at("behavior").at("behave")
            }
            Self::Shove { body, direction } => {
                cast.find(body).at("body").and_then(|_| vector("direction", *direction, 1e9).map(drop)).at("shove")
            }
            Self::Wind { wind, .. } => vector("wind", *wind, 100.0).map(drop),
        }
    }
}

/// The spawn of the mob that an edit is for.
fn mob_for<'a>(edit: &str, body: &str, cast: &'a Cast, notices: &mut Vec<String>) -> Checked<Option<&'a Blueprint>> {
    let mob = cast.find(body).at("body").at(edit)?.filter(|spawn| spawn.species.is_mob());
    notices.extend(mob.is_none().then(|| format!("a `{edit}` edit does nothing: `{body}` is not a mob")));
    Ok(mob)
}

/// Makes the edits' fills in a copy of the arena that `spec` built.
pub(super) fn check_fills(spec: &Spec, arena: &Arena) -> Checked<()> {
    let edits = spec.edits.iter().enumerate();
    let (places, fills): (Vec<usize>, Vec<&Fill>) =
        edits.filter_map(|(at, timed)| Some((at, timed.edit.fill()?))).unzip();
    let checked = apply_fills(&spec.arena.fill, &fills, &mut arena.clone());
    checked.or_else(|(at, fault)| Err(fault).at("fill").at("do").at(places[at]))
}
