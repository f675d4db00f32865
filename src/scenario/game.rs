//! The `rules` field.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::minecraft::rules::Version;
use crate::vintage_story::rules::Rules;
use crate::{minecraft, vintage_story};

/// A game, with the version or profile whose rules a body follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    Minecraft(Version),
    VintageStory(Rules),
}

impl Game {
    pub const MINECRAFT: Self = Self::Minecraft(Version::NEWEST);
    pub const VINTAGE_STORY: Self = Self::VintageStory(Rules::GAME);

    pub fn is_minecraft(self) -> bool {
        matches!(self, Self::Minecraft(_))
    }

    /// How many of the game's velocity unit make a block per second.
    pub fn units_per_second(self) -> f64 {
        if self.is_minecraft() { 20.0 } else { 60.0 }
    }

    pub fn unit(self) -> &'static str {
        if self.is_minecraft() { "blocks per tick" } else { "blocks per 1/60 s" }
    }

    /// The names of its launch presets.
    pub fn presets(self) -> Vec<&'static str> {
        let Self::Minecraft(version) = self else {
            return vintage_story::launch::PRESETS.iter().map(|preset| preset.name).collect();
        };
        minecraft::launch::PRESETS
            .iter()
            .map(|preset| preset.name)
            .filter(|name| *name != "wind_charge" || version.rules().wind_charges)
            .collect()
    }

    /// For a release that is not itself a profile.
    pub fn notice(self) -> Option<String> {
        let Self::Minecraft(version) = self else { return None };
        let profile = version.profile();
        let except = if profile.rules() == version.rules() {
            ""
        } else {
            ", but for the rules known to have changed between them"
        };
        (profile != version).then(|| format!("Minecraft {version} takes the profile {profile}{except}"))
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (game, version) =
            text.trim().split_once('@').map_or((text.trim(), None), |(game, version)| (game, Some(version)));
        match (game.to_ascii_lowercase().as_str(), version) {
            ("minecraft", None) => Ok(Self::MINECRAFT),
            ("minecraft", Some(version)) => Version::parse(version).map(Self::Minecraft),
            ("vintagestory", None | Some("1.22")) => Ok(Self::VINTAGE_STORY),
            ("vintagestory", Some(version)) if version.starts_with("1.22.") => Ok(Self::VINTAGE_STORY),
            ("vintagestory", Some("wiki")) => Ok(Self::VintageStory(Rules::WIKI)),
            ("vintagestory", Some(version)) => Err(Error::unknown("Vintage Story profile", version, ["1.22", "wiki"])),
            _ if Version::parse(text).is_ok() => {
                Err(Error::new(format!("`{text}` names no game")).help(format!("write minecraft@{text}")))
            }
            _ => Err(Error::unknown("game", game, ["minecraft", "vintagestory"])),
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Minecraft(version) => write!(f, "minecraft@{version}"),
            Self::VintageStory(Rules::WIKI) => f.write_str("vintagestory@wiki"),
            Self::VintageStory(_) => f.write_str("vintagestory@1.22"),
        }
    }
}
