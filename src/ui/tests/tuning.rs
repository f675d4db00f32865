//! An entity file in the window.

use std::path::{Path, PathBuf};

use bevy_egui::egui::accesskit::Role;

use super::*;
use crate::scenario::{Edit, Fill};
use crate::ui::bench::Bench;
use crate::workbench::Figure;

const BLOB: &str = r#"{ // mine
  code: "blob", variantgroups: [{ code: "size", states: ["small", "big"] }], hitboxSize: { x: 0.6, y: 0.6 },
  attributes: { physics: { gravityFactor: 1 } },
  server: { behaviors: [{ code: "controlledphysics", stepHeight: 1.1251, airDragFactor: 8 }] },
}"#;

fn write(folder: &Path, inside: &str, text: &str) -> PathBuf {
    let path = folder.join("assets/zoo").join(inside);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path
}

fn blob() -> (Window, PathBuf, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "entities/blob.json", BLOB);
    (window(Some(&path)), path, folder)
}

fn bench(window: &Window) -> &Bench {
    window.state().tools.tune.bench.as_ref().unwrap()
}

fn gravity(window: &Window) -> f64 {
    bench(window).subject.entity.parameters[Parameter::GravityFactor]
}

/// One drag of the slider.
fn slide(window: &mut Window, values: &[f64]) {
    let Workspace { session, tools, .. } = window.state_mut();
    values.iter().for_each(|value| tools.tune.bench.as_mut().unwrap().set(session, Parameter::GravityFactor, *value));
    window.run_steps(25);
}

fn retype(window: &mut Window, old: &str, new: &str) {
    let Workspace { session, tools, .. } = window.state_mut();
    let bench = tools.tune.bench.as_mut().unwrap();
    bench.typed(session, bench.text.replace(old, new));
    window.run_steps(25);
}

fn keys(window: &mut Window, modifiers: Modifiers, key: Key) {
    window.key_press_modifiers(modifiers, key);
    window.run_steps(2);
}

fn offered(window: &Window) -> &str {
    match &window.state().desk.dialog {
        Some((Purpose::SaveText(_, text), _)) => text,
        _ => panic!("no file was asked for"),
    }
}

#[test]
fn keeping_changes_to_one_variant_keeps_typed_text_and_repairs() {
    let (mut window, ..) = blob();
    press(&mut window, "Fix it");
    retype(&mut window, "// mine", "// still mine");
    slide(&mut window, &[0.5]);
    press(&mut window, "Save…");
    window.get_by_role_and_label(Role::Button, "Change this variant alone").click();
    window.run_steps(3);
    let bench = bench(&window);
    assert!(bench.text.contains("// still mine") && bench.warnings.iter().all(|warning| !warning.can_be_repaired()));
    assert_eq!((gravity(&window), bench.saved.also_changed_in(&bench.file, 0)), (0.5, None));
}

#[test]
fn changes_to_the_file_and_the_run_are_undone_in_turn() {
    for on_course in [true, false] {
        let (mut window, ..) = blob();
        (!on_course).then(|| press(&mut window, "Sandbox"));
        window.state_mut().tools.shown = crate::ui::tools::Tool::Tune;
        let state = |window: &Window| (bench(window).text.clone(), window.state().session.timeline.entries().len());
        let build = |window: &mut Window, x| {
            window.state_mut().session.edit(Edit::Fill(Fill::new([x, 0, 0], [x, 0, 0], "stone")));
        };
        let actions: [&dyn Fn(&mut Window); 7] = [
            &|window| build(window, 1),
            &|window| build(window, 2),
            &|window| slide(window, &[0.9, 0.7, 0.5]),
            &|window| press(window, "Fix it"),
            &|window| build(window, 3),
            &|window| slide(window, &[2.0]),
            &|window| retype(window, "code:", "code"),
        ];
        let mut states = vec![state(&window)];
        for action in actions {
            action(&mut window);
            states.push(state(&window));
        }
        for expected in states.iter().rev().skip(1) {
            keys(&mut window, Modifiers::COMMAND, Key::Z);
            assert_eq!(state(&window), *expected);
        }
        assert!(!window.state().can_undo() && !bench(&window).is_edited() && gravity(&window) == 1.0);
        for expected in &states[1..] {
            keys(&mut window, Modifiers::COMMAND, Key::Y);
            assert_eq!(state(&window), *expected);
        }
        assert!(gravity(&window) == 2.0 && bench(&window).error.is_some());
    }
}

#[test]
fn a_change_that_was_saved_can_be_undone_and_saved_again() {
    let (mut window, path, _folder) = blob();
    slide(&mut window, &[0.5]);
    for changed in [true, false] {
        press(&mut window, "Save…");
        press(&mut window, "Save");
        assert_eq!(std::fs::read_to_string(&path).unwrap() != BLOB, changed);
        keys(&mut window, Modifiers::COMMAND, Key::Z);
    }
}

