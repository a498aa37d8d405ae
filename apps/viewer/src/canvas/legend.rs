//! What the colours mean.

use eframe::egui::{Align2, Color32, Ui, vec2};
use motes::picture::Colouring;

use super::Pen;
use super::pen::SWATCH;
use crate::stage::Stage;
use crate::theme::{self, FAINT, NEGATIVE, NEUTRAL, POSITIVE, figures};

pub fn show(ui: &Ui, pen: &Pen, stage: &Stage) {
    let bodies = &stage.state().bodies;
    let ramp = |low: String, high: String| {
        let steps = theme::RAMP.map(|colour| (SWATCH.into(), colour));
        [&[(low + " ", FAINT)], &steps[..], &[(format!(" {high}"), FAINT)]].concat()
    };
    let range = |name: &str, [low, high]: [f64; 2]| ramp(format!("{name} {}", figures(low)), figures(high));
    let keys = |keys: &[(&str, Color32)]| keys.iter().flat_map(|&(name, colour)| key(name, colour)).collect();
    let some = || bodies.iter().step_by(bodies.len() / 1000 + 1);
    let words: Vec<_> = match stage.view.colour {
        _ if bodies.is_empty() => return,
        Colouring::Speed => range("speed", stage.scales.speeds),
        Colouring::Mass => range("mass", stage.scales.masses),
        Colouring::Spin => keys(&[("anticlockwise", POSITIVE), ("clockwise", NEGATIVE)]),
        Colouring::Clump => vec![("a colour for each clump".into(), FAINT)],
        Colouring::Kind => {
            let kinds: std::collections::BTreeSet<_> = some().map(|body| usize::from(body.kind)).collect();
            let marks = kinds.into_iter().take(8).flat_map(|kind| key(kind, theme::DISTINCT[kind % 8]));
            [("kind ".into(), FAINT)].into_iter().chain(marks).collect()
        }
        Colouring::Charge => keys(&[("+", POSITIVE), ("−", NEGATIVE), ("neutral", NEUTRAL)]),
        _ if some().any(|body| body.charge != 0.0) => keys(&[("positive", POSITIVE), ("negative", NEGATIVE)]),
        _ if stage.scales.has_boxes => return,
        _ => ramp("sparse".into(), "crowded".into()),
    };
    pen.label(ui, (Align2::RIGHT_TOP, pen.camera.rect.right_top() + vec2(-14.0, 12.0)), &words);
}

fn key(name: impl std::fmt::Display, colour: Color32) -> [(String, Color32); 2] {
    [(SWATCH.into(), colour), (format!(" {name}  "), FAINT)]
}
