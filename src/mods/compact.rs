//! Writing an [`EntityType`] as a small file of its own.

use serde_json::{Value, json};

use crate::math::rounded;
use crate::vintage_story::entity_type::{EntityType, Repulsion};
use crate::vintage_story::parameter::{Parameter, Place};

/// The smallest entity file that reads back as `entity`. Replays carry these.
pub fn to_json(entity: &EntityType) -> Value {
    // The shortest decimal that reads back as the same f32.
    let short = |number: f32| {
        (0..12)
            .map(|places| rounded(number.into(), places))
            .find(|short| *short as f32 == number)
            .unwrap_or(number.into())
    };
    let size = |[x, y]: [f32; 2]| json!({ "x": short(x), "y": short(y) });
    let fields = |entity: &EntityType| {
        json!({
            "code": entity.code,
            "class": entity.class.name(),
            "habitat": entity.habitat.name(),
            "weight": entity.weight.map(short),
            "canClimb": entity.can_climb,
            "canClimbAnywhere": entity.can_climb_anywhere,
            "climbTouchDistance": short(entity.climb_touch_distance),
            "knockbackResistance": short(entity.knockback_resistance),
            "fallDamageMultiplier": short(entity.fall_damage_multiplier),
        })
    };
    let (mut root, defaults) = (fields(entity), fields(&EntityType::default()));
    root.as_object_mut().into_iter().for_each(|root| root.retain(|key, value| defaults[key] != *value));
    root["collisionBoxSize"] = size(entity.collision_box);
    if entity.selection_box != entity.collision_box {
        root["selectionBoxSize"] = size(entity.selection_box);
    }
    if entity.has_attributes {
        root["attributes"] = json!({});
    }
    let mut list = Vec::new();
    if let Some(behavior) = entity.behavior {
        let mut entry = json!({ "code": behavior.code() });
        for parameter in
            Parameter::ALL.into_iter().filter(|parameter| entity.parameters[*parameter] != parameter.row().default)
        {
            let holder = if parameter.place(behavior) == Some(Place::BehaviorEntry) {
                &mut entry
            } else {
                &mut root["attributes"]["physics"]
            };
            holder[parameter.key()] = entity.parameters[parameter].into();
        }
        list.push(entry);
    }
    list.extend(
        entity
            .repulsion
            .map(|repulsion| json!({ "code": "repulseagents", "movable": repulsion == Repulsion::Movable })),
    );
    list.extend(entity.has_health.then(|| json!({ "code": "health" })));
    let tasks: Vec<Value> =
        entity.gaits.iter().map(|gait| json!({ "code": gait.task, "movespeed": gait.movespeed })).collect();
    list.extend((!tasks.is_empty()).then(|| json!({ "code": "taskai", "aitasks": tasks })));
    root["server"] = json!({ "behaviors": list });
    root
}
