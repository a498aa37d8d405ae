//! The command line of the Motes particle engine.
fn main() {}
