//! The Motes backend for graphics cards, through wgpu compute.
