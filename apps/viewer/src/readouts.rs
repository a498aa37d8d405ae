//! Plots, and the numbers of one body.

use eframe::egui::{self, Align2, Color32, FontId, Rangef, Sense, Stroke, Ui, pos2, remap, vec2};
use motes::Body;
use motes::glam::DVec3;

use crate::theme::{self, figures};

/// One column of the history against its first, with the latest value and the range.
pub fn plot(ui: &mut Ui, name: &str, history: &[[f64; 3]], column: usize, colour: Color32) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 66.0), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 5.0, theme::GROUND);
    let inner = rect.shrink2(vec2(8.0, 5.0));
    painter.text(inner.left_top(), Align2::LEFT_TOP, name, FontId::proportional(12.0), theme::FAINT);
    let points = || history.iter().filter(|point| point[column].is_finite());
    let Some(last) = points().next_back() else { return };
    let written = |value: f64| if column == 2 { theme::grouped(value as u64) } else { figures(value) };
    painter.text(
        inner.right_top(),
        Align2::RIGHT_TOP,
        written(last[column]),
        FontId::monospace(12.0),
        colour,
    );

    let span = |column: usize| {
        points().fold([last[column]; 2], |[low, high], p| [low.min(p[column]), high.max(p[column])])
    };
    let ([first, end], [low, high]) = (span(0), span(column));
    // Rounding is not magnified into a drama.
    let half = (0.5 * (high - low)).max(1e-3 * high.abs()).max(f64::MIN_POSITIVE);
    let heights = Rangef::new(inner.bottom(), inner.top() + 18.0);
    let place = |point: &[f64; 3]| {
        let across = ((point[0] - first) / (end - first).max(1.0)) as f32;
        let up = ((point[column] - 0.5 * (low + high)) / half) as f32;
        pos2(inner.left() + across * inner.width(), remap(up, -1.0..=1.0, heights))
    };
    painter.line(points().map(place).collect(), Stroke::new(1.5, colour));
    painter.circle_filled(place(last), 2.5, colour);
    response.on_hover_text(format!("From {} to {}, in steps {first} to {end}", written(low), written(high)));
}

pub fn body(ui: &mut Ui, body: &Body, dimensions: usize) {
    let vector = |value: DVec3| {
        value.to_array()[..dimensions].iter().map(|&part| format!("{:>10}", figures(part))).collect()
    };
    let number = |value: f64| format!("{:>10}", figures(value));
    let optional = [("radius", body.radius), ("charge", body.charge), ("turn rate", body.turn)];
    let rows: [(_, String); 4] = [
        ("position", vector(body.position)),
        ("velocity", vector(body.velocity)),
        ("speed", number(body.velocity.length())),
        ("mass", number(body.mass)),
    ];
    egui::Grid::new("body").min_row_height(14.0).spacing([8.0, 2.0]).show(ui, |ui| {
        let present = optional
            .into_iter()
            .filter(|&(_, value)| value != 0.0)
            .map(|(name, value)| (name, number(value)));
        for (name, value) in rows.into_iter().chain(present) {
            ui.weak(name);
            ui.monospace(value);
            ui.end_row();
        }
    });
}
