//! The Build tool: placing and removing blocks, the tape measure, and true collision boxes.

use bevy_egui::egui::{self, PointerButton, Ui};

use crate::arena::{BlockState, SIDES, block_names};
use crate::math::{Aabb, DVec3, IVec3, cell, cells, facing};
use crate::scenario::{Edit, Fill};
use crate::ui::session::Session;
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{choice, colour, form, hint, row, section, words};
use crate::view::{Colour, Sketch, block_colour};

const COMMON: &str = "stone grass_block oak_planks oak_slab oak_stairs ice packed_ice slime_block honey_block soul_sand snow dirt_path \
    ladder oak_fence cobblestone_wall glass glass_pane oak_trapdoor cobweb hay_block water lava";
/// In a larger fill, blocks are left as they are written.
const MAX_JOINED: i64 = 30_000;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Place,
    Box,
    Pick,
    Tape,
}

pub struct Build {
    mode: Mode,
    /// As a fill spells it.
    block: String,
    search: String,
    faces_view: bool,
    /// A box's first corner.
    corner: Option<IVec3>,
    tape: Vec<DVec3>,
    pub shows_boxes: bool,
}

impl Default for Build {
    fn default() -> Self {
        Self {
            mode: Mode::Place,
            block: "stone".into(),
            search: String::new(),
            faces_view: true,
            corner: None,
            tape: Vec::new(),
            shows_boxes: false,
        }
    }
}

