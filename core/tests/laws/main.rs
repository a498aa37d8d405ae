//! The core's laws and algorithms, against analytic results, conserved quantities and brute force.

mod charges;
mod curvy;
mod dice;
mod engine;
mod merge;
mod solids;
mod world;