#[test]
fn what_is_added_to_the_course_outlasts_a_change() {
    let (mut window, ..) = blob();
    let entity = Some(std::sync::Arc::new(crate::mods::to_json(&bench(&window).subject.entity)));
    let spawn = crate::scenario::Spawn::new("extra", crate::scenario::Game::VINTAGE_STORY, [0.0, 3.0, 0.0].into());
    let session = &mut window.state_mut().session;
    session.edit(Edit::Fill(Fill::new([0, 0, -7], [0, 4, -5], "stone")));
    let name = session.spawn(crate::scenario::Spawn { entity, ..spawn });
    slide(&mut window, &[0.5]);
    let session = &window.state().session;
    let sim = &session.timeline.sim;
    let entity = sim.details(sim.find(&name).unwrap().id()).unwrap().entity.unwrap();
    assert!(entity.parameters[Parameter::GravityFactor] == 0.5 && session.has_unsaved_edits());
    for run in [&session.timeline, session.ghost.as_ref().unwrap()] {
        assert!(run.sim.find("ledges").unwrap().position().x < 0.0, "the wall stops both");
    }
}

#[test]
fn a_copy_holds_an_edit_that_is_written_in_a_patch() {
    let folder = tempfile::tempdir().unwrap();
    let patch = r#"[{ file: "zoo:entities/blob", op: "replace", path: "/attributes", value: { physics: { gravityFactor: 3 } } }]"#;
    write(folder.path(), "patches/heavy.json", patch);
    let mut window = window(Some(&write(folder.path(), "entities/blob.json", BLOB)));
    slide(&mut window, &[0.5]);
    press(&mut window, "Save…");
    press(&mut window, "Save a copy of heavy.json…");
    assert_eq!(offered(&window), patch.replace('3', "0.5"));
}

#[test]
fn an_exported_patch_gives_the_tuned_value() {
    let (mut window, path, folder) = blob();
    slide(&mut window, &[0.5]);
    press(&mut window, "Save…");
    press(&mut window, "Export as a patch…");
    write(folder.path(), "patches/light.json", offered(&window));
    assert_eq!(gravity(&super::window(Some(&path))), 0.5);
}

#[test]
fn a_save_from_outside_is_compared_with_what_came_before() {
    let (mut window, path, _folder) = blob();
    let before = bench(&window).reports[1].get(Figure::JumpHeight);
    for comment in ["// mine", "// only a comment changes"] {
        std::fs::write(&path, BLOB.replace("Factor: 1", "Factor: 0.3").replace("// mine", comment)).unwrap();
        window.run_steps(8);
        let [old, new] = bench(&window).reports.each_ref().map(|report| report.get(Figure::JumpHeight));
        assert!(old == before && new > old && window.query_by_label("before").is_some());
        assert_eq!(bench(&window).changes(), ["gravityFactor 1 to 0.3"]);
    }
}

#[test]
fn a_broken_file_opens_once_it_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "entities/blob.json", &BLOB.replace("attributes:", "attributes"));
    let mut window = window(Some(&path));
    window.get_by_label_contains("blob.json:3");
    std::fs::write(&path, BLOB).unwrap();
    window.run_steps(8);
    assert!(window.state().session.name == "blob-small" && window.query_by_label_contains("blob.json:3").is_none());
}

#[test]
fn escape_closes_one_thing_at_a_time() {
    let (mut window, ..) = blob();
    slide(&mut window, &[0.5]);
    window.state_mut().session.select_named("ice");
    press(&mut window, "Save…");
    press(&mut window, "Edit");
    for expected in [(true, true), (false, true), (false, false)] {
        keys(&mut window, Modifiers::NONE, Key::Escape);
        assert_eq!((window.query_by_label("Save").is_some(), window.state().session.selected().is_some()), expected);
    }
}

#[test]
fn a_close_up_keeps_the_falling_body_in_the_picture_and_large() {
    let (mut window, ..) = blob();
    slide(&mut window, &[0.2]);
    let session = &window.state().session;
    let (run, ghost) = (&session.timeline.scenario, &session.ghost.as_ref().unwrap().scenario);
    let mut sim = crate::Sim::new(run);
    let keys = crate::ui::close_up::keys(run, ghost, None, [0, 300], 16.0 / 9.0);
    assert!(!keys.is_empty());
    for key in keys {
        sim.run_to(key.step);
        let feet = sim.find("drop").unwrap().position();
        let [low, high] = [feet, feet.with_y(feet.y + 0.6)]
            .map(|at| crate::view::camera::project(&key, [640.0, 360.0].into(), at).unwrap().y);
        assert!(low - high > 12.0, "{} pixels at step {}", low - high, key.step);
    }
}
