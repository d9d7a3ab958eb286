//! RQ4: the distance from uniformity (DFU) of each token family.

use crate::bootstrap::Bootstrap;
use crate::dataset::Dataset;
use crate::share::{GroupMeasure, Measured};
use crate::stats;
use rayon::prelude::*;
use unblur_shared::token::Family;

pub struct FamilyDfu<'a> {
    pub family: Family,
    /// Its share of a task's tokens, averaged over the tasks.
    pub share_of_code: Option<f64>,
    pub groups: Vec<GroupMeasure<'a>>,
}

/// For each family that some task has: its share of a vector over its share of the tokens. A task
/// without the family says nothing about it.
pub fn dfu<'a>(data: &'a Dataset, bootstrap: &Bootstrap) -> Vec<FamilyDfu<'a>> {
    let of_family = |family: Family| {
        let groups = GroupMeasure::each(data, bootstrap, |vector, scope| {
            let tokens = &data.tasks[vector.task].task.tokens;
            let share =
                Measured::share(data, vector, scope, |token| tokens[token].family == family);
            let of_tokens = share.uniform.filter(|share| *share > 0.0)?;
            let [value, uniform, windows] =
                [share.value, share.uniform, share.windows].map(|share| Some(share? / of_tokens));
            Some(Measured { vector, value, uniform, windows })
        });
        let shares = data.by_task().filter_map(|vectors| {
            let tokens = &data.tasks[vectors[0].task].task.tokens;
            stats::mean(tokens.iter().map(|token| (token.family == family).into()))
        });
        FamilyDfu { family, share_of_code: stats::mean(shares), groups }
    };
    Family::ALL.into_par_iter().map(of_family).filter(|dfu| !dfu.groups.is_empty()).collect()
}
