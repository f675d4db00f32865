//! `cargo bench --no-default-features [-- NAME]`. Each line is the best of three passes, on all cores.

use std::time::{Duration, Instant};

use tickfall::{Aimer, DVec3, Scenario, Shot, Sim};

/// A walled floor of 128 × 128, with patches of each of `blocks` on it.
fn scenario(seconds: u32, collisions: bool, blocks: &[&str], spawns: &str) -> Scenario {
    let fill = |[x, y, z]: [i32; 3], [wide, high]: [i32; 2], block: &str| {
        format!("{{ from: [{x}, {y}, {z}], to: [{}, {}, {}], block: '{block}' }},", x + wide, y + high, z + wide)
    };
    let patch = |(number, block): (i32, &&str)| {
        fill([number * 37 % 120 - 62, 0, number * 71 % 113 - 60], [number % 4, 0], block)
    };
    let fills = [fill([-64, -1, -64], [127, 4], "stone"), fill([-63, 0, -63], [125, 3], "air")]
        .into_iter()
        .chain((0..180).zip(blocks.iter().cycle()).map(patch));
    let text = format!(
        "{{ format: 1, seconds: {seconds}, entityCollisions: {collisions}, arena: {{ fill: [{}] }}, spawn: [{spawns}] }}",
        fills.collect::<String>()
    );
    Scenario::parse(&text).expect("the workload is valid")
}

fn crowd(name: &str, count: u32, rest: &str) -> String {
    format!("{{ name: '{name}', count: {count}, position: [0, 2, 0], scatter: [58, 0, 58], {rest} }},")
}

fn best(mut pass: impl FnMut() -> Duration) -> f64 {
    (0..3).map(|_| pass()).min().unwrap_or_default().as_secs_f64()
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let (plain, rough) = (&["oak_slab", "stone"][..], &["oak_stairs", "oak_fence", "water"][..]);
    let walker = |turn: i32| {
        format!(
            "rules: 'minecraft@1.20.4', kind: 'player', controls: [{{ forward: 1, yaw: {}, sprint: {}, jump: {} }}]",
            turn * 47,
            turn % 2 == 0,
            turn % 4 < 2
        )
    };
    let walkers: String = (0..40).map(|turn| crowd(&format!("walker {turn}"), 250, &walker(turn))).collect();
    let arrows = |count, pitch| {
        crowd(
            "arrow",
            count,
            &format!("rules: 'minecraft', launch: {{ preset: 'bow', pitch: {pitch}, inaccuracy: 9 }}"),
        )
    };
    let wolves = |count| {
        crowd("wolf", count, "rules: 'vintagestory', kind: 'wolf', controls: [{ walkVector: [0.02, 0, 0.01] }]")
    };
    let zombies = |count| crowd("zombie", count, "rules: 'minecraft', kind: 'zombie', behavior: { wander: 9 }");
    let workloads = [
        ("walkers: 10,000 players", 10, false, plain, walkers.clone()),
        ("walkers among stairs, fences and water", 10, false, rough, walkers),
        ("arrow-crowd: 1,000,000 in flight", 4, true, plain, arrows(1_000_000, -85)),
        ("mob-crowd: 100,000 Vintage Story mobs", 4, false, plain, wolves(100_000)),
        ("pushing: 10,000 zombies", 4, true, plain, zombies(10_000)),
        ("pushing: 10,000 wolves", 4, true, plain, wolves(10_000)),
        ("hits: 10,000 arrows among 10,000 zombies", 4, true, plain, zombies(10_000) + &arrows(10_000, -20)),
        (
            "explosions: 1,000 TNT among 1,000 zombies",
            5,
            true,
            plain,
            zombies(1000) + &crowd("tnt", 1000, "rules: 'minecraft', kind: 'tnt'"),
        ),
    ];
    for (name, seconds, collisions, blocks, spawns) in
        workloads.into_iter().filter(|workload| workload.0.contains(&filter))
    {
        let scenario = scenario(seconds, collisions, blocks, &spawns);
        let time = best(|| {
            let (mut sim, started) = (Sim::new(&scenario), Instant::now());
            sim.run_to(scenario.steps());
            started.elapsed()
        });
        println!("{name:44} {:6.1} × real time", f64::from(seconds) / time);
    }
    if "aim".contains(&filter) {
        let aimer = Shot::new("minecraft", "bow", DVec3::ZERO).and_then(Aimer::new).expect("a bow can be aimed");
        let time = best(|| {
            let started = Instant::now();
            (0..100_000).for_each(|number| {
                drop(std::hint::black_box(
                    aimer.aim(DVec3::new(5.0 + f64::from(number % 90), f64::from(number % 21 - 10), 7.0), DVec3::ZERO),
                ))
            });
            started.elapsed()
        });
        println!("{:44} {:6.0} thousand targets a second", "aim: both arcs, one thread", 100.0 / time);
    }
    if "seek".contains(&filter) {
        let (slowest, bytes) = tickfall::slowest_seek(scenario(
            600,
            true,
            plain,
            &(zombies(500) + &crowd("wolf", 500, "rules: 'vintagestory', kind: 'wolf', behavior: { wander: 9 }")),
        ));
        println!(
            "{:44} {:6.0} ms at worst, {} MB of keyframes",
            "seek: ten minutes of 1,000 mobs",
            slowest.as_secs_f64() * 1e3,
            bytes >> 20
        );
    }
}
