//! The part of the window that shows the world, and takes the cursor.

mod curvy;
mod gesture;
mod pen;
mod scenery;
mod structures;

use eframe::egui::{self, Align2, Color32, CursorIcon, Pos2, Sense, Ui, vec2};
use motes::Force;

use self::pen::Pen;
use crate::camera::WHOLE;
use crate::render::{Renderer, Subject};
use crate::stage::Stage;
use crate::tool::{Gesture, Tool};
use crate::worker::{Link, SMALL_WORLD};
use crate::{readouts, theme};

pub fn show(ui: &mut Ui, stage: &mut Stage, link: &mut Link, renderer: &mut Renderer) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
    let response = response.accessible_name("World");
    stage.camera.set_rect(response.rect);
    gesture::follow(ui, &response, stage, link);

    let (pen, cursor) = (Pen { painter, camera: stage.camera }, response.hover_pos());
    scenery::beneath(&pen, stage);
    let pyramid = structures::pyramid(&pen, stage);
    let bins = structures::bins(&pen, stage, cursor);
    curvy::circles(&pen, stage);
    let Stage { shown, camera, view, scales, .. } = &*stage;
    let texture =
        renderer.draw(Subject { shown, camera, view, scales, pixels_per_point: ui.pixels_per_point() });
    pen.painter.image(texture, response.rect, WHOLE, Color32::WHITE);
    scenery::attractors(&pen, stage);

    let hash = structures::hash(&pen, stage, cursor);
    if let Some(at) = response.interact_pointer_pos().or(cursor) {
        show_hand(ui, &pen, stage, at);
    }
    curvy::collision(&pen, stage);
    selection(ui, &pen, stage);
    pen.caption(ui, 0, &[(hint(stage), theme::FAINT)]);
    (1..)
        .zip([hash, bins, pyramid].into_iter().flatten())
        .for_each(|(line, words)| pen.caption(ui, line, &words));
}

/// What the cursor can do.
fn hint(stage: &Stage) -> String {
    let tool = stage.choices.tool;
    let main = match tool {
        Tool::Stir => "Drag to stir",
        Tool::Shoot => "Drag from a puck to aim, and let go to shoot",
        Tool::Positive | Tool::Negative => "Click to place a charge, or drag to sow them",
        Tool::Box | Tool::Ball => "Drag to draw metal",
        Tool::Move if stage.scales.has_boxes => "Drag any solid",
        Tool::Move if !stage.settings.conductors.is_empty() => "Drag the metal",
        Tool::Move if stage.has(|force| matches!(force, Force::Attractor(_))) => "Drag the bright point",
        Tool::Move if stage.camera.flat => "Drag to pan",
        Tool::Move => "Drag to orbit",
    };
    let click = if tool.sign().is_some() { "" } else { "  ·  click a body to watch it" };
    let right =
        if stage.camera.flat { "right-drag to pan" } else { "right-drag to orbit, with Shift to pan" };
    format!("{main}{click}  ·  {right}  ·  scroll to zoom")
}

/// Shows what a drag is doing, or would do.
fn show_hand(ui: &Ui, pen: &Pen, stage: &Stage, at: Pos2) {
    let (tool, faint) = (stage.choices.tool, theme::INK.gamma_multiply(0.35));
    match &stage.gesture {
        Some(Gesture::Draw(start)) => {
            pen.outline(tool.metal(&stage.camera, *start, at).into(), faint, theme::INK)
        }
        Some(Gesture::Aim(id)) => curvy::aim(pen, stage, *id, at),
        Some(Gesture::Stir) => {
            pen.painter.circle_stroke(at, stage.choices.spoon_radius, (1.5, theme::INK));
        }
        Some(_) => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
        None if tool == Tool::Stir => {
            pen.painter.circle_stroke(at, stage.choices.spoon_radius, (1.0, faint));
        }
        None if matches!(tool, Tool::Move | Tool::Shoot) => {
            let cheap = stage.state().bodies.len() <= SMALL_WORLD;
            if let Some((_, outline)) = cheap.then(|| gesture::handle(stage, at)).flatten() {
                pen.highlight(outline, theme::INK);
                ui.ctx().set_cursor_icon(CursorIcon::Grab);
            }
        }
        None => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
    }
}

fn selection(ui: &Ui, pen: &Pen, stage: &mut Stage) {
    let Some(body) = stage.selected.and_then(|id| gesture::body(stage, id)).copied() else {
        stage.selected = None;
        return;
    };
    pen.highlight((&body).into(), theme::GREEN);
    let corner = pen.camera.rect.right_top() + vec2(-14.0, 14.0);
    egui::Area::new(ui.make_persistent_id("selection"))
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(corner)
        .fade_in(false)
        .show(ui.ctx(), |ui| {
            theme::card(theme::RAISED).show(ui, |ui| {
                ui.colored_label(
                    theme::GREEN,
                    format!("Body {}{}", body.id, if body.fixed { ", fixed" } else { "" }),
                );
                readouts::body(ui, &body, stage.state().dimensions);
            });
        });
}
