//! The panels, driven without a renderer.

mod tuning;

use std::time::Duration;

use bevy_egui::egui::{self, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::Workspace;
use super::opening::Request;
use super::saving::Purpose;
use super::settings::Settings;
use crate::math::Stream;
use crate::scenario::Scenario;
use crate::sim::tests::pick;
use crate::view::Sketch;
use crate::vintage_story::parameter::Parameter;

type Window = Harness<'static, Workspace>;

fn window(file: Option<&std::path::Path>) -> Window {
    window_with(Settings::default(), file)
}

fn window_with(settings: Settings, file: Option<&std::path::Path>) -> Window {
    let (mut workspace, mut sketch) = (Workspace::new(settings), Sketch::default());
    file.into_iter().for_each(|file| workspace.open_or_wait(Request::Open(file.to_owned())).unwrap());
    let frame = move |ui: &mut egui::Ui, workspace: &mut Workspace| {
        workspace.update(Duration::from_millis(50));
        workspace.show(ui, &mut sketch);
    };
    let mut window = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05).build_ui_state(frame, workspace);
    window.run_steps(2);
    window
}

fn press(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(3);
}

fn click(window: &mut Window, pos: Pos2, button: PointerButton, modifiers: Modifiers) {
    window.event(egui::Event::PointerMoved(pos));
    [true, false].into_iter().for_each(|pressed| {
        window.event_modifiers(egui::Event::PointerButton { pos, button, pressed, modifiers }, modifiers)
    });
    window.run_steps(2);
}

#[test]
fn a_shot_is_undone_and_redone() {
    let mut window = window(None);
    let is_there = |window: &Window| window.state().session.timeline.sim.find("bow 1").is_some();
    press(&mut window, "Fire (F)");
    assert!(is_there(&window));
    for (modifiers, there) in [(Modifiers::COMMAND, false), (Modifiers::COMMAND | Modifiers::SHIFT, true)] {
        window.key_press_modifiers(modifiers, Key::Z);
        window.run_steps(2);
        assert_eq!(is_there(&window), there);
    }
}

#[test]
fn the_text_the_sliders_and_the_disk_stay_in_step() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("hen.json"), include_str!("../../../assets/entities/hen.json"));
    let mistaken = text.replace("airDragFallingFactor: 8", "airDragFactor: 8");
    std::fs::write(&path, &mistaken).unwrap();
    let mut window = window(Some(&path));
    let drag = |window: &Window| {
        window.state().tools.tune.bench.as_ref().unwrap().subject.entity.parameters[Parameter::AirDragFallingFactor]
    };
    press(&mut window, "Fix it");
    assert!(drag(&window) == 8.0 && window.state().session.ghost.is_some());

    window.state_mut().request(Request::Quit);
    window.run_steps(3);
    assert!(!window.state().quit && std::fs::read_to_string(&path).unwrap() == mistaken);
    press(&mut window, "Review and save…");
    press(&mut window, "Save");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);

    for (value, broken) in [("3", false), ("oops", true), ("3", false)] {
        let saved = &format!("airDragFallingFactor: {value}");
        std::fs::write(&path, text.replace("airDragFallingFactor: 8", saved)).unwrap();
        window.run_steps(8);
        assert_eq!((drag(&window), window.query_by_label_contains("hen.json:8").is_some()), (3.0, broken));
    }
}

#[test]
fn a_scenario_and_its_reloads_take_parents_from_the_chosen_game_folder() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).map(|()| path).unwrap()
    };
    let child = "mod/assets/zoo/entities/child.json";
    write("game/assets/survival/entities/base.json", include_str!("../../../assets/entities/hen.json"));
    write(child, "{ inheritFrom: 'game:entities/base', code: 'chick' }");
    let spawn = format!("{{ name: 'a', rules: 'vintagestory', file: '{child}', position: [0, 0, 0] }}");
    let scenario = write("scene.json5", &format!("{{ format: 1, spawn: [{spawn}] }}"));
    let settings = Settings { install: Some(folder.path().join("game")), ..Settings::default() };
    let mut window = window_with(settings, Some(&scenario));
    let factors = |window: &Window| {
        let sim = &window.state().session.timeline.sim;
        let parameters = &sim.details(sim.find("a").unwrap().id()).unwrap().entity.unwrap().parameters;
        [parameters[Parameter::AirDragFallingFactor], parameters[Parameter::GravityFactor]]
    };
    assert_eq!(factors(&window), [8.0, 0.6]);
    write(child, "{ inheritFrom: 'game:entities/base', code: 'chick', attributes: { physics: { gravityFactor: 2 } } }");
    window.run_steps(8);
    assert_eq!(factors(&window), [8.0, 2.0]);
}

