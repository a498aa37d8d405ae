//! Columns and orbital elements that a group gives as arrays. They replace whatever else made its bodies.

use super::document::Node;
use super::orbits;
use crate::check::{Checked, Complaint};
use crate::spread::Stretch;
use crate::{Column, Elements};

pub fn fill(bodies: &mut Stretch<'_>, group: &Node) -> Checked {
    let mut arrays: Vec<_> = group.arrays().collect();
    // Whether a mass may be 0 depends on `tracer`.
    arrays.sort_by_key(|&(name, _)| name == Column::Mass.name());
    for (name, values) in arrays {
        if values.len() != bodies.len() {
            let message =
                format!("it has {} values, and the group has {} bodies", values.len(), bodies.len());
            return Err(Complaint::new(name, message));
        }
        let column = Column::ALL.iter().find(|column| column.name() == name);
        let element = Elements::NAMES.iter().position(|&element| element == name);
        bodies.try_update(|row, body| {
            let value = values[row];
            let refuse = |why: &dyn std::fmt::Display| Complaint::new(name, format!("row {row}: {why}"));
            match (column, element) {
                (Some(column), _) => column.give(body, value).map_err(|why| refuse(&why))?,
                (_, Some(place)) if value.is_finite() => orbits::hold_one(body, place, value),
                (_, Some(_)) => return Err(refuse(&format_args!("must be a finite number, not {value}"))),
                _ => return Err(Complaint::new(name, "this takes one number for the whole group")),
            }
            Ok(())
        })?;
    }
    Ok(())
}
