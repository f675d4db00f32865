//! Minecraft block states and their spelling.

use std::fmt;

use super::catalogue::{self, Entry};
use crate::error::{Error, Result};
use crate::math::Aabb;

/// A built-in block with a value for each of its properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockState {
    entry: &'static Entry,
    number: usize,
}

impl BlockState {
    /// The default state of a block, by its present or an older name.
    pub fn named(name: &str) -> Option<Self> {
        catalogue::find(name).map(|entry| Self { entry, number: entry.default_state() })
    }

    /// Splits `oak_slab[type=top]` into the name and the properties, unchecked.
    pub fn split(spelling: &str) -> (&str, impl Iterator<Item = (&str, &str)>) {
        let (name, list) = spelling.split_once('[').unwrap_or((spelling, ""));
        let pairs = list.trim_end().trim_end_matches(']').split(',').filter(|pair| !pair.trim().is_empty());
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        (name.trim(), pairs.map(|(key, value)| (key.trim(), value.trim())))
    }

    /// Reads a spelling strictly. `others` are further names worth suggesting.
    pub fn parse<'a>(spelling: &str, others: impl Iterator<Item = &'a str>) -> Result<Self> {
        let (name, mut properties) = Self::split(spelling);
        let state = Self::named(name).ok_or_else(|| {
            let built_in = catalogue::block_names().map(|name| -> &'a str { name });
            Error::unknown("block", name.trim_start_matches("minecraft:"), built_in.chain(others))
        })?;
        properties.try_fold(state, |state, (key, value)| {
            state.with(key, value).ok_or_else(|| match state.properties().find(|(known, _)| *known == key) {
                Some((_, values)) => Error::unknown(&format!("value of {name}'s {key}"), value, values),
                None => Error::unknown(&format!("property of {name}"), key, state.properties().map(|(key, _)| key)),
            })
        })
    }

    pub fn name(self) -> &'static str {
        self.entry.name
    }

    pub fn properties(self) -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
        self.entry.properties()
    }

    /// A property's values, and how far apart in state numbers they are.
    fn property(self, key: &str) -> Option<(Vec<&'static str>, usize)> {
        let mut stride = 1;
        for (known, values) in self.entry.properties().rev() {
            if known == key {
                return Some((values, stride));
            }
            stride *= values.len();
        }
        None
    }

    pub fn get(self, key: &str) -> Option<&'static str> {
        self.property(key).map(|(values, stride)| values[self.number / stride % values.len()])
    }

    pub fn is(self, key: &str, value: &str) -> bool {
        self.get(key) == Some(value)
    }

    /// This state with one property changed, if the block has that property and value.
    pub fn with(self, key: &str, value: &str) -> Option<Self> {
        let (values, stride) = self.property(key)?;
        let (old, new) = (self.number / stride % values.len(), values.iter().position(|known| *known == value)?);
        Some(Self { number: self.number - old * stride + new * stride, ..self })
    }

    pub fn boxes(self) -> Vec<Aabb> {
        self.entry.boxes(self.number)
    }
}

/// The shortest spelling: only properties that differ from the default.
impl fmt::Display for BlockState {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let default = Self { number: self.entry.default_state(), ..*self };
        let changed = self.properties().filter(|(key, _)| self.get(key) != default.get(key));
        let pairs: Vec<String> = changed.map(|(key, _)| format!("{key}={}", self.get(key).unwrap_or(""))).collect();
        if pairs.is_empty() { f.write_str(self.name()) } else { write!(f, "{}[{}]", self.name(), pairs.join(",")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(spelling: &str) -> Result<BlockState> {
        BlockState::parse(spelling, std::iter::empty())
    }

    #[test]
    fn states_have_the_games_boxes() {
        let boxes = |spelling| parse(spelling).unwrap().boxes();
        assert_eq!(boxes("minecraft:oak_slab[type=top]"), [Aabb::from_array([0.0, 0.5, 0.0, 1.0, 1.0, 1.0])]);
        assert_eq!(boxes("ladder[facing=east]"), [Aabb::from_array([0.0, 0.0, 0.0, 0.1875, 1.0, 1.0])]);
        assert_eq!(boxes("oak_fence"), [Aabb::from_array([0.375, 0.0, 0.375, 0.625, 1.5, 0.625])]);
        assert_eq!(boxes("grass_path")[0].max.y, 0.9375);
        assert_eq!(boxes("snow"), []);
    }

    #[test]
    fn every_block_reads_back_from_its_spelling() {
        for name in catalogue::block_names() {
            let default = BlockState::named(name).unwrap();
            let last = default
                .properties()
                .fold(default, |state, (key, values)| state.with(key, values.last().unwrap()).unwrap());
            assert_eq!(parse(&last.to_string()).unwrap().boxes(), last.boxes());
        }
    }

    #[test]
    fn misspellings_get_a_suggestion() {
        for (wrong, right) in [("stoen", "stone"), ("oak_slab[tpye=top]", "type"), ("oak_slab[type=botom]", "bottom")] {
            assert_eq!(parse(wrong).unwrap_err().help.unwrap(), format!("did you mean `{right}`?"));
        }
    }
}
