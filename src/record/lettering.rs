//! Captions, labels and the readout, drawn into a frame's pixels.

use std::cell::Cell;

use ab_glyph::{Font, FontRef, GlyphId, ScaleFont, point};
use bevy::math::DVec2;
use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};

use crate::view::{Colour, Label};

pub struct Overlay {
    /// Each with its place in the picture.
    pub labels: Vec<(DVec2, Label)>,
    pub caption: Option<String>,
    pub readout: Vec<String>,
}

pub struct Lettering {
    /// The first that has a letter draws it.
    fonts: [FontRef<'static>; 4],
    size: [u32; 2],
    missing: Cell<Option<char>>,
}

impl Lettering {
    pub fn new(size: [u32; 2]) -> Self {
        let fonts = [UBUNTU_LIGHT, HACK_REGULAR, NOTO_EMOJI_REGULAR, EMOJI_ICON]
            .map(|font| FontRef::try_from_slice(font).expect("the built-in fonts are valid"));
        Self { fonts, size, missing: Cell::new(None) }
    }

    fn glyph(&self, letter: char) -> (&FontRef<'static>, GlyphId) {
        let found = self.fonts.iter().map(|font| (font, font.glyph_id(letter))).find(|(_, id)| id.0 != 0);
        self.missing.set(self.missing.get().or(found.is_none().then_some(letter)));
        found.unwrap_or((&self.fonts[0], GlyphId(0)))
    }

    pub fn notice(&self) -> Option<String> {
        self.missing
            .get()
            .map(|letter| format!("the built-in fonts lack letters such as {letter:?}, so they show as boxes"))
    }

    pub fn draw(&self, pixels: &mut [u8], overlay: &Overlay) {
        let [width, height] = self.size.map(|side| side as f32);
        let (small, large) = ((height / 42.0).max(11.0).round(), (height / 22.0).max(14.0).round());
        let mut taken: Vec<[f32; 3]> = Vec::new();
        for (at, label) in &overlay.labels {
            let (half, x, y) = (self.width(&label.text, small) / 2.0, at.x as f32, at.y as f32);
            if taken.iter().all(|[other_x, other_y, other_half]| {
                (x - other_x).abs() > half + other_half || (y - other_y).abs() > small
            }) {
                taken.push([x, y, half]);
                self.plate(pixels, &label.text, [x - half, y - small], small, label.colour);
            }
        }
        for (row, line) in overlay.readout.iter().enumerate() {
            self.plate(pixels, line, [small * 0.8, small * (0.6 + 1.3 * row as f32)], small, Colour::WHITE);
        }
        let lines: Vec<String> = overlay
            .caption
            .iter()
            .flat_map(|caption| caption.lines())
            .flat_map(|line| self.wrap(line, large, width * 0.9))
            .collect();
        for (row, line) in lines.iter().rev().enumerate() {
            self.plate(
                pixels,
                line,
                [(width - self.width(line, large)) / 2.0, height - large * (2.0 + 1.3 * row as f32)],
                large,
                Colour::WHITE,
            );
        }
    }

    fn width(&self, text: &str, size: f32) -> f32 {
        text.chars().map(|letter| self.glyph(letter)).map(|(font, id)| font.as_scaled(size).h_advance(id)).sum()
    }

    fn wrap(&self, text: &str, size: f32, width: f32) -> Vec<String> {
        text.split(' ').take(200).fold(Vec::new(), |mut lines: Vec<String>, word| {
            match lines.last_mut().filter(|line| self.width(line, size) + self.width(word, size) < width) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.to_owned()),
            }
            lines
        })
    }

    /// Text on a dark plate, from its top left corner.
    fn plate(
        &self,
        pixels: &mut [u8],
        text: &str,
        corner: [f32; 2],
        size: f32,
        Colour([red, green, blue, opacity]): Colour,
    ) {
        let ([left, top], opacity, [width, height]) =
            (corner.map(f32::round), f32::from(opacity) / 255.0, self.size.map(|side| side as i32));
        let mut blend = |x: i32, y: i32, colour: [u8; 3], share: f32| {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                let pixel = &mut pixels[(y * width + x) as usize * 4..][..3];
                pixel.iter_mut().zip(colour).for_each(|(old, new)| {
                    *old = (f32::from(*old) + (f32::from(new) - f32::from(*old)) * share * opacity) as u8
                });
            }
        };
        let (pad, right) = (size * 0.15, (left + self.width(text, size)).min(width as f32));
        for y in (top - pad) as i32..(top + size + pad) as i32 {
            ((left - 2.0 * pad).max(0.0) as i32..(right + 2.0 * pad) as i32)
                .for_each(|x| blend(x, y, [14, 18, 26], 0.62));
        }
        let (mut x, baseline) = (left, top + self.fonts[0].as_scaled(size).ascent().round());
        for (font, id) in text.chars().take(400).map(|letter| self.glyph(letter)) {
            if let Some(outline) = font.outline_glyph(id.with_scale_and_position(size, point(x, baseline))) {
                let origin = outline.px_bounds().min;
                // The font is thin, and video compression would eat it.
                outline.draw(|dx, dy, cover| {
                    blend(
                        origin.x as i32 + dx as i32,
                        origin.y as i32 + dy as i32,
                        [red, green, blue],
                        (cover * 1.6).min(1.0),
                    )
                });
            }
            x += font.as_scaled(size).h_advance(id);
        }
    }
}
