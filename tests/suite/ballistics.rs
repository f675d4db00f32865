//! Aiming, landing, odds and comparing, with the figures that the docs give.

use crate::program::{Folder, assert_near};

#[test]
fn a_full_bow_has_two_arcs_and_a_longest_range() {
    let folder = Folder::new();
    let found = &folder.json("aim --preset bow --from 0,0,0 --to 50,1,0")["solutions"];
    assert_near(&found[0]["yaw"], -90.0, 0.006);
    assert_near(&found[0]["pitch"], -7.987, 0.006);
    assert_near(&found[1]["pitch"], -74.8, 0.05);
    assert_eq!(found[0]["ticks"], 19);
    for (y, range) in [(1, "116.67"), (0, "117.45")] {
        let ran = folder.run(&format!("aim --preset bow --from 0,0,0 --to 200,{y},0"));
        assert!(ran.code == Some(1) && ran.err.contains("out of reach") && ran.err.contains(range), "{}", ran.err);
    }
    for (y, cause) in [(8000, "that high"), (-8000, "that low")] {
        let ran = folder.run(&format!("aim --preset bow --from 0,0,0 --to 5,{y},0"));
        assert!(ran.code == Some(1) && ran.err.contains(cause), "{}", ran.err);
    }
    let smooth = &folder.json("aim --preset bow --from 0,0,0 --to 50,1,0 --model continuous")["solutions"][0];
    assert!(smooth["miss"].as_f64().unwrap() > 0.3);
}

#[test]
fn straight_up_straight_down_and_no_distance_work() {
    for rules in ["minecraft", "vintagestory"] {
        let eye = if rules == "minecraft" { 1.52 } else { 1.7 };
        for (y, pitch) in [(20.0, Some(-90.0)), (-20.0, Some(90.0)), (eye, None)] {
            let found = &Folder::new().json(&format!("aim --rules {rules} --preset bow --from 0,0,0 --to 0,{y},0"))["solutions"]
                [0];
            pitch.into_iter().for_each(|pitch| assert_near(&found["pitch"], pitch, 0.006));
            assert_near(&found["miss"], 0.0, 0.01);
        }
    }
}

#[test]
fn an_arena_names_the_block_in_the_way_and_water_changes_the_aim() {
    let folder = Folder::new();
    let arena = |block| {
        format!("{{ format: 1, arena: {{ fill: [{{ from: [10, 0, -3], to: [11, 6, 3], block: '{block}' }}] }} }}")
    };
    folder.write("wall.json5", arena("bricks")).write("water.json5", arena("water"));
    let aim = |more| folder.json(&format!("aim --preset bow --from 0,0,0 --to 24,1,0 {more}"))["solutions"].clone();
    let (open, wall, water) = (aim(""), aim("--arena wall.json5"), aim("--arena water.json5"));
    assert_eq!((&wall[0]["blockedBy"]["block"], &wall[1]["blockedBy"]), (&"bricks".into(), &().into()));
    assert!(water[0]["pitch"].as_f64().unwrap() < open[0]["pitch"].as_f64().unwrap() - 0.5);
    assert_near(&water[0]["miss"], 0.0, 0.025);
}

#[test]
fn a_range_table_has_no_blocked_shot() {
    let folder = Folder::new();
    folder
        .write("wall.json5", "{ format: 1, arena: { fill: [{ from: [-9, 0, 10], to: [9, 6, 10], block: 'stone' }] } }");
    let pitches =
        |more| folder.json(&format!("aim --preset bow --from 0,0,0 --distances 5:25:20 {more}"))["pitches"].clone();
    let (low, high) = (pitches(""), pitches("--arc high"));
    assert_eq!(pitches("--arena wall.json5"), serde_json::json!([low[0], high[1]]));
    assert_eq!(pitches("--arena wall.json5 --arc low"), serde_json::json!([low[0], [null]]));
}

#[test]
fn the_continuous_model_gives_only_arcs_that_arrive() {
    let folder = Folder::new();
    for (forces, arcs) in [("0 --drag 1", 1), ("0 --drag 0.9", 1), ("0.0001 --drag 1", 1), ("-0.05 --drag 0.99", 2)] {
        let found =
            folder.json(&format!("aim --speed 1 --gravity {forces} --from 0,0,0 --to 3,0,0 --model continuous"));
        let found = found["solutions"].as_array().unwrap();
        assert_eq!(found.len(), arcs, "{forces}");
        found.iter().for_each(|arc| assert_near(&arc["miss"], 0.0, 0.5));
    }
}

