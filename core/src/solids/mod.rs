//! Boxes that never pass through each other.
