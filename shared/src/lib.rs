//! Types and the rules of measurement.
