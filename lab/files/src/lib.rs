//! The files that the lab reads and writes.
