//! What a run holds on to, by counting allocations. The crowds are small enough to tick on the counting thread.

use super::Timeline;
use super::keyframes::Keyframes;
use crate::math::{DVec3, Stream};
use crate::scenario::{Edit, Fill, Scenario, Spawn};
use crate::sim::Sim;

const CROWD: &str = "
    { name: 'z', rules: 'minecraft', kind: 'zombie', count: 40, position: [0, 0, 0], scatter: [9, 0, 9], behavior: { wander: 4 } },
    { name: 'w', rules: 'vintagestory', kind: 'wolf', count: 40, position: [0, 0, 0], scatter: [9, 0, 9], behavior: { wander: 4 } }";
const ARROWS: &str = "
    { name: 'a', rules: 'minecraft', kind: 'arrow', count: 40, position: [0, 5, 0], scatter: [9, 0, 9] },
    { name: 'b', rules: 'vintagestory', kind: 'arrow', count: 40, position: [0, 5, 0], scatter: [9, 0, 9] }";
const SNOWBALLS: &str = "
    { name: 'z', rules: 'minecraft', kind: 'zombie', position: [9, 0, 0] },
    { name: 'g', rules: 'minecraft', kind: 'snow_golem', count: 4, position: [0, 0, 0], scatter: [1, 0, 9],
      behavior: { shoot: 'z', interval: 0.1 } }";

type EditAt = fn(u32) -> Option<Edit>;

fn on_a_floor(spawns: &str) -> Scenario {
    let floor = "{ from: [-60, -1, -60], to: [60, -1, 60], block: 'stone' }";
    Scenario::parse(&format!("{{ format: 1, arena: {{ fill: [{floor}] }}, spawn: [{spawns}] }}")).unwrap()
}

/// The bytes that `work` allocates and does not free.
fn kept_by(work: impl FnOnce()) -> i64 {
    allocation_counter::measure(work).bytes_current
}

#[test]
fn rewinding_and_undoing_keep_no_memory() {
    let (random, mut timeline) = (&mut Stream::new(1, 1), Timeline::new(on_a_floor(CROWD)));
    let mut rework = |times| {
        for _ in 0..times {
            timeline.jump(random.below(90) as u32);
            timeline.begin_gesture();
            timeline.edit(Edit::Remove { body: "w".into() }).unwrap();
            timeline.undo();
            timeline.jump(90);
        }
    };
    rework(20);
    let kept = kept_by(|| rework(100));
    assert!(kept < 20_000, "{kept} bytes");
}

#[test]
fn bodies_that_come_and_go_keep_no_memory() {
    let mut sim = Sim::new(&on_a_floor(SNOWBALLS));
    sim.run_to(1200);
    let kept = kept_by(|| sim.run_to(12_000));
    assert!(sim.next_id() > 7000 && kept < 50_000, "{kept} bytes for {} bodies", sim.next_id());
}

#[test]
fn keyframes_count_all_that_they_hold() {
    let nothing = |_| None;
    let build =
        |step: u32| Some(Edit::Fill(Fill::new([step as i32 / 9, 20, 0], [step as i32 / 9, 22, 40], "oak_slab")));
    let throw = |step| {
        let spawn = Spawn::of_kind(format!("{step}"), "minecraft".parse().unwrap(), "snowball", DVec3::Y);
        Some(Edit::Spawn(Box::new(spawn)))
    };
    let runs: [(&str, EditAt); 5] =
        [(CROWD, nothing), (ARROWS, nothing), (SNOWBALLS, nothing), ("", build), ("", throw)];
    for (run, (spawns, edit_at)) in runs.into_iter().enumerate() {
        let mut sim = Sim::new(&on_a_floor(spawns));
        let mut keyframes = Keyframes::new(&mut sim, usize::MAX);
        for step in 1..900 {
            sim.step();
            keyframes.offer(&mut sim);
            edit_at(step).iter().for_each(|edit| sim.apply(edit).unwrap());
        }
        let counted = keyframes.bytes() as f64;
        let held = -kept_by(|| drop(keyframes)) as f64;
        assert!(held <= counted, "run {run} holds {held} bytes and counts {counted}");
    }
}

#[test]
fn keyframes_are_close_again_once_a_long_run_is_cut_short() {
    let scenario = on_a_floor(ARROWS);
    let mut keyframes = Keyframes::new(&mut Sim::new(&scenario), 200_000);
    let mut kept_before = |end: u32| {
        let mut sim = Sim::new(&scenario);
        keyframes.forget_after(0);
        for _ in 0..end {
            sim.step();
            keyframes.offer(&mut sim);
        }
        keyframes.before(100).step()
    };
    assert_eq!([100, 3000, 100].map(&mut kept_before), [90, 0, 90]);
}
