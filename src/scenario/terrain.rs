//! Seeded terrain: hills, a lake and a cliff.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fault::{Checked, within};
use crate::arena::Arena;
use crate::math::{floor, ivec3, mix};

const BOTTOM: i32 = -8;
const WATER_LEVEL: i32 = -1;

/// A square of generated land, centred on the origin. The ground there is below y = 8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct TerrainSpec {
    /// Defaults to the scenario's.
    pub seed: Option<u64>,
    /// The side, in blocks. The default is 96.
    pub size: Option<u32>,
}

/// Smooth noise in `[0, 1)`, with one bump per unit.
fn noise(seed: u64, x: f64, z: f64) -> f64 {
    let corner =
        |dx, dz| (mix(mix(seed, (floor(x) + dx) as u64), (floor(z) + dz) as u64) >> 11) as f64 / (1u64 << 53) as f64;
    let blend = |a: f64, b: f64, at: f64| a + (b - a) * smooth(at - f64::from(floor(at)));
    blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), z)
}

fn smooth(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl TerrainSpec {
    pub(super) fn raise(&self, arena: &mut Arena, scenario_seed: u64) -> Checked<()> {
        let size = within("size", self.size.unwrap_or(96).into(), 16.0..=1024.0)?;
        let (seed, half) = (self.seed.unwrap_or(scenario_seed), size as i32 / 2);
        let mut ids = [0; 5];
        for (id, name) in ids.iter_mut().zip(["stone", "dirt", "grass_block", "sand", "water"]) {
            *id = arena.id_of(name)?;
        }
        let [stone, dirt, grass, sand, water] = ids;
        arena.reserve(ivec3(-half, BOTTOM, -half), ivec3(half - 1, 20, half - 1))?;
        for (x, z) in (-half..half).flat_map(|z| (-half..half).map(move |x| (x, z))) {
            let (east, south) = (f64::from(x), f64::from(z));
            let hills = 6.0 * noise(seed, east / 22.0, south / 22.0) + 1.5 * noise(seed ^ 1, east / 7.0, south / 7.0);
            let wobble = (noise(seed ^ 2, east / 11.0, south / 11.0) - 0.5) * size * 0.08;
            let from_lake = libm::hypot(east - size * 0.2, south - size * 0.18) + wobble;
            let basin = smooth((size * 0.26 - from_lake) / (size * 0.2));
            let cliff = 11.0 * smooth((-size * 0.22 - east + wobble) / 2.0);
            let top = floor(hills * (1.0 - basin) - 5.5 * basin + cliff);
            for y in BOTTOM..=top.max(WATER_LEVEL) {
                let id = match top - y {
                    depth if depth < 0 => water,
                    0 | 1 if top <= WATER_LEVEL => sand,
                    0 => grass,
                    1 | 2 => dirt,
                    _ => stone,
                };
                arena.put(ivec3(x, y, z), id);
            }
        }
        Ok(())
    }
}
