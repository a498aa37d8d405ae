//! Standard output and standard error. A reader that has gone away is no failure.

use std::fmt::Display;
use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use motes::Error;

/// Writes to standard output, and says whether anyone is still reading.
pub fn offer(text: &str) -> Result<bool, Error> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Error::run(format!("cannot write to standard output: {error}"))),
    }
}

pub fn print(text: &str) -> Result<(), Error> {
    offer(text).map(drop)
}

pub fn print_json(object: &serde_json::Value) -> Result<(), Error> {
    print(&format!("{object}\n"))
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
}

/// Rows with their columns aligned.
pub fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; COLUMNS]| {
        let cells: String =
            row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}  ", width(column))).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}

/// It shows only on a terminal, and clears itself when dropped.
pub fn progress_bar(from: u64, to: u64) -> ProgressBar {
    counting_bar("step", from, to)
}

/// The same, for other things than steps.
pub fn counting_bar(thing: &str, from: u64, to: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!(
        "{{wide_bar}} {thing} {{human_pos}} of {{human_len}}, {{eta}} left"
    ));
    let bar = ProgressBar::new(to).with_position(from).with_finish(ProgressFinish::AndClear);
    bar.set_style(style.expect("the template is valid"));
    bar.reset_eta();
    bar
}
