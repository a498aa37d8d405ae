//! Solids on the GPU against the scalar step.
