//! The scenarios that ship inside the binary.

pub struct Example {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! examples {
    ($($name:literal),* $(,)?) => {
        [$(Example { name: $name, text: include_str!(concat!("../../assets/scenarios/", $name, ".json5")) }),*]
    };
}

pub static EXAMPLES: [Example; 14] = examples![
    "showcase",
    "same-drop",
    "step-ladder",
    "ice-and-path",
    "skeleton-duel",
    "pearl-cannon",
    "pit",
    "versions",
    "wiki-and-game",
    "bounce-and-stick",
    "artillery",
    "river",
    "parkour",
    "terrain",
];

impl Example {
    /// Its `about` line.
    pub fn about(&self) -> &'static str {
        self.text.split_once("about: \"").and_then(|(_, rest)| rest.split_once('"')).map_or("", |(about, _)| about)
    }
}
