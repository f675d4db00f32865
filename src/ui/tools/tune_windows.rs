//! The entity file's editor, and the diff that comes before a save.

use bevy_egui::egui::{self, Context, Id, RichText, ScrollArea, TextEdit, Ui, Window};

use super::tune::{Tune, file_name};
use crate::ui::bench::Bench;
use crate::ui::saving::Purpose;
use crate::ui::session::Session;
use crate::ui::settings::Settings;
use crate::ui::widgets::{ACCENT, BAD, GOOD, problem};

const EDITOR: &str = "entity text";

impl Tune {
    /// Returns a file dialog to open.
    pub fn windows(&mut self, context: &Context, session: &mut Session, settings: &Settings) -> Option<Purpose> {
        self.editor(context, session);
        self.diff(context, session, settings)
    }

    pub fn is_typed_in(&self, context: &Context) -> bool {
        self.shows_editor && context.memory(|memory| memory.has_focus(Id::new(EDITOR)))
    }

    fn editor(&mut self, context: &Context, session: &mut Session) {
        let Some(bench) = &mut self.bench else { return };
        Window::new("Entity file")
            .open(&mut self.shows_editor)
            .default_pos([310.0, 36.0])
            .default_size([420.0, 330.0])
            .show(context, |ui| {
                bench.error.iter().for_each(|error| problem(ui, error));
                ScrollArea::both().id_salt("text").auto_shrink(false).show(ui, |ui| {
                    ui.horizontal_top(|ui| text(ui, session, bench, &mut self.line));
                });
            });
    }

    fn diff(&mut self, context: &Context, session: &mut Session, settings: &Settings) -> Option<Purpose> {
        let (bench, known) = (self.bench.as_mut()?, self.reviewing.as_mut()?);
        known.take_if(|(revision, _)| *revision != bench.revision);
        let others = known
            .get_or_insert_with(|| (bench.revision, bench.saved.also_changed_in(&bench.file, bench.variant)))
            .1
            .clone();
        let (mut open, mut wanted, mut saved) = (true, None, false);
        Window::new("Save these changes?")
            .open(&mut open)
            .collapsible(false)
            .default_pos([320.0, 60.0])
            .default_width(560.0)
            .show(context, |ui| {
                (!bench.is_edited()).then(|| ui.label("Nothing has changed."));
                ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for line in
                        bench.file.edited_sources().map(|source| source.diff()).collect::<String>().lines().take(400)
                    {
                        let ink = [('+', GOOD), ('-', BAD)]
                            .into_iter()
                            .find(|(mark, _)| line.starts_with(*mark))
                            .map_or(ui.visuals().weak_text_color(), |(_, ink)| ink);
                        ui.add(egui::Label::new(RichText::new(line).monospace().color(ink)).wrap());
                    }
                });
                ui.separator();
                if let Some(others) = others {
                    ui.colored_label(ACCENT, format!("Careful: {others}."));
                    ui.button("Change this variant alone")
                        .on_hover_text("Moves the changed parameters into ByType rows. Your other edits stay.")
                        .clicked()
                        .then(|| bench.keep_to_variant(session));
                }
                bench
                    .file
                    .other_files_edited()
                    .into_iter()
                    .for_each(|notice| _ = ui.colored_label(ACCENT, format!("Careful: {notice}.")));
                let broken = bench.has_broken_text();
                broken.then(|| problem(ui, "The text in the editor has a mistake. Fix it before saving."));
                ui.horizontal_wrapped(|ui| {
                    let writable = bench.file.edited_sources().all(|source| source.path.is_some());
                    let save = ui.add_enabled(writable && !broken, egui::Button::new("Save"));
                    let save = if writable {
                        save
                    } else {
                        save.on_disabled_hover_text("A file in a zip, or a built-in one, is read-only.")
                    };
                    saved = save.clicked() && session.report(bench.file.save()).is_some();
                    for (button, name, text) in copies(bench) {
                        if ui.button(button).clicked() {
                            wanted = Some(Purpose::SaveText(name, text.to_owned()));
                        }
                    }
                    if ui
                        .add_enabled(!broken, egui::Button::new("Export as a patch…"))
                        .on_hover_text("For the game's own creatures and other people's mods.")
                        .clicked()
                    {
                        bench.file.patch_order_notice().into_iter().for_each(|notice| session.say(notice));
                        wanted = session.report(bench.file.to_patch()).map(|patch| {
                            Purpose::SaveText(format!("{}-physics.json", bench.subject.entity.code), patch)
                        });
                    }
                });
            });
        let one_file = copies(bench).len() == 1;
        if saved {
            session.say(format!("Saved {}", bench.file.source().label));
            self.load(session, settings, false);
        }
        self.reviewing.take_if(|_| !open || saved || (wanted.is_some() && one_file));
        wanted
    }
}

/// A button, a file name and a text for each file that holds edits, so that a parent's or a patch's are not left out.
fn copies(bench: &Bench) -> Vec<(String, String, &str)> {
    let others: Vec<_> = bench.file.sources[1..].iter().filter(|source| source.is_edited()).collect();
    if others.is_empty() {
        return vec![("Save a copy…".into(), format!("{}.json", bench.subject.entity.code), &bench.text)];
    }
    let own = bench.file.source();
    let own = (bench.text != *own.saved_text).then_some((own, &bench.text));
    let all = own.into_iter().chain(others.into_iter().map(|source| (source, &source.text)));
    all.map(|(source, text)| {
        let name = file_name(&source.label);
        (format!("Save a copy of {name}…"), name.to_owned(), text.as_str())
    })
    .collect()
}

/// The text with its line numbers, and a band behind the `marked` line.
fn text(ui: &mut Ui, session: &mut Session, bench: &mut Bench, marked: &mut Option<(usize, bool)>) {
    let numbers: String = (1..=bench.text.lines().count() + 1).map(|line| format!("{line:4}\n")).collect();
    ui.add(egui::Label::new(RichText::new(numbers).monospace().weak()).extend());
    // The editor knows only LF, so a CRLF file gets its line ends back after each change.
    let crlf = bench.text.contains("\r\n") && bench.text.matches('\n').count() == bench.text.matches("\r\n").count();
    let mut shown = if crlf { bench.text.replace("\r\n", "\n") } else { bench.text.clone() };
    let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
        let font = egui::TextStyle::Monospace.resolve(ui.style());
        ui.painter().layout_no_wrap(text.as_str().to_owned(), font, ui.visuals().text_color())
    };
    let field = TextEdit::multiline(&mut shown).id(Id::new(EDITOR)).code_editor().margin(0);
    let field = field.desired_width(f32::INFINITY).layouter(&mut layouter).show(ui);
    if let Some((line, scrolls)) = marked
        && let Some(row) = field.galley.rows.get(line.saturating_sub(1))
    {
        let row = row.rect().translate(field.galley_pos.to_vec2());
        let band = egui::Rect::from_x_y_ranges(ui.clip_rect().x_range(), row.y_range());
        ui.painter().rect_filled(band, 0.0, ACCENT.gamma_multiply(0.2));
        // A window's first frame only finds its size.
        if ui.is_visible() && std::mem::take(scrolls) {
            ui.scroll_to_rect_animation(band, Some(egui::Align::Center), egui::style::ScrollAnimation::none());
        }
    }
    if field.response.changed() {
        *marked = None;
        bench.typed(session, if crlf { shown.replace('\n', "\r\n") } else { shown });
    }
}
