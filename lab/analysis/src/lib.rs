//! The numbers of a study's report. `docs/analysis.md` says how each is computed.
//!
//! [`input`] reads files and [`dataset`] arranges them. Each module below those computes one
//! measure. `None` stands for an undefined number throughout, and is never counted as zero.

pub mod dataset;
pub mod input;
pub mod selection;
pub mod session;
pub mod task;

pub mod bootstrap;
pub mod stats;

pub mod agreement;
pub mod effectiveness;
pub mod families;
pub mod models;
pub mod narrowing;
pub mod pairs;
pub mod participants;
pub mod share;
pub mod timeline;

use std::collections::BTreeMap;

/// Sorts items into lists by a key, and keeps their order within each list.
pub fn grouped<K: Ord, T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> BTreeMap<K, Vec<T>> {
    let mut groups = BTreeMap::<K, Vec<T>>::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups
}

/// A generator for one named purpose, so that no draw depends on the order of the work.
fn generator(seed: u64, purpose: &str) -> fastrand::Rng {
    let digits = unblur_shared::hash::participant_id(&format!("{seed} {purpose}"));
    fastrand::Rng::with_seed(u64::from_str_radix(&digits[..16], 16).expect("a hash is hexadecimal"))
}