#[test]
fn unsaved_changes_to_an_entity_file_come_back_after_a_crash() {
    let home = tempfile::tempdir().unwrap();
    let (path, text) = (home.path().join("hen.json"), include_str!("../../../assets/entities/hen.json"));
    std::fs::write(&path, text).unwrap();
    let settings = || Settings { folder: Some(home.path().to_owned()), ..Settings::default() };
    let tuned = text.replace("gravityFactor: 0.6", "gravityFactor: 2");
    let mut window = window_with(settings(), Some(&path));
    for typed in [tuned.clone(), format!("{tuned} oops {{")] {
        let Workspace { tools, session, .. } = window.state_mut();
        tools.tune.bench.as_mut().unwrap().typed(session, typed);
    }
    let is_copied = || {
        let mut all = std::fs::read_dir(home.path().join("unsaved")).into_iter().flatten().flatten();
        all.any(|entry| entry.path().extension().is_some_and(|ending| ending == "json5"))
    };
    window.run_steps(45);
    (0..3000).take_while(|_| !is_copied()).for_each(|_| std::thread::sleep(Duration::from_millis(10)));
    drop(window);

    let mut window = window_with(settings(), None);
    press(&mut window, "Open it");
    let bench = window.state().tools.tune.bench.as_ref().unwrap();
    assert_eq!((&bench.file.source().text, &bench.text), (&tuned, &format!("{tuned} oops {{")));
    assert!(window.state().session.ghost.is_some() && std::fs::read_to_string(&path).unwrap() == text);

    let copy = window.state().autosave.recoverable[0].clone();
    drop(window);
    std::fs::write(&path, format!("// Changed elsewhere.\n{text}")).unwrap();
    let mut window = window_with(settings(), None);
    window.state_mut().request(Request::Open(copy.clone()));
    let (said, kept) = (&window.state().session.messages.back().unwrap().text, copy.with_extension("diff"));
    assert!(said.contains("has changed since") && said.contains(kept.to_str().unwrap()), "{said}");
    let changes = std::fs::read_to_string(kept).unwrap();
    assert!(changes.contains("gravityFactor: 2") && changes.contains("oops"), "{changes}");
}

#[test]
fn a_run_that_cannot_be_copied_is_not_left_without_asking() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("unsaved"), "a file where the folder should be").unwrap();
    let mut window = window_with(Settings { folder: Some(home.path().to_owned()), ..Settings::default() }, None);
    press(&mut window, "Fire (F)");
    window.run_steps(45);
    assert!(window.state().session.messages.iter().any(|message| message.text.contains("no copy of this run")));
    window.state_mut().request(Request::Example("parkour"));
    window.run_steps(3);
    press(&mut window, "Cancel");
    assert_eq!(window.state().session.name, "showcase");

    std::fs::remove_file(home.path().join("unsaved")).unwrap();
    window.state_mut().request(Request::Example("parkour"));
    let copy = &window.state().autosave.recoverable[0];
    assert!(super::autosave::describe(copy).starts_with("showcase, ") && Scenario::load(copy).is_ok());
}

#[test]
fn a_dropped_file_opens() {
    use bevy::prelude::*;
    let mut app = App::new();
    app.add_message::<FileDragAndDrop>()
        .add_message::<bevy::window::WindowCloseRequested>()
        .insert_non_send(Workspace::new(Settings::default()))
        .add_systems(Update, super::app::take_requests);
    for (file, name) in
        [("assets/entities/hen.json", "hen"), ("no such file.json", "hen"), ("assets/entities/wolf.json", "wolf")]
    {
        let path_buf = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        app.world_mut().write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
        app.update();
        assert_eq!(app.world().non_send::<Workspace>().session.name, name);
    }
}

#[test]
fn a_caption_with_no_text_is_not_part_of_the_run() {
    let mut window = window(None);
    press(&mut window, "⏺ Record");
    press(&mut window, "Add a caption");
    assert!(window.state().session.captions.is_empty() && window.query_by_label("Remove").is_some());
}

#[test]
fn editing_a_row_of_keys_turns_a_made_jump_into_a_miss() {
    let mut window = window(None);
    window.state_mut().replace(Scenario::example("parkour").unwrap(), "parkour");
    let session = &mut window.state_mut().session;
    session.playing = false;
    session.timeline.jump(60);
    session.select_named("player");
    press(&mut window, "Play");
    window.get_by_label_contains("Landing: Made by");
    // The table shows ticks 12 to 33, and the jump is in tick 25.
    window.get_all_by_label("jump").nth(7).unwrap().click();
    window.run_steps(3);
    window.get_by_label_contains("Landing: Missed by");
}

/// `TICKFALL_SOAK_ACTIONS` sets its length, and is its seed.
#[test]
fn random_actions_never_panic_and_leave_a_replay_that_matches() {
    let actions = std::env::var("TICKFALL_SOAK_ACTIONS").map_or(400, |actions| actions.parse().unwrap());
    let (mut window, random) = (window(None), &mut Stream::new(actions, 8));
    let keys = "1 2 3 4 5 6 7 8 F F P R K G B W Space Period Comma I O L Home Escape Delete"
        .split(' ')
        .map(|name| Key::from_name(name).unwrap());
    for _ in 0..actions {
        let at = egui::pos2(random.between(0.0, 1280.0) as f32, random.between(30.0, 720.0) as f32);
        match random.below(8) {
            0..=2 => window.key_press(pick(random, keys.clone())),
            3 => window.key_press_modifiers(Modifiers::COMMAND, pick(random, [Key::Z, Key::Y])),
            _ => click(
                &mut window,
                at,
                pick(random, [PointerButton::Primary, PointerButton::Primary, PointerButton::Secondary]),
                pick(random, [Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT]),
            ),
        }
        window.step();
        window.state_mut().desk.dialog = None;
    }
    let folder = tempfile::tempdir().unwrap();
    let workspace = window.state_mut();
    workspace.session.timeline.jump(workspace.session.timeline.end());
    workspace.picked(Purpose::SaveReplay, folder.path().join("run.json5"));
    let scenario = Scenario::load(folder.path().join("run.json5")).unwrap();
    let mut sim = crate::Sim::new(&scenario);
    sim.run_to(workspace.session.timeline.step());
    assert!(scenario.spec.edits.len() > 5 && sim.state_hash() == workspace.session.timeline.sim.state_hash());
}
