//! Choosing a version by the releases that it stands for.

use std::sync::LazyLock;

use bevy_egui::egui::Ui;

use crate::minecraft::rules::Version;
use crate::scenario::Game;
use crate::ui::widgets::{choice, game_name, games, row};

/// Past any real release's last number.
const LAST_PATCH: u16 = 30;

/// A version, and the releases that it stands for in words.
type Span = (Version, String);

/// The runs of releases that `key` cannot tell apart, oldest first.
fn spans<K: PartialEq>(key: fn(Version) -> K) -> Vec<Span> {
    let lines = (16..=21).map(|minor| format!("1.{minor}")).chain(["26.1".into()]);
    let releases: Vec<Version> = lines
        .flat_map(|line| (0..=LAST_PATCH).filter_map(move |patch| Version::parse(&format!("{line}.{patch}")).ok()))
        .collect();
    let span = |run: &[Version]| {
        let (first, last) = (run[0], run[run.len() - 1].to_string().replace(&format!(".{LAST_PATCH}"), ".x"));
        let name = if last == format!("{first}.x") { last } else { format!("{first} to {last}") };
        (if run.contains(&first.profile()) { first.profile() } else { first }, name)
    };
    releases.chunk_by(|a, b| key(*a) == key(*b)).map(span).collect()
}

static PROFILES: LazyLock<Vec<Span>> = LazyLock::new(|| spans(Version::profile));
/// A command and its warnings change within a profile too.
static COMMANDS: LazyLock<Vec<Span>> =
    LazyLock::new(|| spans(|version| (version.profile(), version.says_splash_potion(), version.caps_sent_velocity())));

fn name_in(spans: &[Span], version: Version) -> String {
    spans.iter().find(|span| span.0 == version).map_or_else(|| version.to_string(), |span| span.1.clone())
}

/// The releases that take a profile.
pub fn covered_by(profile: Version) -> String {
    name_in(&PROFILES, profile)
}

pub fn game_span(game: &Game) -> String {
    if let Game::Minecraft(version) = game { format!("Minecraft {}", covered_by(*version)) } else { game_name(game) }
}

pub fn game_row(ui: &mut Ui, game: &mut Game) {
    row(ui, "Game", "Whose rules it follows.", |ui| choice(ui, "game", game, games(), game_span));
}

/// The version that a command is written for.
pub fn command_version_row(ui: &mut Ui, version: &mut Version) {
    let versions = COMMANDS.iter().rev().map(|span| span.0);
    row(ui, "Minecraft", "", |ui| choice(ui, "version", version, versions, |version| name_in(&COMMANDS, *version)));
}

#[test]
fn every_release_is_in_a_named_span() {
    let names = ["1.16.x", "1.17 to 1.20.4", "1.20.5 to 1.21.1", "1.21.2 to 1.21.x", "26.1.x"];
    assert_eq!(Version::PROFILES.map(covered_by), names);
    assert_eq!(name_in(&COMMANDS, Version::parse("1.21.5").unwrap()), "1.21.5 to 1.21.8");
}
