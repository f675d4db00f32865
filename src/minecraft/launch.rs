//! From a shooter, an aim and a weapon to a projectile's start and velocity.

use super::input::Pose;
use super::mob::Mob;
use super::projectile::ProjectileKind;
use super::rules::Rules;
use crate::error::{Error, Result};
use crate::math::{DVec3, IVec3, Stream, dvec3, horizontal_squared, narrow};

/// What sets a preset apart, beyond its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Hand,
    Bow,
    Crossbow,
    /// Thrown with 20° added to the upward part of the aim.
    Lob,
    /// Thrown from the eye itself.
    Eye,
    Archer,
    MobCrossbow,
    Llama,
    SnowGolem,
    Witch,
}

#[derive(Debug, PartialEq)]
pub struct Preset {
    pub name: &'static str,
    pub kind: ProjectileKind,
    /// Blocks per tick; a bow's is at full draw.
    pub speed: f32,
    /// The kind of the shooter.
    pub shooter: &'static str,
    pub style: Style,
}

pub static PRESETS: [Preset; 17] = {
    use ProjectileKind::*;
    const fn preset(
        name: &'static str,
        kind: ProjectileKind,
        speed: f32,
        shooter: &'static str,
        style: Style,
    ) -> Preset {
        Preset { name, kind, speed, shooter, style }
    }
    [
        preset("bow", Arrow, 3.0, "player", Style::Bow),
        preset("crossbow", Arrow, 3.15, "player", Style::Crossbow),
        preset("trident", Trident, 2.5, "player", Style::Hand),
        preset("splash_potion", SplashPotion, 0.5, "player", Style::Lob),
        preset("ender_pearl", EnderPearl, 1.5, "player", Style::Hand),
        preset("snowball", Snowball, 1.5, "player", Style::Hand),
        preset("egg", Egg, 1.5, "player", Style::Hand),
        preset("experience_bottle", ExperienceBottle, 0.7, "player", Style::Lob),
        preset("wind_charge", WindCharge, 1.5, "player", Style::Eye),
        preset("llama_spit", LlamaSpit, 1.5, "llama", Style::Llama),
        preset("skeleton_arrow", Arrow, 1.6, "skeleton", Style::Archer),
        preset("witch_potion", SplashPotion, 0.75, "witch", Style::Witch),
        preset("snow_golem_snowball", Snowball, 1.6, "snow_golem", Style::SnowGolem),
        preset("drowned_trident", Trident, 1.6, "drowned", Style::Archer),
        preset("illusioner_arrow", Arrow, 1.6, "illusioner", Style::Archer),
        preset("pillager_crossbow", Arrow, 1.6, "pillager", Style::MobCrossbow),
        preset("piglin_crossbow", Arrow, 1.6, "piglin", Style::MobCrossbow),
    ]
};

impl Preset {
    pub fn named(name: &str) -> Result<&'static Self> {
        let known = || PRESETS.iter().map(|preset| preset.name).chain(["dispenser"]);
        PRESETS
            .iter()
            .find(|preset| preset.name == name)
            .ok_or_else(|| Error::unknown("Minecraft preset", name, known()))
    }

    /// What a mob of this kind shoots.
    pub fn of_mob(mob: &Mob) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| !preset.is_players() && preset.shooter == mob.id)
    }

    pub fn is_players(&self) -> bool {
        self.shooter == "player"
    }

    /// The game's own, at difficulty 1 (easy) to 3 (hard).
    pub fn inaccuracy(&self, difficulty: u8) -> f64 {
        match self.style {
            Style::Archer | Style::MobCrossbow => f64::from(14 - 4 * difficulty),
            Style::Llama => 10.0,
            Style::SnowGolem => 12.0,
            Style::Witch => 8.0,
            _ => 1.0,
        }
    }

    /// The start's height above the feet, as the eye and what is then subtracted.
    pub fn eye(&self, rules: &Rules, pose: Pose) -> (f32, f32) {
        let eye = Mob::named(self.shooter).filter(|_| !self.is_players()).map_or(pose.eye(), |mob| mob.eye(rules));
        (eye, if self.style == Style::Eye { 0.0 } else { 0.1 })
    }
}

