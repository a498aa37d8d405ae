//! `motes devices`.

use motes::{Error, Instructions};
use serde_json::json;

use crate::console;

pub fn devices(json: bool) -> Result<(), Error> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let instructions: Vec<_> = Instructions::available().into_iter().map(Instructions::name).collect();
    if json {
        return console::print_json(&json!({ "cpu": { "threads": threads, "instructions": instructions } }));
    }
    console::print(&format!("cpu: {threads} threads; instructions {}\n", instructions.join(", ")))
}
