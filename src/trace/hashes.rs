//! The hashes in a replay: writing them, and finding the first step at which a run differs from them.

use crate::scenario::{Checkpoint, STEP_RATE};

/// Steps from one whole hash to the next.
const SPACING: usize = 10 * STEP_RATE as usize;
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

fn whole(hash: u32) -> String {
    format!("{hash:08x}")
}

fn short(hash: u32) -> [u8; 2] {
    [DIGITS[hash as usize >> 6 & 63], DIGITS[hash as usize & 63]]
}

/// From the hash of each step, counting from 0.
pub fn checkpoints(hashes: &[u32]) -> Vec<Checkpoint> {
    let checkpoint = |(number, run): (usize, &[u32])| {
        let (last, before) = run.split_last()?;
        let before = before.iter().flat_map(|hash| short(*hash)).map(char::from).collect();
        Some(Checkpoint((number * SPACING + run.len() - 1) as u32, whole(*last), before))
    };
    hashes.chunks(SPACING).enumerate().filter_map(checkpoint).collect()
}

/// Compares a run with the hashes of its replay.
#[derive(Default)]
pub struct HashCheck {
    failed: bool,
}

impl HashCheck {
    /// Call after each step's ticks, before its edits. Gives a message at the first step that differs.
    pub fn look(&mut self, hashes: &[Checkpoint], step: u32, hash: impl FnOnce() -> u32) -> Option<String> {
        let next = hashes.get(hashes.partition_point(|checkpoint| checkpoint.0 < step));
        let Checkpoint(at, hash_at, before) = next.filter(|_| !self.failed)?;
        self.failed = match (at - step) as usize {
            0 => *hash_at != whole(hash()),
            back => before.as_bytes().rchunks(2).nth(back - 1)? != short(hash()),
        };
        self.failed.then(|| {
            let seconds = f64::from(step) / f64::from(STEP_RATE);
            format!("this replay no longer matches its recording: it first differs at step {step} ({seconds:.2} s)")
        })
    }
}
