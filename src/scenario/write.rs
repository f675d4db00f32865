//! A scenario as readable text: a line for each fill, spawn and edit.

use serde_json::Value;

use super::Spec;

impl Spec {
    pub fn to_text(&self) -> String {
        let mut value = serde_json::to_value(self).expect("a scenario is plain data");
        drop_unset(&mut value);
        let mut text = String::new();
        write(&value, 0, &mut text);
        text + "\n"
    }
}

fn drop_unset(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_unset),
        Value::Object(fields) => fields.retain(|key, field| {
            // An entity is the user's own text, and an empty `attributes` in it has a meaning.
            if key != "entity" {
                drop_unset(field);
            }
            let empty_table =
                matches!(key.as_str(), "blocks" | "models") && field.as_object().is_some_and(|table| table.is_empty());
            !(field.is_null() || empty_table || field.as_array().is_some_and(Vec::is_empty))
        }),
        _ => {}
    }
}

fn write(value: &Value, depth: usize, text: &mut String) {
    let indent = |depth: usize| format!("\n{}", "  ".repeat(depth));
    match value {
        Value::Object(fields) if depth < 3 && !fields.is_empty() => {
            for (at, (key, field)) in fields.iter().enumerate() {
                *text +=
                    &format!("{}{}{}: ", if at == 0 { '{' } else { ',' }, indent(depth + 1), Value::from(key.as_str()));
                write(field, depth + 1, text);
            }
            *text += &(indent(depth) + "}");
        }
        Value::Array(items) if items.first().is_some_and(Value::is_object) => {
            for (at, item) in items.iter().enumerate() {
                *text += &format!("{}{}{item}", if at == 0 { '[' } else { ',' }, indent(depth + 1));
            }
            *text += &(indent(depth) + "]");
        }
        _ => *text += &value.to_string(),
    }
}
