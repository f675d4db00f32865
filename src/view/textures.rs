//! Pixel patterns, made in code. Each multiplies a block's colour, so a few serve a thousand blocks.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::Image;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::math::mix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Smooth,
    Grain,
    Rock,
    Cobbles,
    Bricks,
    Tile,
    Planks,
    Bark,
    Leaves,
    GrassSide,
    Rings,
    Ice,
    Water,
    Glass,
    Jelly,
    Ladder,
    Plant,
    Web,
}

use Pattern::*;

const ALL: [Pattern; 18] = [
    Smooth, Grain, Rock, Cobbles, Bricks, Tile, Planks, Bark, Leaves, GrassSide, Rings, Ice, Water, Glass, Jelly,
    Ladder, Plant, Web,
];

impl Pattern {
    pub fn is_see_through(self) -> bool {
        self as usize >= Water as usize
    }

    /// A multiplier for red, green and blue, and an opacity. `y` counts up.
    fn texel(self, x: u32, y: u32) -> [f32; 4] {
        let noise = |x: u32, y: u32| (mix(mix(self as u64, x.into()), y.into()) % 1000) as f32 / 500.0 - 1.0;
        let (fine, edge) = (noise(x, y), x.min(y).min(15 - x).min(15 - y));
        let grey = |light: f32, opacity: f32| [light, light, light, opacity];
        let seam = |is_seam: bool, light: f32| grey(if is_seam { 0.62 } else { light } + 0.06 * fine, 1.0);
        let cut_out = |is_there: bool| grey(1.0 + 0.2 * fine, f32::from(is_there));
        match self {
            Smooth => grey(1.0 + 0.035 * fine, 1.0),
            Grain => {
                grey(1.0 + 0.11 * fine + 0.06 * noise(x / 4, y / 4) - if x == 0 || y == 0 { 0.06 } else { 0.0 }, 1.0)
            }
            Rock => grey(1.0 + 0.07 * fine + 0.13 * noise((x + y / 2 * 5) % 16 / 4, y / 2), 1.0),
            Cobbles => seam(
                y.is_multiple_of(4) || (x + y / 4 * 3).is_multiple_of(5),
                1.08 + 0.2 * noise((x + y / 4 * 3) / 5, y / 4),
            ),
            Bricks => seam(
                y.is_multiple_of(8) || x == y / 8 * 8,
                if y % 8 == 7 { 1.2 } else { 1.03 + 0.08 * noise(x / 3, y / 2) },
            ),
            Tile => grey(if edge == 0 { 0.82 } else { 1.03 } + 0.04 * fine, 1.0),
            Planks => seam(y.is_multiple_of(4) || x == y / 4 * 5, 1.06 + 0.09 * noise(x / 5, y)),
            Bark => grey(1.0 + 0.24 * noise(x, (y + x * 3) % 16 / 6), 1.0),
            Leaves => grey(1.0 + 0.42 * fine, 1.0),
            GrassSide if y as f32 > 11.5 + 1.6 * noise(x, 0) => [0.62 + 0.06 * fine, 1.95, 0.62, 1.0],
            GrassSide => Grain.texel(x, y),
            Rings if edge % 4 >= 2 => [1.0, 0.08, 0.08, 1.0],
            Rings => Smooth.texel(x, y),
            Ice => grey(
                if (x + y) % 11 == 3 && fine > -0.4 { 1.35 } else { 1.0 } - f32::from(edge == 0) * 0.1 + 0.03 * fine,
                1.0,
            ),
            Water => grey(1.0 + if noise((x + y * 3) % 16 / 4, y) > 0.75 { 0.55 } else { 0.05 * fine }, 0.62),
            Glass => grey(1.0, if edge == 0 || (x == y && (3..7).contains(&x)) { 0.7 } else { 0.12 }),
            Jelly => grey(if edge < 3 { 1.15 } else { 0.85 }, if edge < 3 { 0.72 } else { 0.92 }),
            Ladder => cut_out(matches!(x, 2 | 3 | 12 | 13) || (y % 4 == 1 && (1..15).contains(&x))),
            Plant => cut_out((2..14).contains(&x) && x % 3 != 1 && (y as f32) < 8.0 + 5.0 * noise(x, 0)),
            Web => cut_out(x == y || x == 15 - y || x == 8 || y == 8 || edge % 4 == 2),
        }
    }
}

/// Every pattern as a layer, with mipmaps so that far blocks do not shimmer.
pub fn patterns() -> Image {
    let mut data = Vec::new();
    for (pattern, level) in ALL.into_iter().flat_map(|pattern| (0..5).map(move |level| (pattern, level))) {
        let (side, span) = (16 >> level, 1 << level);
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let texels = (0..span * span).map(|at| pattern.texel(x * span + at % span, y * span + at / span));
            let sum = texels.fold([0.0; 4], |sum: [f32; 4], texel| std::array::from_fn(|at| sum[at] + texel[at]));
            data.extend(
                [127.5, 127.5, 127.5, 255.0]
                    .into_iter()
                    .zip(sum)
                    .map(|(scale, sum)| (sum / (span * span) as f32 * scale) as u8),
            );
        }
    }
    let size = Extent3d { width: 16, height: 16, depth_or_array_layers: ALL.len() as u32 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8Unorm, RenderAssetUsages::RENDER_WORLD);
    (image.data, image.texture_descriptor.mip_level_count) = (Some(data), 5);
    let mut sampler = ImageSamplerDescriptor::nearest();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    image
}
