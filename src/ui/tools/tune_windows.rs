//! The entity file's editor, and the diff that comes before a save.

use bevy_egui::egui::{self, Context, RichText, ScrollArea, TextEdit, Window};

use super::tune::Tune;
use crate::ui::opening::Purpose;
use crate::ui::session::Session;
use crate::ui::settings::Settings;
use crate::ui::widgets::{ACCENT, BAD, GOOD, problem};

impl Tune {
    /// Returns a file dialog to open.
    pub fn windows(&mut self, context: &Context, session: &mut Session, settings: &Settings) -> Option<Purpose> {
        self.editor(context, session);
        self.diff(context, session, settings)
    }

    fn editor(&mut self, context: &Context, session: &mut Session) {
        let Some(bench) = &mut self.bench else { return };
        Window::new("Entity file")
            .open(&mut self.shows_editor)
            .default_pos([310.0, 36.0])
            .default_size([420.0, 330.0])
            .show(context, |ui| {
                bench.error.iter().for_each(|error| problem(ui, error));
                let height = ui.text_style_height(&egui::TextStyle::Monospace);
                let area = self.line.take().into_iter().fold(ScrollArea::both().auto_shrink(false), |area, line| {
                    area.vertical_scroll_offset(line.saturating_sub(4) as f32 * height)
                });
                area.show(ui, |ui| {
                    ui.horizontal_top(|ui| {
                        let numbers: String =
                            (1..=bench.text.lines().count() + 1).map(|line| format!("{line:4}\n")).collect();
                        ui.add(egui::Label::new(RichText::new(numbers).monospace().weak()).extend());
                        // The editor knows only LF, so a CRLF file gets its line ends back after each change.
                        let crlf = bench.text.contains("\r\n")
                            && bench.text.matches('\n').count() == bench.text.matches("\r\n").count();
                        let mut shown = if crlf { bench.text.replace("\r\n", "\n") } else { bench.text.clone() };
                        let mut layouter = |ui: &egui::Ui, text: &dyn egui::TextBuffer, _: f32| {
                            ui.painter().layout_no_wrap(
                                text.as_str().to_owned(),
                                egui::TextStyle::Monospace.resolve(ui.style()),
                                ui.visuals().text_color(),
                            )
                        };
                        if ui
                            .add(
                                TextEdit::multiline(&mut shown)
                                    .code_editor()
                                    .margin(0)
                                    .desired_width(f32::INFINITY)
                                    .layouter(&mut layouter),
                            )
                            .changed()
                        {
                            bench.text = if crlf { shown.replace('\n', "\r\n") } else { shown };
                            bench.typed(session);
                        }
                    });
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
                        .on_hover_text("Starts again from the saved text, with only the parameters changed.")
                        .clicked()
                        .then(|| bench.keep_to_variant(session));
                }
                bench
                    .file
                    .other_files_edited()
                    .into_iter()
                    .for_each(|notice| _ = ui.colored_label(ACCENT, format!("Careful: {notice}.")));
                let broken = bench.text != bench.file.source().text;
                broken.then(|| problem(ui, "The text in the editor has a mistake. Fix it before saving."));
                ui.horizontal(|ui| {
                    let writable = bench.file.edited_sources().all(|source| source.path.is_some());
                    let save = ui
                        .add_enabled(writable && !broken, egui::Button::new("Save"))
                        .on_disabled_hover_text("A file in a zip, or a built-in one, is read-only.");
                    saved = save.clicked() && session.report(bench.file.save()).is_some();
                    if ui.button("Save a copy…").clicked() {
                        wanted =
                            Some(Purpose::SaveText(format!("{}.json", bench.subject.entity.code), bench.text.clone()));
                    }
                    if ui
                        .button("Export as a patch…")
                        .on_hover_text("For the game's own creatures and other people's mods.")
                        .clicked()
                    {
                        wanted = session.report(bench.file.to_patch()).map(|patch| {
                            Purpose::SaveText(format!("{}-physics.json", bench.subject.entity.code), patch)
                        });
                    }
                });
            });
        if saved {
            session.say(format!("Saved {}", bench.file.source().label));
            self.load(session, settings, false);
        }
        self.reviewing.take_if(|_| !open || saved || wanted.is_some());
        wanted
    }
}
