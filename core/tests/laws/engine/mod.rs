//! Numbers, forces, the hash and the pyramid, against analytic results and brute force.

mod arithmetic;
mod contacts;
mod forces;
mod hash;
mod integrators;
mod pyramid;
mod softening;
mod state;
