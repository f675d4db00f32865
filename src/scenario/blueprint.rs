//! A checked spawn: everything needed to make its bodies.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::fault::{At, Checked, optional, refuse, vector, within};
use super::{Behavior, Control, Game, Launcher, MAX_BODIES, Spawn};
use crate::arena::{Arena, MAX_COORDINATE};
use crate::body::Hitbox;
use crate::error::{Error, Result};
use crate::math::{DVec3, Stream, hash_text, mix};
use crate::minecraft::kind::Kind;
use crate::minecraft::launch::{Launch, Preset, Style};
use crate::minecraft::mob::{Attributes, Mob};
use crate::minecraft::object::ObjectKind;
use crate::minecraft::projectile::{Family, Projectile, ProjectileKind};
use crate::minecraft::rules::Rules;
use crate::minecraft::solids::is_free;
use crate::mods::{EntityFile, built_in};
use crate::vintage_story::entity_type::{self, EntityType};
use crate::vintage_story::parameter::Parameter;
use crate::vintage_story::rules as vintage;

/// On each axis, in the game's unit. A box's move costs its volume, and a point's only its length.
pub const MAX_PROJECTILE_SPEED: f64 = 10_000.0;
pub const MAX_BOX_SPEED: f64 = 100.0;

#[derive(Clone, Debug)]
pub enum Species {
    Projectile { projectile: Projectile, damage: Option<f64>, critical: bool, punch: u8 },
    Object { rules: &'static Rules, kind: ObjectKind, fuse: u32 },
    Living { rules: &'static Rules, mob: &'static Mob, attributes: Attributes },
    Creature { rules: vintage::Rules, entity: Arc<EntityType>, walk_speed: f32 },
    Passive { entity: Arc<EntityType>, density: Option<f32>, damage: f64 },
}

#[derive(Clone, Debug)]
pub struct Blueprint {
    pub name: Arc<str>,
    pub game: Game,
    pub species: Species,
    pub count: Option<u32>,
    pub position: DVec3,
    pub velocity: DVec3,
    pub scatter: DVec3,
    pub launcher: Option<Box<Launcher>>,
    pub on_ground: bool,
    pub sneak: bool,
    /// In tick order.
    pub script: Box<[Control]>,
    pub behavior: Option<Arc<Behavior>>,
    pub shooter: Option<String>,
    pub colour: Option<[u8; 3]>,
}

/// Resolves inline and built-in entities, each only once.
#[derive(Default)]
pub struct Entities {
    known: HashMap<(String, Option<String>), Arc<EntityType>>,
    pub notices: Vec<String>,
}

impl Entities {
    pub fn inline(&mut self, entity: &Value, variant: Option<&str>) -> Result<Arc<EntityType>> {
        // The line of a fault is then found in the scenario, not in this text.
        let unplaced = |error: Error| Error { file: None, line: None, ..error };
        self.resolve(entity.to_string(), variant, |text| EntityFile::from_text("entity", text)).map_err(unplaced)
    }

