//! The fixed-capacity world and its drawing, on the host.

mod drawing;
mod neighbours;
mod session;
mod world;
