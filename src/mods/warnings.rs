//! Mistakes that the game does not report.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::fmt;

use super::fields::{code_of, physics_of};
use super::node::{Entry, Node, Span};
use super::tables::plain_key;
use super::{EntityFile, Resolved, Scope, Side, splice};
use crate::error::{Error, Result};
use crate::vintage_story::entity_type::Behavior;
use crate::vintage_story::parameter::{Parameter, Place};

/// The base game's behaviors, as far as they are known.
const BEHAVIORS: &str = "activitydriven aimingaccuracy antlergrowth attachable bodytemperature boss breathe collectitems \
    commandable controlledphysics conversable creaturecarrier deaddecay despawn drunktyping ellipsoidalrepulseagents \
    emotionstates entitystatetags extraskinnable floatupwhenstuck gait goalai grow harvestable health hidewatersurface \
    hunger idleanimations interpolateposition milkable mortallywoundable mouthinventory multiply multiplybase nametag \
    openablecontainer ownable passivephysics passivephysicsmultibox pettable placeblock playerinventory playerphysics \
    playerrevivable repulseagents reviveondeath rideable rideableaccessories ripharvestable ropetieable selectionboxes \
    seraphinventory taskai temporalStabilityAffected tiredness villagerinventory writingsurface";

const ROOT_KEYS: [&str; 12] = [
    "hitboxSize",
    "collisionBoxSize",
    "selectionBoxSize",
    "habitat",
    "canClimb",
    "canClimbAnywhere",
    "climbTouchDistance",
    "knockbackResistance",
    "fallDamageMultiplier",
    "attributes",
    "behaviorConfigs",
    "variantgroups",
];

#[derive(Clone, Debug)]
pub struct Warning {
    pub file: String,
    pub line: usize,
    pub message: String,
    pub fix: String,
    /// False for a notice about this machine or a deliberate choice, which should not fail a mod's CI.
    pub is_mistake: bool,
    repair: Option<Repair>,
}

#[derive(Clone, Debug)]
enum Repair {
    Replace(Span, String),
    Rename(Span, String),
    /// Removes the text, then writes its value where the game reads it.
    Move(Span, Parameter, f64),
    Copy(Side, Parameter, f64),
}

impl Warning {
    pub(super) fn new(span: &Span, message: String, fix: impl fmt::Display) -> Self {
        Self {
            file: span.source.label.clone(),
            line: span.line(),
            message,
            fix: fix.to_string(),
            is_mistake: true,
            repair: None,
        }
    }

    pub(super) fn missing(span: &Span, message: String, fix: &str) -> Self {
        Self { is_mistake: false, ..Self::new(span, message, fix) }
    }

    pub(super) fn of_duplicate(hidden: &Entry, by: &Span) -> Self {
        let message = format!("this `{}` is lost, because the key comes again on line {}", hidden.key, by.line());
        Self::new(&hidden.key_span, message, "join the two into one; the game keeps only the last")
    }

    pub(super) fn of_unread_patch(error: &Error) -> Self {
        Self {
            file: error.file.clone().unwrap_or_default(),
            line: 1,
            message: format!("any patches here are left out, though the game may apply them: {}", error.message),
            fix: error.help.clone().unwrap_or_else(|| "make it readable, or split it into smaller files".into()),
            is_mistake: false,
            repair: None,
        }
    }

    pub fn level(&self) -> &'static str {
        if self.is_mistake { "warning" } else { "note" }
    }

    fn repaired_by(self, repair: Option<Repair>) -> Self {
        Self { repair, ..self }
    }

    pub fn can_be_repaired(&self) -> bool {
        self.repair.is_some()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}: {}\n  fix: {}", self.file, self.line, self.level(), self.message, self.fix)
    }
}

impl EntityFile {
    /// Everything that is wrong for one variant, in line order.
    pub fn warnings(&self, resolved: &Resolved) -> Vec<Warning> {
        let mut review = Review { file: self, resolved, found: self.warnings.clone() };
        review.fields();
        review.behaviors();
        if let Some(behavior) = resolved.entity.behavior {
            review.parameters(behavior);
            review.sides(behavior);
        }
        review.tables(&resolved.root, false);
        tidy(review.found)
    }

