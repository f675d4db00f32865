//! A bot leads a running target with a bow: `cargo run --no-default-features --example bot`.

use tickfall::{Aimer, DVec3, Shot};

fn main() -> tickfall::Result<()> {
    let aimer = Aimer::new(Shot::new("minecraft@1.21.1", "bow", DVec3::new(0.5, 64.0, 0.5))?)?;
    let (chest, velocity) = (DVec3::new(40.0, 65.0, 12.0), DVec3::new(0.0, 0.0, 0.28));
    for shot in aimer.aim(chest, velocity) {
        println!(
            "{:?}: yaw {}, pitch {}, {} ticks, misses by {:.4}",
            shot.arc, shot.yaw, shot.pitch, shot.ticks, shot.miss
        );
    }
    Ok(())
}
