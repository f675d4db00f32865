//! The simulation inside your own Bevy app: `cargo run --no-default-features --example in_bevy`.

use bevy::prelude::*;
use tickfall::{Scenario, Sim};

#[derive(Resource)]
struct Physics(Sim);

/// One of your entities, which follows the body of this name.
#[derive(Component)]
struct Follows(&'static str);

fn main() -> tickfall::Result<()> {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .insert_resource(Physics(Sim::new(&Scenario::example("same-drop")?)))
        // A step is 1/60 s. The games' own ticks fall on every second and third one.
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .add_systems(FixedUpdate, |mut physics: ResMut<Physics>| physics.0.step())
        .add_systems(Update, follow);
    app.world_mut().spawn((Follows("wolf"), Transform::default()));
    app.run();
    Ok(())
}

fn follow(
    physics: Res<Physics>,
    time: Res<Time<Fixed>>,
    mut followers: Query<(&Follows, &mut Transform)>,
    mut exit: MessageWriter<AppExit>,
) {
    for (Follows(name), mut transform) in &mut followers {
        let Some(body) = physics.0.find(name) else { continue };
        transform.translation = body.position_between(physics.0.steps(), time.overstep_fraction_f64()).as_vec3();
        if body.on_ground() {
            println!("{name} has landed, and is drawn at {}", transform.translation);
            exit.write(AppExit::Success);
        }
    }
}
