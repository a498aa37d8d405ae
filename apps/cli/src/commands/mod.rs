//! What each command does.

mod across;
mod boards;
mod collision;
mod conform;
mod devices;
mod electric;
mod forces;
mod rescue;
mod run;
mod scenes;
mod summary;
mod watch;

use clap::CommandFactory;
use motes::Error;

pub use self::across::{compare, verify};
pub use self::boards::{firmware, preview, record};
pub use self::collision::collision;
pub use self::conform::conform;
pub use self::devices::devices;
pub use self::forces::forces;
pub use self::run::run;
pub use self::scenes::{new, scenes};
use crate::arguments::Arguments;
use crate::console;

pub fn completions(shell: clap_complete::Shell) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "motes", &mut script);
    console::print(&String::from_utf8_lossy(&script))
}
