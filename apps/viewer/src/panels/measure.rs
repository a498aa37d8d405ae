//! Arrows, and plots of the energy and of one body.

use eframe::egui::Ui;
use motes::Column;

use super::choose;
use crate::plot::{self, Series};
use crate::stage::Stage;
use crate::theme::{self, heading};

pub fn show(ui: &mut Ui, stage: &mut Stage) {
    let dt = stage.settings.dt;
    let series = |name, colour, value: fn(&[f64; 3]) -> f64| {
        let points = stage.history.iter().map(|(step, values)| [*step as f64 * dt, value(values)]).collect();
        Series { name, colour, points }
    };
    heading(ui, "Energy");
    let energies = [
        series("kinetic", theme::AMBER, |values| values[0]),
        series("potential", theme::BLUE, |values| values[1]),
        series("total", theme::INK, |values| values[0] + values[1]),
    ];
    plot::show(ui, &energies, 130.0);
    if stage.scales.largest_radius > 0.0 && stage.state().bodies.len() > 100 {
        plot::show(ui, &[series("clumps", theme::GREEN, |values| values[2])], 76.0);
    }

    heading(ui, "Arrows");
    ui.checkbox(&mut stage.choices.velocities, "Velocities, while up to 30 bodies move");
    ui.checkbox(&mut stage.choices.forces, "Each force on the selected body");

    let Some(id) = stage.selected else {
        ui.weak("Tap a body with the Move tool, to see its forces and to plot its numbers.");
        return;
    };
    heading(ui, &format!("Body {id}"));
    let columns = [Column::X, Column::Y, Column::Z, Column::Vx, Column::Vy, Column::Vz];
    let columns = columns.into_iter().filter(|column| column.exists_in(stage.scale.dimensions));
    let options = [(None, "speed")].into_iter().chain(columns.map(|column| (Some(column), column.name())));
    ui.horizontal_wrapped(|ui| choose(ui, &mut stage.choices.plotted, options));
    let column = stage.choices.plotted;
    let point = |(step, body): &(u64, motes::Body)| {
        [*step as f64 * dt, column.map_or(body.velocity.length(), |column| column.get(body))]
    };
    let (name, points) = (column.map_or("speed", Column::name), stage.track.iter().map(point).collect());
    plot::show(ui, &[Series { name, colour: theme::GREEN, points }], 110.0);
}
