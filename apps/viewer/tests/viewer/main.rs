//! The real interface, driven as a user would: by its labels, the cursor and the keys.

mod files;
mod hands;
mod program;
mod running;
mod user;
