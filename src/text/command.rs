//! `/summon`, F3+C and `/data get entity`, read and written.

use std::ops::Range;

use super::table::number;
use crate::error::{Error, Result};
use crate::math::{DVec3, narrow, rounded};
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;

/// `/summon` turns a larger component of `Motion` into 0.
pub const MAX_MOTION: f64 = 10.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pasted {
    /// Only `/summon` names it.
    pub kind: Option<&'static str>,
    pub position: DVec3,
    /// In blocks per tick.
    pub velocity: Option<DVec3>,
    /// Yaw and pitch.
    pub rotation: Option<[f64; 2]>,
    pub fuse: Option<u32>,
    pub notices: Vec<String>,
}

/// What comes before the SNBT compound, and the compound. A selector's own braces are inside square brackets.
pub(super) fn split_data(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let opens = |letter| {
        depth += i64::from(letter == '[') - i64::from(letter == ']');
        letter == '{' && depth <= 0
    };
    text.split_at(text.find(opens).unwrap_or(text.len()))
}

/// The top-level keys of an SNBT compound with where their values are, and whether it is closed.
pub(super) fn entries(compound: &str) -> (Vec<(&str, Range<usize>)>, bool) {
    let (mut depth, mut quote, mut escaped, mut start, mut found) = (0, None, false, 0, Vec::new());
    for (at, letter) in compound.char_indices() {
        match (quote, letter) {
            (Some(_), _) if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) => quote = quote.filter(|_| letter != open),
            (None, '"' | '\'') => quote = Some(letter),
            (None, '{' | '[') => (depth, start) = (depth + 1, if depth == 0 { at + 1 } else { start }),
            (None, ',' | '}') if depth == 1 => {
                if let Some((key, value)) = compound[start..at].split_once(':') {
                    let first = at - value.trim_start().len();
                    found.push((key.trim().trim_matches(['"', '\'']), first..first + value.trim().len()));
                }
                if letter == '}' {
                    return (found, true);
                }
                start = at + 1;
            }
            (None, '}' | ']') => depth -= 1,
            _ => {}
        }
    }
    (found, false)
}

/// The text of the value of a top-level key. Keys repeat deeper down.
pub(super) fn top_level<'a>(compound: &'a str, key: &str) -> Option<&'a str> {
    entries(compound).0.into_iter().find(|(name, _)| *name == key).map(|(_, value)| &compound[value])
}

pub(super) fn items<const N: usize>(list: &str) -> Result<[&str; N]> {
    let items: Vec<&str> = list.trim().trim_matches(['[', ']']).split(',').map(str::trim).collect();
    items.try_into().map_err(|_| Error::new(format!("`{list}` is not a list of {N} numbers")))
}

pub(super) fn tagged_number(item: &str) -> Result<f64> {
    let value = number(item.trim_end_matches(|letter| "bBsSlLfFdD".contains(letter)))?;
    Ok(if item.ends_with(['f', 'F']) { narrow(value) } else { value })
}

fn list<const N: usize>(text: &str) -> Result<[f64; N]> {
    let mut numbers = [0.0; N];
    for (number, item) in numbers.iter_mut().zip(items::<N>(text)?) {
        *number = tagged_number(item)?;
    }
    Ok(numbers)
}

/// Three coordinates of a command. A whole x or z means the middle of that block.
fn coordinates(words: &[&str], origin: Option<DVec3>) -> Result<DVec3> {
    let needs_origin = || {
        Error::new("this command's position is relative").help("give the place that it runs from, with --origin X,Y,Z")
    };
    let coordinate = |axis: usize| match (words[axis], words[axis].strip_prefix('~')) {
        (word, _) if word.starts_with('^') => {
            Err(Error::new("`^` coordinates are not supported").help("use numbers or `~`"))
        }
        (_, Some(offset)) => {
            Ok(origin.ok_or_else(needs_origin)?[axis] + if offset.is_empty() { 0.0 } else { number(offset)? })
        }
        (word, None) => Ok(number(word)? + if axis != 1 && !word.contains('.') { 0.5 } else { 0.0 }),
    };
    match words.len() {
        0 => origin.ok_or_else(needs_origin),
        3 => Ok(DVec3::new(coordinate(0)?, coordinate(1)?, coordinate(2)?)),
        _ => Err(Error::new("the command does not have three coordinates")),
    }
}

