//! Unblur's types and its rules of measurement, as pure functions: no DOM, clock or network.
//!
//! The editor, the replay, the simulator and the analysis all measure through this crate, so they
//! cannot disagree. `docs/method.md` states the rules in prose.

pub mod api;
pub mod assignment;
pub mod code;
pub mod entry;
pub mod event;
pub mod hash;
pub mod heat;
pub mod lexer;
pub mod limits;
pub mod line;
pub mod quality;
pub mod record;
pub mod recorder;
pub mod replay;
pub mod spans;
pub mod study;
pub mod token;
pub mod units;
pub mod validate;
pub mod visibility;
pub mod window;
