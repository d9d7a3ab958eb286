//! The files that the lab's commands read and write.

pub mod jsonl;
pub mod output;
