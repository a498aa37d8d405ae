//! The `motes` command. It is a library only so that the Python package can hold it too.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod address_space;
mod arguments;
mod commands;
mod console;
mod launcher;

use std::ffi::OsString;

use clap::Parser;
use motes::{Error, ErrorKind};

use crate::arguments::{Arguments, Command};

fn carry_out(command: Command) -> Result<(), Error> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    address_space::settle()?;
    match command {
        Command::Run(arguments) => commands::run(&arguments),
        Command::Forces(arguments) => commands::forces(&arguments),
        Command::Verify(arguments) => commands::verify(&arguments),
        Command::Compare(arguments) => commands::compare(&arguments),
        Command::Conform(arguments) => commands::conform(&arguments),
        Command::Collision(arguments) => commands::collision(&arguments),
        Command::Firmware(arguments) => commands::firmware(&arguments),
        Command::Preview(arguments) => commands::preview(&arguments),
        Command::Record(arguments) => commands::record(&arguments),
        Command::Devices { json } => commands::devices(json),
        Command::Scenes { name, json } => commands::scenes(name.as_deref(), json),
        Command::New { name, from } => commands::new(&name, from.as_deref()),
        Command::Schema => console::print(&motes::Scene::schema()),
        Command::Completions { shell } => commands::completions(shell),
    }
}

/// Carries out a command line, which begins with the program's name, and returns its exit status. It is for a process of
/// its own: it catches signals, and may end the process or start it again.
#[doc(hidden)]
pub fn main(line: impl IntoIterator<Item = OsString>) -> u8 {
    let Err(error) = carry_out(Arguments::parse_from(line).command) else { return 0 };
    console::note(format_args!("error: {error}"));
    if error.kind() == ErrorKind::Input { 2 } else { 1 }
}