    fn resolve(
        &mut self,
        key: String,
        variant: Option<&str>,
        open: impl Fn(&str) -> Result<EntityFile>,
    ) -> Result<Arc<EntityType>> {
        let key = (key, variant.map(str::to_owned));
        if let Some(entity) = self.known.get(&key) {
            return Ok(entity.clone());
        }
        let file = open(&key.0)?;
        let resolved = file.resolve(file.variant(variant)?);
        let entity = Arc::new(resolved.checked()?.clone());
        let warnings = file.warnings(&resolved).into_iter();
        self.notices.extend(
            warnings.map(|warning| format!("the entity `{}`: {}; {}", entity.code, warning.message, warning.fix)),
        );
        self.known.insert(key, entity.clone());
        Ok(entity)
    }
}

impl Blueprint {
    pub(crate) fn of(spawn: &Spawn, entities: &mut Entities) -> Checked<Self> {
        let game: Game = spawn.rules.parse::<Game>().at("rules")?;
        if spawn.name.is_empty() || spawn.name.len() > 200 {
            return Err(Error::new("a name must be from 1 to 200 bytes long")).at("name");
        }
        optional("count", spawn.count.map(f64::from), 0.0..=MAX_BODIES as f64)?;
        let launched =
            spawn.launch.as_ref().map(|launch| launch.kind(game)).transpose().at("preset").at("launch")?.flatten();
        let kind = spawn.kind.as_deref().or(launched);
        let mut species = match game {
            Game::Minecraft(version) => minecraft_species(spawn, kind, version.rules())?,
            Game::VintageStory(rules) => vintage_species(spawn, kind, rules, entities)?,
        };
        refuse_unused(spawn, &species)?;
        refuse("a spawn with a `launch`", &[("velocity", spawn.velocity.is_some() && spawn.launch.is_some())])?;
        let (position, scatter) =
            (vector("position", spawn.position, MAX_COORDINATE)?, vector("scatter", spawn.scatter, MAX_COORDINATE)?);
        if (position.abs() + scatter.abs()).max_element() > MAX_COORDINATE {
            return Err(Error::new("`scatter` reaches beyond the limit of 30,000,000 from the origin")).at("scatter");
        }
        let limit = if matches!(species, Species::Projectile { .. }) { MAX_PROJECTILE_SPEED } else { MAX_BOX_SPEED };
        let mut velocity = vector("velocity", spawn.velocity, limit)?;
        let launcher = match (&spawn.launch, &mut species) {
            (Some(launch), Species::Projectile { projectile, critical, .. }) => {
                let built = launch.minecraft(projectile.rules, projectile.kind).at("launch")?;
                *critical = built.style == Style::Bow && launch.charge_ticks.unwrap_or(20) >= 20;
                Some(Launcher::Minecraft(built))
            }
            (Some(launch), _) => Some(Launcher::VintageStory(launch.vintage_story().at("launch")?)),
            (None, _) => None,
        };
        if let (Some(aim), Species::Projectile { projectile, .. }) = (spawn.direction, &mut species) {
            let start = projectile.point_along(vector("direction", aim, 1e9)?);
            velocity = if spawn.velocity.is_some() { velocity } else { start };
        }
        spawn.controls.iter().enumerate().try_for_each(|(at, control)| control.check(game).at(at)).at("controls")?;
        spawn.behavior.iter().try_for_each(|behavior| behavior.check(species.weapon().is_some())).at("behavior")?;
        let mut script: Box<[Control]> = spawn.controls.as_slice().into();
        script.sort_by_key(|control| control.tick);
        Ok(Self {
            name: spawn.name.as_str().into(),
            game,
            species,
            count: spawn.count,
            position,
            velocity,
            scatter,
            launcher: launcher.map(Box::new),
            on_ground: spawn.on_ground.unwrap_or(false),
            sneak: spawn.sneak.unwrap_or(false),
            script,
            behavior: spawn.behavior.clone(),
            shooter: spawn.shooter.clone(),
            colour: spawn.colour,
        })
    }

    /// One shot of a mob's weapon.
    pub fn shot(name: String, game: Game, preset: &Preset, launch: Launch, feet: DVec3) -> Self {
        let projectile = Projectile::new(launch.rules, preset.kind);
        Self {
            name: name.into(),
            game,
            species: Species::Projectile { projectile, damage: preset.kind.row().damage, critical: false, punch: 0 },
            count: None,
            position: feet,
            velocity: DVec3::ZERO,
            scatter: DVec3::ZERO,
            launcher: Some(Box::new(Launcher::Minecraft(launch))),
            on_ground: false,
            sneak: false,
            script: Box::default(),
            behavior: None,
            shooter: None,
            colour: None,
        }
    }

    /// A number of one body's own, which outlasts changes to the other spawns.
    pub fn key(&self, index: u32) -> u64 {
        mix(hash_text(&self.name), index.into())
    }

    /// A body's first position, in arena coordinates, and velocity.
    pub fn start(&self, seed: u64, index: u32) -> (DVec3, DVec3) {
        let stream = |purpose| Stream::new(mix(seed, purpose), self.key(index));
        let feet =
            if self.scatter == DVec3::ZERO { self.position } else { self.position + stream(0).offset(self.scatter) };
        self.launcher.as_ref().map_or((feet, self.velocity), |launcher| launcher.fire(feet, || stream(1)))
    }

    pub(super) fn wall_notice(&self, arena: &Arena) -> Option<String> {
        let inside = self.species.is_mob()
            && self.scatter == DVec3::ZERO
            && !is_free(arena, &self.species.hitbox().at(self.position).grow(-1e-3));
        inside.then(|| format!("`{}` starts inside a block, which neither game pushes it out of", self.name))
    }
}

impl Species {
    pub fn is_mob(&self) -> bool {
        matches!(self, Self::Living { .. } | Self::Creature { .. })
    }

