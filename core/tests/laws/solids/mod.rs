//! Solids never overlap or tunnel, conserve momentum, and come to rest.

mod grains;
mod impacts;
mod properties;
mod rest;
mod seams;
mod yard;
