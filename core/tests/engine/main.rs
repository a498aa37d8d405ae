//! The core's numbers, laws and algorithms, against analytic results and brute force.

mod arithmetic;
mod contacts;
mod forces;
mod hash;
mod pyramid;
mod softening;
mod state;
mod world;