    pub fn is_missile(&self) -> bool {
        matches!(self, Self::Projectile { .. })
            || matches!(self, Self::Passive { entity, .. } if entity.class.is_missile())
    }

    /// As it was at the spawn.
    pub fn entity(&self) -> Option<&Arc<EntityType>> {
        match self {
            Self::Creature { entity, .. } | Self::Passive { entity, .. } => Some(entity),
            _ => None,
        }
    }

    pub fn weapon(&self) -> Option<&'static Preset> {
        if let Self::Living { mob, .. } = self { Preset::of_mob(mob) } else { None }
    }

    /// The Minecraft id, or the Vintage Story code.
    pub fn kind(&self) -> &str {
        match self {
            Self::Projectile { projectile, .. } => projectile.kind.row().id,
            Self::Object { kind, .. } => kind.id(),
            Self::Living { mob, .. } => mob.id,
            Self::Creature { entity, .. } | Self::Passive { entity, .. } => &entity.code,
        }
    }

    pub fn hitbox(&self) -> Hitbox {
        match self {
            Self::Projectile { projectile, .. } => projectile.kind.hitbox(),
            Self::Object { kind, .. } => kind.hitbox(),
            Self::Living { mob, .. } => Hitbox { width: mob.width, height: mob.height },
            Self::Creature { entity, .. } | Self::Passive { entity, .. } => entity.hitbox(),
        }
    }

    /// Steps in one of its ticks.
    #[inline]
    pub fn period(&self) -> u32 {
        match self {
            Self::Creature { entity, .. } if entity.is_player() => 1,
            Self::Creature { .. } | Self::Passive { .. } => 2,
            _ => 3,
        }
    }
}

fn minecraft_species(spawn: &Spawn, kind: Option<&str>, rules: &'static Rules) -> Checked<Species> {
    refuse(
        "a Minecraft body",
        &[("entity", spawn.entity.is_some()), ("file", spawn.file.is_some()), ("variant", spawn.variant.is_some())],
    )?;
    let kind = kind.ok_or_else(|| Error::new("this spawn has no `kind`").help("add one, such as kind: \"arrow\""))?;
    Ok(match Kind::named(kind).at("kind")? {
        Kind::Projectile(ProjectileKind::WindCharge) if !rules.wind_charges => {
            return Err(Error::new("there are no wind charges before 1.21").help("use minecraft@1.21.1 or later"))
                .at("rules");
        }
        Kind::Projectile(kind) => {
            let mut projectile = Projectile::new(rules, kind);
            optional("gravity", spawn.gravity, -10.0..=10.0)?
                .into_iter()
                .for_each(|gravity| projectile.set_gravity(gravity));
            projectile.drag = optional("drag", spawn.drag, 0.0..=1.0)?.map_or(projectile.drag, |drag| drag as f32);
            projectile.water_drag =
                optional("water_drag", spawn.water_drag, 0.0..=1.0)?.map_or(projectile.water_drag, |drag| drag as f32);
            projectile.order = spawn.order.unwrap_or(projectile.order);
            let power = spawn.power.filter(|level| *level > 0).map_or(0.0, |level| 0.5 * f64::from(level) + 0.5);
            let damage =
                optional("damage", spawn.damage, 0.0..=1e6)?.or(kind.row().damage).map(|damage| damage + power);
            Species::Projectile {
                projectile,
                damage,
                critical: false,
                punch: optional("punch", spawn.punch.map(f64::from), 0.0..=100.0)?.unwrap_or(0.0) as u8,
            }
        }
        Kind::Object(kind) => Species::Object { rules, kind, fuse: spawn.fuse.unwrap_or(80) },
        Kind::Living(mob) => {
            let (given, effects) =
                (spawn.attributes.as_deref().copied().unwrap_or_default(), spawn.effects.unwrap_or_default());
            let limits = [
                ("movement_speed", given.movement_speed, 0.0..=2.0),
                ("step_height", given.step_height, 0.0..=10.0),
                ("gravity", given.gravity, -1.0..=1.0),
                ("jump_strength", given.jump_strength, 0.0..=32.0),
                ("sneaking_speed", given.sneaking_speed, 0.0..=1.0),
                ("safe_fall_distance", given.safe_fall_distance, -1024.0..=1024.0),
                ("fall_damage_multiplier", given.fall_damage_multiplier, 0.0..=100.0),
                ("knockback_resistance", given.knockback_resistance, 0.0..=1.0),
            ];
            limits
                .into_iter()
                .try_for_each(|(key, value, range)| optional(key, value, range).map(drop))
                .at("attributes")?;
            let levels =
                [effects.speed, effects.slowness, effects.jump_boost, effects.slow_falling, effects.levitation];
            levels.into_iter().try_for_each(|level| within("effects", level.into(), 0.0..=256.0).map(drop))?;
            Species::Living { rules, mob, attributes: Attributes::of(mob, rules, &given, effects) }
        }
    })
}

