//! Stand-ins made of boxes. Sizes are shares of the body's own box, with the nose towards +z.

use super::Colour;
use crate::scenario::Species;
use crate::vintage_story::entity_type::Habitat;

#[derive(Clone, Copy)]
pub enum Paint {
    Coat,
    Trim,
    Dark,
    Eye,
    Beak,
}

/// How a part moves as the body goes. The number is how far, and its sign is which way first.
#[derive(Clone, Copy)]
pub enum Swing {
    Still,
    /// Back and forth about its top.
    Leg(f32),
    /// Up and down about the body's middle.
    Wing(f32),
    /// Side to side about its front.
    Tail(f32),
}

pub struct Part {
    pub centre: [f32; 3],
    pub size: [f32; 3],
    pub paint: Paint,
    pub swing: Swing,
    /// It has a twin on the other side, which swings the other way.
    pub paired: bool,
}

const fn one(centre: [f32; 3], size: [f32; 3], paint: Paint, swing: Swing) -> Part {
    Part { centre, size, paint, swing, paired: false }
}

const fn two(centre: [f32; 3], size: [f32; 3], paint: Paint, swing: Swing) -> Part {
    Part { centre, size, paint, swing, paired: true }
}

use Paint::*;
use Swing::*;

static BIPED: [Part; 6] = [
    one([0.0, 0.57, 0.0], [0.74, 0.36, 0.42], Coat, Still),
    one([0.0, 0.875, 0.0], [0.72, 0.25, 0.72], Trim, Still),
    two([0.17, 0.88, 0.36], [0.16, 0.04, 0.03], Eye, Still),
    two([0.52, 0.57, 0.0], [0.28, 0.35, 0.34], Trim, Leg(-0.8)),
    two([0.19, 0.195, 0.0], [0.35, 0.39, 0.38], Dark, Leg(0.8)),
    one([0.0, 0.985, -0.03], [0.76, 0.04, 0.76], Dark, Still),
];

static QUADRUPED: [Part; 8] = [
    one([0.0, 0.55, -0.06], [0.46, 0.38, 0.82], Coat, Still),
    one([0.0, 0.76, 0.42], [0.36, 0.32, 0.28], Coat, Still),
    one([0.0, 0.69, 0.61], [0.19, 0.15, 0.14], Trim, Still),
    two([0.11, 0.81, 0.56], [0.06, 0.05, 0.02], Eye, Still),
    two([0.12, 0.96, 0.36], [0.09, 0.1, 0.06], Dark, Still),
    two([0.15, 0.19, 0.25], [0.13, 0.38, 0.13], Dark, Leg(0.8)),
    two([0.15, 0.19, -0.37], [0.13, 0.38, 0.13], Dark, Leg(-0.8)),
    one([0.0, 0.66, -0.58], [0.09, 0.1, 0.26], Trim, Tail(0.5)),
];

static BIRD: [Part; 7] = [
    one([0.0, 0.48, -0.05], [0.62, 0.42, 0.8], Coat, Still),
    one([0.0, 0.82, 0.35], [0.42, 0.36, 0.38], Coat, Still),
    one([0.0, 0.8, 0.63], [0.2, 0.1, 0.2], Beak, Still),
    two([0.21, 0.88, 0.42], [0.03, 0.07, 0.08], Eye, Still),
    two([0.58, 0.62, -0.02], [0.6, 0.06, 0.52], Trim, Wing(0.7)),
    two([0.15, 0.14, 0.0], [0.08, 0.28, 0.08], Beak, Leg(0.8)),
    one([0.0, 0.68, -0.56], [0.4, 0.1, 0.3], Trim, Still),
];

static FISH: [Part; 5] = [
    one([0.0, 0.45, 0.12], [0.4, 0.7, 1.0], Coat, Still),
    two([0.2, 0.56, 0.44], [0.03, 0.14, 0.1], Eye, Still),
    one([0.0, 0.9, 0.05], [0.06, 0.22, 0.45], Trim, Still),
    two([0.3, 0.3, 0.2], [0.24, 0.05, 0.2], Trim, Wing(0.4)),
    one([0.0, 0.45, -0.58], [0.07, 0.75, 0.42], Trim, Tail(0.7)),
];

static CRAWLER: [Part; 8] = [
    one([0.0, 0.6, -0.2], [0.5, 0.55, 0.56], Coat, Still),
    one([0.0, 0.52, 0.26], [0.36, 0.42, 0.38], Trim, Still),
    two([0.09, 0.6, 0.45], [0.08, 0.09, 0.02], Beak, Still),
    two([0.32, 0.56, 0.05], [0.3, 0.08, 0.66], Dark, Still),
    two([0.45, 0.28, 0.33], [0.07, 0.56, 0.07], Dark, Leg(0.6)),
    two([0.47, 0.28, 0.12], [0.07, 0.56, 0.07], Dark, Leg(-0.6)),
    two([0.47, 0.28, -0.08], [0.07, 0.56, 0.07], Dark, Leg(0.6)),
    two([0.45, 0.28, -0.26], [0.07, 0.56, 0.07], Dark, Leg(-0.6)),
];