    /// The warnings of every variant.
    pub fn all_warnings(&self) -> Vec<Warning> {
        // Most are the same for every variant, so the copies go before they pile up.
        let mut seen = HashSet::new();
        let all = (0..self.variants.len()).flat_map(|variant| self.warnings(&self.resolve(variant)));
        tidy(all.filter(|warning| seen.insert(warning.to_string())).collect())
    }

    /// The file with a warning's one-click fix applied.
    pub fn repair(&self, variant: usize, warning: &Warning) -> Result<Self> {
        match warning.repair.as_ref().ok_or_else(|| Error::new("this has to be fixed by hand"))? {
            Repair::Replace(span, text) => self.with_source(splice::replace(span, text)),
            Repair::Rename(span, word) => self.with_source(splice::replace_word(span, word)),
            Repair::Move(span, parameter, value) => {
                self.with_source(splice::replace(span, ""))?.set(variant, *parameter, *value, Scope::Shared)
            }
            Repair::Copy(side, parameter, value) => self.set_on(*side, variant, *parameter, *value, Scope::Shared),
        }
    }
}

fn tidy(mut warnings: Vec<Warning>) -> Vec<Warning> {
    warnings.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
    warnings.dedup_by(|a, b| (&a.file, a.line, &a.message) == (&b.file, b.line, &b.message));
    warnings
}

/// The known word that `word` is one or two slips away from.
fn misspelt<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let near = known.into_iter().filter(|known| known.len().abs_diff(word.len()) <= 2);
    let slips = near.map(|known| (strsim::damerau_levenshtein(&word, &known.to_lowercase()), known));
    slips.min().filter(|(slips, known)| *slips <= if known.len() > 9 { 2 } else { 1 }).map(|(_, known)| known)
}

struct Review<'a> {
    file: &'a EntityFile,
    resolved: &'a Resolved,
    found: Vec<Warning>,
}

