//! Bad input gets exit 2, with the file, the line, the cause and a likely fix.

use std::process::Stdio;

use crate::program::Folder;

#[test]
fn a_scenarios_mistakes_are_named_with_their_line() {
    let spawn = |fields: &str| format!("spawn: [{{ name: 'a', position: [0, 0, 0], {fields} }}]");
    let arrow = |fields: &str| spawn(&format!("rules: 'minecraft', kind: 'arrow', {fields}"));
    let cases = [
        ("secnds: 5".to_owned(), "did you mean `seconds`"),
        ("seconds: -1".into(), "from 0 to"),
        ("seconds: NaN".into(), "NaN"),
        ("arena: { fill: [{ from: [0, 0, 0], to: [1, 1, 1], block: 'stoen' }] }".into(), "did you mean `stone`"),
        ("arena: { fill: [{ from: [0, 0, 0], to: [999999, 999999, 1], block: 'stone' }] }".into(), "limit"),
        (spawn("rules: 'minecraft', kind: 'arow'"), "did you mean `arrow`"),
        (spawn("rules: 'minecraft@1.8.9', kind: 'arrow'"), "older than 1.16"),
        (spawn("rules: 'minecraft', launch: { preset: 'crosbow' }"), "did you mean `crossbow`"),
        (spawn("rules: 'vintagestory', file: 'nowhere.json'"), "nowhere.json"),
        (
            spawn(
                "rules: 'vintagestory', entity: { attributes: { physics: { waterDragFactor: 13 } }, server: { behaviors: [{ code: 'controlledphysics' }] } }",
            ),
            "12.5",
        ),
        (arrow("velocity: [Infinity, 0, 0]"), "inf"),
        (arrow("count: 4000000000"), "2000000"),
        (arrow("fuse: 3"), "does nothing"),
        (arrow("shooter: 'nobody'"), "unknown body"),
        (arrow(&format!("entity: {}", "[".repeat(100_000))), "limit"),
    ];
    let folder = Folder::new();
    for (line, words) in cases {
        let ran = folder.write("bad.json5", format!("{{ format: 1,\n{line}\n}}")).run("run bad.json5");
        assert!(
            ran.code == Some(2) && ran.out.is_empty() && ran.err.contains("bad.json5:2: ") && ran.err.contains(words),
            "{words}: {}",
            ran.err
        );
    }
    assert!(folder.write("new.json5", "{ future: 1, format: 2 }").run("run new.json5").err.contains("newer tickfall"));
}

#[test]
fn a_replay_that_no_longer_matches_names_the_step() {
    let folder = Folder::new();
    let replay = include_str!("../released/format-1.json5");
    let ran = folder
        .write("changed.json5", replay.replace("\"value\":0.5", "\"value\":0.6"))
        .run("run changed.json5 --final");
    assert!(ran.code == Some(1) && ran.err.contains("first differs at step 12"), "{}", ran.err);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new();
    let mut child = folder.command("run pit").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_there_is_one_plain_message() {
    let folder = Folder::new();
    let output = folder.command("").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains("tickfall run") && !said.contains("panicked"), "{said}");
}
