//! Bodies that meet, and what `run` prints.

use serde_json::Value;

use crate::program::{Folder, assert_near};

fn on_a_floor(spawns: &str) -> Vec<Value> {
    Folder::new().trace(&format!("{{ format: 1, seconds: 4, arena: {{ fill: [{{ from: [-60, -1, -60], to: [60, -1, 60], block: 'stone' }}] }}, spawn: [{spawns}] }}"))
}

fn last<'a>(trace: &'a [Value], name: &str) -> &'a Value {
    trace.iter().rfind(|row| row["name"] == name).unwrap()
}

#[test]
fn each_games_arrow_hits_and_knocks_back_each_games_mob() {
    for (arrow, speed, damage) in [("minecraft", 2.0, 4.0), ("vintagestory", 0.7, 3.0)] {
        for mob in ["rules: 'minecraft', kind: 'cow'", "rules: 'vintagestory', kind: 'goat'"] {
            let trace = on_a_floor(&format!(
                "{{ name: 'mob', {mob}, position: [7, 0, 0] }}, {{ name: 'arrow', rules: '{arrow}', kind: 'arrow', position: [0, 1, 0], velocity: [{speed}, 0, 0] }}"
            ));
            let hit = &last(&trace, "arrow")["hit"];
            assert_eq!((&hit["body"], hit["damage"].as_f64()), (&"mob".into(), Some(damage)), "{arrow} on {mob}");
            assert!(trace.iter().any(|row| row["name"] == "mob" && row["damage"] == damage));
            assert!(last(&trace, "mob")["position"][0].as_f64().unwrap() > 7.2, "{arrow} on {mob}");
        }
    }
}

#[test]
fn a_pearl_spares_its_owner_and_then_moves_it() {
    let trace = on_a_floor(
        "{ name: 'owner', rules: 'minecraft', kind: 'player', position: [0, 0, 0] },
         { name: 'pearl', rules: 'minecraft', position: [0, 0, 0], shooter: 'owner', launch: { preset: 'ender_pearl', yaw: -90 } }",
    );
    let before_hit = trace.iter().filter(|row| row["name"] == "pearl").nth_back(1).unwrap();
    assert_near(&last(&trace, "pearl")["hit"]["position"][0], 13.89, 0.01);
    assert_eq!(last(&trace, "owner")["position"][0], before_hit["position"][0]);
}

#[test]
fn behaviours_arrive_and_shoot() {
    let trace = on_a_floor(
        "{ name: 'wolf', rules: 'vintagestory', kind: 'wolf', position: [0, 0, 0], behavior: { goTo: [5, 0, 5], speed: 0.03 } },
         { name: 'pig', rules: 'minecraft', kind: 'pig', position: [5, 0, 12], behavior: { follow: 'wolf' } },
         { name: 'archer', rules: 'minecraft', kind: 'skeleton', position: [11, 0, 5], behavior: { shoot: 'mark', interval: 3.5, difficulty: 'hard' } },
         { name: 'mark', rules: 'minecraft', kind: 'zombie', position: [15, 0, 5] }",
    );
    let before_shot = trace.iter().find(|row| row["name"] == "wolf" && row["tick"] == 100).unwrap();
    assert_near(&before_shot["position"][0], 5.0, 0.4);
    assert_near(&last(&trace, "pig")["position"][2], 7.0, 0.7);
    assert_eq!(last(&trace, "archer@70")["hit"]["body"], "mark");
}

#[test]
fn the_wiki_profile_reads_the_key_that_the_game_ignores() {
    let trace = Folder::new().ok("run wiki-and-game --every 30 --format jsonl");
    let heights: Vec<f64> = trace
        .lines()
        .skip(2)
        .take(2)
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["position"][1].as_f64().unwrap())
        .collect();
    assert!(heights[0] < 3.0 && heights[1] > 7.0, "{heights:?}");
}

#[test]
fn a_custom_projectile_takes_its_own_gravity_drag_and_order() {
    let trace = on_a_floor(
        "{ name: 'a', rules: 'minecraft', kind: 'arrow', position: [0, 9, 0], velocity: [1, 0, 0], gravity: 1, drag: 0.5, order: 'forces_first' }",
    );
    assert_eq!(trace[1]["position"], serde_json::json!([0.5, 8.5, 0.0]));
}

#[test]
fn traces_are_the_same_on_any_thread_count() {
    // Enough of each sort for the work to be split.
    let crowd = |name, count, rest| {
        format!("{{ name: '{name}', count: {count}, position: [0, 12, 0], scatter: [60, 3, 60], {rest} }}")
    };
    let spawns = [
        crowd("wolf", 16_500, "rules: 'vintagestory', kind: 'wolf', behavior: { wander: 9 }"),
        crowd("stone", 2100, "rules: 'vintagestory', kind: 'stone', velocity: [0.1, -0.2, 0]"),
        crowd("zombie", 2100, "rules: 'minecraft', kind: 'zombie', behavior: { wander: 9 }"),
        crowd("arrow", 16_500, "rules: 'minecraft@1.16.1', launch: { preset: 'bow', pitch: 20, inaccuracy: 9 }"),
    ];
    let folder = Folder::new();
    for (seed, collisions) in [(1, true), (2, false)] {
        let top = format!(
            "format: 1, seed: {seed}, seconds: 1.5, entityCollisions: {collisions}, arena: {{ terrain: {{}} }}"
        );
        folder.write("crowd.json5", format!("{{ {top}, spawn: [{}] }}", spawns.join(",")));
        let traces = [1, 2, 8]
            .map(|threads| folder.ok(&format!("run crowd.json5 --every 30 --final --format csv --threads {threads}")));
        assert!(traces[0].lines().count() > 37_200 * 2 && traces[0] == traces[1] && traces[0] == traces[2]);
    }
}

#[test]
fn final_rows_are_each_bodys_last_in_every_example() {
    let folder = Folder::new();
    for name in folder.ok("examples").lines().map(|line| line.split(' ').next().unwrap()) {
        let (all, last) = (
            folder.run(&format!("run {name} --format jsonl")),
            folder.ok(&format!("run {name} --final --format jsonl")),
        );
        assert!(
            all.code == Some(0) && !all.err.contains("inside a block") && !all.out.contains("NaN"),
            "{name}: {}",
            all.err
        );
        let by_name = |text: &str| {
            text.lines()
                .map(|line| (line.split('"').nth(3).unwrap().to_owned(), line.to_owned()))
                .collect::<std::collections::BTreeMap<_, _>>()
        };
        assert_eq!(by_name(&all.out), by_name(&last), "{name}");
    }
}

#[test]
fn names_stay_text_in_csv() {
    let folder = Folder::new();
    folder.write("a.json5", r#"{ format: 1, seconds: 0, spawn: [{ name: '=1+1,"x"', rules: 'minecraft', kind: 'egg', position: [0, 0, 0] }] }"#);
    assert!(folder.ok("run a.json5 --format csv").lines().nth(1).unwrap().starts_with(r#""'=1+1,""x""",0,"#));
}
