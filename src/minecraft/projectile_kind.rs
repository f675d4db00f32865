//! The kinds of projectile, with their sizes, gravities and drags.

use crate::body::Hitbox;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProjectileKind {
    Arrow,
    Trident,
    Snowball,
    Egg,
    EnderPearl,
    SplashPotion,
    ExperienceBottle,
    LlamaSpit,
    Fireball,
    DragonFireball,
    SmallFireball,
    WitherSkull,
    WindCharge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Arrow,
    Thrown,
    Spit,
    Fireball,
}

pub struct Row {
    pub id: &'static str,
    pub family: Family,
    pub(super) size: f32,
    pub(super) gravity: f64,
    pub(super) drag: f32,
    pub(super) water_drag: f32,
    /// To a body that it hits; `None` if it cannot hurt. An arrow's is multiplied by its speed.
    pub damage: Option<f64>,
}

const fn row(id: &'static str, family: Family, size: f32, gravity: f64, drags: [f32; 2], damage: Option<f64>) -> Row {
    Row { id, family, size, gravity, drag: drags[0], water_drag: drags[1], damage }
}

static ROWS: [Row; 13] = [
    row("arrow", Family::Arrow, 0.5, 0.05, [0.99, 0.6], Some(2.0)),
    row("trident", Family::Arrow, 0.5, 0.05, [0.99, 0.99], Some(8.0)),
    row("snowball", Family::Thrown, 0.25, 0.03, [0.99, 0.8], Some(0.0)),
    row("egg", Family::Thrown, 0.25, 0.03, [0.99, 0.8], Some(0.0)),
    row("ender_pearl", Family::Thrown, 0.25, 0.03, [0.99, 0.8], Some(0.0)),
    row("splash_potion", Family::Thrown, 0.25, 0.05, [0.99, 0.8], None),
    row("experience_bottle", Family::Thrown, 0.25, 0.07, [0.99, 0.8], None),
    row("llama_spit", Family::Spit, 0.25, 0.06, [0.99, 0.99], Some(1.0)),
    row("fireball", Family::Fireball, 1.0, 0.0, [0.95, 0.8], Some(6.0)),
    row("dragon_fireball", Family::Fireball, 1.0, 0.0, [0.95, 0.8], None),
    row("small_fireball", Family::Fireball, 0.3125, 0.0, [0.95, 0.8], Some(5.0)),
    row("wither_skull", Family::Fireball, 0.3125, 0.0, [0.95, 0.8], Some(8.0)),
    row("wind_charge", Family::Fireball, 0.3125, 0.0, [1.0, 1.0], Some(1.0)),
];

impl ProjectileKind {
    pub const ALL: [Self; 13] = {
        use ProjectileKind::*;
        [
            Arrow,
            Trident,
            Snowball,
            Egg,
            EnderPearl,
            SplashPotion,
            ExperienceBottle,
            LlamaSpit,
            Fireball,
            DragonFireball,
            SmallFireball,
            WitherSkull,
            WindCharge,
        ]
    };

    #[inline]
    pub fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub fn hitbox(self) -> Hitbox {
        Hitbox { width: self.row().size, height: self.row().size }
    }

    pub fn eye(self) -> f32 {
        if self.row().family == Family::Arrow { 0.13 } else { 0.85 * self.row().size }
    }

    pub fn has_thrust(self) -> bool {
        self.row().family == Family::Fireball && self != Self::WindCharge
    }

    pub fn explodes(self) -> bool {
        matches!(self, Self::Fireball | Self::WindCharge)
    }
}
