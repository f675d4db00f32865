//! Opening, measuring and saving Vintage Story's files.

use std::io::Write;

use serde_json::json;

use crate::program::{Folder, assert_near};

const BEAR: &str = "mod/assets/zoo/entities/bear.json";
const TEXT: &str = "\u{feff}{ // A bear\r
\tCode: 'bear',\r
\tvariantgroups: [{ code: 'age', states: ['cub', 'adult'] }, { code: 'coat', states: ['brown', 'white'] }],\r
\tskipVariants: ['*-cub-white'],\r
\thitBoxSizeByType: { '*-cub-*': { x: 0.5, y: 0.5 }, '@bear-adult-(brown|white)': { x: 1.2, y: '1.4' } },\r
\tbehaviorConfigs: { controlledphysics: { stepHeight: 1.1251 } },\r
\tclient: { behaviors: [{ code: 'controlledphysics' }] },\r
\tserver: { behaviors: [{ code: 'controlledphysics' }, { code: 'taskai', aitasks: [{ code: 'wander', movespeed: 0.01 }] }] } // last\r
}\r
";

fn zoo() -> Folder {
    let folder = Folder::new();
    folder.write(BEAR, TEXT);
    folder
}

#[test]
fn the_report_is_measured_and_says_why_a_step_fails() {
    let folder = zoo();
    let (cub, adult) =
        (folder.json(&format!("inspect {BEAR}")), folder.json(&format!("inspect {BEAR} --variant bear-adult-white")));
    assert_eq!(cub["variants"], json!(["bear-cub-brown", "bear-adult-brown", "bear-adult-white"]));
    assert_eq!((&adult["collisionBox"], &adult["warnings"]), (&json!([1.2, 1.4]), &json!([])));
    for (figure, expected) in
        [("terminalVelocity", -39.914), ("topSpeed", 1.3496), ("jumpHeight", 1.208), ("highestLedge", 1.125)]
    {
        assert_near(&adult["report"][figure], expected, 1e-3);
    }
    // The cub has the same stepHeight, but never sees the top of such a ledge.
    assert_near(&cub["report"]["highestLedge"], 1.0, 0.0);
    assert!(cub["report"]["stepFailure"].as_str().unwrap().contains("no room"));
}

#[test]
fn set_adds_a_key_in_its_neighbours_style_and_says_who_shares_it() {
    let folder = zoo();
    assert!(
        folder
            .run(&format!("set {BEAR} gravityFactor=0.5 stepHeight=2"))
            .err
            .contains("also changes bear-adult-brown, bear-adult-white")
    );
    let expected = TEXT
        .replace("1.1251", "2")
        .replace("}] } // last\r\n", "}] }, // last\r\n\tattributes: { physics: { gravityFactor: 0.5 } }\r\n");
    assert_eq!(folder.read(BEAR), expected);

    folder.ok(&format!("set {BEAR} --variant bear-adult-white --alone gravityFactor=3 stepHeight=0.25"));
    let values = |variant| {
        folder
            .json(&format!("inspect {BEAR} --variant {variant}"))
            .as_object()
            .map(|found| (found["parameters"].clone(), found["warnings"].clone()))
            .unwrap()
    };
    let ((white, warnings), (brown, _)) = (values("bear-adult-white"), values("bear-adult-brown"));
    assert_eq!(
        [&white["gravityFactor"], &white["stepHeight"], &brown["gravityFactor"], &brown["stepHeight"]],
        [3.0, 0.25, 0.5, 2.0]
    );
    assert_eq!(warnings, json!([]));
    assert!(folder.run(&format!("set {BEAR} airDragFactor=2")).err.contains("airDragFallingFactor"));
}

#[test]
fn an_exported_patch_gives_the_same_values_in_a_folder_and_in_a_zip() {
    let folder = zoo();
    let patch = folder.ok(&format!("set {BEAR} waterDragFactor=4 stepHeight=0.3 --patch"));
    assert_eq!(folder.read(BEAR), TEXT);
    let patched = folder.write("mod/assets/zoo/patches/bear.json", &patch).json(&format!("inspect {BEAR}"));
    assert_eq!([&patched["parameters"]["waterDragFactor"], &patched["parameters"]["stepHeight"]], [4.0, 0.3]);

    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("zoo.zip")).unwrap());
    for (name, text) in [
        ("Zoo/assets/zoo/Entities/bear.json", TEXT),
        ("Zoo/assets/zoo/patches/bear.json", &patch.replace("/behaviorConfigs", "/nowhere")),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let checked = folder.run("check zoo.zip");
    assert!(checked.code == Some(1) && checked.out.contains("this patch fails"), "{}{}", checked.out, checked.err);
}

#[test]
fn parents_come_from_the_game_and_never_from_outside() {
    let (folder, child) = (zoo(), "mod/assets/zoo/entities/child.json");
    folder.write("game/assets/survival/entities/base.json", TEXT).write("secret.json", TEXT);
    folder
        .write(child, "{ inheritFrom: 'game:entities/base', code: 'bear' }")
        .ok(&format!("set {child} gravityFactor=2"));
    assert_eq!(folder.json(&format!("inspect {child}"))["parameters"]["gravityFactor"], 2.0);
    assert!(
        folder.run(&format!("set {child} stepHeight=3")).code != Some(0)
            || folder.read("game/assets/survival/entities/base.json") == TEXT
    );
    let escaped =
        folder.write(child, "{ inheritFrom: '../../../secret', code: 'x' }").json(&format!("inspect {child}"));
    assert!(escaped["behavior"].is_null() && escaped["warnings"].to_string().contains("was not found"));
}