fn vintage_species(
    spawn: &Spawn,
    kind: Option<&str>,
    rules: vintage::Rules,
    entities: &mut Entities,
) -> Checked<Species> {
    let entity = match (&spawn.entity, kind) {
        (Some(entity), _) => {
            refuse("a spawn with its own entity", &[("kind", spawn.kind.is_some())])?;
            entities.inline(entity, spawn.variant.as_deref()).at("entity")?
        }
        (None, Some(kind)) => entities.resolve(kind.to_owned(), spawn.variant.as_deref(), built_in).at("kind")?,
        (None, None) => {
            return Err(Error::new("this spawn has no entity")
                .help("give it `file`, `entity` or a built-in `kind` such as \"wolf\"")
                .into());
        }
    };
    if rules.reads_air_drag_factor {
        Parameter::AirDragFactor.check(entity.parameters[Parameter::AirDragFactor]).at("entity")?;
    }
    match entity.behavior {
        None => {
            let help = "add controlledphysics or passivephysics to server.behaviors";
            Err(Error::new(format!("`{}` has no physics behavior that tickfall knows", entity.code)).help(help))
                .at("entity")
        }
        Some(entity_type::Behavior::Passive) => {
            let density =
                optional("materialDensity", spawn.material_density, 0.001..=1e6)?.map(|density| density as f32);
            Ok(Species::Passive {
                entity,
                density,
                damage: optional("damage", spawn.damage, 0.0..=1e6)?.unwrap_or(3.0),
            })
        }
        Some(_) => Ok(Species::Creature {
            rules,
            entity,
            walk_speed: optional("walkSpeed", spawn.walk_speed, 0.0..=999.0)?.unwrap_or(1.0) as f32,
        }),
    }
}

/// A field that the kind would ignore is a mistake.
fn refuse_unused(spawn: &Spawn, species: &Species) -> Checked<()> {
    let family =
        if let Species::Projectile { projectile, .. } = species { Some(projectile.kind.row().family) } else { None };
    let (living, passive) = (matches!(species, Species::Living { .. }), matches!(species, Species::Passive { .. }));
    let (object, flies) = (matches!(species, Species::Object { .. }), family.is_some() || passive);
    let fields = [
        ("launch", spawn.launch.is_some() && !flies),
        ("shooter", spawn.shooter.is_some() && !flies),
        ("damage", spawn.damage.is_some() && !flies),
        ("controls", !spawn.controls.is_empty() && !species.is_mob()),
        ("behavior", spawn.behavior.is_some() && !species.is_mob()),
        ("on_ground", spawn.on_ground == Some(true) && !living && !object),
        ("sneak", spawn.sneak == Some(true) && !living),
        ("attributes", spawn.attributes.is_some() && !living),
        ("effects", spawn.effects.is_some() && !living),
        ("fuse", spawn.fuse.is_some() && species.kind() != "tnt"),
        ("direction", spawn.direction.is_some() && family != Some(Family::Fireball)),
        ("gravity", spawn.gravity.is_some() && family.is_none()),
        ("drag", spawn.drag.is_some() && family.is_none()),
        ("water_drag", spawn.water_drag.is_some() && family.is_none()),
        ("order", spawn.order.is_some() && family.is_none()),
        ("power", spawn.power.is_some() && family != Some(Family::Arrow)),
        ("punch", spawn.punch.is_some() && family != Some(Family::Arrow)),
        ("walkSpeed", spawn.walk_speed.is_some() && species.period() != 1),
        ("materialDensity", spawn.material_density.is_some() && !passive),
    ];
    refuse(format_args!("`{}`", species.kind()), &fields)
}