#[test]
fn a_batch_reads_targets_as_people_save_them() {
    let folder = Folder::new();
    let aim = |text: &[u8]| {
        folder.write("targets.csv", text).run("aim --preset bow --from 0,0,0 --batch targets.csv --format csv")
    };
    let clean = aim(b"10.5,1,-3\n500,0,0\n").out;
    assert!(clean.lines().count() == 4 && clean.ends_with("500.0,0.0,0.0,none,,,,\n"));
    let wide: Vec<u8> =
        "\u{feff}x\ty\tz\r\n10.5\t1\t-3\r\n500\t0\t0\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [
        "\u{feff}My targets\r\nZ;name;X;Y\r\n-3;a;10,5;1\r\n;;;\r\n0;b;500;0".as_bytes(),
        b"\"10.5\", 1 ,-3,\n\n500 0 0\n",
        b"Targets for 2 towers on 2024-01-05 10:30:00\nx,y,z,\n10.5,1,-3,a note\n500,0,0,\n",
        b"```csv\nx,y,z\n10.5,1,-3\n500,0,0\n```\n",
        &wide,
    ] {
        assert_eq!(aim(text).out, clean);
    }
    for text in [
        "x,y,z\n10,5,0,20\n",
        "\nA 10 0 0\n20 0 0\n",
        "\n[10 0 0]\n20 0 0\n",
        "\nx:10 y:0 z:0\n20 0 0\n",
        "\nten nil nil\n",
        "1,2,3\n```10,0,0```\n",
        "1,2,3\n10,5,1,-3\n",
        "x,y,z\n#N/A,1,2\n",
        "# targets\ntick,x,y\n1,2,3\n",
    ] {
        let wrong = aim(text.as_bytes());
        assert!(wrong.code == Some(2) && wrong.err.contains("targets.csv:2"), "{text}");
    }
}

#[test]
fn a_snowball_lands_by_the_text_of_its_command() {
    let folder = Folder::new();
    let land = "land --rules minecraft@1.21.2 --kind snowball --from 0.5,65,0.5";
    let answer = folder.json(&format!("{land} --to 20.5,65,0.5 --ticks 20"));
    assert_eq!(answer["command"], "/summon minecraft:snowball 0.5 65.0 0.5 {Motion:[1.109434d,0.325018d,0.0d]}");
    for fixed in ["--peak 9", "--speed 1.3", "--ticks 4"] {
        assert_near(&folder.json(&format!("{land} --to 20.5,66,-4 {fixed}"))["error"], 0.0, 1e-4);
    }
    assert!(folder.run(&format!("{land} --to 20.5,65,0.5 --ticks 4")).err.contains("3.9"));
    let too_fast = folder.run(&format!("{land} --to 200,65,0.5 --ticks 4"));
    assert!(too_fast.code == Some(1) && too_fast.err.contains("above 10"));
    assert_near(&folder.json("land --kind player --from 0,0,0 --to 9,2,0 --ticks 15")["error"], 0.0, 1e-3);
}

#[test]
fn a_pearl_falls_shorter_from_1_21_2() {
    let (folder, pearl) = (Folder::new(), "--kind ender_pearl --from 0,1.52,0 --velocity 1,0.5,0");
    let found = &folder.json(&format!("versions 1.21.1 1.21.2 {pearl}"))["versions"];
    assert_near(&found[0]["landing"][0], 30.065, 5e-4);
    assert_near(&found[1]["landing"][0], 28.618, 5e-4);
    assert!(found[1]["rules"][0].as_str().unwrap().contains("before the move") && found[1]["firstDifferingTick"] == 1);
    let motion = found[1]["motionForSameSpot"].to_string();
    assert_near(
        &folder.json(&format!("versions 1.21.2 --kind ender_pearl --from 0,1.52,0 --velocity {motion}"))["versions"][0]
            ["landing"][0],
        30.065,
        5e-4,
    );
    assert!(folder.ok(&format!("versions 1.21.2 26.1.2 {pearl}")).contains("These versions agree"));
}

#[test]
fn a_log_tells_a_wrong_launch_from_a_wrong_flight() {
    let folder = Folder::new();
    let trace = folder.trace("{ format: 1, seconds: 4, spawn: [{ name: 'a', rules: 'minecraft@1.21.2', kind: 'ender_pearl', position: [0, 64, 0], velocity: [1, 0.5, 0] }] }");
    let line = |row: &serde_json::Value| {
        let [p, v] = ["position", "velocity"]
            .map(|key| [0, 1, 2].map(|axis| format!("{:.1}", row[key][axis].as_f64().unwrap())).join(", "));
        format!("tick: {:>3} pos [ {p} ]   mot [ {v} ]\n", row["tick"].to_string())
    };
    folder.write("carpet.log", trace.iter().map(line).collect::<String>());
    let verdict = |more| {
        serde_json::from_str::<serde_json::Value>(
            &folder.run(&format!("compare carpet.log --kind ender_pearl --format json {more}")).out,
        )
        .unwrap()
    };
    assert_eq!(verdict("--velocity 1,0.5,0")["blame"], "nothing");
    assert_eq!(verdict("--velocity 1.02,0.5,0")["blame"], "launch");
    let old = verdict("--velocity 1,0.5,0 --rules minecraft@1.21.1");
    assert_eq!(
        (&old["blame"], &old["bestVersions"], &old["firstDifferingTick"]),
        (&"flight".into(), &["1.21.2", "26.1.2"].into(), &2.into())
    );
}

#[test]
fn odds_are_seeded_and_fall_with_distance() {
    let folder = Folder::new();
    let odds = |distance, threads| {
        folder.json(&format!("spread --preset bow --from 0,0,0 --to {distance},0,0 --shots 5000 --threads {threads}"))
    };
    let (near, far) = (odds(10, 2), odds(80, 2));
    assert_eq!((near["hits"].as_u64(), &far), (Some(5000), &odds(80, 1)));
    let chance = far["chance"].as_f64().unwrap();
    assert!(
        far["interval"][0].as_f64().unwrap() < chance
            && chance < far["interval"][1].as_f64().unwrap()
            && (0.2..0.8).contains(&chance)
    );
}
