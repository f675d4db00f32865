//! Decoding NBT that cannot be trusted.

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

const MAX_DEPTH: usize = 128;
/// Tags in a file. Each can take some fifty bytes once decoded.
const MAX_TAGS: usize = 20_000_000;

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::new(format!("this is not a whole build: {cause}")).help("save it again from the game")
    };
    // The decoder recurses and believes claimed lengths, so both are checked first.
    let mut walk = Walk { rest: bytes, tags: 0 };
    let whole = walk.take(1).filter(|tag| tag == &[10]).and_then(|_| walk.skip(8, 0)).and_then(|()| walk.skip(10, 0));
    whole.ok_or_else(|| damaged(&"its data is cut short, or past the limits of 128 levels and 20 million tags"))?;
    fastnbt::from_bytes(bytes).map_err(|cause| damaged(&cause))
}

struct Walk<'a> {
    rest: &'a [u8],
    tags: usize,
}

impl<'a> Walk<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    fn length(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |length, &byte| length << 8 | usize::from(byte)))
    }

    fn skip(&mut self, tag: usize, depth: usize) -> Option<()> {
        self.tags += 1;
        let bytes = match tag {
            _ if depth > MAX_DEPTH || self.tags > MAX_TAGS => return None,
            1..=6 => [1, 2, 4, 8, 4, 8][tag - 1],
            7 => self.length(4)?,
            8 => self.length(2)?,
            9 => {
                let item = self.length(1)?;
                return (0..self.length(4)?).try_for_each(|_| self.skip(item, depth + 1));
            }
            10 => loop {
                match self.length(1)? {
                    0 => return Some(()),
                    field => self.skip(8, depth).and_then(|()| self.skip(field, depth + 1))?,
                }
            },
            11 | 12 => self.length(4)?.checked_mul(4 << (tag - 11))?,
            _ => return None,
        };
        self.take(bytes).map(drop)
    }
}
