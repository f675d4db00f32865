//! The middle of the window: what the mouse points at, the frame's sketch, and the text over it.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Align2, Color32, FontId, PointerButton, Pos2, Rect, Ui};

use super::Workspace;
use super::session::Session;
use super::widgets::colour;
use crate::arena::BlockHit;
use crate::body::BodyId;
use crate::math::{DVec3, IVec3, cell, rounded};
use crate::view::scene::Scene;
use crate::view::{Colour, Sketch, camera};

/// What is under the mouse.
#[derive(Clone, Copy)]
pub struct Pointer {
    /// The block, or else the plane y = 0.
    pub hit: Option<BlockHit>,
    /// A body in front of it.
    pub body: Option<BodyId>,
    pub click: Option<PointerButton>,
    pub shift: bool,
}

impl Pointer {
    pub fn is_click(&self) -> bool {
        self.click == Some(PointerButton::Primary)
    }

    /// The point, short enough to read in a saved file, and never inside the block.
    pub fn point(&self) -> Option<DVec3> {
        self.hit.map(|hit| {
            DVec3::from([0, 1, 2].map(|axis| rounded(hit.point[axis], if hit.normal[axis] == 0 { 2 } else { 5 })))
        })
    }

    /// Where something `width` wide can stand.
    pub fn standing_room(&self, width: f64) -> Option<DVec3> {
        Some(self.point()? + self.hit?.normal.with_y(0).as_dvec3() * (width / 2.0 + 0.05))
    }
}

fn point_at(session: &Session, ui: &Ui, rect: Rect) -> Option<Pointer> {
    let at = ui.input(|input| input.pointer.latest_pos()).filter(|at| rect.shrink(3.0).contains(*at))?;
    if ui.ctx().layer_id_at(at).is_some_and(|layer| layer.order != egui::Order::Background)
        || ui.ctx().egui_is_using_pointer()
        || egui::Popup::is_any_open(ui.ctx())
    {
        return None;
    }
    let (sim, eye, pair) = (&session.timeline.sim, camera::eye(&session.camera), |vector: egui::Vec2| {
        DVec2::new(vector.x.into(), vector.y.into())
    });
    let reach =
        camera::ray(&session.camera, pair(rect.size()), pair(at - rect.min)) * (session.camera.distance * 3.0 + 400.0);
    let on_plane = || {
        let point = (eye - reach * (eye.y / reach.y)).with_y(0.0);
        (eye.y > 0.0 && eye.y + reach.y < 0.0).then(|| BlockHit {
            point,
            cell: cell(point) - IVec3::Y,
            normal: IVec3::Y,
        })
    };
    let hit = sim.arena().cast_outlines(eye, eye + reach).or_else(on_plane);
    let limit = hit.map_or(1.0, |hit| hit.point.distance(eye) / reach.length());
    let crossing = |body: crate::sim::Body| {
        Some((body.state.hitbox.at(session.drawn_at(&body)).grow(0.15).entry(eye, reach, limit)?.0, body.id()))
    };
    let body = sim.unordered().take(50_000).filter_map(crossing).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id);
    let buttons = [PointerButton::Primary, PointerButton::Secondary, PointerButton::Middle];
    let (click, shift) = ui.input(|input| {
        (buttons.into_iter().find(|button| input.pointer.button_clicked(*button)), input.modifiers.shift)
    });
    Some(Pointer { hit, body, click, shift })
}

pub fn show(workspace: &mut Workspace, ui: &mut Ui, sketch: &mut Sketch) {
    let Workspace { session, tools, viewport: rect, .. } = workspace;
    session.aspect = f64::from(rect.aspect_ratio()).clamp(0.1, 10.0);
    let pointer = point_at(session, ui, *rect);
    session.replaying_camera &= !(pointer.is_some()
        && ui.input(|input| input.pointer.is_decidedly_dragging() || input.smooth_scroll_delta.y != 0.0));
    let followed = session.selected().filter(|_| session.following);
    if let Some(focus) =
        followed.map(|body| session.drawn_at(&body) + DVec3::Y * f64::from(body.state.hitbox.height) * 0.9)
    {
        session.camera.focus = focus.into();
    }
    sketch.begin(session.camera);
    tools.in_scene(session, pointer, sketch);
    let tool_labels = sketch.labels.len();
    Scene { hidden: followed_from_inside(session), ..session.scene() }.draw(sketch);
    for (id, shade) in [
        (pointer.and_then(|pointer| pointer.body), Colour::WHITE.faded(0.5)),
        (session.selected().map(|body| body.id()), Colour::WHITE),
    ] {
        let body =
            id.filter(|id| followed_from_inside(session) != Some(*id)).and_then(|id| session.timeline.sim.body(id));
        body.into_iter().for_each(|body| sketch.outline(body.state.hitbox.at(session.drawn_at(&body)), shade));
    }
    write_over(session, tools.hint(), &ui.painter_at(*rect), sketch, tool_labels);
}

fn followed_from_inside(session: &Session) -> Option<BodyId> {
    session.selected().filter(|_| session.following && session.camera.distance < 0.03).map(|body| body.id())
}

/// Where labels overlap, the first `tool_labels` are stacked, and the rest are left out.
fn write_over(session: &mut Session, hint: &str, painter: &egui::Painter, sketch: &Sketch, tool_labels: usize) {
    let (rect, mut taken) = (painter.clip_rect(), Vec::<Rect>::new());
    let mut plate = |at: Pos2, anchor: Align2, text: &str, size: f32, ink: Color32, rows: Option<u8>| {
        let galley = painter.layout(text.to_owned(), FontId::proportional(size), ink, rect.width() * 0.8);
        let wanted = anchor.anchor_size(at, galley.size());
        let raised = |row: u8| wanted.translate(egui::vec2(0.0, -f32::from(row) * (wanted.height() + 5.0)));
        let is_free = |place: &Rect| !taken.iter().any(|other| other.intersects(*place));
        if let Some(place) = rows.map_or(Some(wanted), |rows| (0..rows).map(raised).find(is_free)) {
            painter.rect_filled(
                place.expand2([5.0, 2.0].into()),
                4.0,
                Color32::from_black_alpha(215).gamma_multiply(f32::from(ink.a()) / 255.0),
            );
            painter.galley(place.min, galley, ink);
            taken.push(place);
        }
        wanted.height() + 8.0
    };
    for (number, label) in sketch.labels.iter().enumerate() {
        if let Some(at) =
            camera::project(&sketch.camera, DVec2::new(rect.width().into(), rect.height().into()), label.position)
        {
            plate(
                rect.min + egui::vec2(at.x as f32, at.y as f32),
                Align2::CENTER_BOTTOM,
                &label.text,
                12.0,
                colour(label.colour),
                Some(if number < tool_labels { 8 } else { 1 }),
            );
        }
    }
    if followed_from_inside(session).is_some() {
        painter.circle_filled(rect.center(), 2.0, Color32::WHITE);
    }
    let mut bottom = rect.center_bottom() - egui::vec2(0.0, 8.0);
    bottom.y -= plate(bottom, Align2::CENTER_BOTTOM, hint, 12.5, Color32::from_gray(225), None);
    session
        .scene()
        .caption(&session.captions)
        .into_iter()
        .for_each(|caption| _ = plate(bottom, Align2::CENTER_BOTTOM, &caption, 22.0, Color32::WHITE, None));
    if sketch.every_nth > 1 {
        let thinned = format!("1 body in {} is drawn", sketch.every_nth);
        plate(rect.right_top() + egui::vec2(-14.0, 10.0), Align2::RIGHT_TOP, &thinned, 13.0, Color32::WHITE, None);
    }
}
