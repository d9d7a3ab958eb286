//! RQ2: the mean agreement of two groups.

use crate::bootstrap::{Bootstrap, Summary};
use crate::dataset::{Dataset, Scope};
use crate::pairs::{Comparison, Pair};

pub struct Agreement<'a> {
    pub comparison: &'a Comparison,
    pub scope: Scope,
    pub rho: Summary,
    /// Over the pairs that the paper would keep.
    pub significant: Summary,
    pub jsd: Summary,
    /// Over all tokens only; empty for [`Scope::Shown`].
    pub partial: Summary,
}

/// Over all tokens and, where a subject was shown only a part, over the shown ones too.
pub fn of<'a>(
    data: &Dataset,
    bootstrap: &Bootstrap,
    comparison: &'a Comparison,
) -> Vec<Agreement<'a>> {
    let pairs = &comparison.pairs;
    let summarise = |keep: &dyn Fn(&Pair) -> bool, value: &dyn Fn(&Pair) -> Option<f64>| {
        let kept = pairs.iter().filter(|pair| keep(pair));
        bootstrap.summarise(kept.map(|pair| pair.observe(data, value(pair))))
    };
    let over = |scope: Scope| {
        let correlation = |pair: &Pair| pair.over(scope).correlation;
        let rho = |pair: &Pair| correlation(pair).map(|correlation| correlation.rho);
        let is_significant = |pair: &Pair| correlation(pair).is_some_and(|c| c.is_significant());
        Agreement {
            comparison,
            scope,
            rho: summarise(&|_| true, &rho),
            significant: summarise(&is_significant, &rho),
            jsd: summarise(&|_| true, &|pair| pair.over(scope).jsd),
            partial: summarise(&|_| scope == Scope::All, &|pair| pair.partial),
        }
    };
    let any_in_part = pairs.iter().any(|pair| pair.shown.is_some());
    [Scope::All].into_iter().chain(any_in_part.then_some(Scope::Shown)).map(over).collect()
}
