//! The numbers of the selected body.

use eframe::egui::Ui;
use motes::Column;

use super::declared;
use crate::stage::Stage;
use crate::theme;
use crate::worker::{Edit, Link};

pub fn show(ui: &mut Ui, stage: &mut Stage, link: &mut Link) {
    let Some(old) = stage.selected.and_then(|id| stage.body(id)).copied() else { return };
    let (id, mut new) = (old.id, old);
    ui.separator();
    ui.horizontal(|ui| {
        ui.colored_label(
            theme::GREEN,
            format!("Body {id}, at a speed of {}", theme::figures(old.velocity.length())),
        );
        if ui.button("Remove").clicked() {
            stage.make(link, Edit::Remove(id));
        }
    });
    declared::columns(ui, "body", &mut new, &stage.scale);
    for &column in Column::ALL.iter().filter(|column| column.get(&new) != column.get(&old)) {
        stage.make(link, Edit::Set { id, column, value: column.get(&new) });
    }
}
