//! A copy of the selected mob that presses the same keys under other rules.

use bevy_egui::egui::Ui;

use super::releases::game_span;
use crate::error::Result;
use crate::scenario::{Blueprint, Control, Edit, Game, Scenario, Spawn, Spec, TimedEdit};
use crate::sim::Body;
use crate::ui::Workspace;
use crate::ui::session::Session;
use crate::ui::widgets::{game_name, games};
use crate::view::Colour;

/// Returns the game that was chosen. Only a player is in both games.
pub fn menu(ui: &mut Ui, body: &Body) -> Option<Game> {
    let own = body.identity.blueprint.game;
    let others =
        games().filter(|game| *game != own && (game.is_minecraft() == own.is_minecraft() || body.kind() == "player"));
    let menu = ui.menu_button("Copy with these keys in…", |ui| {
        others.fold(None, |chosen, game| ui.button(game_span(&game)).clicked().then_some(game).or(chosen))
    });
    menu.response
        .on_hover_text("So that the two do not push each other, bodies in this run then pass through one another.");
    menu.inner.flatten()
}

/// The part of `control` that both games have.
fn keys_of(control: &Control) -> Control {
    let &Control { tick, forward, strafe, yaw, pitch, jump, sprint, sneak, .. } = control;
    Control { tick, forward, strafe, yaw, pitch, jump, sprint, sneak, ..Control::default() }
}

/// The copy's name, and the edits that make and steer it.
fn edits(session: &Session, body: &Body, game: Game) -> Result<(String, Vec<TimedEdit>)> {
    let (blueprint, own_name) = (&body.identity.blueprint, body.name());
    let (step, own) = session.spawns().find(|(_, spawn)| *spawn.name == *blueprint.name).expect("a mob has a spawn");
    let stem = format!("{} in {}", body.kind(), game_name(&game).trim_start_matches("Minecraft "));
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem} ({number})")));
    let name = names.find(|name| session.spawns().all(|(_, spawn)| spawn.name != *name)).expect("numbers go on");
    let position = blueprint.start(session.timeline.scenario.spec.seed, body.identity.index).0;
    let same_game = game.is_minecraft() == blueprint.game.is_minecraft();
    let mut spawn = if same_game {
        Spawn {
            name: name.clone(),
            rules: game.to_string(),
            position: position.into(),
            count: None,
            scatter: None,
            ..own.clone()
        }
    } else {
        Spawn { behavior: own.behavior.clone(), ..Spawn::of_kind(&name, game, "player", position) }
    };
    let period = Blueprint::of(&spawn, &mut Default::default())?.species.period();
    if !same_game {
        // A script counts the ticks of its body's own clock.
        let retimed = |tick: u32| tick.saturating_sub(1).saturating_mul(body.identity.period.into()) / period;
        let control =
            |own: &Control| Control { tick: own.tick.map(|tick| retimed(tick).saturating_add(1)), ..keys_of(own) };
        spawn.controls = own.controls.iter().map(control).collect();
    }
    let Colour([red, green, blue, _]) = Colour::VIOLET;
    spawn.colour = Some([red, green, blue]);
    let later = session.timeline.entries().iter().filter_map(|entry| {
        let mut timed = TimedEdit::clone(&entry.timed);
        if let Edit::Steer { controls, .. } = &mut timed.edit
            && !same_game
        {
            **controls = keys_of(controls);
        }
        let (Edit::Steer { body, .. } | Edit::Behave { body, .. } | Edit::Shove { body, .. } | Edit::Remove { body }) =
            &mut timed.edit
        else {
            return None;
        };
        let whose = std::mem::replace(body, name.clone());
        (whose == own_name || *whose == *blueprint.name).then_some(timed)
    });
    let edits = std::iter::once(TimedEdit { step, edit: Edit::Spawn(Box::new(spawn)) }).chain(later).collect();
    Ok((name, edits))
}

/// Adds the copy and selects it.
pub fn add(workspace: &mut Workspace, game: Game) {
    let session = &mut workspace.session;
    workspace.tools.play.end_take(session);
    let made = session.selected().map(|body| edits(session, &body, game));
    let Some((name, edits)) = made.and_then(|made| session.report(made)) else { return };
    // No edit turns collisions off, so the run is opened again without them.
    if session.timeline.scenario.spec.entity_collisions != Some(false) {
        let spec = Spec { entity_collisions: Some(false), hashes: Vec::new(), ..session.replay()() };
        let Some(scenario) = session.report(Scenario::from_spec(spec)) else { return };
        let (title, cursor, camera, playing) =
            (session.name.clone(), session.timeline.cursor(), session.camera, session.playing);
        workspace.replace(scenario, &title);
        let session = &mut workspace.session;
        (session.playing, session.replaying_camera) = (playing, false);
        session.move_camera(camera);
        session.timeline.jump(cursor);
        session.say("This is a copy of the run, in which bodies do not push or hit each other.");
    }
    let session = &mut workspace.session;
    session.timeline.begin_gesture();
    session.timeline.rewrite(edits, |_| false);
    session.timeline.catch_up(std::time::Duration::MAX);
    if workspace.tools.play.is_active() {
        workspace.tools.play.let_go(session);
    }
    session.select_named(&name);
}
