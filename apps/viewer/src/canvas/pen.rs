//! Draws things of the world with the window's painter.

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, TextFormat, Ui, Vec2,
    WidgetInfo, accesskit::Role, vec2,
};
use motes::glam::DVec3;

use crate::camera::Camera;
use crate::shapes::Outline;
use crate::theme;

/// In a label, this word is a patch of its colour.
pub const SWATCH: &str = "\u{a0}\u{a0}\u{a0}\u{a0}";

pub struct Pen {
    pub painter: Painter,
    pub camera: Camera,
}

impl Pen {
    /// A box in three dimensions is drawn as its edges.
    pub fn outline(&self, outline: Outline, fill: Color32, edge: Color32) {
        let (bounds, stroke) = (self.camera.bounds(outline), Stroke::new(1.0, edge));
        if !bounds.intersects(self.painter.clip_rect()) {
            return;
        }
        if outline.half == DVec3::ZERO {
            self.painter.circle(bounds.center(), 0.5 * bounds.width(), fill, stroke);
        } else if self.camera.flat {
            let seen = bounds.intersect(self.painter.clip_rect().expand(4.0));
            self.painter.rect(seen, 0.0, fill, stroke, StrokeKind::Middle);
        } else {
            let signs = |code: usize| {
                DVec3::from_array([1, 2, 4].map(|bit| if code & bit == 0 { -1.0 } else { 1.0 }))
            };
            let corners: [Pos2; 8] =
                std::array::from_fn(|code| self.camera.screen(outline.center + outline.half * signs(code)));
            for (code, bit) in
                (0..8).flat_map(|code| [1, 2, 4].map(|bit| (code, bit))).filter(|(code, bit)| code & bit == 0)
            {
                self.painter.line_segment([corners[code], corners[code | bit]], stroke);
            }
        }
    }

    pub fn highlight(&self, outline: Outline, colour: Color32) {
        let (bounds, stroke) = (self.camera.bounds(outline), Stroke::new(1.5, colour));
        if outline.half == DVec3::ZERO {
            self.painter.circle_stroke(bounds.center(), (0.5 * bounds.width() + 3.0).max(9.0), stroke);
        } else {
            self.painter.rect_stroke(bounds.expand(2.0), 2.0, stroke, StrokeKind::Outside);
        }
    }

    /// A line with a head at its last point.
    pub fn arrow(&self, points: Vec<Pos2>, stroke: Stroke) {
        let [.., before, tip] = points[..] else { return };
        let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let back = (before - tip).normalized() * (2.5 + 3.0 * stroke.width).min(0.45 * length);
        if back != Vec2::ZERO {
            self.painter
                .line(vec![tip + back + 0.55 * back.rot90(), tip, tip + back - 0.55 * back.rot90()], stroke);
            self.painter.line(points, stroke);
        }
    }

    /// Words on a dark ground, with one corner at a place. Returns where they are.
    pub fn label(&self, ui: &Ui, (corner, at): (Align2, Pos2), words: &[(String, Color32)]) -> Rect {
        let mut job = LayoutJob::default();
        job.wrap.max_width = self.camera.rect.width() - 28.0;
        for (text, colour) in words {
            let background = if text == SWATCH { *colour } else { Color32::TRANSPARENT };
            job.append(
                text,
                0.0,
                TextFormat { background, ..TextFormat::simple(FontId::proportional(13.0), *colour) },
            );
        }
        let galley = self.painter.layout_job(job);
        let rect = corner.anchor_size(at, galley.size());
        let ground = rect.expand2(vec2(6.0, 3.0));
        self.painter.rect_filled(ground, 5.0, theme::GROUND.gamma_multiply(0.8));
        let info = || WidgetInfo::labeled(Role::Label, true, galley.text());
        ui.interact(ground, ui.make_persistent_id((galley.text(), at.x as i32, at.y as i32)), Sense::hover())
            .widget_info(info);
        self.painter.galley(rect.min, galley, theme::FAINT);
        ground
    }
}