#[test]
fn each_silent_mistake_is_named_with_its_line() {
    let text = "{ code: 'a', variantgroups: [{ code: 'k', states: ['x'] }],
        attributes: { hidden: 1 },
        attributes: { physics: { airDragFactor: 4,
            gravityFactr: 2 } },
        stepHeight: 2,
        fallDamage: false,
        hitboxSizeByType: { 'b-*': { x: 1, y: 1 } },
        client: { behaviors: [{ code: 'controlledphysics', stepUpSpeed: 1 }] },
        server: { behaviors: [{ code: 'controlledphysics' },
            { code: 'passivephysics' },
            { code: 'helth' }] } }";
    let folder = Folder::new();
    let ran = folder.write("a.json", text).run("check a.json");
    let words = [
        "comes again",
        "airDragFallingFactor",
        "gravityFactr",
        "belongs",
        "fallDamage",
        "no pattern",
        "on the client",
        "",
        "both move",
        "helth",
    ];
    for (words, line) in words.into_iter().zip(2..).filter(|(words, _)| !words.is_empty()) {
        assert!(
            ran.out.lines().any(|said| said.starts_with(&format!("a.json:{line}:")) && said.contains(words)),
            "{words} on line {line}:\n{}",
            ran.out
        );
    }
    assert_eq!(ran.code, Some(1));
}

#[test]
fn tune_finds_a_value_or_gives_the_range() {
    let folder = Folder::new();
    assert_near(
        &folder.json("tune wolf --want terminalVelocity=-8 --by gravityFactor")["report"]["terminalVelocity"],
        -8.0,
        1e-3,
    );
    assert_near(
        &folder.json("tune wolf --want highestLedge=0.75 --by stepHeight")["report"]["highestLedge"],
        0.75,
        1e-3,
    );
    let ran = folder.run("tune wolf --want highestLedge=30 --by stepHeight");
    assert!(ran.code == Some(1) && ran.err.contains("from 0 to 2"), "{}", ran.err);
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = zoo();
    std::fs::set_permissions(folder.path(BEAR), std::fs::Permissions::from_mode(0o640)).unwrap();
    symlink(folder.path(BEAR), folder.path("link.json")).unwrap();
    folder.ok("set link.json stepHeight=3");
    assert!(folder.path("link.json").is_symlink() && folder.read(BEAR).contains("stepHeight: 3"));
    assert_eq!(folder.path(BEAR).metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

const PATCHES: &str = "mod/assets/zoo/patches";

/// The bear, with a patch that moves its physics entry and gives it a gravity.
fn patched_zoo() -> Folder {
    let folder = zoo();
    let patch = "[{ file: 'entities/bear', op: 'add', path: '/server/behaviors/0', value: { code: 'health' } },
        { file: 'entities/bear', op: 'add', path: '/attributes', value: { physics: { gravityFactor: 0.25 } } }]";
    folder.write(&format!("{PATCHES}/a.json"), patch);
    folder
}

#[test]
fn a_path_with_dots_is_in_the_same_mod() {
    let (folder, crooked) = (patched_zoo(), format!("{PATCHES}/../entities/../entities/bear.json"));
    assert_eq!(folder.json(&format!("inspect {crooked}"))["parameters"]["gravityFactor"], 0.25);
    assert!(folder.ok(&format!("set {crooked} stepHeight=2 --patch")).contains("\"zoo:entities/bear.json\""));
    folder.write("other/readme.txt", "");
    assert_eq!(folder.run("check mod/assets/../../other").code, Some(2));
}

#[test]
fn an_exported_patch_follows_the_mods_own() {
    let folder = patched_zoo();
    let ran = folder.run(&format!("set {BEAR} stepUpSpeed=0.2 gravityFactor=3 --patch"));
    assert!(ran.code == Some(0) && ran.err.contains("must run after"), "{}", ran.err);
    let found = folder.write(&format!("{PATCHES}/b.json"), &ran.out).json(&format!("inspect {BEAR}"));
    assert_eq!([&found["parameters"]["stepUpSpeed"], &found["parameters"]["gravityFactor"]], [0.2, 3.0]);
    assert_eq!(found["warnings"], json!([]));
}

#[test]
fn files_that_cannot_be_read_are_named_in_json_too() {
    let folder = zoo();
    folder
        .write(&format!("{PATCHES}/vast.json"), vec![b' '; 17 << 20])
        .write("mod/assets/zoo/entities/bad.json", "{\n?");
    let note = &folder.json(&format!("inspect {BEAR}"))["warnings"][0];
    assert!(note["level"] == "note" && note["file"].as_str().unwrap().ends_with("vast.json"), "{note}");
    let ran = folder.run("check mod --format json");
    let errors = &serde_json::from_str::<serde_json::Value>(&ran.out).unwrap()["errors"];
    assert!(ran.code == Some(2) && errors[0]["line"] == 2, "{errors}");
    assert!(errors[1]["message"].as_str().unwrap().contains("16 MB"));
}

#[cfg(unix)]
#[test]
fn a_linked_folder_shows_nothing_outside_the_mod() {
    let folder = zoo();
    folder.write("outside/entities/secret.json", TEXT);
    std::os::unix::fs::symlink(folder.path("outside"), folder.path("mod/assets/linked")).unwrap();
    for (command, code) in [("inspect mod", 0), ("check mod", 2)] {
        let ran = folder.run(command);
        assert!(ran.code == Some(code) && ran.err.contains("leads out") && !(ran.out + &ran.err).contains("secret"));
    }
}
