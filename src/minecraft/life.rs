//! An arrow's minute in a block.

use bevy::ecs::component::Component;

use super::projectile::{Impact, Phase, Projectile};

/// The ticks that an arrow has spent in a block. It stands apart so that waiting touches two bytes.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Life(u16);

impl Life {
    const LAST: u16 = 1199;

    /// Counts a tick in which a long-stuck arrow only waits, and says whether this is one.
    #[inline(always)]
    fn rests(&mut self) -> bool {
        let rests = (1..Self::LAST).contains(&self.0);
        self.0 += u16::from(rests);
        rests
    }

    /// Runs a tick of a projectile in any phase. `fly` is for one that flies.
    #[inline(always)]
    pub fn tick(
        &mut self,
        projectile: &mut Projectile,
        fly: impl FnOnce(&mut Projectile) -> Option<Impact>,
    ) -> Option<Impact> {
        if projectile.phase == Phase::Stuck {
            projectile.phase = if self.0 >= Self::LAST { Phase::Removed } else { Phase::Stuck };
            self.0 += 1;
            return None;
        }
        let impact = fly(projectile);
        // One that starts inside a block counts that tick.
        if projectile.phase == Phase::Stuck && impact.is_none() {
            self.0 = 1;
        }
        impact
    }

    /// Counts the tick of those of up to 64 projectiles that rest, many at a time, and gives a bit for each of the others.
    #[inline(always)]
    pub fn pass_rests(lives: &mut [Self]) -> u64 {
        let mut bytes = [0u8; 64];
        lives.iter_mut().zip(&mut bytes).for_each(|(life, byte)| *byte = u8::from(!life.rests()));
        // The product brings the low bit of each byte together at the top.
        let pack = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        bytes.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | pack(eight))
    }
}
