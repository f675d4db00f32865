//! The Aim tool: both arcs to a target, the odds, and the smooth curve beside the true path.

use bevy_egui::egui::{self, Ui};
use egui_plot::{Line, Points};

use super::paste::{PasteBox, motion_fields, place_row};
use super::weapon::Weapon;
use crate::error::Result;
use crate::math::{Aabb, DVec3, facing, horizontal_squared, rounded};
use crate::scenario::Species;
use crate::solve::aim::{Aimer, Solution};
use crate::solve::continuous::Curve;
use crate::solve::flight::Ground;
use crate::solve::shot::OPEN_AIR;
use crate::solve::spread::{Cloud, spread};
use crate::ui::session::{Blocks, Session};
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{Memo, colour, form, hint, plot, problem, row, section};
use crate::view::{Colour, Sketch};

const ARC_COLOURS: [Colour; 2] = [Colour::GREEN, Colour::CYAN];

/// Each solution with its path, or why there is none.
type Arcs = std::result::Result<Vec<(Solution, Vec<DVec3>)>, String>;

/// A thousand shots along one arc, at a box.
struct Odds {
    arc: usize,
    target: Aabb,
    cloud: Cloud,
}

#[derive(Default)]
pub struct Aim {
    /// The point, and its velocity in the weapon's game's unit.
    target: Option<(DVec3, DVec3)>,
    arcs: Memo<(Weapon, DVec3, DVec3, Blocks), Arcs>,
    pasted: PasteBox,
    odds: Option<Odds>,
    shows_curve: bool,
}

fn solve(weapon: &Weapon, (target, velocity): (DVec3, DVec3), session: &Session) -> Arcs {
    let arena = session.timeline.sim.arena();
    let aimer = weapon.shot().and_then(Aimer::new).map_err(|error| error.to_string())?.in_arena(arena);
    let with_path = |solution: Solution| {
        let path = aimer
            .shot
            .path(solution.yaw, solution.pitch, arena, 1e4)
            .0
            .into_iter()
            .take(solution.ticks as usize + 1)
            .collect();
        (solution, path)
    };
    let arcs: Vec<_> = aimer.aim(target, velocity).into_iter().map(with_path).collect();
    if arcs.is_empty() { Err(aimer.why_not(target)) } else { Ok(arcs) }
}

/// The true path in open air and the smooth curve at the same ticks, as range and height.
fn curves(weapon: &Weapon) -> Result<[Vec<[f64; 2]>; 2]> {
    let shot = weapon.shot()?;
    let (curve, path) = (Curve::of(&shot, weapon.pitch)?, shot.path(weapon.yaw, weapon.pitch, &OPEN_AIR, 1.6).0);
    let stepped = path.iter().map(|point| [horizontal_squared(*point - path[0]).sqrt(), point.y]);
    Ok([stepped.collect(), (0..path.len()).map(|tick| curve.at(tick as f64)).collect()])
}

