//! A scenario stepped from code: `cargo run --no-default-features --example step`.

use tickfall::{Scenario, Sim};

fn main() -> tickfall::Result<()> {
    let scenario = Scenario::example("same-drop")?;
    let (mut sim, mut landed) = (Sim::new(&scenario), Vec::new());
    while sim.steps() < scenario.steps() {
        sim.step();
        for body in sim.bodies().filter(|body| body.on_ground()) {
            if !landed.contains(&body.name()) {
                println!(
                    "{} lands in its tick {}, after {:.2} s",
                    body.name(),
                    body.tick(),
                    f64::from(sim.steps()) / 60.0
                );
                landed.push(body.name());
            }
        }
    }
    Ok(())
}
