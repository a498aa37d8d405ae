//! Vector tables of JPL Horizons. A table is one body, and its records are frames. Several tables may follow each other.

use super::builder::{POSITION, VELOCITY};
use super::cells::{self, shown};
use super::{Builder, frames, number};
use crate::{Column, Error};

pub(super) const START: &str = "$$SOE";
const END: &str = "$$EOE";

pub(super) fn read(mut text: &str, builder: &mut Builder<'_>) -> Result<(), Error> {
    let mut first_setting = None;
    let mut alike = true;
    while let Some(start) = marker(text, START) {
        let (above, from_start) = text.split_at(cells::offset(text, start));
        let below = cells::after_lines(from_start, 1);
        let end = below.lines().map(str::trim).find(|line| line.starts_with(START) || line.starts_with(END));
        let Some(end) = end.filter(|line| line.starts_with(END)) else {
            return Err(
                builder.error(builder.place(start), format_args!("the table is cut short: it has no {END}"))
            );
        };
        let records;
        (records, text) = below.split_at(cells::offset(below, end));
        let (_, record) = frames::choose(split(records), builder)?;
        add_body(record, above, builder)?;

        let stated = |key: &str| Some(marker(above, key)?.split_once(':')?.1.split('{').next()?.trim());
        let time = record.trim_start().split([',', ' ']).next();
        let setting = (time, ["Center body name", "Output units", "Reference frame"].map(stated));
        if *first_setting.get_or_insert(setting) != setting && std::mem::take(&mut alike) {
            let line = builder.line_of(start);
            builder.warn(format_args!(
                "the table at line {line} has another time, centre, unit or frame than the first"
            ));
        }
    }
    Ok(())
}

fn marker<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    text.lines().map(str::trim).find(|line| line.starts_with(mark))
}

fn is_csv(record: &str) -> bool {
    record.lines().next().is_some_and(|line| line.contains(','))
}

/// A record is a line of CSV, or a line with a date and the lines of values under it.
fn split(records: &str) -> impl Iterator<Item = &str> {
    let begins = |line: &&str| is_csv(line) || line.contains("A.D.") || line.contains("B.C.");
    let mut starts = records.lines().filter(begins).map(|line| cells::offset(records, line)).peekable();
    std::iter::from_fn(move || Some(&records[starts.next()?..*starts.peek().unwrap_or(&records.len())]))
}

fn add_body(record: &str, above: &str, builder: &mut Builder<'_>) -> Result<(), Error> {
    // The legend lies between the last two rules of asterisks.
    let is_rule = |line: &&str| line.trim_start().starts_with('*');
    let upwards = above.lines().rev().filter(|line| !line.trim().is_empty());
    let mut legend: Vec<_> = upwards.skip_while(is_rule).take_while(|line| !is_rule(line)).collect();
    legend.reverse();
    let values = cells::after_lines(record, 1);
    let (names, row): (Vec<_>, Vec<_>) = if is_csv(record) {
        let own = || cells::of_line(legend.last().unwrap_or(&""), b',');
        let given = builder.options.columns.as_ref().map(|names| names.iter().map(String::as_str).collect());
        (given.unwrap_or_else(own), cells::of_line(record, b','))
    } else if values.contains('=') {
        let pieces: Vec<_> = values.split('=').collect();
        let pairs = pieces
            .windows(2)
            .map(|pair| pair[0].split_whitespace().last().zip(pair[1].split_whitespace().next()));
        pairs.flatten().unzip()
    } else {
        let below_the_date = legend.iter().skip_while(|line| !line.trim_start().starts_with("JD")).skip(1);
        (
            below_the_date.flat_map(|line| line.split_whitespace()).collect(),
            values.split_whitespace().collect(),
        )
    };

    let ours =
        |name: &&str| Column::parse(name).filter(|column| [POSITION, VELOCITY].concat().contains(column));
    let columns: Vec<_> = names.iter().map(ours).collect();
    let has = |vector: [Column; 3]| vector.iter().filter(|&&column| columns.contains(&Some(column))).count();
    let place = builder.place(record);
    if has(POSITION) < 3 || ![0, 3].contains(&has(VELOCITY)) {
        let why = "this record lacks one of X, Y, Z, VX, VY and VZ: ask Horizons for a vector table, and keep its header";
        return Err(builder.error(place, why));
    }
    if names.len() != row.len() {
        let why = format!("{} columns are named, but this record has {}", names.len(), row.len());
        return Err(builder.error(place, why));
    }
    if has(VELOCITY) == 0 {
        builder.warn(format_args!("the record at{} has no velocity", &place[1..]));
    }
    let mut body = builder.options.defaults;
    for (cell, column) in row.into_iter().zip(&columns) {
        let Some(column) = *column else { continue };
        let value =
            number::parse(cell).ok_or_else(|| Error::input(format!("{} is not a number", shown(cell))));
        let set = value.and_then(|value| builder.set(&mut body, column, value));
        set.map_err(|error| builder.error(builder.place(cell), error))?;
    }
    builder.table.columns = columns.into_iter().flatten().collect();
    builder.push(body)
}
