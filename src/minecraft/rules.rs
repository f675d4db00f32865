//! Versions as data. Only this file sees version numbers; the physics reads named switches.

use std::fmt;

use crate::error::{Error, Result};
use crate::math::{DVec3, narrow};

/// A release's number, such as `[1, 20, 4]`.
type Release = [u16; 3];

const V1_17: Release = [1, 17, 0];
const V1_19: Release = [1, 19, 0];
const V1_20_5: Release = [1, 20, 5];
const V1_21: Release = [1, 21, 0];
const V1_21_2: Release = [1, 21, 2];
const V26: Release = [26, 0, 0];

macro_rules! switches {
    ($($name:ident: $since:ident, $topic:ident, $says:literal;)*) => {
        /// Each switch is off in 1.16.1 and on in the newest release.
        #[derive(Debug, PartialEq)]
        pub struct Rules {
            $(#[doc = $says] pub $name: bool,)*
        }

        impl Rules {
            const fn of(release: Release) -> Self {
                Self { $($name: order(release) >= order($since),)* }
            }

            /// The rules about `topic` that differ between two versions, as the later one has them.
            pub fn differences(&self, other: &Self, topic: Topic) -> Vec<&'static str> {
                let all = [$((self.$name != other.$name, Topic::$topic, $says),)*];
                all.into_iter().filter(|row| row.0 && row.1 == topic).map(|row| row.2).collect()
            }
        }
    };
}

/// What a switch is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Launch,
    Flight,
    Thrown,
    Arrow,
    Fireball,
    Hit,
    Water,
    Movement,
    Kinds,
}

switches! {
    wide_roots: V1_17, Launch, "square roots are no longer rounded to f32 (1.17)";
    thrown_hit_collision_shapes: V1_17, Thrown, "thrown things hit collision shapes, not outlines (after 1.16)";
    wide_explosions: V1_17, Hit, "explosion samples and damage are no longer rounded (after 1.16)";
    float_crossbow_aim: V1_17, Launch, "a mob's crossbow normalises its aim in f32 (after 1.16)";
    tall_piglin_eyes: V1_17, Kinds, "a piglin's eyes are at 1.79, not 1.74 (after 1.16)";
    position_is_state: V1_17, Movement, "the box is rebuilt from the position after each move (after 1.16)";
    support_cell: V1_17, Movement, "the block underfoot is the one stood on, not the one under the centre (after 1.16)";
    walls_stop_both_axes: V1_17, Movement, "a corner stops both horizontal axes (after 1.16)";
    glancing_keeps_sprint: V1_17, Movement, "brushing a wall no longer ends a sprint (after 1.16)";
    prompt_air_sprint: V1_17, Movement, "sprinting acts in the air at once, not a tick late (after 1.16)";
    lava_by_scan: V1_17, Movement, "lava is found by the fluid scan, not while moving (after 1.16)";
    edges_hold_in_the_air: V1_17, Movement, "sneaking holds an edge during short drops too (after 1.16)";
    float_falls: V1_17, Movement, "fall distance is summed in f32 and reset by water passed through (after 1.16)";
    climbers_stand_firm: V1_17, Movement, "a climbing mob is not moved by its own pushing (after 1.16)";
    triangular_spread: V1_19, Launch, "spread is triangular, not Gaussian (1.19)";
    wide_gravity: V1_20_5, Flight, "projectile gravity is f64, not f32 (1.20.5)";
    attributes: V1_20_5, Movement, "jump strength and safe fall distance are attributes (1.20.5)";
    lowest_step: V1_20_5, Movement, "a step up takes the lowest height that helps (1.21)";
    wide_sprint_jump: V1_20_5, Movement, "the sprint jump's boost is f64, not f32 (1.21)";
    edges_probe_underfoot: V1_20_5, Movement, "sneaking looks for an edge only under the feet (1.21)";
    exact_eyes: V1_20_5, Movement, "eyes are wet at their own height (1.21)";
    level_dispensers: V1_20_5, Launch, "dispensers shoot level, from 0.1 higher (1.21)";
    deflection: V1_20_5, Hit, "knockback follows the projectile, not the shooter (1.21)";
    wind_charges: V1_20_5, Kinds, "wind charges exist (1.21)";
    thrust_along_velocity: V1_21, Fireball, "a fireball's thrust follows its velocity (1.21)";
    forces_first: V1_21_2, Thrown, "gravity and drag come before the move, not after it (1.21.2)";
    stops_at_hit: V1_21_2, Hit, "a projectile stops at the point that it hits (1.21.2)";
    late_fluid_test: V1_21_2, Water, "water is noticed at the end of a tick, so the first tick is dry (1.21.2)";
    arrows_stop_dead: V1_21_2, Arrow, "an arrow in a block has no velocity left (1.21.2)";
    fine_unit_vectors: V1_21_2, Launch, "vectors down to 1e-5 long can be normalised (1.21.2)";
    golem_aims_last: V1_21_2, Launch, "a snow golem subtracts its own height last (1.21.2)";
    late_block_effects: V1_21_2, Movement, "blocks act after gravity and drag, along the whole move (1.21.2)";
    tiny_moves: V1_21_2, Movement, "tiny moves that nothing blocks are made (1.21.2)";
    jump_keeps_rise: V1_21_2, Movement, "a jump never slows a rise, and slow falling is tested after the move (1.21.2)";
    wide_sine_index: V26, Launch, "the sine table's index is f64, not f32 (after 1.21.4)";
    witch_lobs_softly: V26, Launch, "a witch throws more slowly within 2 blocks (after 1.21.4)";
    growing_margin: V26, Hit, "the margin round a target grows with the projectile's age (after 1.21.4)";
    buried_arrows_stop: V26, Arrow, "an arrow that starts in a block has no velocity left (after 1.21.4)";
    square_input: V26, Movement, "diagonal input is stretched to a square, and small speeds are cut off together (26.1)";
    wide_falls: V26, Movement, "fall distance is f64 and counts the landing move (26.1)";
    wide_fluids: V26, Movement, "fluid depth is f64 and measured from the feet (26.1)";
    effects_axis_by_axis: V26, Movement, "blocks act along the move one axis at a time (26.1)";
    fine_edges: V26, Movement, "the edge probe is slightly smaller than the feet (26.1)";
}

