//! Pasted text as it was written, so that its tags can be read and its command given back.

use super::command::{Pasted, entries, read_pasted, split_data, summon_command, tagged_number, top_level};
use crate::error::Result;
use crate::math::DVec3;
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;

/// What a new command takes from `/data get entity`. The rest is the old entity's state.
const INHERITED: [&str; 3] = ["NoGravity", "fuse", "Fuse"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    pub text: String,
    /// Where `~` counts from.
    pub origin: Option<DVec3>,
}

/// The parts of a `/summon` command.
struct Summon<'a> {
    /// Up to the verb, with any `/execute`.
    lead: &'a str,
    id: &'a str,
    place: String,
    data: &'a str,
}

impl<'a> Summon<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let (head, data) = split_data(text.trim());
        let (at, verb) = head
            .rmatch_indices("summon")
            .find(|(at, verb)| head[at + verb.len()..].starts_with(char::is_whitespace))?;
        let (lead, rest) = head.split_at(at + verb.len());
        let mut words = rest.split_whitespace();
        let id = words.next().filter(|id| Kind::named(id).is_ok())?;
        Some(Self { lead, id, place: words.collect::<Vec<_>>().join(" "), data })
    }
}

impl Source {
    pub fn read(&self) -> Result<Pasted> {
        read_pasted(&self.text, self.origin)
    }

    /// The text of a top-level tag's value.
    pub fn tag(&self, key: &str) -> Option<&str> {
        top_level(split_data(&self.text).1, key)
    }

    /// A tag's number. As in the game, `true` is 1.
    pub fn number(&self, key: &str) -> Option<f64> {
        self.tag(key).and_then(|value| if value == "true" { Some(1.0) } else { tagged_number(value).ok() })
    }

    pub fn is_summon(&self) -> bool {
        Summon::of(&self.text).is_some()
    }

    /// Whether its position depends on the origin.
    pub fn is_relative(&self) -> bool {
        read_pasted(&self.text, None).is_err() && read_pasted(&self.text, Some(DVec3::ZERO)).is_ok()
    }

    /// A `/summon` command with this motion. Of a pasted one, everything that still holds stays as it was written.
    pub fn summoning(&self, version: Version, kind: Kind, position: DVec3, motion: DVec3) -> Self {
        let plain = summon_command(version, kind, position, motion);
        let mut new = Summon::of(&plain).expect("this is a /summon command");
        let motion = top_level(new.data, "Motion").expect("it has a Motion");
        let data = match Summon::of(&self.text) {
            Some(old) => {
                new.lead = old.lead;
                if new.id.strip_prefix("minecraft:") == Some(old.id) {
                    new.id = old.id;
                }
                if self.read().is_ok_and(|pasted| pasted.position == position) {
                    // The game takes tags only after a position.
                    new.place = if old.place.is_empty() { "~ ~ ~".into() } else { old.place };
                }
                old.data.to_owned()
            }
            None => {
                let tags = INHERITED.iter().filter_map(|key| Some(format!("{key}:{}", self.tag(key)?)));
                format!("{{{}}}", tags.collect::<Vec<_>>().join(","))
            }
        };
        let text = format!("{} {} {} {}", new.lead, new.id, new.place, with_motion(&data, motion));
        Self { text, origin: self.origin }
    }
}

fn with_motion(data: &str, motion: &str) -> String {
    let tags = entries(data).0;
    match (tags.iter().find(|(key, _)| *key == "Motion"), tags.last()) {
        (Some((_, old)), _) => format!("{}{motion}{}", &data[..old.start], &data[old.end..]),
        (None, Some((_, last))) => format!("{},Motion:{motion}{}", &data[..last.end], &data[last.end..]),
        (None, None) => format!("{{Motion:{motion}}}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::dvec3;

    fn given_back(text: &str, kind: &str, position: DVec3) -> String {
        let source = Source { text: text.into(), origin: Some(dvec3(0.5, 64.0, 0.5)) };
        source.summoning(Version::NEWEST, Kind::named(kind).unwrap(), position, DVec3::X).text
    }

    #[test]
    fn only_the_motion_of_a_command_changes() {
        for (before, after) in [
            (r#"/summon item 0 65 0 {Item:{id:"minecraft:diamond",count:1}"#, "}"),
            ("execute as @e[scores={a=1}] at @s run summon minecraft:item ~ ~1 ~ {Tags:['a,}', b]", " }"),
        ] {
            let command = given_back(&format!("{before}{after}"), "item", dvec3(0.5, 65.0, 0.5));
            assert_eq!(command, format!("{before},Motion:[1.0d,0.0d,0.0d]{after}"));
        }
        assert_eq!(
            given_back("/summon pig ~ ~ ~ {Passengers:[{Motion:[]}], Motion: [0d,9d,0d], Tags:[a]}", "pig", DVec3::Y),
            "/summon pig 0.0 1.0 0.0 {Passengers:[{Motion:[]}], Motion: [1.0d,0.0d,0.0d], Tags:[a]}"
        );
        assert_eq!(
            given_back("/summon tnt", "tnt", dvec3(0.5, 64.0, 0.5)),
            "/summon tnt ~ ~ ~ {Motion:[1.0d,0.0d,0.0d]}"
        );
    }

    #[test]
    fn entity_data_passes_on_only_what_changes_a_flight() {
        assert_eq!(
            given_back("TNT has the following entity data: {Air: 300s, fuse: 60s, Pos: [0d, 1d, 0d]}", "tnt", DVec3::Y),
            "/summon minecraft:tnt 0.0 1.0 0.0 {fuse:60s,Motion:[1.0d,0.0d,0.0d]}"
        );
    }

    #[test]
    fn a_command_that_is_cut_short_is_refused() {
        let error = read_pasted(r#"/summon item 0 0 0 {Item:{id:"stone"}"#, None).unwrap_err();
        assert!(error.message.contains("cut short"));
    }
}
