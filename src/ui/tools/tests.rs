//! The tools, driven without a renderer.

use std::time::Duration;

use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::{self, Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::Tool;
use crate::math::{DVec3, ivec3};
use crate::scenario::{Scenario, Spec};
use crate::ui::Workspace;
use crate::ui::session::Session;
use crate::ui::settings::Settings;
use crate::view::Sketch;

type Window = Harness<'static, Workspace>;

/// Paused at `step` of an example, with its player selected if it has one.
fn window(example: &str, step: u32, tool: Tool) -> Window {
    let (mut workspace, mut sketch) = (Workspace::new(Settings::default()), Sketch::default());
    workspace.replace(Scenario::example(example).unwrap(), example);
    (workspace.session.playing, workspace.tools.shown) = (false, tool);
    workspace.session.timeline.jump(step);
    workspace.session.select_named("player");
    let frame = move |ui: &mut egui::Ui, workspace: &mut Workspace| {
        workspace.update(Duration::from_millis(50));
        workspace.show(ui, &mut sketch);
    };
    let mut window = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05).build_ui_state(frame, workspace);
    window.run_steps(3);
    window
}

fn press(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(3);
}

/// Pastes over the text of a field, and presses Enter.
fn paste(window: &mut Window, role: Role, nth: usize, text: &str) {
    window.get_all_by_role(role).filter(|field| field.rect().top() < 600.0).nth(nth).unwrap().focus();
    window.run_steps(2);
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.event(egui::Event::Paste(text.into()));
    window.run_steps(2);
    window.key_press(Key::Enter);
    window.run_steps(3);
}

fn position_at(window: &mut Window, name: &str, step: u32) -> DVec3 {
    let timeline = &mut window.state_mut().session.timeline;
    timeline.jump(step);
    timeline.sim.find(name).unwrap().position()
}

#[test]
fn the_inspector_shows_how_fast_a_player_moves() {
    window("parkour", 66, Tool::Play).get_by_label("5.61 blocks/s");
}

#[test]
fn a_player_that_is_taken_over_keeps_sprinting() {
    for start in [0, 60] {
        let mut window = window("parkour", start, Tool::Play);
        let scripted = position_at(&mut window, "player", start + 9);
        window.state_mut().session.timeline.jump(start);
        press(&mut window, "Take over");
        window.key_down(Key::W);
        (0..3).for_each(|_| press(&mut window, "One tick (.)"));
        assert_eq!(position_at(&mut window, "player", start + 9), scripted);
        assert!(!window.state().tools.hint().contains("take it over"));
    }
}

#[test]
fn keys_are_let_go_when_playing_ends() {
    for ending in [Key::Escape, Key::R] {
        let mut window = window("parkour", 66, Tool::Play);
        press(&mut window, "Take over");
        [Key::W, Key::Space].into_iter().for_each(|key| window.key_down(key));
        press(&mut window, "One tick (.)");
        [Key::W, Key::Space].into_iter().for_each(|key| window.key_up(key));
        window.key_press(ending);
        window.run_steps(3);
        let timeline = &mut window.state_mut().session.timeline;
        for (step, held) in [(68, true), (72, false), (200, false)] {
            timeline.jump(step);
            let keys = *timeline.sim.find("player").unwrap().controls.unwrap();
            assert_eq!((keys.forward == 1.0, keys.jump), (held, held), "{ending:?} at {step}");
        }
    }
}

