//! Pucks that move along circles.
