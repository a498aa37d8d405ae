//! Swept bins, and solid boxes on every core.
