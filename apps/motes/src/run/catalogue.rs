//! Catalogues of the last state: its clumps, and its orbits.

use std::path::Path;

use crate::files::formats::{Kind, Layout};
use crate::files::{Output, write_atomically};
use crate::measure::Clump;
use crate::{Column, Elements, Error, Rules, State, measure};

/// Writes [clumps](crate::measure::clumps) as CSV, one row a clump. An orbit that does not exist is `NaN`.
///
/// # Errors
///
/// If the extension is another, or the file cannot be written. It then holds what it held before.
pub fn write_clumps(path: impl AsRef<Path>, clumps: &[Clump]) -> Result<(), Error> {
    let path = path.as_ref();
    let names = "id bodies mass radius x y z vx vy vz distance semi_major_axis eccentricity inclination";
    let fields = names.split(' ').map(|name| (name, Kind::F64)).collect();
    let layout = Layout { fields, format: Output::Csv.format(path)? };
    let row = |clump: &Clump| {
        let orbit = clump
            .orbit
            .map_or([f64::NAN; 4], |o| [o.distance, o.semi_major_axis, o.eccentricity, o.inclination]);
        let size = [clump.id.into(), clump.bodies as f64, clump.mass, clump.radius];
        size.into_iter().chain(clump.position.to_array()).chain(clump.velocity.to_array()).chain(orbit)
    };
    write_atomically(path, |out| {
        out.write_all(&layout.head(0))?;
        layout.write_rows(out, clumps.iter().map(row))
    })
}

/// Writes each body's [elements](measure::elements) as CSV, which a group with a `primary` can read. A body that has
/// no orbit has no row.
pub(super) fn write_elements(path: &Path, state: &State, rules: &Rules<'_>) -> Result<(), Error> {
    let columns = [vec![Column::Mass, Column::Radius], Column::used_by(state.each_body())].concat();
    let fields = ["id"]
        .into_iter()
        .chain(Elements::NAMES)
        .chain(columns.iter().map(|column| column.name()))
        .map(|name| (name, Kind::F64))
        .collect();
    let layout = Layout { fields, format: Output::Csv.format(path)? };
    let primary = measure::central_mass(state, rules);
    let rows = state.each_body().filter_map(|body| {
        Some(
            [body.id.into()]
                .into_iter()
                .chain(primary?.orbit_of(&body)?.to_array())
                .chain(columns.iter().map(move |column| column.get(&body))),
        )
    });
    write_atomically(path, |out| {
        out.write_all(&layout.head(0))?;
        layout.write_rows(out, rows)
    })
}
