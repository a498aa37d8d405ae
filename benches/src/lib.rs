//! Benchmarks of the Motes backends.
