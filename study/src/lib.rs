//! Reads and checks a study folder.
