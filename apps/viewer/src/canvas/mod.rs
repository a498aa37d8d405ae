//! The part of the window that shows the world, and takes the cursor.

mod build;
mod curvy;
mod gesture;
mod instruments;
mod legend;
mod pen;
mod scenery;
mod structures;
mod study;

use eframe::egui::{Align2, Color32, CursorIcon, Pos2, Sense, Stroke, Ui, vec2};

use self::pen::Pen;
use crate::camera::WHOLE;
use crate::render::{Renderer, Subject};
use crate::stage::Stage;
use crate::theme;
use crate::tool::{Gesture, Tool};
use crate::worker::{Held, Link};

pub fn show(ui: &mut Ui, stage: &mut Stage, link: &mut Link, renderer: &mut Renderer) {
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
    let response = response.accessible_name("World");
    stage.camera.set_rect(response.rect);
    gesture::follow(ui, &response, stage, link);

    let (pen, cursor) = (Pen { painter, camera: stage.camera }, response.hover_pos());
    let mut captions = vec![vec![(hint(ui, stage), theme::FAINT)]];
    if stage.choices.tool == Tool::Study && stage.is_curvy() {
        captions.extend(study::show(&pen, stage).map(|words| vec![(words.into(), theme::AMBER)]));
    } else {
        scenery::beneath(&pen, stage);
        captions.extend(
            [structures::pyramid(&pen, stage), structures::bins(&pen, stage, cursor)].into_iter().flatten(),
        );
        curvy::circles(&pen, stage);
        bodies(ui, &pen, stage, renderer);
        scenery::attractors(&pen, stage);
        captions.extend(structures::hash(&pen, stage, cursor));
        if let Some(at) = response.interact_pointer_pos().or(cursor) {
            show_hand(ui, &pen, stage, at);
        }
        stage
            .selected
            .and_then(|id| stage.body(id))
            .into_iter()
            .for_each(|body| pen.highlight(body.into(), theme::GREEN));
        instruments::arrows(ui, &pen, stage);
        instruments::voltmeter(ui, &pen, stage);
        instruments::clock(ui, &pen, stage);
        legend::show(ui, &pen, stage);
        stage.collision.iter().for_each(|collision| curvy::collision(&pen, collision));
    }
    captions.iter().fold(response.rect.left_bottom() + vec2(14.0, -12.0), |at, words| {
        Pos2::new(at.x, pen.label(ui, (Align2::LEFT_BOTTOM, at), words).top() - 6.0)
    });
}

fn bodies(ui: &Ui, pen: &Pen, stage: &Stage, renderer: &mut Renderer) {
    let Stage { shown, camera, view, scales, .. } = stage;
    // A solid that was drawn ahead would seem to pierce what is about to stop it.
    let lead = if scales.has_boxes { 0.0 } else { stage.pace.lead(shown.step) * shown.settings.dt };
    let pixels_per_point = ui.pixels_per_point();
    let texture = renderer.draw(Subject { shown, camera, view, scales, pixels_per_point, lead });
    pen.painter.image(texture, camera.rect, WHOLE, Color32::WHITE);
    if stage.is_small()
        && matches!(view.colour, motes::picture::Colouring::Density | motes::picture::Colouring::Charge)
    {
        instruments::neutral_pairs(pen, stage, pixels_per_point);
    }
}

/// What the cursor can do.
fn hint(ui: &Ui, stage: &Stage) -> String {
    let more = match stage.camera.flat {
        _ if theme::is_narrow(ui) || stage.choices.tool == Tool::Study => "",
        _ if ui.input(|input| input.has_touch_screen()) => "  ·  two fingers pan and zoom",
        true => "  ·  right-drag to pan  ·  scroll to zoom",
        false => "  ·  right-drag to orbit, with Shift to pan  ·  scroll to zoom",
    };
    [stage.choices.tool.hint(), more].concat()
}

/// Shows what a drag is doing, or would do.
fn show_hand(ui: &Ui, pen: &Pen, stage: &Stage, at: Pos2) {
    let (tool, faint, line) =
        (stage.choices.tool, theme::INK.gamma_multiply(0.35), Stroke::new(2.0, theme::INK));
    match (stage.gesture, tool) {
        (Some(Gesture::Pan | Gesture::Orbit | Gesture::Pinch), _) => {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing)
        }
        (Some(Gesture::Draw(start)), Tool::Body) => {
            pen.outline((&build::new_body(stage, start)).into(), faint, theme::INK);
            pen.arrow(vec![pen.camera.screen(start), at], line);
        }
        (Some(Gesture::Draw(start)), Tool::Wall) => {
            pen.painter.line_segment([pen.camera.screen(start), at], line);
        }
        (Some(Gesture::Draw(start)), _) => {
            pen.outline(build::shape(stage, start, at).into(), faint, theme::INK)
        }
        (Some(Gesture::Aim(id)), Tool::Shoot) => curvy::aim(pen, stage, id, at),
        (Some(Gesture::Aim(id)), _) => stage
            .body(id)
            .into_iter()
            .for_each(|body| pen.arrow(vec![pen.camera.screen(body.position), at], line)),
        (gesture, _) if tool.is_brush() => {
            pen.painter.circle_stroke(
                at,
                stage.choices.brush_radius,
                (1.5, gesture.map_or(faint, |_| theme::INK)),
            );
        }
        (Some(_), _) => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
        (None, Tool::Move | Tool::Throw | Tool::Shoot) => {
            let Some((gesture, outline)) = stage.is_small().then(|| gesture::handle(stage, at)).flatten()
            else {
                return;
            };
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
            let (Gesture::Carry(Held::Conductor(index), _) | Gesture::Place(Held::Conductor(index), _)) =
                gesture
            else {
                return pen.highlight(outline, theme::INK);
            };
            let piece = stage.shown.welds.iter().filter(|piece| piece.contains(&index)).flatten();
            for metal in piece.filter_map(|&index| stage.settings.conductors.get(index)) {
                pen.outline(
                    metal.shape_at(stage.shown.step, stage.settings.dt).into(),
                    faint.gamma_multiply(0.3),
                    theme::INK,
                );
            }
        }
        (None, _) => ui.ctx().set_cursor_icon(CursorIcon::Crosshair),
    }
}
