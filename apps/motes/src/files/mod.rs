//! Tables, trajectories and checkpoints.
