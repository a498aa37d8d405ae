//! The Barnes-Hut tree (the pyramid), the spatial hash and the bins of swept AABBs, drawn over the world.

use eframe::egui::{Color32, Pos2, Rect, StrokeKind, Vec2, vec2};
use motes::glam::DVec3;
use motes::structures::{Bins, Cell, HashSearch};
use motes::{Collisions, Force};

use super::{Pen, gesture};
use crate::shapes::Outline;
use crate::stage::Stage;
use crate::theme::{self, AMBER, BLUE, FAINT, GREEN, RED, grouped};
use crate::tool::Gesture;
use crate::worker::{self, Held};

/// The most cells of one kind that are drawn.
const MOST_CELLS: usize = 6000;
/// The side of the magnified view of small hash cells, in points.
const LOUPE: f32 = 190.0;
/// One step's sweep is rarely longer than a solid is wide, so this many are shown.
const SWEPT_STEPS: f64 = 100.0;

type Caption = Vec<(String, Color32)>;

fn outline(cell: &Cell) -> Outline {
    Outline::between(cell.min, cell.max)
}

pub fn pyramid(pen: &Pen, stage: &Stage) -> Option<Caption> {
    let deepest = stage.shown.cells.iter().map(|cell| cell.level).max()?;
    let least = if pen.camera.flat { 18.0 } else { 70.0 };
    let outline = |cell: &worker::Cell| Outline::between(cell.corners[0].into(), cell.corners[1].into());
    let seen = |cell: &&worker::Cell| {
        let bounds = pen.camera.bounds(outline(cell));
        cell.level <= stage.choices.pyramid_depth
            && bounds.size().max_elem() > least
            && bounds.intersects(pen.camera.rect)
    };
    let mut cells: Vec<_> = stage.shown.cells.iter().filter(seen).collect();
    cells.sort_by_key(|cell| cell.level);
    let strength = if pen.camera.flat { 0.55 } else { 0.3 };
    for cell in cells.into_iter().take(MOST_CELLS).rev() {
        pen.outline(
            outline(cell),
            Color32::TRANSPARENT,
            BLUE.gamma_multiply(strength * 0.92f32.powi(cell.level as i32).max(0.4)),
        );
    }
    let bodies = stage.state().bodies.len();
    let used = |force: &Force| matches!(force, Force::Mutual(law) if law.solver.uses_pyramid(bodies));
    let aside =
        if stage.settings.forces.iter().any(used) { "" } else { "  ·  this world sums every pair instead" };
    let count = grouped(stage.shown.cells.len() as u64);
    Some(vec![
        (format!("Cells in the pyramid: {count}, down to depth {deepest}"), BLUE),
        (aside.into(), FAINT),
    ])
}

