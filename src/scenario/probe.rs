//! Walks over a scenario's text that build nothing. They use the JSON5 reader itself, so they cannot disagree with it.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::error::{Error, Result};

const MAX_DEPTH: usize = 100;

/// The reader recurses without a limit of its own. Other mistakes are left to the real reading, which gets no further.
pub fn check_depth(text: &str) -> Result<()> {
    match stopping_line(text, Probe::Depth(0)) {
        Some(line) => Err(Error::new(format!("nested deeper than the limit of {MAX_DEPTH}")).at_line(line)),
        None => Ok(()),
    }
}

/// The line of the deepest part of `path` that the text has. The path's innermost key comes first.
pub fn line_of(text: &str, path: &[String]) -> Option<usize> {
    stopping_line(text, Probe::Path(path))
}

/// The reader gives a place only with an error, so a probe stops by making one.
const STOP: &str = "stop";

fn stopping_line(text: &str, probe: Probe) -> Option<usize> {
    let stop = probe.deserialize(&mut json5::Deserializer::from_str(text)).err()?;
    stop.position().filter(|_| stop.to_string().starts_with(STOP)).map(|position| position.line + 1)
}

#[derive(Clone, Copy)]
enum Probe<'a> {
    Depth(usize),
    Path(&'a [String]),
}

impl Probe<'_> {
    fn enter<E: de::Error>(self) -> std::result::Result<(), E> {
        if matches!(self, Self::Depth(MAX_DEPTH) | Self::Path([])) { Err(E::custom(STOP)) } else { Ok(()) }
    }

    fn leave<E: de::Error>(self) -> std::result::Result<(), E> {
        if matches!(self, Self::Path(_)) { Err(E::custom(STOP)) } else { Ok(()) }
    }

    /// The probe for a child, unless it is of no interest.
    fn below(self, is_child: impl Fn(&str) -> bool) -> Option<Self> {
        match self {
            Self::Depth(depth) => Some(Self::Depth(depth + 1)),
            Self::Path(path) => path.split_last().filter(|(key, _)| is_child(key)).map(|(_, rest)| Self::Path(rest)),
        }
    }
}

impl<'de> DeserializeSeed<'de> for Probe<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> std::result::Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($($value:ty)?)),*) => {
        $(fn $visit<E: de::Error>(self $(, _: $value)?) -> std::result::Result<(), E> { self.leave() })*
    };
}

impl<'de> Visitor<'de> for Probe<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<(), A::Error> {
        self.enter()?;
        for at in 0usize.. {
            let item = match self.below(|key| key.parse() == Ok(at)) {
                Some(probe) => items.next_element_seed(probe)?,
                None => items.next_element::<IgnoredAny>()?.map(drop),
            };
            if item.is_none() {
                break;
            }
        }
        self.leave()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> std::result::Result<(), A::Error> {
        self.enter()?;
        while let Some(name) = entries.next_key::<String>()? {
            match self.below(|key| key == name) {
                Some(probe) => entries.next_value_seed(probe)?,
                None => entries.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        self.leave()
    }
}
