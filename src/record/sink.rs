//! Where frames go. A clip is written beside its name and takes that name only when it is whole.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use super::gif_file::GifFile;
use crate::error::{Error, Result};
use crate::files::Draft;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Mp4,
    Gif,
    Png,
}

impl Kind {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "mp4" if has_ffmpeg() => Ok(Self::Mp4),
            "mp4" => Err(Error::new("MP4 needs ffmpeg, which was not found")
                .help("install ffmpeg, or record a .gif, which needs nothing")),
            "gif" => Ok(Self::Gif),
            "png" => Ok(Self::Png),
            _ => Err(Error::io(path, "cannot record this type of file").help("end the name with .mp4, .gif or .png")),
        }
    }
}

pub fn has_ffmpeg() -> bool {
    Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output().is_ok_and(|output| output.status.success())
}

/// ffmpeg, with a file for what it says. Dropping it stops it.
struct Ffmpeg(Child, File);

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

impl Ffmpeg {
    fn start(path: &Path, [width, height]: [u32; 2], fps: u32) -> std::io::Result<Self> {
        let (log, mut command) = (tempfile::tempfile()?, Command::new("ffmpeg"));
        command.args(format!("-v error -y -f rawvideo -pix_fmt rgba -s {width}x{height} -r {fps} -i - -c:v libx264 -preset superfast -crf 20").split(' '));
        command.args("-pix_fmt yuv420p -movflags +faststart -f mp4".split(' '));
        // With `file:`, no name can be taken for an option or a protocol.
        let mut name = std::ffi::OsString::from("file:");
        name.push(path);
        Ok(Self(command.arg(name).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn()?, log))
    }

    fn finish(&mut self) -> std::io::Result<()> {
        drop(self.0.stdin.take());
        if self.0.wait()?.success() {
            return Ok(());
        }
        let mut said = String::new();
        self.1.rewind().and_then(|()| self.1.read_to_string(&mut said))?;
        Err(std::io::Error::other(format!("ffmpeg failed: {}", said.lines().next().unwrap_or("it gave no reason"))))
    }
}

enum Encoder {
    Mp4(Ffmpeg),
    Gif(Box<GifFile>),
    Png(File, [u32; 2]),
}

pub struct Sink {
    // Dropped first, so that ffmpeg has stopped before its file is removed.
    encoder: Encoder,
    draft: Draft,
    path: PathBuf,
}

impl Sink {
    pub fn open(kind: Kind, path: &Path, size: [u32; 2], fps: u32) -> Result<Self> {
        let draft = Draft::beside(path)?;
        let encoder = match kind {
            Kind::Mp4 => Ffmpeg::start(draft.file.path(), size, fps).map(Encoder::Mp4),
            Kind::Gif => {
                draft.file.as_file().try_clone().map(|file| Encoder::Gif(Box::new(GifFile::new(file, size, fps))))
            }
            Kind::Png => draft.file.as_file().try_clone().map(|file| Encoder::Png(file, size)),
        };
        Ok(Self { encoder: encoder.map_err(|cause| Error::io(path, cause))?, draft, path: path.to_owned() })
    }

    /// Shows a GIF some of the colours to come.
    pub fn preview(&mut self, rgba: &[u8]) {
        if let Encoder::Gif(gif) = &mut self.encoder {
            gif.preview(rgba);
        }
    }

    pub fn push(&mut self, rgba: &[u8]) -> Result<()> {
        let result = match &mut self.encoder {
            Encoder::Mp4(ffmpeg) => ffmpeg
                .0
                .stdin
                .as_mut()
                .map_or(Ok(()), |pipe| pipe.write_all(rgba))
                .or_else(|cause| ffmpeg.finish().and(Err(cause))),
            Encoder::Gif(gif) => gif.push(rgba),
            Encoder::Png(file, [width, height]) => {
                let (mut out, rgb) = (
                    BufWriter::new(file),
                    rgba.chunks_exact(4).flat_map(|pixel| &pixel[..3]).copied().collect::<Vec<u8>>(),
                );
                let mut encoder = png::Encoder::new(&mut out, *width, *height);
                encoder.set_color(png::ColorType::Rgb);
                let written = encoder
                    .write_header()
                    .and_then(|mut writer| writer.write_image_data(&rgb).and_then(|()| writer.finish()));
                written.map_err(std::io::Error::other).and_then(|()| out.flush())
            }
        };
        result.map_err(|cause| Error::io(&self.path, cause))
    }

    pub fn finish(self) -> Result<()> {
        let result = match self.encoder {
            Encoder::Mp4(mut ffmpeg) => ffmpeg.finish(),
            Encoder::Gif(gif) => gif.finish(),
            Encoder::Png(..) => Ok(()),
        };
        result.map_err(|cause| Error::io(&self.path, cause)).and_then(|()| self.draft.finish())
    }
}
