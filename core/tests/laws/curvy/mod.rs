//! Curvy physics against worked examples, closed forms, conserved quantities and brute force.

mod algebra;
mod arcs;
mod collisions;
mod examples;
mod extremes;
mod runs;
mod table;
mod transfer;