impl Aim {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, weapon: &mut Weapon) {
        let ahead = (weapon.from + facing(weapon.yaw, 0.0) * 15.0 + DVec3::Y).map(|along| rounded(along, 1));
        let (mut target, mut velocity) = self.target.unwrap_or((ahead, DVec3::ZERO));
        form(ui, "aim", |ui| {
            weapon.choose(ui);
            weapon.place(ui, session);
            weapon.game.is_minecraft().then(|| {
                row(ui, "moving", "The shooter's velocity, in blocks per tick.", |ui| {
                    motion_fields(ui, &mut weapon.moving)
                })
            });
            place_row(ui, "Target", "The point to hit. Click a block or a mob to move it.", &mut target);
            target =
                self.pasted.show(ui, session, "the shooter", weapon.from).map_or(target, |(pasted, _)| pasted.position);
            row(ui, "moving", weapon.game.unit(), |ui| motion_fields(ui, &mut velocity));
        });
        self.target = Some((target, velocity));
        section(ui, "Arcs");
        self.show_arcs(ui, session, weapon, (target, velocity));
        if weapon.game.is_minecraft() {
            self.shows_curve = egui::CollapsingHeader::new("The smooth formula")
                .show(ui, |ui| smooth(ui, weapon))
                .body_returned
                .is_some();
        }
    }

    fn show_arcs(&mut self, ui: &mut Ui, session: &mut Session, weapon: &mut Weapon, target: (DVec3, DVec3)) {
        let key = (Weapon { yaw: 0.0, pitch: 0.0, ..weapon.clone() }, target.0, target.1, session.blocks());
        let arcs = self.arcs.get(key, || {
            self.odds = None;
            solve(weapon, target, session)
        });
        for (solution, _) in arcs.iter().flatten() {
            let Solution { arc, yaw, pitch, ticks, miss, blocked_by } = solution;
            ui.colored_label(
                colour(ARC_COLOURS[*arc as usize]),
                format!("{}: yaw {yaw:.3}°, pitch {pitch:.3}°", arc.name()),
            )
            .on_hover_text("F3 degrees: negative pitch is up.");
            match blocked_by {
                Some(obstacle) => problem(ui, obstacle),
                None => hint(ui, format!("{ticks} ticks; flown, it passes {miss:.4} blocks from the target")),
            }
            ui.horizontal(|ui| {
                let fire = ui.button(format!("Fire {}", arc.name())).clicked();
                let odds = weapon.game.is_minecraft()
                    && ui
                        .button("Odds")
                        .on_hover_text("1,000 seeded shots with the game's spread, at a player-sized box.")
                        .clicked();
                (fire || odds).then(|| (weapon.yaw, weapon.pitch) = (*yaw, *pitch));
                fire.then(|| weapon.fire(session));
                if odds {
                    let ground = Ground { arena: Some(session.timeline.sim.arena().clone()), floor: None };
                    let target = target_box(target.0 + target.1 * f64::from(*ticks));
                    let shot =
                        weapon.shot().and_then(|shot| shot.with(|launch| launch.inaccuracy = weapon.inaccuracy()));
                    let cloud = session.report(shot.and_then(|shot| spread(&shot, target, &ground, (1000, 0), |_| {})));
                    self.odds = cloud.map(|cloud| Odds { arc: *arc as usize, target, cloud });
                }
            });
            if let Some(odds) = self.odds.as_ref().filter(|odds| odds.arc == *arc as usize) {
                let at = "a player's box (0.6 × 1.8) centred on the target";
                ui.add(
                    egui::Label::new(format!("On the {} arc, at {at}, {}.", arc.name(), odds.cloud.describe())).wrap(),
                );
            }
        }
        arcs.as_ref().err().into_iter().for_each(|why| problem(ui, why));
    }

    pub fn in_scene(
        &mut self,
        session: &mut Session,
        pointer: Option<Pointer>,
        weapon: &mut Weapon,
        sketch: &mut Sketch,
    ) {
        self.target = weapon.take_click(session, pointer).or(self.target);
        weapon.draw_shooter(sketch);
        if let Some((target, _)) = self.target {
            sketch.dot(target, 9.0, Colour::RED);
            self.odds.iter().for_each(|odds| sketch.outline(odds.target, Colour::WHITE));
        }
        for (solution, path) in self.arcs.last().into_iter().flatten().flatten() {
            sketch.path(path.iter().copied(), 3.0, ARC_COLOURS[solution.arc as usize]);
            solution.blocked_by.iter().for_each(|block| {
                sketch.outline(Aabb::CUBE.shift(block.cell.map(f64::from).into()).grow(0.02), Colour::RED)
            });
        }
        for landing in self.odds.iter().flat_map(|odds| &odds.cloud.landings) {
            sketch.dot(landing.point, 3.0, if landing.hit { Colour::GREEN } else { Colour::RED });
        }
        let (Ok([stepped, smooth]), Ok(shot), true) = (curves(weapon), weapon.shot(), self.shows_curve) else { return };
        let start = shot.fire(weapon.yaw, weapon.pitch).0;
        for (points, dots, ink) in [(stepped, 3.0, Colour::GOLD), (smooth, 0.0, Colour::VIOLET)] {
            sketch.path(
                points.into_iter().map(|[range, y]| (start + facing(weapon.yaw, 0.0) * range).with_y(y)),
                dots,
                ink,
            );
        }
    }
}

fn target_box(centre: DVec3) -> Aabb {
    Aabb::standing(centre - DVec3::Y * 0.9, 0.6, 1.8)
}

fn smooth(ui: &mut Ui, weapon: &mut Weapon) {
    form(ui, "angles", |ui| weapon.angles(ui));
    weapon.customise(ui);
    let Ok([stepped, smooth]) = curves(weapon) else { return };
    let gaps = stepped.iter().zip(&smooth).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]));
    ui.label(format!("By tick {}, the two are up to {:.3} blocks apart.", stepped.len() - 1, gaps.fold(0.0, f64::max)));
    if let Ok((curve, Species::Projectile { projectile, .. })) =
        weapon.shot().and_then(|shot| Ok((Curve::of(&shot, weapon.pitch)?, shot.species)))
    {
        let ([x, y], [smooth_x, smooth_y]) = (curve.stepped(projectile.order, 20), curve.at(20.0));
        hint(
            ui,
            format!(
                "At tick 20, the exact closed form gives ({x:.3}, {y:.3}) and the formula ({smooth_x:.3}, {smooth_y:.3})."
            ),
        );
    }
    plot("curves", 150.0).legend(egui_plot::Legend::default()).show(ui, |plot| {
        plot.line(Line::new("formula", smooth).color(colour(Colour::VIOLET)));
        plot.points(Points::new("ticks", stepped).radius(1.5_f32).color(colour(Colour::GOLD)));
    });
}
