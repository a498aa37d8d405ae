//! Bodies that become one when they touch.
