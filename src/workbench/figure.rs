use crate::error::{Error, Result};

/// A line of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    TerminalVelocity,
    TimeToFall10,
    TopSpeed,
    StoppingDistanceStone,
    StoppingDistanceIce,
    JumpHeight,
    HighestLedge,
    SinkSpeed,
    KnockbackDistance,
}

/// The key, the name for people, the unit, and how it is measured.
const ROWS: [[&str; 4]; 9] = [
    ["terminalVelocity", "Terminal velocity", "blocks/s", "The speed that a fall settles at. Negative is down."],
    ["timeToFall10", "Time to fall 10 blocks", "s", "From rest."],
    [
        "topSpeed",
        "Top speed",
        "blocks/s",
        "At the chosen gait: on stone, or in the air or water if that is its habitat.",
    ],
    ["stoppingDistanceStone", "Stopping on stone", "blocks", "From letting go, after 8 s at the chosen gait."],
    ["stoppingDistanceIce", "Stopping on ice", "blocks", "From letting go, after 8 s at the chosen gait."],
    ["jumpHeight", "Jump height", "blocks", "A standing jump."],
    [
        "highestLedge",
        "Highest ledge",
        "blocks",
        "It walks at ledges a sixteenth apart, and at one of exactly stepHeight.",
    ],
    ["sinkSpeed", "Sink speed", "blocks/s", "Idle, in deep water. Negative floats up."],
    ["knockbackDistance", "Knockback distance", "blocks", "From a plain hit, standing on stone."],
];

impl Figure {
    pub const ALL: [Self; 9] = {
        use Figure::*;
        [
            TerminalVelocity,
            TimeToFall10,
            TopSpeed,
            StoppingDistanceStone,
            StoppingDistanceIce,
            JumpHeight,
            HighestLedge,
            SinkSpeed,
            KnockbackDistance,
        ]
    };

    pub fn named(key: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|figure| figure.key().eq_ignore_ascii_case(key));
        found.ok_or_else(|| Error::unknown("figure", key, Self::ALL.map(Self::key)))
    }

    pub fn key(self) -> &'static str {
        ROWS[self as usize][0]
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize][1]
    }

    pub fn unit(self) -> &'static str {
        ROWS[self as usize][2]
    }

    pub fn method(self) -> &'static str {
        ROWS[self as usize][3]
    }

    /// Whether an object, which has no controls, has this figure.
    pub(super) fn needs_no_legs(self) -> bool {
        matches!(self, Self::TerminalVelocity | Self::TimeToFall10 | Self::SinkSpeed)
    }
}
