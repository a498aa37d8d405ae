//! The rows of one frame of XYZ or of a LAMMPS dump, whose columns may need converting to ours.

use super::builder::{POSITION, VELOCITY, unreadable};
use super::cells::{self, SPACES, shown};
use super::{Builder, frames, number};
use crate::glam::{DAffine3, DVec3};
use crate::{Body, Column, Error};

/// How a column's numbers become one of our columns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Plain,
    Diameter,
    /// A share of the box's edge along this axis.
    Scaled(usize),
    /// Along this axis.
    Momentum(usize),
    /// A whole number that is read only if our column can hold every one.
    Label,
}

pub(super) struct Frame<'a> {
    pub number: usize,
    /// The line that names the columns.
    pub header: &'a str,
    /// As the file calls them.
    pub names: Vec<String>,
    /// Our name for each, and its form. Of several that give one column, the first plain one is read.
    pub meanings: Vec<(String, Form)>,
    /// From shares of the box to positions.
    pub cell: DAffine3,
    /// The cell that says how many rows there are, and its value.
    pub count: Option<(&'a str, usize)>,
    pub rows: &'a str,
}

impl Frame<'_> {
    pub fn read(mut self, builder: &mut Builder<'_>) -> Result<(), Error> {
        if let Some(given) = &builder.options.columns {
            // A name that is the file's own keeps its meaning.
            let meaning = |name: &String| match self.names.iter().position(|own| own == name) {
                Some(index) if Column::parse(name).is_none() => self.meanings[index].clone(),
                _ => (name.clone(), Form::Plain),
            };
            self.meanings = given.iter().map(meaning).collect();
            self.names.clone_from(given);
        }
        let duplicates = self.take_duplicates();
        let lines = || self.rows.lines().filter(|line| cells::has_content(line));
        let found = lines().count();
        if let Some((cell, count)) = self.count.filter(|&(_, count)| count != found) {
            let why = format!("frame {} has {found} rows, not the {count} that it says", self.number);
            return Err(builder.error(builder.place(cell), why + &frames::cure(self.number)));
        }
        let mut row = Vec::new();
        let mut ours = Vec::new();
        for (index, (name, form)) in self.meanings.iter().enumerate() {
            let holds = |line: &str| {
                let value = line.split_whitespace().nth(index).and_then(number::parse);
                Column::parse(name)
                    .zip(value)
                    .is_some_and(|(ours, value)| ours.set(&mut Body::default(), value).is_ok())
            };
            ours.push(
                if *form != Form::Label || lines().all(holds) { name } else { &self.names[index] }.clone(),
            );
        }
        let bound = builder.bind(&builder.place(self.header), &ours)?;
        let has_momenta =
            self.meanings.iter().any(|(name, form)| name != "_" && matches!(form, Form::Momentum(_)));
        if has_momenta && !builder.table.columns.contains(&Column::Mass) {
            let mass = builder.options.defaults.mass;
            builder
                .warn(format_args!("it has momenta but no masses, so they are divided by a mass of {mass}"));
        }
        builder.reserve(found)?;
        let mut agree = true;
        for line in lines() {
            cells::split(line, SPACES, &mut row);
            if row.len() != bound.len() {
                let why = format!("{} columns are named, but this row has {}", bound.len(), row.len());
                return Err(builder.error(builder.place(line), why + &frames::cure(self.number)));
            }
            let body = self.body(&row, &bound, builder)?;
            let differs = |duplicate: &&Duplicate| {
                number::parse(row[duplicate.index]).is_none_or(|value| !duplicate.agrees(value, &body))
            };
            if agree && let Some(duplicate) = duplicates.iter().find(differs) {
                let (line, ignored, read) =
                    (builder.line_of(line), &self.names[duplicate.index], &self.names[duplicate.of]);
                let (ignored, read) = (shown(ignored), shown(read));
                builder.warn(format_args!("on line {line}, {ignored} disagrees with {read}, which is read"));
                agree = false;
            }
            builder.push(body)?;
        }
        Ok(())
    }

    /// Leaves one source for each of our columns, and returns the others.
    fn take_duplicates(&mut self) -> Vec<Duplicate> {
        let columns: Vec<_> = self.meanings.iter().map(|(name, _)| Column::parse(name)).collect();
        let mut duplicates = Vec::new();
        for (index, column) in columns.iter().enumerate() {
            let Some(column) = *column else { continue };
            let rivals = (0..columns.len()).filter(|&other| columns[other] == Some(column));
            let of = rivals.min_by_key(|&other| self.meanings[other].1 != Form::Plain).unwrap_or(index);
            if of != index {
                self.meanings[index].0 = "_".into();
                // Wrapped, unwrapped and scaled positions rightly differ.
                if !POSITION.contains(&column) {
                    duplicates.push(Duplicate { index, of, column, form: self.meanings[index].1 });
                }
            }
        }
        duplicates
    }

    fn body(&self, row: &[&str], bound: &[Option<Column>], builder: &Builder<'_>) -> Result<Body, Error> {
        let refuse = |index: usize, why: String| {
            builder.error(builder.place_of_cell(row[index], index, &self.names), why)
        };
        let value = |index: usize| {
            let flag = || number::flag(row[index]).filter(|_| bound[index] == Some(Column::Fixed));
            let value = number::parse(row[index]).or_else(flag).or_else(|| unreadable(bound[index]?));
            value.ok_or_else(|| refuse(index, format!("{} is not a number", shown(row[index]))))
        };
        let mut body = builder.options.defaults;
        let mut shares = DVec3::ZERO;
        for (index, &(_, form)) in self.meanings.iter().enumerate() {
            // In a tilted box every share counts towards x, even one whose own axis has another source.
            if let Form::Scaled(axis) = form {
                shares[axis] = value(index)?;
            }
        }
        let mut position = self.cell.transform_point3(shares);
        // A dump prints six digits, so the middle of a flat box is seldom exactly zero.
        if builder.options.dimensions == 2 && position.z.abs() <= 1e-5 * self.cell.z_axis.z.abs() {
            position.z = 0.0;
        }
        for (index, (column, &(_, form))) in bound.iter().zip(&self.meanings).enumerate() {
            let Some(column) = *column else { continue };
            let value = match form {
                Form::Scaled(axis) => position[axis],
                Form::Diameter => value(index)? / 2.0,
                _ => value(index)?,
            };
            builder.set(&mut body, column, value).map_err(|error| refuse(index, error.to_string()))?;
        }
        for (index, (column, &(_, form))) in bound.iter().zip(&self.meanings).enumerate() {
            if let (Some(_), Form::Momentum(axis)) = (column, form) {
                let speed = body.velocity[axis] / body.mass;
                builder
                    .set(&mut body, VELOCITY[axis], speed)
                    .map_err(|error| refuse(index, error.to_string()))?;
            }
        }
        Ok(body)
    }
}

/// A second source of a column. A program that edits a file leaves stale the arrays that it does not know.
struct Duplicate {
    index: usize,
    of: usize,
    column: Column,
    form: Form,
}

impl Duplicate {
    fn agrees(&self, value: f64, body: &Body) -> bool {
        let factor = match self.form {
            Form::Diameter => 2.0,
            Form::Momentum(_) => body.mass,
            _ => 1.0,
        };
        let read = self.column.get(body);
        // LAMMPS prints six digits, and ASE eight decimals.
        (value - factor * read).abs() <= 2e-5 * value.abs() + 1e-8 * (1.0 + factor + read.abs())
    }
}