const fn order([major, minor, patch]: Release) -> u64 {
    (major as u64) << 32 | (minor as u64) << 16 | patch as u64
}

/// Every distinct set of rules, from its first release on, with the profile that it belongs to.
static ERAS: [(Release, Release, Rules); 7] = {
    const fn era(first: Release, profile: Release) -> (Release, Release, Rules) {
        (first, profile, Rules::of(first))
    }
    [
        era([1, 16, 0], [1, 16, 1]),
        era(V1_17, [1, 20, 4]),
        era(V1_19, [1, 20, 4]),
        era(V1_20_5, [1, 21, 1]),
        era(V1_21, [1, 21, 1]),
        era(V1_21_2, V1_21_2),
        era(V26, [26, 1, 2]),
    ]
};

/// A Minecraft release from 1.16 on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(Release);

impl Version {
    pub const PROFILES: [Self; 5] = [Self([1, 16, 1]), Self([1, 20, 4]), Self([1, 21, 1]), Self(V1_21_2), Self::NEWEST];
    pub const NEWEST: Self = Self([26, 1, 2]);

    pub fn parse(text: &str) -> Result<Self> {
        let numbers: Option<Vec<u16>> = text.split('.').map(|part| part.parse().ok()).collect();
        let release = match numbers.as_deref() {
            Some(&[major, minor]) => Some([major, minor, 0]),
            Some(&[major, minor, patch]) => Some([major, minor, patch]),
            _ => None,
        };
        let cause = match release {
            Some(release @ ([1, 16..=21, _] | [26, _, _])) => return Ok(Self(release)),
            Some([0 | 1, ..16, _]) => "is older than 1.16, the oldest that tickfall simulates",
            _ => "is not a release that tickfall knows",
        };
        Err(Error::new(format!("Minecraft {text} {cause}"))
            .help("use 1.16 to 1.21.x or 26.x, such as minecraft@1.21.1"))
    }

    fn era(self) -> &'static (Release, Release, Rules) {
        ERAS.iter().rfind(|era| era.0 <= self.0).expect("versions start at the first era")
    }

    pub fn rules(self) -> &'static Rules {
        &self.era().2
    }

    /// The checked release whose rules this one takes.
    pub fn profile(self) -> Self {
        Self(self.era().1)
    }

    /// Before 1.21.5, `/summon` calls a splash potion `potion`.
    pub fn says_splash_potion(self) -> bool {
        self.0 >= [1, 21, 5]
    }

    /// Before 1.21.9, clients are sent at most 3.9 blocks per tick on each axis.
    pub fn caps_sent_velocity(self) -> bool {
        self.0 < [1, 21, 9]
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            [major, minor, 0] => write!(f, "{major}.{minor}"),
            [major, minor, patch] => write!(f, "{major}.{minor}.{patch}"),
        }
    }
}

impl Rules {
    #[inline]
    pub fn sqrt(&self, x: f64) -> f64 {
        if self.wide_roots { x.sqrt() } else { narrow(x.sqrt()) }
    }

    #[inline]
    pub fn length(&self, a: DVec3) -> f64 {
        self.sqrt(a.length_squared())
    }

    /// The game's normalise: it divides, and gives zero for a very short vector.
    #[inline]
    pub fn unit(&self, a: DVec3) -> DVec3 {
        let length = self.length(a);
        if length < if self.fine_unit_vectors { narrow(1e-5) } else { 1e-4 } { DVec3::ZERO } else { a / length }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_take_a_profile_and_keep_their_own_switches() {
        let version = |text| Version::parse(text).unwrap();
        for (release, profile) in
            [("1.16.5", "1.16.1"), ("1.18", "1.20.4"), ("1.20.6", "1.21.1"), ("1.21.11", "1.21.2")]
        {
            assert_eq!(version(release).profile(), version(profile));
        }
        assert!(!version("1.18.2").rules().triangular_spread && version("1.19").rules().triangular_spread);
        assert!(Version::parse("1.12.2").unwrap_err().message.contains("older"));
        assert!(Version::parse("27.1").is_err());
    }
}
