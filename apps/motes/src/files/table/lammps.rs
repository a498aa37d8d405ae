//! Text dumps of LAMMPS, in the styles `atom` and `custom`.

use super::atoms::{Form, Frame};
use super::builder::POSITION;
use super::cells::{self, SPACES};
use super::{Builder, frames, number};
use crate::glam::{DAffine3, DVec3};
use crate::{Column, Error};

const ITEM: &str = "ITEM:";
pub(super) const ATOMS: &str = "ITEM: ATOMS";

/// A line that begins with `ITEM:`, and the text from there to the next.
#[derive(Clone, Copy)]
struct Item<'a> {
    title: &'a str,
    body: &'a str,
}

fn items(text: &str) -> impl Iterator<Item = Item<'_>> {
    let mut titles = text.lines().map(str::trim).filter(|line| line.starts_with(ITEM)).peekable();
    std::iter::from_fn(move || {
        let title = titles.next()?;
        let end = titles.peek().map_or(text.len(), |next| cells::offset(text, next));
        Some(Item { title, body: cells::after_lines(&text[cells::offset(text, title)..end], 1) })
    })
}

pub(super) fn read(text: &str, builder: &mut Builder<'_>) -> Result<(), Error> {
    let mut items = items(text);
    let frames = std::iter::from_fn(|| {
        let mut frame = vec![items.next()?];
        while !frame[frame.len() - 1].title.starts_with(ATOMS) {
            let Some(item) = items.next() else { break };
            frame.push(item);
        }
        Some(frame)
    });
    let (number, frame) = frames::choose(frames, builder)?;
    let item = |title: &str| frame.iter().find(|item| item.title.starts_with(title));
    let refuse = |item: &Item<'_>, why: &str| {
        builder.error(builder.place(item.title), format_args!("frame {number} {why}{}", frames::cure(number)))
    };
    let atoms = item(ATOMS).ok_or_else(|| refuse(&frame[0], "is cut short before its atoms"))?;
    let count = item("ITEM: NUMBER OF ATOMS").map(|item| {
        let cell = item.body.trim();
        cell.parse().map(|count| (cell, count)).map_err(|_| refuse(item, "has no whole number of atoms"))
    });
    let names = cells::of_line(&atoms.title[ATOMS.len()..], SPACES);
    let meanings: Vec<_> = names.iter().map(|name| meaning(name, &names)).collect();
    let cell = match meanings.iter().any(|(_, form)| matches!(form, Form::Scaled(_))) {
        true => item("ITEM: BOX BOUNDS").and_then(cell),
        false => Some(DAffine3::IDENTITY),
    };
    let frame = Frame {
        number,
        header: atoms.title,
        names: names.into_iter().map(String::from).collect(),
        meanings,
        cell: cell.ok_or_else(|| refuse(atoms, "has scaled coordinates, but no readable BOX BOUNDS"))?,
        count: count.transpose()?,
        rows: atoms.body,
    };
    frame.read(builder)
}

fn meaning(name: &str, names: &[&str]) -> (String, Form) {
    for (axis, column) in POSITION.iter().enumerate() {
        // Of several styles, a position within the box is read.
        let styles = ["", "u", "s", "su"].map(|style| format!("{column}{style}"));
        if let Some(style) = styles.iter().position(|style| style == name) {
            let best = !styles[..style].iter().any(|better| names.contains(&better.as_str()));
            let form = if style < 2 { Form::Plain } else { Form::Scaled(axis) };
            return (if best { column.name() } else { "_" }.into(), form);
        }
    }
    let (ours, form) = match name {
        "diameter" => ("radius", Form::Diameter),
        "type" => ("kind", Form::Label),
        _ => (name, Form::Plain),
    };
    (if Column::parse(ours).is_some() { ours } else { name }.into(), form)
}

/// The box, which may be tilted or be given by its three edges.
fn cell(bounds: &Item<'_>) -> Option<DAffine3> {
    let numbers = |line: &str| line.split_whitespace().map(number::parse).collect::<Option<Vec<_>>>();
    let lines = bounds.body.lines().filter(|line| cells::has_content(line));
    let rows = lines.map(numbers).collect::<Option<Vec<_>>>()?;
    let width = rows.first()?.len();
    if rows.len() != 3 || rows.iter().any(|row| row.len() != width) {
        return None;
    }
    let column = |index: usize| DVec3::new(rows[0][index], rows[1][index], rows[2][index]);
    let [xy, xz, yz] = match width {
        2 => [0.0; 3],
        3 => column(2).to_array(),
        4 => {
            let [a, b, c] = [0, 1, 2].map(|edge| DVec3::from_slice(&rows[edge]));
            return Some(DAffine3::from_cols(a, b, c, column(3)));
        }
        _ => return None,
    };
    // The bounds are those of an upright box round the tilted one.
    let overhang = |side: fn(f64, f64) -> f64| DVec3::new(side(0.0, xy) + side(0.0, xz), side(0.0, yz), 0.0);
    let low = column(0) - overhang(f64::min);
    let size = column(1) - overhang(f64::max) - low;
    Some(DAffine3::from_cols(size.x * DVec3::X, DVec3::new(xy, size.y, 0.0), DVec3::new(xz, yz, size.z), low))
}
