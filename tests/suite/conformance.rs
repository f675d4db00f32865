//! The cases in `tests/cases`. Each says where its expected values come from.

use serde_json::Value;

use crate::program::{Folder, assert_near};

fn matches(wanted: &Value, got: &Value, tolerance: f64) -> bool {
    match (wanted, got) {
        (Value::Null, _) => true,
        (Value::Object(wanted), _) => wanted.iter().all(|(key, value)| matches(value, &got[key], tolerance)),
        (Value::Array(wanted), Value::Array(got)) => {
            wanted.len() == got.len() && wanted.iter().zip(got).all(|(a, b)| matches(a, b, tolerance))
        }
        (Value::Number(wanted), Value::Number(got)) => {
            (wanted.as_f64().unwrap() - got.as_f64().unwrap()).abs() <= tolerance
        }
        _ => wanted == got,
    }
}

#[test]
fn every_case_passes() {
    let (folder, mut count) = (Folder::new(), 0);
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap().map(Result::unwrap) {
        let case: Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        let trace = folder.trace(&case["scenario"].to_string());
        for mut wanted in case["expect"].as_array().unwrap().iter().map(|row| row.as_object().unwrap().clone()) {
            let tolerance = wanted.remove("tolerance").unwrap_or(case["tolerance"].clone()).as_f64().unwrap();
            let row = trace.iter().find(|row| row["name"] == wanted["name"] && row["tick"] == wanted["tick"]);
            let holds = match wanted.remove("absent") {
                Some(Value::Bool(true)) => row.is_none(),
                _ => row.is_some_and(|row| matches(&Value::Object(wanted.clone()), row, tolerance)),
            };
            assert!(holds, "{:?}\nwanted {wanted:?}\ngot {row:?}", file.file_name());
        }
        count += 1;
    }
    assert!(count >= 92);
}

#[test]
fn the_default_mob_settles_at_its_terminal_velocity() {
    let trace = Folder::new().trace("{ format: 1, seconds: 30, spawn: [{ name: 'a', rules: 'vintagestory', kind: 'wolf', position: [0, 2000, 0] }] }");
    assert_near(&(trace.last().unwrap()["velocity"][1].as_f64().unwrap() * 60.0).into(), -39.9142, 1e-4);
}

/// A replay that a release saved opens whole in every later one, and still matches its hashes.
#[test]
fn released_replays_still_play() {
    let files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released"))
        .unwrap()
        .map(Result::unwrap)
        .collect();
    assert!(!files.is_empty());
    for file in files {
        assert!(Folder::new().ok(&format!("run '{}' --final", file.path().display())).lines().count() > 1);
    }
}
