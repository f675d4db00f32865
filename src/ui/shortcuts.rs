//! The keys that work in every tool, and the sheet that lists them all.

use bevy_egui::egui::{self, Key, Modifiers};

use super::Workspace;
use super::opening::Request;
use super::saving::Purpose;
use super::tools::Tool;
use crate::scenario::Edit;

pub const SHEET: [(&str, &str); 19] = [
    ("Drag, right drag, wheel", "Orbit, pan, zoom"),
    ("Click", "Use the tool"),
    ("Right click", "Select a body (in Build: remove a block)"),
    ("1 to 8", "Choose a tool"),
    ("F", "Fire, or throw from the mob that you play"),
    ("Space or P", "Pause and play"),
    (". and ,", "A Minecraft tick forward and back"),
    ("] and [", "A Vintage Story tick forward and back"),
    ("+ and -", "Faster and slower"),
    ("R", "Back to the start"),
    ("I, O, L", "Loop from here, loop to here, no loop"),
    ("Home", "Frame everything"),
    ("G", "Follow the selection"),
    ("B", "Show collision boxes"),
    ("K, Delete", "Shove or remove the selection"),
    ("W A S D, Space, Shift, E", "Play: move, jump, sneak, sprint. Drag or arrows look; V is first person"),
    ("Esc", "Close a dialog, let go of the mob, or select nothing"),
    ("Ctrl+Z, Ctrl+Shift+Z", "Undo and redo"),
    ("Ctrl+O, Ctrl+S, Ctrl+Q", "Open, save, quit"),
];

pub fn handle(workspace: &mut Workspace, context: &egui::Context) {
    let with = |modifiers, key| context.input_mut(|input| input.consume_key(modifiers, key));
    if with(Modifiers::COMMAND, Key::O) {
        workspace.ask(Purpose::Open);
    } else if with(Modifiers::COMMAND, Key::Q) {
        workspace.request(Request::Quit);
    } else if with(Modifiers::COMMAND, Key::S) {
        match workspace.tools.shown == Tool::Tune && workspace.tools.tune.bench.is_some() {
            true => workspace.tools.tune.review(),
            false => workspace.save_replay(),
        }
    }
    // The editor's own undo would know nothing of the sliders.
    let typing = context.egui_wants_keyboard_input();
    if workspace.desk.dialog.is_none() && (!typing || workspace.tools.tune.is_typed_in(context)) {
        while with(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || with(Modifiers::COMMAND, Key::Y) {
            workspace.redo();
        }
        while with(Modifiers::COMMAND, Key::Z) {
            workspace.undo();
        }
    }
    let Workspace { session, tools, desk, export, .. } = workspace;
    if typing || desk.dialog.is_some() {
        return tools.play.release_keys();
    }
    tools.play.read_keys(session, context);
    let pressed = |event: &egui::Event| match event {
        egui::Event::Key { key, physical_key, pressed: true, modifiers, .. } if !modifiers.command => {
            Some(if modifiers.shift { physical_key.unwrap_or(*key) } else { *key })
        }
        _ => None,
    };
    for key in context.input(|input| input.events.iter().filter_map(pressed).collect::<Vec<_>>()) {
        let selected = session.selected().map(|body| body.name());
        match key {
            Key::Space if tools.play.is_active() => {}
            Key::Space | Key::P => session.playing = !session.playing,
            Key::Period | Key::CloseBracket if tools.play.is_active() => tools.play.step(session),
            Key::Period | Key::Comma => session.step_tick(3, key == Key::Period),
            Key::CloseBracket | Key::OpenBracket => session.step_tick(2, key == Key::CloseBracket),
            Key::Plus | Key::Equals => session.speed = (session.speed * 2.0).min(8.0),
            Key::Minus => session.speed = (session.speed / 2.0).max(0.1),
            Key::R => session.seek(0),
            Key::I | Key::O => session.set_loop_end(key == Key::O),
            Key::L => session.looping = None,
            Key::Home => session.frame_all(),
            Key::G => session.following = !session.following && selected.is_some(),
            Key::B => tools.build.shows_boxes = !tools.build.shows_boxes,
            Key::F if tools.play.is_active() => tools.play.throw(session, &tools.weapon),
            Key::F => tools.weapon.fire(session),
            Key::K => session.shove(),
            Key::Delete => selected.into_iter().for_each(|body| session.edit(Edit::Remove { body })),
            // Esc does one thing, to what is in front. egui itself leaves a field and closes a list.
            Key::Escape if desk.was_typing || egui::Popup::is_any_open(context) => {}
            Key::Escape if desk.pending.take().is_some() || tools.tune.stop_reviewing() || export.dismiss() => {}
            Key::Escape if std::mem::take(&mut desk.shows_shortcuts) => {}
            Key::Escape if tools.play.is_active() => tools.play.let_go(session),
            Key::Escape if std::mem::take(&mut tools.tune.shows_editor) => {}
            Key::Escape => session.select(None),
            Key::F1 => desk.shows_shortcuts = !desk.shows_shortcuts,
            _ => {
                tools.shown = key
                    .name()
                    .parse::<usize>()
                    .ok()
                    .and_then(|number| Tool::ALL.get(number.checked_sub(1)?))
                    .map_or(tools.shown, |tool| tool.0)
            }
        }
    }
}
