//! The real interface, driven as a user would: by its labels, the cursor and the keys.

mod files;
mod hands;
mod links;
mod program;
mod running;
mod sandbox;
mod user;
