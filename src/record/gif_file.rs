//! A GIF with one palette, in which each frame holds only what changed.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use color_quant::NeuQuant;

use crate::math::IVec3;
use crate::view::Colour;

const UNCHANGED: u8 = 255;
/// Small things that the palette must have, however few pixels they cover.
const ACCENTS: [Colour; 7] =
    [Colour::WHITE, Colour::GOLD, Colour::CYAN, Colour::RED, Colour::GREEN, Colour::VIOLET, Colour::hex(0x1c1c22)];
/// How far colours may be off to make the file smaller, as squared distances in sRGB.
struct Tolerance {
    /// To keep what the last frame shows.
    kept: i32,
    /// To lengthen a run of one colour.
    run: i32,
    /// A run ends when its recent errors add up to this, since an error in one direction shows as a streak.
    drift: i32,
}

const STILL: Tolerance = Tolerance { kept: 40, run: 40, drift: 2200 };
/// When much of the picture moves, which hides more.
const MOVING: Tolerance = Tolerance { kept: 300, run: 1500, drift: 2200 };
/// Past this average, moving frames get coarser. It makes 4.4 MB of 200 frames at 640 × 360.
const BYTES_PER_PIXEL: f64 = 0.095;

pub struct GifFile {
    file: Option<File>,
    encoder: Option<gif::Encoder<BufWriter<File>>>,
    size: [u32; 2],
    fps: u32,
    frames: u32,
    samples: Vec<u8>,
    palette: Vec<[u8; 3]>,
    /// The palette entry for each colour of six bits a channel, once it has been needed.
    nearest: Vec<u8>,
    /// The last frame as it was given, and as a player shows it.
    given: Vec<u8>,
    shown: Vec<u8>,
}

fn difference(a: [u8; 3], b: &[u8]) -> IVec3 {
    let channel = |at: usize| i32::from(a[at]) - i32::from(b[at]);
    IVec3::new(channel(0), channel(1), channel(2))
}

fn distance(a: [u8; 3], b: &[u8]) -> i32 {
    difference(a, b).length_squared()
}

impl GifFile {
    pub fn new(file: File, size: [u32; 2], fps: u32) -> Self {
        let (samples, palette, given, shown) = Default::default();
        Self {
            file: Some(file),
            encoder: None,
            size,
            fps,
            frames: 0,
            samples,
            palette,
            nearest: vec![UNCHANGED; 1 << 18],
            given,
            shown,
        }
    }

    pub fn preview(&mut self, rgba: &[u8]) {
        let pixels = rgba.chunks_exact(4);
        // Flat areas would take most of the palette, so edges count for more.
        let kept = pixels
            .clone()
            .zip(pixels.skip(1))
            .enumerate()
            .filter(|(at, (a, b))| at % 7 == 0 || distance([a[0], a[1], a[2]], b) > 1500);
        self.samples.extend(kept.flat_map(|(_, (pixel, _))| [pixel[0], pixel[1], pixel[2], 255]));
    }

    fn start(&mut self, file: File) -> Result<(), gif::EncodingError> {
        let learnt =
            NeuQuant::new((self.samples.len() / 600_000).clamp(1, 30) as i32, 255 - ACCENTS.len(), &self.samples)
                .color_map_rgb();
        self.palette = learnt
            .as_chunks()
            .0
            .iter()
            .copied()
            .chain(ACCENTS.map(|Colour([red, green, blue, _])| [red, green, blue]))
            .collect();
        let mut encoder = gif::Encoder::new(
            BufWriter::new(file),
            self.size[0] as u16,
            self.size[1] as u16,
            self.palette.as_flattened(),
        )?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        self.encoder = Some(encoder);
        Ok(())
    }

    fn entry(&mut self, pixel: &[u8]) -> u8 {
        let key = pixel[..3].iter().fold(0, |key, channel| key << 6 | usize::from(channel >> 2));
        if self.nearest[key] == UNCHANGED {
            self.nearest[key] =
                (0..UNCHANGED).min_by_key(|entry| distance(self.palette[usize::from(*entry)], pixel)).unwrap_or(0);
        }
        self.nearest[key]
    }

