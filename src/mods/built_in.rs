//! The entity files that ship inside the binary.

use super::EntityFile;
use crate::error::{Error, Result};

macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../assets/entities/", $name, ".json")))),*] };
}

const FILES: [(&str, &str); 11] =
    files!["wolf", "goat", "hen", "fish", "bird", "climber", "player", "arrow", "spear", "stone", "item"];

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(name, _)| *name)
}

pub fn built_in(name: &str) -> Result<EntityFile> {
    let found = FILES.iter().find(|(known, _)| *known == name);
    let (_, text) = found.ok_or_else(|| Error::unknown("Vintage Story kind", name, built_in_names()))?;
    EntityFile::from_text(&format!("{name}.json"), text)
}