/// A bow's speed after `ticks` of drawing.
pub fn bow_speed(ticks: u32) -> Result<f32> {
    if ticks < 3 {
        return Err(
            Error::new(format!("a bow drawn for {ticks} ticks does not shoot")).help("draw it for 3 to 20 ticks")
        );
    }
    let draw = ticks as f32 / 20.0;
    Ok(((draw * draw + draw * 2.0) / 3.0).min(1.0) * 3.0)
}

/// A body that a mob aims at.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub feet: DVec3,
    pub velocity: DVec3,
    pub height: f32,
    pub eye: f32,
}

impl Mark {
    pub fn standing_player(feet: DVec3) -> Self {
        Self { feet, velocity: DVec3::ZERO, height: 1.8, eye: 1.62 }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Aim {
    Angles,
    At(Mark),
    /// A dispenser's facing. The shooter's position is then a point in the dispenser's cell.
    Dispenser(IVec3),
}

#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub rules: &'static Rules,
    pub style: Style,
    /// The eye's height and how far below it the projectile starts.
    pub eye: (f32, f32),
    pub aim: Aim,
    /// F3 degrees.
    pub yaw: f32,
    pub pitch: f32,
    pub speed: f32,
    pub inaccuracy: f64,
    /// The part of the shooter's velocity that the projectile takes on.
    pub inherited: DVec3,
}

impl Launch {
    /// A shot from the given point itself, with no shooter.
    pub fn bare(rules: &'static Rules, speed: f32) -> Self {
        let (style, aim, inherited) = (Style::Hand, Aim::Angles, DVec3::ZERO);
        Self { rules, style, eye: (0.0, 0.0), aim, yaw: 0.0, pitch: 0.0, speed, inaccuracy: 0.0, inherited }
    }

    pub fn of(preset: &Preset, rules: &'static Rules, pose: Pose) -> Self {
        Self { style: preset.style, eye: preset.eye(rules, pose), ..Self::bare(rules, preset.speed) }
    }

    pub fn from_dispenser(rules: &'static Rules, kind: ProjectileKind, facing: IVec3) -> Self {
        let bottled = matches!(kind, ProjectileKind::SplashPotion | ProjectileKind::ExperienceBottle);
        Self { aim: Aim::Dispenser(facing), ..Self::bare(rules, if bottled { 1.375 } else { 1.1 }) }
    }

    /// Only players pass on their velocity, never with a crossbow, and its y only when off the ground.
    pub fn inherit(&mut self, velocity: DVec3, on_ground: bool) {
        if matches!(self.style, Style::Hand | Style::Bow | Style::Lob | Style::Eye) {
            self.inherited = if on_ground { velocity.with_y(0.0) } else { velocity };
        }
    }

    /// Degrees added to the pitch in the upward part of the aim only.
    pub fn pitch_offset(&self) -> f32 {
        if self.style == Style::Lob { -20.0 } else { 0.0 }
    }

    #[inline]
    pub fn start(&self, feet: DVec3) -> DVec3 {
        let start = feet.with_y(feet.y + f64::from(self.eye.0) - f64::from(self.eye.1));
        match (self.aim, self.style) {
            (Aim::Dispenser(facing), _) => {
                let lift = if self.rules.level_dispensers { 0.1 } else { 0.0 };
                feet.floor() + 0.5 + 0.7 * facing.as_dvec3() + dvec3(0.0, lift, 0.0)
            }
            (_, Style::Llama) => {
                let ((sin, cos), reach) = (self.rules.sin_cos(self.yaw), f64::from(0.9f32 + 1.0) * 0.5);
                dvec3(start.x - reach * f64::from(sin), start.y, start.z + reach * f64::from(cos))
            }
            _ => start,
        }
    }