    /// [`MOVING`], widened by how far the file is ahead of its size.
    fn affordable(&mut self) -> io::Result<Tolerance> {
        let written = self.encoder.as_mut().map_or(Ok(0), |encoder| encoder.get_mut().stream_position())?;
        // A smaller picture has more detail in each pixel, and no need to save.
        let share = f64::from((self.size[0] * self.size[1]).max(640 * 360)) * BYTES_PER_PIXEL;
        // In frames. The first is whole, and is allowed seven more shares.
        let ahead = written as f64 / share - f64::from(self.frames) - 7.0;
        let widen = |limit: i32| (f64::from(limit) * (1.0 + 0.4 * ahead).clamp(1.0, 8.0)) as i32;
        Ok(Tolerance { kept: widen(MOVING.kept), run: widen(MOVING.run), drift: widen(MOVING.drift) })
    }

    pub fn push(&mut self, rgba: &[u8]) -> io::Result<()> {
        self.file.take().map_or(Ok(()), |file| self.start(file)).map_err(io::Error::other)?;
        let (first, count) = (self.frames == 0, rgba.len() / 4);
        let changed =
            rgba.chunks_exact(4).zip(self.given.chunks_exact(4)).filter(|(now, before)| now != before).count();
        let moving = changed > count / 5;
        let tolerance = if moving { self.affordable()? } else { STILL };
        self.shown.resize(count, 0);
        let (mut entries, mut run, mut drift) = (Vec::with_capacity(count), UNCHANGED, IVec3::ZERO);
        for (at, pixel) in rgba.chunks_exact(4).enumerate() {
            let best = self.entry(pixel);
            let excess = |entry: u8| {
                distance(self.palette[usize::from(entry)], pixel) - distance(self.palette[usize::from(best)], pixel)
            };
            let can_keep = excess(self.shown[at]) <= tolerance.kept;
            let runs_on = run != UNCHANGED && (moving || !can_keep) && excess(run) <= tolerance.run && {
                drift = drift * 3 / 4 + difference(self.palette[usize::from(run)], pixel);
                drift.length_squared() <= tolerance.drift
            };
            let entry = match () {
                () if first => best,
                () if runs_on => run,
                () if can_keep => UNCHANGED,
                () => best,
            };
            (run, drift) = (entry, if entry == run { drift } else { IVec3::ZERO });
            self.shown[at] = if entry == UNCHANGED { self.shown[at] } else { entry };
            entries.push(entry);
        }
        self.given = rgba.to_vec();
        // Delays are whole hundredths of a second, so the remainder is carried.
        let delay = ((self.frames + 1) * 100 / self.fps - self.frames * 100 / self.fps) as u16;
        self.frames += 1;
        let [width, height] = self.size.map(|side| side as u16);
        let frame = gif::Frame {
            delay,
            width,
            height,
            transparent: Some(UNCHANGED),
            dispose: gif::DisposalMethod::Keep,
            buffer: entries.into(),
            ..Default::default()
        };
        self.encoder.as_mut().map_or(Ok(()), |encoder| encoder.write_frame(&frame)).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.map_or(Ok(()), |encoder| encoder.into_inner().map_err(io::Error::other)?.flush())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Stream;

    #[test]
    fn a_picture_that_never_rests_keeps_to_its_size() {
        let (file, random) = (tempfile::tempfile().unwrap(), &mut Stream::new(1, 0));
        let mut pixel = || [0; 3].map(|_| 100 + random.below(40) as u8).into_iter().chain([255]);
        let grain: Vec<u8> = (0..640 * 560).flat_map(|_| pixel()).collect();
        let frame = |number: usize| &grain[number * 640 * 4..][..640 * 360 * 4];
        let mut gif = GifFile::new(file.try_clone().unwrap(), [640, 360], 20);
        gif.preview(frame(0));
        (0..200).for_each(|number| gif.push(frame(number)).unwrap());
        gif.finish().unwrap();
        let bytes = file.metadata().unwrap().len();
        assert!((4_500_000..5_000_000).contains(&bytes), "{bytes}");
    }
}
