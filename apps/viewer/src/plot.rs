//! Small plots against time.

use eframe::egui::{Align2, Color32, FontId, Rangef, RichText, Sense, Stroke, Ui, pos2, remap, vec2};

use crate::theme::{self, figures};

pub struct Series<'a> {
    pub name: &'a str,
    pub colour: Color32,
    /// Times and values.
    pub points: Vec<[f64; 2]>,
}

/// Some series on one scale, under their latest values.
pub fn show(ui: &mut Ui, all: &[Series<'_>], height: f32) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        for Series { name, colour, points } in all {
            let last = points.last().map_or("-".into(), |point| figures(point[1]));
            ui.label(RichText::new(format!("{name}\u{a0}{last}")).color(*colour).size(12.0));
        }
    });
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let (painter, inner) = (ui.painter_at(rect), rect.shrink2(vec2(8.0, 19.0)));
    painter.rect_filled(rect, 5.0, theme::GROUND);
    let finite = |point: &&[f64; 2]| point[1].is_finite();
    let span = |axis: usize| {
        let values = all.iter().flat_map(|series| &series.points).filter(finite).map(|point| point[axis]);
        values
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
    };
    let ([first, end], [low, high]) = (span(0), span(1));
    if low > high {
        return;
    }
    // Rounding is not magnified into a drama.
    let half = (0.5 * (high - low)).max(1e-3 * high.abs()).max(f64::MIN_POSITIVE);
    let place = |&[time, value]: &[f64; 2]| {
        let across = ((time - first) / (end - first).max(f64::MIN_POSITIVE)) as f32;
        let up = ((value - 0.5 * (low + high)) / half) as f32;
        pos2(
            inner.left() + across * inner.width(),
            remap(up, -1.0..=1.0, Rangef::new(inner.bottom(), inner.top())),
        )
    };
    if low < 0.0 && high > 0.0 {
        painter.hline(inner.x_range(), place(&[first, 0.0]).y, (1.0, theme::RAISED));
    }
    for Series { colour, points, .. } in all {
        let line: Vec<_> = points.iter().filter(finite).map(place).collect();
        line.last().map(|&last| painter.circle_filled(last, 2.5, *colour));
        painter.line(line, Stroke::new(1.5, *colour));
    }
    let marks = [
        (Align2::LEFT_TOP, figures(high)),
        (Align2::LEFT_BOTTOM, figures(low)),
        (Align2::RIGHT_BOTTOM, format!("to time {}", figures(end))),
    ];
    for (corner, text) in marks {
        painter.text(
            corner.pos_in_rect(&rect.shrink(4.0)),
            corner,
            text,
            FontId::proportional(10.5),
            theme::FAINT,
        );
    }
}
