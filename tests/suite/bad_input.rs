//! Bad input gets exit 2, with the file, the line, the cause and a likely fix.

use std::process::Stdio;

use crate::program::Folder;

#[test]
fn a_scenarios_mistakes_are_named_with_their_line() {
    let spawn = |fields: &str| format!("spawn: [{{ name: 'a', position: [0, 0, 0], {fields} }}]");
    let arrow = |fields: &str| spawn(&format!("rules: 'minecraft', kind: 'arrow', {fields}"));
    let edit = |edit: &str| format!("edits: [{{ step: 1, do: {{ {edit} }} }}]");
    let cow = |change: &str| format!("{}, {}", spawn("rules: 'minecraft', kind: 'cow'"), edit(change));
    const VAST: &str = "{ from: [0, 0, 0], to: [8000, 200, 8000], block: 'stone' }";
    const ROUGH: &str = "arena: { blocks: { rough: { dragMultiplier: 2 } } }";
    const SLIDER: &str = "{ code: 'item', server: { behaviors: [{ code: 'passivephysics', groundDragFactor: 6 }] } }";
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
        (arrow("launch: 'bow'"), "`spawn[0].launch` has the wrong kind of value\n  help: write an object"),
        (arrow("velocity: ['1', 0, 0]"), "`spawn[0].velocity[0]` has the wrong kind of value\n  help: write a number"),
        (arrow("velocity: [1, 0]"), "three numbers"),
        (arrow("colour: [1.0, 0.5, 0]"), "from 0 to 255"),
        (arrow("on_ground: 'true'"), "true or false"),
        (arrow("count: 1 damage: 2"), "missing comma"),
        (spawn(r"rules: 'vintagestory', file: 'entities\wolf.json'"), "write / between folders"),
        (arrow("fuse: 3"), "does nothing"),
        (arrow("shooter: 'nobody'"), "unknown body"),
        (arrow(&format!("entity: {}", "[".repeat(100_000))), "limit"),
        ("seconds: +1, seed: 0x1F, about: '\\x41', spawn: [{ name: 'a', position: [+1, 0, 0], rules: 'minecraft', kind: 'arow' }]".into(), "`arrow`"),
        (arrow("shooter: 'nobody@1'"), "unknown body"),
        (spawn("rules: 'minecraft', kind: 'cow', behavior: { follow: 'a@1' }"), "unknown body"),
        (arrow("velocity: [1, 0, 0], launch: { speed: 2 }"), "`velocity` does nothing"),
        (arrow("scatter: [3e7, 0, 0]").replace("[0, 0, 0]", "[-9, 0, 0]"), "30,000,000"),
        (arrow("count: 2 }, { name: 'a#1', position: [0, 0, 0], rules: 'minecraft', kind: 'egg'"), "also the name"),
        (arrow("count: 2000000 }, { name: 'b', position: [0, 0, 0], rules: 'minecraft', kind: 'egg'"), "2,000,000"),
        (cow("steer: { body: 'a', controls: { walkVector: [1, 0, 0] } }"), "`walkVector` does nothing"),
        (cow("steer: { body: 'a', controls: { knockback: [1, 0, 0] } }"), "other game's form"),
        (cow("behave: { body: 'a', behavior: { shoot: 'a' } }"), "nothing to shoot with"),
        (format!("edits: [{}]", format!("{{ step: 0, do: {{ fill: {VAST} }} }},").repeat(9)), "20 million chunks"),
        (format!("{ROUGH}, {}", spawn(&format!("rules: 'vintagestory', entity: {SLIDER}"))), "without end"),
        (format!("{ROUGH}, {}, {}", spawn("rules: 'vintagestory', kind: 'item'"), edit(&format!("reload: {{ entity: {SLIDER} }}"))), "without end"),
        (format!("{ROUGH}, {}, {}", spawn("rules: 'vintagestory', kind: 'item'"), edit("tune: { code: 'item', parameter: 'groundDragFactor', value: 6 }")), "without end"),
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
fn what_would_have_no_effect_is_not_passed_over() {
    let folder = Folder::new();
    for option in ["--heights 0:5:1", "--origin 5,5,5"] {
        let ran = folder.run(&format!("aim --preset bow --from 0,0,0 --to 50,1,0 {option}"));
        assert!(ran.code == Some(2) && ran.err.contains(&option[..8]), "{}", ran.err);
    }
    let late = "{ format: 1, seconds: 1, edits: [{ step: 600, do: { wind: { wind: [1, 0, 0], on: true } } }] }";
    let ran = folder.write("late.json5", late).run("run late.json5");
    assert!(ran.code == Some(0) && ran.err.contains("before the edits from step 600"), "{}", ran.err);
}

#[test]
fn no_comment_or_string_hides_deep_nesting() {
    let folder = Folder::new();
    for before in ["// c\u{2028}", "// c\u{2029}", "// c\r", "/*/ ' */", "/**/\u{feff}// '\n", "about: '\\\\',"] {
        let text = format!("{{ format: 1, {before} spawn: [{{ entity: {}", "[".repeat(200_000));
        let ran = folder.write("deep.json5", text).run("run deep.json5");
        assert!(ran.code == Some(2) && ran.err.contains("nested deeper"), "{before:?}: {}", ran.err);
    }
}

#[test]
fn the_fill_that_makes_the_arena_too_large_is_the_one_named() {
    let fill = |at: i32, block| format!("{{ from: [{at}, 0, {at}], to: [{at}, 0, {at}], block: '{block}' }},\n");
    let fills = [fill(0, "stone"), fill(900_000, "air"), fill(99, "dirt"), fill(90_000, "dirt"), fill(5, "dirt")];
    let text = format!("{{ format: 1, arena: {{ fill: [{}] }} }}", fills.concat());
    let ran = Folder::new().write("a.json5", text).run("run a.json5");
    assert!(ran.err.contains("a.json5:4: the arena would span"), "{}", ran.err);
}

#[test]
fn an_idle_edit_that_the_window_may_have_recorded_gets_a_notice() {
    let text = "{ format: 1, seconds: 0, spawn: [
        { name: 'w', rules: 'vintagestory', kind: 'wolf', position: [0, 0, 0] },
        { name: 's', rules: 'minecraft', kind: 'skeleton', position: [5, 0, 0], count: 2 },
        { name: 'a', rules: 'minecraft', kind: 'arrow', position: [9, 0, 0] }], edits: [
        { step: 0, do: { tune: { code: 'wolff', parameter: 'gravityFactor', value: 0 } } },
        { step: 0, do: { steer: { body: 'a', controls: { forward: 1 } } } },
        { step: 0, do: { behave: { body: 's#1@40', behavior: { goTo: [0, 0, 0] } } } },
        { step: 0, do: { remove: { body: 's#1@40' } } }] }";
    let ran = Folder::new().write("a.json5", text).run("run a.json5");
    let words = ["did you mean `wolf`", "`a` is not a mob", "`s#1@40` is not a mob"];
    assert!(ran.code == Some(0) && words.iter().all(|words| ran.err.contains(words)), "{}", ran.err);
}

#[test]
fn the_limit_on_bodies_counts_the_living() {
    let spawn = |step, name| {
        format!(
            "{{ step: {step}, do: {{ spawn: {{ name: '{name}', rules: 'minecraft', kind: 'egg', count: 1100000, position: [0, 0, 0] }} }} }}"
        )
    };
    let notices = |between| {
        let text = format!("{{ format: 1, edits: [{}, {between} {}] }}", spawn(1, "a"), spawn(3, "b"));
        tickfall::Scenario::parse(&text).unwrap().notices().concat()
    };
    assert_eq!(notices("{ step: 2, do: { remove: { body: 'a' } } },"), "");
    assert!(notices("").contains("from step 3"));
}

#[test]
fn threads_may_come_before_the_command_and_a_file_may_not() {
    let folder = Folder::new();
    assert_eq!(folder.ok("--threads 1 run same-drop --final"), folder.ok("run same-drop --final --threads 1"));
    assert_eq!(folder.run("pit run same-drop").code, Some(2));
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
