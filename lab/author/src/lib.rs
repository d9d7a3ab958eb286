//! The commands with which a researcher makes a study.

pub mod check;
mod docstring;
mod folder;
pub mod import;
pub mod new;
mod quixbugs;
pub mod tokens;