static CRATE: [Part; 2] =
    [one([0.0, 0.5, 0.0], [0.98, 1.0, 0.98], Coat, Still), one([0.0, 0.5, 0.0], [1.0, 0.3, 1.0], Trim, Still)];

/// In blocks, with the point at the origin.
pub static ARROW: [Part; 4] = [
    one([0.0, 0.0, -0.4], [0.05, 0.05, 0.8], Coat, Still),
    one([0.0, 0.0, -0.02], [0.1, 0.1, 0.16], Eye, Still),
    one([0.0, 0.0, -0.7], [0.22, 0.03, 0.22], Trim, Still),
    one([0.0, 0.0, -0.7], [0.03, 0.22, 0.22], Trim, Still),
];

/// A body's parts, with its coat and trim colours.
pub fn figure(species: &Species) -> (&'static [Part], [Colour; 2]) {
    let (parts, coat, trim): (&[Part], u32, u32) = match species.kind() {
        "player" => (&BIPED, 0xe07b39, 0xe6b98f),
        "zombie" => (&BIPED, 0x5a5f8c, 0x79a85c),
        "drowned" => (&BIPED, 0x5c6a58, 0x62b0a8),
        "skeleton" => (&BIPED, 0xb4b4ac, 0xe6e6de),
        "witch" | "illusioner" => (&BIPED, 0x5c3c8c, 0xb8b09a),
        "villager" | "pillager" => (&BIPED, 0x7a543c, 0xc0a088),
        "piglin" => (&BIPED, 0x8c6430, 0xeca8a0),
        "creeper" => (&BIPED, 0x4ca848, 0x78cc68),
        "enderman" => (&BIPED, 0x241c30, 0x3c2c54),
        "blaze" => (&BIPED, 0xe07c14, 0xffd23c),
        "snow_golem" | "iron_golem" => (&BIPED, 0xe4e4e0, 0xc8b8a4),
        "spider" => (&CRAWLER, 0x40363a, 0x584a4a),
        "climber" => (&CRAWLER, 0xb4763a, 0x6c5440),
        "chicken" => (&BIRD, 0xf4f4f0, 0xdcdcd4),
        "hen" => (&BIRD, 0xc47c44, 0xf0dcb4),
        "cow" => (&QUADRUPED, 0x6c4c38, 0xece4dc),
        "pig" => (&QUADRUPED, 0xf0a8a8, 0xd87c84),
        "llama" | "goat" => (&QUADRUPED, 0xece2cc, 0xb4a080),
        "wolf" => (&QUADRUPED, 0x8e949e, 0xd8dce0),
        "tnt" => (&CRATE, 0xd43c28, 0xf0ece4),
        "falling_block" => (&CRATE, 0xdccc94, 0xd0c088),
        "arrow" | "spear" => (&ARROW, 0x9c7444, 0xf4f4f4),
        "trident" => (&ARROW, 0x4cb4a4, 0x4cb4a4),
        "ender_pearl" => (&CRATE[..1], 0x1c8c7c, 0),
        "snowball" | "llama_spit" | "wind_charge" => (&CRATE[..1], 0xf4f8ff, 0),
        "egg" => (&CRATE[..1], 0xe8d4a8, 0),
        "splash_potion" | "dragon_fireball" => (&CRATE, 0xc454d8, 0xf0d8f4),
        "experience_bottle" => (&CRATE, 0xb4e43c, 0xf0f4c8),
        "fireball" | "small_fireball" => (&CRATE, 0xff7418, 0xffd23c),
        "wither_skull" | "stone" => (&CRATE[..1], 0x585858, 0),
        _ => match species.entity() {
            Some(entity) if entity.class == crate::vintage_story::entity_type::Class::Projectile => {
                (&ARROW, 0x9c7444, 0xf4f4f4)
            }
            Some(entity) if species.is_mob() => match (entity.habitat, entity.collision_box) {
                (Habitat::Air, _) => (&BIRD, 0x3c64b4, 0x88b0ec),
                (Habitat::Sea | Habitat::Underwater, _) => (&FISH, 0xf08c3c, 0xfcd8a0),
                _ if entity.can_climb_anywhere => (&CRAWLER, 0xb4763a, 0x6c5440),
                (_, [width, height]) if height > 1.9 * width => (&BIPED, 0x6c8c5c, 0xe0b890),
                _ => (&QUADRUPED, 0xb08858, 0xe8d8bc),
            },
            _ => (&CRATE, 0xb48848, 0xe0c078),
        },
    };
    (parts, [Colour::hex(coat), Colour::hex(trim)])
}