#[test]
fn a_copy_moves_as_the_same_keys_would_alone() {
    let mut window = window("parkour", 30, Tool::Play);
    press(&mut window, "Take over");
    window.key_down(Key::A);
    press(&mut window, "One tick (.)");
    window.key_up(Key::A);
    press(&mut window, "Let go (Esc)");
    let mut alone = Spec { hashes: Vec::new(), ..window.state().session.replay()() };
    alone.spawn[0].rules = "minecraft@1.16.1".into();
    let mut old = crate::Sim::new(&Scenario::from_spec(alone).unwrap());
    old.run_to(90);
    let own = position_at(&mut window, "player", 90);
    for game in ["Minecraft 1.16.x", "Vintage Story 1.22"] {
        window.state_mut().session.select_named("player");
        press(&mut window, "Copy with these keys in…");
        press(&mut window, game);
    }
    assert_eq!(position_at(&mut window, "player", 90), own);
    assert_eq!(position_at(&mut window, "player in 1.16.1", 90), old.find("player").unwrap().position());
    assert!(position_at(&mut window, "player in Vintage Story 1.22", 90).x > -3.0);
    Scenario::from_spec(window.state().session.replay()()).unwrap();
}

#[test]
fn land_takes_a_pasted_target_and_minds_a_wall_far_from_the_arena() {
    for x in [1020, 2_000_000] {
        let mut window = window("parkour", 0, Tool::Land);
        paste(&mut window, Role::SpinButton, 0, &format!("{x}.5, 70, -2000.5"));
        (0..2).for_each(|_| paste(&mut window, Role::TextInput, 0, "/summon item ~ ~1 ~ {Tags:[mine]}"));
        paste(&mut window, Role::TextInput, 1, "/tp @s ~20 ~-1 ~");
        window.get_by_label("{Tags:[mine],");
        window.get_by_label_contains(&format!("reaches [{}.5000, 70.0000, -2000.5000]", x + 20));
        press(&mut window, "Add ground");
        press(&mut window, "Build");
        window.get_by_label("Land's arc reaches its target.");
        let session = &mut window.state_mut().session;
        assert_eq!(session.timeline.sim.arena().top(x + 10, -2001), Some(69));
        super::build::fill(session, ivec3(x + 10, 70, -2003), ivec3(x + 10, 90, -1998), "stone".into());
        window.run_steps(2);
        window.get_by_label_contains("is in the way");
    }
}

#[test]
fn fire_all_opens_only_the_flights_and_their_floor() {
    let mut window = window("showcase", 0, Tool::Versions);
    paste(&mut window, Role::TextInput, 0, "data: {Motion: [40.0d, 2.0d, 15.0d], Pos: [0.5d, 100.0d, 0.5d]}");
    press(&mut window, "Fire all");
    let timeline = &mut window.state_mut().session.timeline;
    assert_eq!(timeline.flattened().spawn.len(), 2);
    timeline.jump(600);
    let landings: Vec<f64> = timeline.history.marks.iter().map(|mark| mark.position.x.round()).collect();
    assert_eq!(landings, [3274.0, 3236.0]);
}

#[test]
fn a_target_can_be_typed_and_the_odds_name_their_arc() {
    let mut window = window("parkour", 0, Tool::Aim);
    paste(&mut window, Role::TextInput, 0, "0 20 0");
    paste(&mut window, Role::TextInput, 1, "50,21,0");
    window.get_by_label_contains("pitch -7.990");
    window.get_all_by_label("Odds").next().unwrap().click();
    window.run_steps(3);
    let odds = window.get_by_label_contains("On the low arc").rect();
    assert!(odds.bottom() <= window.get_by_label_contains("high: yaw").rect().top());
}

#[test]
fn a_field_of_fences_joins_up_as_one_thing_to_undo() {
    let mut window = window("parkour", 0, Tool::Build);
    let session = &mut window.state_mut().session;
    let name_at = |session: &Session, x, z| session.timeline.sim.arena().block(ivec3(x, 40, z)).name.to_string();
    super::build::fill(session, ivec3(0, 40, 0), ivec3(89, 40, 89), "oak_fence".into());
    assert_eq!(name_at(session, 0, 0), "oak_fence[east=true,south=true]");
    assert_eq!(name_at(session, 50, 89), "oak_fence[east=true,north=true,west=true]");
    session.timeline.undo();
    assert_eq!((name_at(session, 50, 89), session.timeline.entries().len()), ("air".into(), 0));
}
