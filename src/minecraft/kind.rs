//! The entities that can be spawned, by the game's ids.

use super::mob::{MOBS, Mob};
use super::object::ObjectKind;
use super::projectile::ProjectileKind;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Projectile(ProjectileKind),
    Object(ObjectKind),
    Living(&'static Mob),
}

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        let (projectiles, objects) = (ProjectileKind::ALL.map(Self::Projectile), ObjectKind::ALL.map(Self::Object));
        projectiles.into_iter().chain(objects).chain(MOBS.iter().map(Self::Living))
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::Projectile(kind) => kind.row().id,
            Self::Object(kind) => kind.id(),
            Self::Living(mob) => mob.id,
        }
    }

    pub fn named(id: &str) -> Result<Self> {
        let id = id.strip_prefix("minecraft:").unwrap_or(id);
        let id = if id == "potion" { "splash_potion" } else { id };
        let found = Self::all().find(|kind| kind.id() == id);
        found.ok_or_else(|| Error::unknown("Minecraft kind", id, Self::all().map(Self::id)))
    }
}
