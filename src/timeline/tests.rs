use super::Timeline;
use crate::math::Stream;
use crate::scenario::{CameraKey, Edit, Fill, Scenario, Spec, TimedEdit};
use crate::sim::Sim;
use crate::sim::tests::{pick, random_control, random_fill, random_scenario, random_spawn};
use crate::trace::HashCheck;
use crate::vintage_story::parameter::Parameter;

fn random_edit(random: &mut Stream, number: u32) -> Edit {
    let body = format!("body {}", random.below(60));
    match random.below(7) {
        0 => Edit::Spawn(Box::new(random_spawn(random, format!("late {number}")))),
        1 => Edit::Remove { body },
        2 => Edit::Fill(random_fill(random)),
        3 => Edit::Tune {
            code: pick(random, ["wolf", "hen", "arrow"]).into(),
            parameter: pick(random, Parameter::ALL),
            value: random.uniform(),
        },
        4 => Edit::Steer { body, controls: Box::new(random_control(random, 1)) },
        5 => Edit::Shove { body, direction: [1.0, 0.0, random.uniform()] },
        _ => Edit::Wind { wind: [2.0, 0.0, 0.0], on: true },
    }
}

#[test]
fn seeking_undoing_and_saving_agree_with_a_straight_run() {
    for seed in 0..6 {
        // The small budget makes the keyframes thin out.
        let (random, mut timeline) = (&mut Stream::new(seed, 9), Timeline::with_budget(random_scenario(seed), 200_000));
        for number in 0..30 {
            timeline.jump(random.below(300) as u32);
            timeline.begin_gesture();
            timeline.edit(random_edit(random, number)).unwrap();
            let before = timeline.sim.state_hash();
            (0..number % 3).for_each(|_| timeline.undo());
            (0..number % 3).for_each(|_| timeline.redo());
            timeline.jump(timeline.cursor());
            assert_eq!(timeline.sim.state_hash(), before, "undo then redo, seed {seed}");
        }
        timeline.jump(330);
        assert!(timeline.keyframe_bytes() <= 200_000);
        let saved = Scenario::parse(&timeline.replay()().to_text()).unwrap();
        let (mut straight, mut check, mut hashes) = (Sim::before_edits(&saved), HashCheck::default(), Vec::new());
        for _ in 0..=saved.steps() {
            assert_eq!(check.look(&saved.spec.hashes, straight.steps(), || straight.short_hash()), None, "seed {seed}");
            straight.apply_due_edits();
            hashes.push(straight.state_hash());
            straight.advance();
        }
        assert_eq!((saved.steps(), saved.spec.hashes[0].0, saved.spec.hashes[0].2.len()), (330, 330, 660));
        for step in (0..20).map(|_| random.below(331)) {
            timeline.jump(step as u32);
            assert_eq!(timeline.sim.state_hash(), hashes[step], "seek to {step}, seed {seed}");
        }
    }
}

#[test]
fn undoing_the_end_of_a_run_brings_back_its_length_and_camera() {
    for cursor in [0, 150] {
        let mut timeline = Timeline::new(random_scenario(2));
        timeline.jump(100);
        timeline.edit(Edit::Remove { body: "body 1".into() }).unwrap();
        timeline.camera = [0, 120, 200].map(|step| CameraKey { step, ..CameraKey::default() }).into();
        timeline.jump(300);
        let whole = timeline.replay()().to_text();
        timeline.jump(cursor);
        timeline.begin_gesture();
        timeline.cut_at_cursor();
        let cut = (timeline.end(), timeline.camera.len());
        assert_eq!(cut, (cursor, if cursor == 0 { 1 } else { 2 }));
        timeline.undo();
        timeline.redo();
        assert_eq!((timeline.end(), timeline.camera.len()), cut);
        timeline.undo();
        assert_eq!(timeline.end(), 300);
        timeline.jump(300);
        assert_eq!(timeline.replay()().to_text(), whole);
    }
}

#[test]
fn a_fill_that_would_keep_the_replay_from_opening_is_refused() {
    let mut timeline = Timeline::new(Scenario::parse("{ format: 1 }").unwrap());
    let fill = |from, to, block| Edit::Fill(Fill::new([from; 3], [to; 3], block));
    timeline.jump(10);
    timeline.edit(fill(0, 0, "stone")).unwrap();
    timeline.jump(5);
    assert!(timeline.edit(fill(9000, 9000, "stone")).unwrap_err().message.contains("would span"));
    let cleared = (0..9).take_while(|_| timeline.edit(fill(0, 9000, "air")).is_ok()).count();
    assert_eq!(Scenario::parse(&timeline.replay()().to_text()).unwrap().spec.edits.len(), 1 + cleared);
    assert_eq!(cleared, 4);
}

#[test]
fn a_long_replay_names_the_very_step_that_differs() {
    let text = "{ format: 1, arena: { fill: [{ from: [-30, -1, -30], to: [30, -1, 30], block: 'stone' }] },
        spawn: [{ name: 'a', rules: 'vintagestory', kind: 'wolf', position: [0, 0, 0], behavior: { wander: 4 } }] }";
    let mut timeline = Timeline::new(Scenario::parse(text).unwrap());
    timeline.jump(9000);
    let saved = Scenario::parse(&timeline.replay()().to_text()).unwrap();
    assert_eq!(Timeline::new(saved.clone()).replay()().hashes, saved.spec.hashes, "saving unplayed keeps them");
    for step in [0, 598, 599, 600, 4321, 8999] {
        let removal = TimedEdit { step, edit: Edit::Remove { body: "a".into() } };
        let changed = Scenario::from_spec(Spec { edits: vec![removal], ..Spec::clone(&saved.spec) }).unwrap();
        let mut timeline = Timeline::new(changed);
        timeline.jump(9000);
        let said = timeline.mismatch.unwrap();
        assert!(said.contains(&format!("first differs at step {} ", step + 1)), "{step}: {said}");
    }
}

#[test]
fn a_stuck_arrow_falls_when_its_block_goes_and_undo_puts_it_back() {
    for rules in ["minecraft", "minecraft@1.16.1", "vintagestory"] {
        let text = format!(
            "{{ format: 1, arena: {{ fill: [{{ from: [3, 0, -2], to: [3, 9, 2], block: 'stone' }}] }},
                spawn: [{{ name: 'a', rules: '{rules}', kind: 'arrow', position: [0, 8, 0.5], velocity: [0.8, 0, 0] }}] }}"
        );
        let mut timeline = Timeline::new(Scenario::parse(&text).unwrap());
        timeline.jump(60);
        timeline.edit(Edit::Fill(Fill::new([3, 0, -2], [3, 9, 2], "air"))).unwrap();
        timeline.jump(180);
        assert!(timeline.sim.find("a").unwrap().position().y < 0.0, "{rules}");
        timeline.undo();
        timeline.jump(180);
        assert!(timeline.sim.find("a").unwrap().position().y > 7.0, "{rules}");
    }
}

#[test]
fn a_flattened_arena_has_the_same_blocks_in_few_boxes() {
    let mut timeline = Timeline::new(random_scenario(4));
    (-20..20).for_each(|x| timeline.edit(Edit::Fill(Fill::new([x, 30, 0], [x, 50, 0], "bricks"))).unwrap());
    let saved = Scenario::parse(&timeline.flattened().to_text()).unwrap();
    assert_eq!(saved.spec.arena.fill.iter().filter(|fill| fill.block == "bricks").count(), 1);
    let (low, high) = timeline.sim.arena().extent().unwrap();
    assert!(crate::math::cells(low, high).all(|at| saved.arena.block(at).name == timeline.sim.arena().block(at).name));
}
