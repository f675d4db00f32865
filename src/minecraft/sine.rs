//! The game's sine table, which quantises every angle to 0.0055°.

use std::sync::LazyLock;

use super::rules::Rules;

/// The angle between two entries, in degrees.
pub const QUANTUM: f64 = 360.0 / 65536.0;

static TABLE: LazyLock<Box<[f32; 65536]>> = LazyLock::new(|| {
    let entries: Box<[f32]> =
        (0..65536).map(|i| libm::sin(f64::from(i) * std::f64::consts::PI * 2.0 / 65536.0) as f32).collect();
    entries.try_into().expect("65536 entries")
});

#[inline]
pub fn radians(degrees: f32) -> f32 {
    degrees * 0.017_453_292
}

impl Rules {
    /// The sine and cosine of an angle in degrees.
    #[inline(always)]
    pub fn sin_cos(&self, degrees: f32) -> (f32, f32) {
        let angle = radians(degrees);
        let (sine, cosine) = if self.wide_sine_index {
            let index = f64::from(angle) * 10_430.378_350_470_453;
            (index as i64, (index + 16384.0) as i64)
        } else {
            let index = angle * 10_430.378;
            (i64::from(index as i32), i64::from((index + 16384.0) as i32))
        };
        (TABLE[(sine & 65535) as usize], TABLE[(cosine & 65535) as usize])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_has_the_games_bits() {
        assert_eq!(super::TABLE.iter().map(|entry| u64::from(entry.to_bits())).sum::<u64>(), 139_607_568_172_938);
    }
}