/// Reads any of the three. `origin` is where `~` counts from.
pub fn read_pasted(text: &str, origin: Option<DVec3>) -> Result<Pasted> {
    let (head, data) = split_data(text);
    let words: Vec<&str> = head.split_whitespace().map(|word| word.trim_start_matches('/')).collect();
    let after = |verb: &str| {
        words.iter().rposition(|word| word.trim_start_matches("minecraft:") == verb).map(|at| &words[at + 1..])
    };
    // Chat cuts long entity data short, maybe inside a string, and what is left can still be read.
    let may_be_cut = after("summon").is_none() && data.contains(['"', '\'']);
    if !data.is_empty() && !entries(data).1 && !may_be_cut {
        return Err(Error::new("the data is cut short: a bracket is never closed").help("copy the whole line"));
    }
    let mut pasted = Pasted {
        velocity: top_level(data, "Motion").map(list).transpose()?.map(DVec3::from),
        rotation: top_level(data, "Rotation").map(list).transpose()?,
        fuse: top_level(data, "fuse")
            .or(top_level(data, "Fuse"))
            .map(tagged_number)
            .transpose()?
            .map(|ticks| ticks as u32),
        ..Pasted::default()
    };
    if let Some([id, place @ ..]) = after("summon") {
        (pasted.kind, pasted.position) = (Some(Kind::named(id)?.id()), coordinates(place, origin)?);
        // A creeper has a `Fuse` too.
        pasted.fuse = pasted.fuse.filter(|_| pasted.kind == Some("tnt"));
        if let Some(motion) = pasted.velocity.filter(|motion| motion.abs().max_element() > MAX_MOTION) {
            pasted.velocity = Some(motion.map(|along| if along.abs() > MAX_MOTION { 0.0 } else { along }));
            pasted.notices.push("/summon turns a Motion component above 10 in size into 0".into());
        }
    } else if let Some([_, rest @ ..]) = after("tp").or(after("teleport")) {
        pasted.position = coordinates(&rest[..rest.len().min(3)], origin)?;
        if let [_, _, _, yaw, pitch] = rest {
            pasted.rotation = Some([number(yaw)?, number(pitch)?]);
        }
        pasted.notices.push("F3+C rounds to two decimals; /data get entity is exact".into());
    } else if let Some(position) =
        top_level(data, "Pos").or(text.rfind('[').filter(|_| data.is_empty()).map(|at| &text[at..]))
    {
        pasted.position = list(position)?.into();
    } else {
        let unknown = || Error::new("this is not a /summon command, an F3+C line or /data get entity output with Pos");
        pasted.position = super::read_point(text).map_err(|_| unknown())?;
    }
    Ok(pasted)
}

/// Motion has six decimals, which moves a landing by less than 0.0001 blocks.
pub(super) fn summon_command(version: Version, kind: Kind, position: DVec3, motion: DVec3) -> String {
    let id = if kind.id() == "splash_potion" && !version.says_splash_potion() { "potion" } else { kind.id() };
    // Without a point, the game would add 0.5 to a coordinate, or take a motion for an integer.
    let pointed = |number: f64| if number.fract() == 0.0 { format!("{:.1}", number + 0.0) } else { number.to_string() };
    let ([x, y, z], [vx, vy, vz]) =
        (position.to_array().map(pointed), motion.to_array().map(|along| pointed(rounded(along, 6))));
    format!("/summon minecraft:{id} {x} {y} {z} {{Motion:[{vx}d,{vy}d,{vz}d]}}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::dvec3;

    #[test]
    fn reads_entity_data_and_skips_nested_keys() {
        let line = r#"[12:00:00] [Render thread/INFO]: [CHAT] Pig has the following entity data: {Passengers: [{Pos: [9.0d, 9.0d, 9.0d]}], CustomName: '{"text":"Pos: [1, \'}"}', UUID: [I; 1, -2, 3, 4], Motion: [0.0d, -0.0784000015258789d, 25.0d], Pos: [0.5d, 64.0d, 1.0E-4d], Rotation: [90.1f, 0.0f]}"#;
        let pasted = read_pasted(line, None).unwrap();
        assert_eq!(pasted.position, dvec3(0.5, 64.0, 1e-4));
        assert_eq!(pasted.velocity, Some(dvec3(0.0, -0.0784000015258789, 25.0)));
        assert_eq!(pasted.rotation, Some([f64::from(90.1f32), 0.0]));
    }

    #[test]
    fn reads_commands_as_the_game_runs_them() {
        let pasted =
            read_pasted("/summon potion 3 ~1 -2.0 {Motion:[11d,.5,1.0D]}", Some(dvec3(0.0, 64.0, 0.0))).unwrap();
        assert_eq!((pasted.kind, pasted.position), (Some("splash_potion"), dvec3(3.5, 65.0, -2.0)));
        assert_eq!(pasted.velocity, Some(dvec3(0.0, 0.5, 1.0)));
        let pasted =
            read_pasted("/execute in minecraft:overworld run tp @s 12.50 64.00 -3.25 -271.35 12.60", None).unwrap();
        assert_eq!((pasted.position, pasted.rotation), (dvec3(12.5, 64.0, -3.25), Some([-271.35, 12.6])));
        assert!(read_pasted("/summon arrow ~ ~ ~", None).unwrap_err().message.contains("relative"));
    }
}
