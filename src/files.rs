//! Reading and writing users' files.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Reads a whole file, refusing one of more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
    let result = match file.metadata() {
        Ok(found) if found.len() > limit => Err(too_large(limit)),
        _ => read_limited(file, limit),
    };
    result.map_err(|error| error.in_file(path.display()))
}

/// Reads a stream to its end, refusing one of more than `limit` bytes.
pub fn read_limited(source: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(Error::new)?;
    if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

fn too_large(limit: u64) -> Error {
    Error::new(format!("larger than the limit of {} MB", limit >> 20))
}

/// Reads text that is never written back: UTF-8, or what its byte order mark says.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read(path, limit)?).0.into_owned())
}

/// Gives only the kind of `cause`, whose own text may name a temporary file.
pub fn cannot_write(path: &Path, cause: &std::io::Error) -> Error {
    match cause.kind() {
        std::io::ErrorKind::NotFound => {
            Error::io(path, "cannot write here: there is no such folder").help("make it first")
        }
        kind => Error::io(path, format!("cannot write here: {kind}")),
    }
}

/// A file that replaces `path` only on [`Draft::finish`]. Dropped, it leaves nothing behind.
pub struct Draft {
    pub file: NamedTempFile,
    target: std::path::PathBuf,
}

impl Draft {
    /// Follows a symbolic link and keeps the permissions of a file that is already there.
    pub fn beside(path: &Path) -> Result<Self> {
        let fail = |cause| cannot_write(path, &cause);
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(fail)?;
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Err(Error::io(path, "this is not a plain file").help("name a file to write"));
        }
        if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
            return Err(Error::io(path, "this file is read-only").help("make it writable, or save a copy"));
        }
        let file = tempfile::Builder::new()
            .prefix(".tickfall-")
            .make_in(target.parent().unwrap_or(&target), |name| File::create_new(name))
            .map_err(fail)?;
        if let Some(found) = existing {
            file.as_file().set_permissions(found.permissions()).map_err(fail)?;
        }
        Ok(Self { file, target })
    }

    pub fn holding(path: &Path, bytes: &[u8]) -> Result<Self> {
        let mut draft = Self::beside(path)?;
        draft.file.write_all(bytes).map_err(|cause| Error::io(path, cause))?;
        Ok(draft)
    }

    pub fn finish(self) -> Result<()> {
        self.file.as_file().sync_all().map_err(|cause| Error::io(&self.target, cause))?;
        self.file.persist(&self.target).map(drop).map_err(|cause| Error::io(&self.target, cause.error))
    }
}

/// Replaces `path` whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Draft::holding(path, bytes)?.finish()
}
