//! The CPU's own algorithms against brute force.

mod bins;
mod dice;
mod direct;
mod multipole;
