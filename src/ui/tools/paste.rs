//! Rows that take coordinates, commands and entity data from the clipboard.

use std::cell::Cell;

use bevy_egui::egui::{DragValue, TextEdit, Ui};

use crate::arena::MAX_COORDINATE;
use crate::math::{DVec3, rounded};
use crate::text::{Pasted, Source, read_pasted};
use crate::ui::session::Session;
use crate::ui::widgets::row;

/// Three fields, any of which takes all three numbers. `part` picks them from a command or entity data.
fn fields(ui: &mut Ui, vector: &mut DVec3, speed: f64, part: fn(Pasted) -> DVec3) {
    let whole = Cell::new(None);
    for axis in 0..3 {
        let parse = |text: &str| {
            whole.set(read_pasted(text, None).ok().map(part));
            whole.get().map(|whole| whole[axis]).or_else(|| text.trim().replace('−', "-").parse().ok())
        };
        let field = DragValue::new(&mut vector[axis])
            .speed(speed)
            .range(-MAX_COORDINATE..=MAX_COORDINATE)
            .custom_formatter(|value, _| rounded(value, 3).to_string())
            .custom_parser(parse);
        ui.add(field).on_hover_text(format!("{}, or paste all three", ["x", "y", "z"][axis]));
        *vector = whole.take().unwrap_or(*vector);
    }
}

pub fn place_row(ui: &mut Ui, name: &str, help: &str, place: &mut DVec3) {
    row(ui, name, help, |ui| fields(ui, place, 0.1, |pasted| pasted.position));
}

pub fn motion_row(ui: &mut Ui, name: &str, help: &str, motion: &mut DVec3) {
    row(ui, name, help, |ui| motion_fields(ui, motion));
}

pub fn motion_fields(ui: &mut Ui, motion: &mut DVec3) {
    fields(ui, motion, 0.02, |pasted| pasted.velocity.unwrap_or(pasted.position));
}

/// Says that pasted tags are in use, and lets them be dropped.
pub fn tags_row(ui: &mut Ui, source: &mut Source) {
    row(ui, "Tags", "", |ui| {
        ui.label("as pasted").on_hover_text(&source.text);
        ui.button("Forget them").clicked().then(|| *source = Source::default());
    });
}

/// A row that reads pasted text on Enter, for the row above it.
#[derive(Clone, Default, PartialEq)]
pub struct PasteBox {
    text: String,
    /// The last paste's origin, and the position that it gave.
    last: Option<(DVec3, DVec3)>,
}

impl PasteBox {
    /// `~` counts from `place`, which is called `name`. If a paste put it there, `~` counts from where it did then.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, name: &str, place: DVec3) -> Option<(Pasted, Source)> {
        let origin = self.last.filter(|(_, given)| *given == place).map_or(place, |(origin, _)| origin);
        let shown = origin.map(|along| rounded(along, 3));
        let field = TextEdit::singleline(&mut self.text).hint_text("x y z, /summon, F3+C, /data").desired_width(176.0);
        let help = format!("Paste and press Enter. ~ counts from {shown}.");
        if !row(ui, "or paste", &help, |ui| ui.add(field)).lost_focus() || self.text.trim().is_empty() {
            return None;
        }
        let source = Source { text: self.text.clone(), origin: Some(origin) };
        let pasted = session.report(source.read())?;
        pasted.notices.iter().for_each(|notice| session.say(notice));
        source.is_relative().then(|| session.say(format!("~ counts from {shown}, where {name} was.")));
        self.text.clear();
        self.moved(origin, pasted.position);
        Some((pasted, source))
    }

    /// Notes that the pasted text gives `position` from `origin`.
    pub fn moved(&mut self, origin: DVec3, position: DVec3) {
        self.last = Some((origin, position));
    }
}