pub fn hash(pen: &Pen, stage: &Stage, cursor: Option<Pos2>) -> Option<Caption> {
    let (state, bits) = (stage.state(), stage.choices.hash.then_some(stage.choices.table_bits)?);
    let Some(cursor) = cursor else {
        return Some(vec![("Point at the bodies to search the hash there".into(), GREEN)]);
    };
    // In three dimensions, the depth is that of the body under the cursor.
    let under = (!pen.camera.flat).then(|| gesture::pick(stage, cursor, |_| true)).flatten();
    let point = pen.camera.world(cursor, under.map_or(pen.camera.center, |body| body.position));
    let search = HashSearch::new(state, point, bits);
    let side = outline(search.cells.last()?).half.x * 2.0;

    for cell in search.unrelated.iter().take(MOST_CELLS) {
        let bounds = pen.camera.bounds(outline(cell));
        let shown = Rect::from_center_size(bounds.center(), bounds.size().max(Vec2::splat(7.0)));
        pen.painter.rect(
            shown,
            0.0,
            AMBER.gamma_multiply(0.12),
            (1.0, AMBER.gamma_multiply(0.8)),
            StrokeKind::Middle,
        );
    }
    let mark = |pen: &Pen, indices: &[usize], colour| {
        for body in indices.iter().take(MOST_CELLS).map(|&index| &state.bodies[index]) {
            let radius = ((body.radius * pen.camera.scale) as f32).max(1.6);
            pen.painter.circle_filled(pen.camera.screen(body.position), radius, colour);
        }
    };
    let near = |pen: &Pen| {
        search.cells.iter().for_each(|cell| {
            pen.outline(outline(cell), GREEN.gamma_multiply(0.12), GREEN.gamma_multiply(0.7))
        });
        mark(pen, &search.neighbours, GREEN);
    };
    mark(pen, &search.impostors, RED);
    near(pen);
    if side * pen.camera.scale < 10.0 {
        let rect = Rect::from_min_size(pen.camera.rect.min + vec2(14.0, 44.0), Vec2::splat(LOUPE));
        pen.painter.line_segment([rect.clamp(cursor), cursor], (1.0, GREEN.gamma_multiply(0.5)));
        pen.painter.rect(rect, 6.0, theme::GROUND, (1.0, theme::WALL), StrokeKind::Outside);
        let camera = pen.camera.loupe(point, f64::from(LOUPE) / (7.0 * side), rect);
        let loupe = Pen { painter: pen.painter.with_clip_rect(rect), camera };
        let around = |&index: &usize| (state.bodies[index].position - point).abs().max_element() < 4.0 * side;
        mark(&loupe, &(0..state.bodies.len()).filter(around).collect::<Vec<_>>(), theme::WALL);
        near(&loupe);
    }
    let count = |items: usize| grouped(items as u64);
    Some(vec![
        (
            format!(
                "Cells searched: {}  ·  neighbours in them: {}",
                search.cells.len(),
                count(search.neighbours.len())
            ),
            GREEN,
        ),
        (format!("  ·  unrelated cells in the same buckets: {}", count(search.unrelated.len())), AMBER),
        (format!("  ·  impostors in them: {}", count(search.impostors.len())), RED),
    ])
}

/// Of the solid that is held, pointed at or watched.
pub fn bins(pen: &Pen, stage: &Stage, cursor: Option<Pos2>) -> Option<Caption> {
    let Some(Collisions::Solid(solids)) = stage.settings.collisions.filter(|_| stage.choices.bins) else {
        return None;
    };
    let is_solid = |body: &motes::Body| body.half != DVec3::ZERO;
    let held = if let Some(Gesture::Carry(Held::Body(id), _)) = stage.gesture { Some(id) } else { None };
    let fastest = || {
        let solids = stage.state().bodies.iter().filter(|body| is_solid(body));
        solids.max_by(|a, b| a.velocity.length().total_cmp(&b.velocity.length()))
    };
    let solid = (held.and_then(|id| stage.body(id)))
        .or_else(|| gesture::pick(stage, cursor?, is_solid))
        .or_else(|| stage.body(stage.selected?).filter(|body| is_solid(body)))
        .or_else(fastest)?;
    let leap = solid.velocity.length() * stage.settings.dt;
    let steps = (3.0 * solids.bin / leap).floor().clamp(1.0, SWEPT_STEPS);
    let bins = Bins::new(solid, &solids, stage.state().dimensions, steps * stage.settings.dt);
    for (cells, colour) in [(&bins.swept, AMBER), (&bins.spanned, GREEN)] {
        cells.iter().take(MOST_CELLS).for_each(|cell| {
            pen.outline(outline(cell), colour.gamma_multiply(0.16), colour.gamma_multiply(0.6))
        });
    }
    let side = outline(bins.spanned.first()?).half.x * 2.0;
    Some(vec![
        (format!("Bins of side {side} that solid {} spans: {}", solid.id, bins.spanned.len()), GREEN),
        (
            format!(
                "  ·  more that it sweeps in {}: {}",
                if steps > 1.0 { format!("{steps} steps") } else { "one step".into() },
                bins.swept.len()
            ),
            AMBER,
        ),
        ("  ·  point at another".into(), FAINT),
    ])
}