impl Build {
    fn state(&self) -> Option<BlockState> {
        BlockState::parse(&self.block, std::iter::empty()).ok()
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            let modes = [(Mode::Place, "Place"), (Mode::Box, "Fill a box"), (Mode::Pick, "Pick"), (Mode::Tape, "Tape")];
            modes.into_iter().for_each(|(mode, name)| {
                _ = ui.selectable_value(&mut self.mode, mode, name).clicked().then(|| self.corner = None)
            });
        });
        ui.checkbox(&mut self.shows_boxes, "Show true collision boxes (B)");
        match (self.mode, &self.tape[..]) {
            (Mode::Tape, [a, b]) => hint(ui, format!("{:.3} blocks: {:.3}", a.distance(*b), *b - *a)),
            (Mode::Tape, _) => hint(ui, "Click two points."),
            (Mode::Box, _) => hint(ui, "Click two corners to fill, or right click them to clear."),
            _ => {}
        }
        section(ui, &words(self.block.split('[').next().unwrap_or_default()));
        if let Some(state) = self.state() {
            form(ui, "state", |ui| {
                // These are set by joining.
                let joined =
                    |key: &str| SIDES.iter().any(|(side, _)| *side == key) || matches!(key, "shape" | "up" | "powered");
                for (key, values) in
                    state.properties().filter(|(key, _)| !(joined(key) || (*key == "facing" && self.faces_view)))
                {
                    let mut value = state.get(key).unwrap_or_default();
                    if row(ui, key, "", |ui| choice(ui, key, &mut value, values, |value| (*value).to_owned())) {
                        self.block = state.with(key, value).unwrap_or(state).to_string();
                    }
                }
            });
            state
                .get("facing")
                .is_some()
                .then(|| ui.checkbox(&mut self.faces_view, "Face by the view, as in the game"));
        }
        ui.add(
            egui::TextEdit::singleline(&mut self.search).hint_text("Search every block").desired_width(f32::INFINITY),
        );
        let wanted = self.search.trim().to_lowercase().replace(' ', "_");
        let own = session.timeline.scenario.spec.arena.blocks.keys().map(String::as_str);
        let all: Vec<&str> = if wanted.is_empty() {
            COMMON.split(' ').chain(own).collect()
        } else {
            block_names().map(|name| -> &str { name }).chain(own).collect()
        };
        for pair in all.into_iter().filter(|name| name.contains(&wanted)).take(120).collect::<Vec<_>>().chunks(2) {
            ui.columns(2, |columns| {
                for (ui, name) in columns.iter_mut().zip(pair) {
                    let swatch = egui::RichText::new("■").color(colour(block_colour(name)));
                    if ui
                        .add(
                            egui::Button::selectable(self.block.split('[').next() == Some(name), (swatch, words(name)))
                                .truncate(),
                        )
                        .clicked()
                    {
                        self.block = (*name).to_owned();
                    }
                }
            });
        }
    }

    fn spelling(&self, session: &Session, normal: IVec3) -> String {
        let Some(state) = self.state().filter(|_| self.faces_view) else { return self.block.clone() };
        let ahead =
            if state.name() == "ladder" && normal.y == 0 { normal.as_dvec3() } else { facing(session.camera.yaw, 0.0) };
        let side = SIDES.into_iter().max_by(|a, b| a.1.as_dvec3().dot(ahead).total_cmp(&b.1.as_dvec3().dot(ahead)));
        side.and_then(|(name, _)| state.with("facing", name)).unwrap_or(state).to_string()
    }

    pub fn in_scene(&mut self, session: &mut Session, pointer: Option<Pointer>, sketch: &mut Sketch) {
        let hit = pointer.and_then(|pointer| Some((pointer, pointer.hit?)));
        if self.mode == Mode::Tape {
            return self.measure(pointer, sketch);
        }
        let Some((pointer, hit)) = hit else { return };
        let (removing, boxed) =
            (pointer.click == Some(PointerButton::Secondary), self.mode == Mode::Box || pointer.shift);
        let at = if removing || self.mode == Mode::Pick { hit.cell } else { hit.cell + hit.normal };
        let from = self.corner.filter(|_| boxed).unwrap_or(at);
        let bounds = Aabb { min: from.min(at).as_dvec3(), max: (from.max(at) + 1).as_dvec3() };
        sketch.outline(bounds.grow(0.005), Colour::WHITE);
        (from != at).then(|| {
            sketch.label(
                bounds.centre(),
                format!("{} × {} × {}", bounds.size().x, bounds.size().y, bounds.size().z),
                Colour::WHITE,
            )
        });
        match pointer.click {
            None => {}
            Some(button) if button == PointerButton::Middle || self.mode == Mode::Pick => {
                (self.block, self.mode) = (session.timeline.sim.arena().block(hit.cell).name.to_string(), Mode::Place);
            }
            Some(_) if boxed && self.corner.is_none() => self.corner = Some(at),
            Some(_) => {
                self.corner = None;
                fill(session, from, at, if removing { "air".into() } else { self.spelling(session, hit.normal) });
            }
        }
    }

    fn measure(&mut self, pointer: Option<Pointer>, sketch: &mut Sketch) {
        let point = pointer.and_then(|pointer| pointer.point()).map(|point| (point * 16.0).round() / 16.0);
        if pointer.is_some_and(|pointer| pointer.is_click()) {
            self.tape.truncate(self.tape.len() % 2);
            self.tape.extend(point);
        }
        if let (Some(&from), Some(to)) = (self.tape.first(), self.tape.get(1).copied().or(point)) {
            sketch.path([from, to], 7.0, Colour::GOLD);
            sketch.label((from + to) / 2.0, format!("{:.3} blocks", from.distance(to)), Colour::GOLD);
        }
    }

    /// Those of bodies, and of the blocks near the mouse that are not whole cubes.
    pub fn draw_boxes(&self, session: &Session, pointer: Option<Pointer>, sketch: &mut Sketch) {
        if !self.shows_boxes {
            return;
        }
        let (sim, centre) = (
            &session.timeline.sim,
            cell(pointer.and_then(|pointer| pointer.point()).unwrap_or(session.camera.focus.into())),
        );
        sim.unordered()
            .take(300)
            .for_each(|body| sketch.outline(body.state.hitbox.at(session.drawn_at(&body)), Colour::GOLD));
        sim.arena().solids(centre - 8, centre + 8, |at, block| {
            let shown = !block.is(crate::arena::Flags::FULL_CUBE) || at == centre - IVec3::Y;
            block
                .boxes
                .iter()
                .filter(|_| shown)
                .for_each(|part| sketch.outline(part.shift(at.as_dvec3()).grow(0.003), Colour::CYAN));
        });
    }
}

/// Fills a box, then lets what is in and round it join up, as one thing to undo.
pub fn fill(session: &mut Session, a: IVec3, b: IVec3, block: String) {
    session.edit(Edit::Fill(Fill::new(a, b, block)));
    let (low, high) = (a.min(b) - 1, a.max(b) + 1);
    if (high - low).as_i64vec3().element_product() >= MAX_JOINED {
        return;
    }
    // Twice, because a stair's new shape can give a fence a face to join.
    for _ in 0..2 {
        let arena = session.timeline.sim.arena();
        let join = |at| Some(Edit::Fill(Fill::new(at, at, arena.joined(at)?.to_string())));
        let result = session.timeline.edit_all(cells(low, high).filter_map(join).collect());
        session.report(result);
    }
}
