//! Compiles and tests patches, which are strangers' code. `docs/grading.md` gives the rules.
//!
//! Warm JVMs (`harness/`) compile in memory and run tests. In between, each compiled class comes
//! here, to be held against the allow-list and to have its steps counted.

mod allow_list;
mod class_file;
mod command;
mod instrument;
mod jdk;
mod libraries;
mod pool;
mod program;
mod review;
mod sandbox;
mod submissions;
mod suite;
mod toolchain;
mod worker;

pub use command::{Args, run};
pub use jdk::Jdk;
pub use libraries::find as find_libraries;
pub use pool::{Options, test_patches};
pub use program::{Program, take_needed};
pub use suite::Tested;
