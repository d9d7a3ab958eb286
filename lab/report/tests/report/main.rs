//! The two commands, from files to files.

mod bad_input;
mod by_hand;
mod export;
mod fixture;
mod grades;
mod intervals;
mod planted;
