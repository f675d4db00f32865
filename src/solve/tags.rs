//! The tags of a pasted entity that change its flight. Each is simulated or refused.

use crate::error::{Error, Result};
use crate::minecraft::kind::Kind;
use crate::minecraft::object::ObjectKind;
use crate::scenario::Spawn;
use crate::text::Source;

fn is_on(source: &Source, key: &str) -> bool {
    source.number(key).is_some_and(|value| value != 0.0)
}

/// A tag that is not simulated, and what it does.
fn unsimulated(kind: Kind, source: &Source) -> Option<(&'static str, &'static str)> {
    let on = |key: &'static str, does| is_on(source, key).then_some((key, does));
    let holding = |keys: [&'static str; 2], words: &[&str], does| {
        let holds = |value: &str| words.iter().any(|word| value.replace(' ', "").contains(word));
        keys.into_iter().find(|key| source.tag(key).is_some_and(holds)).map(|key| (key, does))
    };
    match kind {
        Kind::Object(_) => on("NoGravity", "turns gravity off"),
        Kind::Projectile(_) => on("inGround", "holds it in a block").or(on("acceleration_power", "gives it thrust")),
        Kind::Living(_) => on("NoAI", "stops Motion from moving it")
            .or(on("FallFlying", "makes it glide"))
            .or(holding(["leash", "Leash"], &[""], "ties it up"))
            .or(holding(["attributes", "Attributes"], &["gravity"], "changes its gravity"))
            // Before 1.20.2, these effects were numbered.
            .or(holding(
                ["active_effects", "ActiveEffects"],
                &["levitation", "slow_falling", "Id:25", "Id:28"],
                "changes how it falls",
            )),
    }
}

/// `spawn`, which is a `kind`, with the tags of `source`.
pub fn tagged(mut spawn: Spawn, kind: Kind, source: &Source) -> Result<Spawn> {
    if let Some((key, does)) = unsimulated(kind, source) {
        let cause = format!("`{key}` {does}, which is not simulated for a pasted {}", kind.id());
        return Err(Error::new(cause).help(format!("remove `{key}`")));
    }
    match kind {
        _ if !is_on(source, "NoGravity") => {}
        Kind::Living(_) => spawn.attributes.get_or_insert_default().gravity = Some(0.0),
        _ => spawn.gravity = Some(0.0),
    }
    // A mob's first tick then has the ground's friction.
    if is_on(source, "OnGround") && matches!(kind, Kind::Living(_)) {
        spawn.on_ground = Some(true);
    }
    spawn.fuse = source
        .read()
        .ok()
        .and_then(|pasted| pasted.fuse)
        .or(spawn.fuse)
        .filter(|_| kind == Kind::Object(ObjectKind::Tnt));
    Ok(spawn)
}

/// A tag that brings a `kind`'s removal nearer, and the ticks that it leaves.
pub fn life_left(kind: Kind, source: &Source) -> Option<(&'static str, f64)> {
    let (key, life) = match kind {
        Kind::Object(ObjectKind::FallingBlock) => ("Time", 601.0),
        Kind::Object(ObjectKind::Item) => ("Age", 6000.0),
        _ => return None,
    };
    source.number(key).map(|lived| (key, (life - lived).floor().max(1.0)))
}
