//! The names in ParaView's CSV: `Points:0` from Save Data, and `Points_0` from a spreadsheet view.

use super::builder::POSITION;
use crate::Column;

/// What [`renamed`] calls the column that tells frames apart. No cell has this name, as cells are trimmed.
pub(super) const STEP: &str = " TimeStep";

/// An array's name and an axis.
fn component(name: &str) -> Option<(&str, usize)> {
    let (array, axis) = name.rsplit_once([':', '_'])?;
    Some((array, ["0", "1", "2"].iter().position(|&known| known == axis)?))
}

pub(super) fn coordinate(name: &str) -> Option<Column> {
    component(name).filter(|&(array, _)| array.eq_ignore_ascii_case("points")).map(|(_, axis)| POSITION[axis])
}

/// Our names for the columns, if the header is ParaView's. An array that has one of our names already wins.
pub(super) fn renamed(names: &[String]) -> Vec<String> {
    let mut renamed = names.to_vec();
    if !names.iter().any(|name| coordinate(name) == Some(Column::X)) {
        return renamed;
    }
    for (index, name) in names.iter().enumerate() {
        let of_vector =
            || component(name).and_then(|(array, axis)| Column::parse(&format!("{array}{}", POSITION[axis])));
        let is_free = |&column: &Column| !renamed.iter().any(|other| Column::parse(other) == Some(column));
        if let Some(column) = coordinate(name).or_else(of_vector).filter(is_free) {
            renamed[index] = column.name().into();
        } else if name == "TimeStep" {
            renamed[index] = STEP.into();
        } else if ["Time", "Point ID"].contains(&name.as_str()) || name.ends_with("_Magnitude") {
            renamed[index] = "_".into();
        }
    }
    renamed
}
