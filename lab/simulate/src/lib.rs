//! Seeded, simulated participants. Their inputs go through the real [`Recorder`], so their records
//! obey every rule of measurement. How they read is invented, and says nothing about people.
//!
//! [`Recorder`]: unblur_shared::recorder::Recorder

mod attempt;
#[cfg(feature = "command")]
pub mod command;
mod forms;
mod reader;
mod run;

pub use run::{Participant, participant};

/// How simulated participants behave, on average.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Behaviour {
    /// The length of an attempt. Fifteen minutes give about 2,500 events.
    pub minutes: f64,
    /// The share of attention on the buggy line, or in a question's area of interest.
    pub share: f64,
    /// Each attempt's length and share lie within this fraction of the values above.
    pub spread: f64,
    /// The fraction of an attempt that passes before the first edit.
    pub edits_from: f64,
    /// The chance of the right fix or answer.
    pub success: f64,
    /// The chance of admitting outside help on an attempt.
    pub outside_help: f64,
    /// The chance of leaving the page once during an attempt.
    pub distraction: f64,
}

impl Default for Behaviour {
    fn default() -> Self {
        Behaviour {
            minutes: 7.0,
            share: 0.35,
            spread: 0.4,
            edits_from: 0.75,
            success: 0.65,
            outside_help: 0.05,
            distraction: 0.1,
        }
    }
}