    /// The aim that the angles give, through the sine table and not yet normalised.
    #[inline(always)]
    pub fn heading(&self) -> DVec3 {
        let (pitch_sin, pitch_cos) = self.rules.sin_cos(self.pitch);
        let rise =
            if self.style == Style::Lob { self.rules.sin_cos(self.pitch + self.pitch_offset()).0 } else { pitch_sin };
        // A crossbow looks up the opposite yaw, which is often one table step away.
        let crossbow = self.style == Style::Crossbow;
        let (yaw_sin, yaw_cos) = self.rules.sin_cos(if crossbow { -self.yaw } else { self.yaw });
        let across = if crossbow { yaw_sin } else { -yaw_sin };
        dvec3((across * pitch_cos).into(), (-rise).into(), (yaw_cos * pitch_cos).into())
    }

    /// The start and velocity. With no inaccuracy, `random` is never asked for.
    #[inline]
    pub fn fire(&self, feet: DVec3, random: impl FnOnce() -> Stream) -> (DVec3, DVec3) {
        let start = self.start(feet);
        let (aim, speed) = match self.aim {
            Aim::Angles => (self.heading(), self.speed),
            Aim::At(mark) => self.mob_aim(feet, start, &mark),
            Aim::Dispenser(facing) if self.rules.level_dispensers => (facing.as_dvec3(), self.speed),
            Aim::Dispenser(facing) => (facing.as_dvec3().with_y((facing.y as f32 + 0.1).into()), self.speed),
        };
        let error = if self.inaccuracy == 0.0 { DVec3::ZERO } else { self.spread(&mut random()) };
        (start, (self.rules.unit(aim) + error) * f64::from(speed) + self.inherited)
    }

    fn spread(&self, random: &mut Stream) -> DVec3 {
        let mut draw = || match self.rules.triangular_spread {
            true => (0.017_227_5 * self.inaccuracy) * (random.uniform() - random.uniform()),
            false => random.gaussian() * narrow(0.0075) * self.inaccuracy,
        };
        dvec3(draw(), draw(), draw())
    }

    fn mob_aim(&self, feet: DVec3, start: DVec3, mark: &Mark) -> (DVec3, f32) {
        let rules = self.rules;
        let lead = if self.style == Style::Witch { mark.velocity } else { DVec3::ZERO };
        let level = mark.feet + lead - feet;
        let range = rules.sqrt(horizontal_squared(level));
        let low = mark.feet.y + f64::from(mark.height) * 0.333_333_333_333_333_3;
        let chest = (mark.feet.y + f64::from(mark.eye)) - narrow(1.1);
        let arc = |share: f64| if rules.wide_roots { range * share } else { f64::from(range as f32 * 0.2) };
        let aim = level.with_y(match self.style {
            Style::Llama => (low - start.y) + arc(narrow(0.2)),
            Style::SnowGolem if rules.golem_aims_last => (chest + arc(narrow(0.2))) - start.y,
            Style::SnowGolem => (chest - start.y) + arc(narrow(0.2)),
            Style::Witch => (chest - feet.y) + arc(0.2),
            _ => (low - start.y) + range * narrow(0.2),
        });
        match self.style {
            Style::Witch if rules.witch_lobs_softly && range <= 2.0 => (aim, 0.45),
            Style::MobCrossbow if rules.float_crossbow_aim => {
                let aim = aim.as_vec3();
                let scale = 1.0 / (aim.x * aim.x + (aim.y * aim.y + aim.z * aim.z)).sqrt();
                (if scale.is_finite() { (aim * scale).as_dvec3() } else { DVec3::ZERO }, self.speed)
            }
            Style::MobCrossbow => (rules.unit(aim).map(narrow), self.speed),
            _ => (aim, self.speed),
        }
    }
}