impl Review<'_> {
    fn unread(&mut self, entry: &Entry, fix: String, repair: Option<Repair>) {
        let warning = Warning::new(&entry.key_span, format!("nothing reads `{}`", entry.key), fix);
        self.found.push(warning.repaired_by(repair.filter(|_| splice::whole_entry(entry).is_some())));
    }

    fn rename(&mut self, holder: &Node, entry: &Entry, right: &str) {
        let repair = holder.free(right).is_none().then(|| Repair::Rename(entry.key_span.clone(), right.to_owned()));
        self.unread(entry, format!("the game spells it `{right}`"), repair);
    }

    fn fields(&mut self) {
        let root = &self.resolved.root;
        if let Some((field, wanted)) = &self.resolved.unreadable {
            let message = format!("the game cannot read this `{}`, and so ignores every key after it too", field.key);
            self.found.push(Warning::new(&field.node.span, message, format!("write {wanted}")));
        }
        for entry in root.entries().iter().filter(|entry| plain_key(&entry.key).is_none()) {
            if entry.key.eq_ignore_ascii_case("fallDamage") {
                let off = entry.node.flag() == Some(false) && root.typed("fallDamageMultiplier").is_none();
                let quote = if entry.key_span.text().starts_with('"') { "\"" } else { "" };
                let pair =
                    Span { range: entry.key_span.range.start..entry.node.span.range.end, ..entry.key_span.clone() };
                let repair = match off {
                    true => Some(Repair::Replace(pair, format!("{quote}fallDamageMultiplier{quote}: 0"))),
                    false => splice::whole_entry(entry).map(|span| Repair::Replace(span, String::new())),
                };
                self.unread(
                    entry,
                    "the key is now `fallDamageMultiplier`, where 0 turns fall damage off".into(),
                    repair,
                );
            } else if let Some(right) =
                misspelt(&entry.key, ROOT_KEYS).filter(|right| !right.eq_ignore_ascii_case(&entry.key))
            {
                self.rename(root, entry, right);
            }
        }
    }

    fn behaviors(&mut self) {
        let (root, served) = (&self.resolved.root, self.resolved.behaviors(Side::Server));
        let mut physics = served.iter().filter(|entry| physics_of(entry).is_some());
        if let (Some(first), Some(second)) = (physics.next(), physics.next()) {
            let message = format!(
                "`{}` and `{}` both move this entity; tickfall runs only the first",
                code_of(first),
                code_of(second)
            );
            self.found.push(Warning::new(&second.span, message, "remove one of them"));
        } else if self.resolved.entity.behavior.is_none() {
            let span = root.typed("server").map_or(&root.span, |server| &server.span);
            let foreign =
                served.iter().map(code_of).find(|code| code.contains(':') && code.to_lowercase().contains("physics"));
            self.found.push(match foreign {
                Some(code) => Warning::missing(
                    span,
                    format!("`{code}` is another mod's physics, which tickfall cannot run"),
                    "see that mod",
                ),
                None => {
                    let fix =
                        "add `{ code: \"controlledphysics\" }` or `{ code: \"passivephysics\" }` to server.behaviors";
                    Warning::new(span, "the server has no physics behavior, so nothing moves this entity".into(), fix)
                }
            });
        }
        let mut foreign = Vec::new();
        let has_code = self.file.store.info().1;
        for code in served.iter().chain(self.resolved.behaviors(Side::Client)).filter_map(|entry| entry.free("code")) {
            let word = code.text().unwrap_or_default();
            if word.contains(':') || BEHAVIORS.split(' ').any(|known| known == word) {
                continue;
            }
            let message = format!("the base game has no behavior `{word}`, and skips a code that no mod registers");
            match misspelt(word, BEHAVIORS.split(' ')) {
                Some(right) => {
                    let warning = Warning::new(&code.span, message, format!("did you mean `{right}`?"));
                    self.found.push(warning.repaired_by(Some(Repair::Rename(code.span.clone(), right.to_owned()))));
                }
                None if has_code => foreign.push((&code.span, word)),
                None => self.found.push(Warning::new(
                    &code.span,
                    message,
                    "check the spelling, or depend on the mod that has it",
                )),
            }
        }
        if let Some((span, _)) = foreign.first() {
            let words: std::collections::BTreeSet<&str> = foreign.iter().map(|(_, word)| *word).collect();
            let message = format!("the base game has no behavior {}", Vec::from_iter(words).join(", "));
            self.found.push(Warning::missing(
                span,
                message,
                "make sure that a mod registers each; the game skips the rest",
            ));
        }
    }

    /// Looks in each place where a physics key might be written.
    fn parameters(&mut self, behavior: Behavior) {
        let (resolved, root) = (self.resolved, &self.resolved.root);
        let sides = [Side::Server, Side::Client].map(|side| root.typed(side.key()));
        let attributes = sides.iter().flatten().chain([&root]).filter_map(|holder| holder.typed("attributes"));
        let strays = sides.iter().flatten().copied().chain([root]).chain(attributes);
        let strays = strays.flat_map(|holder| [Some(holder), holder.free("physics")]).flatten();
        let is_read = |holder: &Node| resolved.attributes_physics().is_some_and(|read| std::ptr::eq(read, holder));
        for holder in strays {
            self.keys(behavior, holder, is_read(holder).then_some(Place::AttributesPhysics));
        }
        for holder in [resolved.side, resolved.side.other()].into_iter().filter_map(|side| resolved.entry(side)) {
            self.keys(behavior, holder, Some(Place::BehaviorEntry));
        }
    }

    fn keys(&mut self, behavior: Behavior, holder: &Node, place: Option<Place>) {
        for entry in holder.entries().iter().filter(|entry| plain_key(&entry.key).is_none()) {
            let Some(written) = Parameter::ALL.into_iter().find(|known| known.key().eq_ignore_ascii_case(&entry.key))
            else {
                if entry.key.eq_ignore_ascii_case("collisionYExtra") {
                    self.unread(
                        entry,
                        "remove it".into(),
                        splice::whole_entry(entry).map(|span| Repair::Replace(span, String::new())),
                    );
                } else if let Some(right) = place.and_then(|_| misspelt(&entry.key, Parameter::ALL.map(Parameter::key)))
                {
                    self.rename(holder, entry, right);
                }
                continue;
            };
            let meant = match (written, behavior == Behavior::Passive) {
                (Parameter::AirDragFactor, false) => Parameter::AirDragFallingFactor,
                (Parameter::AirDragFallingFactor, true) => Parameter::AirDragFactor,
                _ => written,
            };
            let (home, key) = (meant.place(behavior), meant.key());
            let old_spelling = behavior == Behavior::Passive && holder.free(key).is_none();
            if place.is_some() && place == home && (meant == written || old_spelling) {
                if entry.node.number().is_none() {
                    let message = format!("`{}` is not a number, so the game uses {}", entry.key, meant.row().default);
                    self.found.push(Warning::new(&entry.node.span, message, "write a plain number, with a point"));
                } else if entry.node.text().is_some_and(|text| text.contains(',')) {
                    let message =
                        format!("the game drops the comma and reads {}", entry.node.number().unwrap_or_default());
                    self.found.push(Warning::new(&entry.node.span, message, "write the number with a point"));
                }
                continue;
            }
            let free = self.resolved.setting(meant, self.resolved.side).is_none();
            let value = entry.node.number().filter(|value| free && meant.check(*value).is_ok());
            let repair = splice::whole_entry(entry).zip(value).filter(|_| home.is_some()).map(|(span, value)| {
                match place == home {
                    true => Repair::Rename(entry.key_span.clone(), key.to_owned()),
                    false => Repair::Move(span, meant, value),
                }
            });
            let place_name = match home {
                Some(Place::BehaviorEntry) => format!("on the {} entry", behavior.code()),
                _ => "under the root's attributes.physics".to_owned(),
            };
            let (message, fix) = match home {
                None => (format!("{} ignores `{}`", behavior.code(), entry.key), "remove it".to_owned()),
                Some(_) if meant != written => (
                    format!("{} ignores `{}` here; the key that it reads is `{key}`", behavior.code(), entry.key),
                    format!("write `{key}` {place_name}"),
                ),
                Some(_) => (
                    format!("the game ignores `{}` here; it belongs {place_name}", entry.key),
                    format!("write it {place_name}"),
                ),
            };
            self.found.push(Warning::new(&entry.key_span, message, fix).repaired_by(repair));
        }
    }

    fn sides(&mut self, behavior: Behavior) {
        let (resolved, side, twin) = (self.resolved, self.resolved.side, self.resolved.side.other());
        let Some(entry) = resolved.entry(twin) else { return };
        for parameter in Parameter::of(behavior) {
            let (used, other) = (resolved.value(parameter, side), resolved.value(parameter, twin));
            if used.to_bits() != other.to_bits() {
                let span = resolved.setting(parameter, twin).map_or(&entry.span, |setting| &setting.key_span);
                let message =
                    format!("{} is {other} on the {} but {used} on the {}", parameter.key(), twin.key(), side.key());
                let warning = Warning::new(
                    span,
                    message,
                    format!("make both {used}; the {}'s value moves the entity", side.key()),
                );
                self.found.push(warning.repaired_by(Some(Repair::Copy(twin, parameter, used))));
            }
        }
    }

    fn tables(&mut self, node: &Node, in_physics: bool) {
        node.items().iter().for_each(|item| self.tables(item, in_physics));
        let keys = LazyCell::new(|| {
            HashSet::<_>::from_iter(node.entries().iter().map(|entry| entry.key.to_ascii_lowercase()))
        });
        let has = |key: &str| keys.contains(&key.to_ascii_lowercase());
        for entry in node.entries() {
            let Some(plain) = plain_key(&entry.key) else {
                self.tables(&entry.node, in_physics || entry.key.eq_ignore_ascii_case("physics"));
                continue;
            };
            let table = self.file.tables.get(&entry.node);
            if let Some(late) = table.unreachable.map(|at| &entry.node.entries()[at]) {
                let message = format!("`{}` comes after `*`, and the first match wins, so it is never used", late.key);
                self.found.push(Warning::new(&late.key_span, message, "put `*` last"));
            }
            let boxes = &ROOT_KEYS[..2];
            let is_box = boxes.iter().any(|key| key.eq_ignore_ascii_case(plain));
            let matters = is_box
                || plain.eq_ignore_ascii_case("behaviors")
                || in_physics
                || Parameter::ALL.iter().any(|known| known.key().eq_ignore_ascii_case(plain));
            let given = has(plain) || (is_box && boxes.iter().any(|key| has(key)));
            // One row for one variant is how a single variant is tuned, so only boxes and lists have to cover all.
            let deliberate = !is_box && table.names_variants;
            if matters && !given && !deliberate {
                let code = &self.resolved.entity.code;
                let message = format!("no pattern in `{}` matches `{code}`, so it gets the default {plain}", entry.key);
                self.found.push(Warning::new(
                    &entry.key_span,
                    message,
                    "add a pattern for it, or end the table with `*`",
                ));
            }
        }
    }
}
