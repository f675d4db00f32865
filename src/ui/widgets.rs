//! The look, and small widgets that several panels use.

use std::hash::Hash;

use bevy_egui::egui::{self, Color32, ComboBox, Response, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark};

use crate::math::rounded;
use crate::minecraft::rules::Version;
use crate::scenario::Game;
use crate::view::Colour;
use crate::vintage_story::parameter::Parameter;
use crate::vintage_story::rules::Rules;

pub const ACCENT: Color32 = Color32::from_rgb(255, 200, 69);
pub const BAD: Color32 = Color32::from_rgb(255, 128, 116);
pub const GOOD: Color32 = Color32::from_rgb(132, 226, 150);

pub fn style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        let (visuals, rgb) = (&mut style.visuals, Color32::from_rgb);
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (rgb(27, 31, 40), rgb(33, 38, 49), rgb(17, 20, 27));
        (visuals.selection.bg_fill, visuals.selection.stroke.color, visuals.slider_trailing_fill) =
            (rgb(46, 104, 176), Color32::WHITE, true);
        visuals.widgets.noninteractive.fg_stroke.color = rgb(208, 214, 224);
        visuals.widgets.inactive.fg_stroke.color = rgb(226, 231, 240);
        (visuals.widgets.inactive.weak_bg_fill, visuals.widgets.inactive.bg_fill) = (rgb(49, 56, 71), rgb(49, 56, 71));
        (visuals.widgets.hovered.weak_bg_fill, visuals.widgets.hovered.bg_fill) = (rgb(66, 76, 96), rgb(66, 76, 96));
        visuals.weak_text_color = Some(rgb(146, 155, 172));
        (style.spacing.item_spacing, style.spacing.button_padding, style.spacing.slider_width) =
            ([6.0, 5.0].into(), [6.0, 2.0].into(), 104.0);
        style.interaction.selectable_labels = false;
    });
}

pub fn colour(Colour([red, green, blue, opacity]): Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}

pub fn scroll(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(ui.clip_rect().width() - 16.0);
        contents(ui);
    });
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title).color(ACCENT));
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).weak()).wrap());
}

pub fn problem(ui: &mut Ui, text: impl ToString) {
    ui.add(egui::Label::new(RichText::new(text.to_string()).color(BAD)).wrap());
}

pub fn form(ui: &mut Ui, id: impl Hash, rows: impl FnOnce(&mut Ui)) {
    egui::Grid::new(id).num_columns(2).show(ui, rows);
}

/// A row of a [`form`].
pub fn row<R>(ui: &mut Ui, name: &str, help: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let label = ui.label(name);
    if !help.is_empty() {
        label.on_hover_text(help);
    }
    let result = ui.horizontal(contents).inner;
    ui.end_row();
    result
}

/// Says whether the choice changed.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    id: impl Hash,
    value: &mut T,
    options: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> String,
) -> bool {
    let list =
        ComboBox::from_id_salt(id).width(168.0).height(420.0).truncate().selected_text(name(value)).show_ui(ui, |ui| {
            options.into_iter().fold(false, |changed, option| {
                let text = name(&option);
                ui.selectable_value(value, option, text).changed() | changed
            })
        });
    list.inner.unwrap_or(false)
}

/// `ender_pearl` as `ender pearl`.
pub fn words(id: &str) -> String {
    id.replace('_', " ")
}

pub fn game_name(game: &Game) -> String {
    match game {
        Game::Minecraft(version) => format!("Minecraft {version}"),
        Game::VintageStory(Rules::WIKI) => "Vintage Story, by its wiki".into(),
        Game::VintageStory(_) => "Vintage Story 1.22".into(),
    }
}

pub fn games() -> impl Iterator<Item = Game> {
    Version::PROFILES
        .into_iter()
        .rev()
        .map(Game::Minecraft)
        .chain([Game::VINTAGE_STORY, Game::VintageStory(Rules::WIKI)])
}

/// A row of a [`form`]. Returns the slider, and the new value if it moved.
pub fn parameter_row(ui: &mut Ui, parameter: Parameter, mut value: f64) -> (Response, Option<f64>) {
    let (about, before) = (parameter.row(), value);
    ui.spacing_mut().slider_width = 80.0;
    let help = format!("{}\nUnit: {}. Default: {}.", about.help, about.unit, about.default);
    let slider = egui::Slider::new(&mut value, about.usual.clone())
        .clamping(egui::SliderClamping::Never)
        .custom_formatter(|value, _| rounded(value, 4).to_string());
    let label =
        ui.label(about.key.replace("climbAnywhereStep", "…Step")).on_hover_text(format!("{}\n{help}", about.key));
    let response = ui.add(slider).labelled_by(label.id).on_hover_text(help);
    ui.end_row();
    let value = rounded(value.clamp(*about.allowed.start(), *about.allowed.end()), 4);
    let moved = response.changed() && value != before;
    (response, moved.then_some(value))
}

/// A plot that stays put, so that the wheel scrolls the panel.
pub fn plot(id: &str, height: f32) -> egui_plot::Plot<'static> {
    egui_plot::Plot::new(id)
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .y_axis_min_width(24.0)
        .x_grid_spacer(round_marks)
        .custom_x_axes(vec![
            AxisHints::new_x().label_spacing(20.0..=30.0).formatter(|mark, _| rounded(mark.value, 9).to_string()),
        ])
}

/// Marks at 1, 2 or 5 times a power of ten. The library's powers of ten alone leave a narrow plot with one label.
fn round_marks(GridInput { bounds: (low, high), base_step_size }: GridInput) -> Vec<GridMark> {
    // The base is 8 points, and a label needs about 36.
    let least = 4.5 * base_step_size;
    let power = libm::pow(10.0, libm::log10(least).floor());
    let step_size =
        [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power);
    let values = (0..100).map(|count| ((low / step_size).ceil() + f64::from(count)) * step_size);
    values.take_while(|value| *value <= high).map(|value| GridMark { value, step_size }).collect()
}

/// Remembers a result until its inputs change.
pub struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    pub fn get(&mut self, key: K, work: impl FnOnce() -> V) -> &V {
        self.0.take_if(|(known, _)| *known != key);
        &self.0.get_or_insert_with(|| (key, work())).1
    }

    pub fn last(&self) -> Option<&V> {
        self.0.as_ref().map(|(_, value)| value)
    }
}
