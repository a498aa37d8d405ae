//! The Motes backend for microcontrollers, with drawing for small screens.
