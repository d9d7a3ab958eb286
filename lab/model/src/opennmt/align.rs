//! Pairs the words that a model received with the words of the source that they were made from.
//!
//! Whole stretches of the source may be missing, and words may have been added, parentheses most
//! of all. A longest common subsequence would scatter matches over the missing stretches, so each
//! stretch has a price.

use anyhow::{Result, ensure};
use std::collections::HashMap;

const MATCH: i32 = 4;
/// More for a match on the buggy line, which tells it from a line that reads the same.
const BUGGY_MATCH: i32 = 8;
const STRETCH: i32 = 3;
const IMPOSSIBLE: i32 = i32::MIN / 2;
/// One byte each. SequenceR's 1,000 tokens fit against a source of 250,000.
const MOST_CELLS: usize = 250_000_000;

#[derive(Clone, Debug)]
pub struct Word {
    pub text: String,
    pub buggy: bool,
}

/// For each received word, its place among the source's words.
pub fn align(received: &[Word], source: &[Word]) -> Result<Vec<Option<usize>>> {
    ensure!(
        received.len().saturating_mul(source.len()) <= MOST_CELLS,
        "{} tokens are too many to align with a source of {}",
        received.len(),
        source.len()
    );
    let mut places = best_path(received, source);
    pair_parentheses(received, source, &mut places);
    Ok(places)
}

fn best_path(received: &[Word], source: &[Word]) -> Vec<Option<usize>> {
    // How a cell's two best scores came about.
    const MATCHED: u8 = 1;
    const SKIPPED: u8 = 2;
    const STILL_SKIPPING: u8 = 4;
    let mut moves = Vec::with_capacity(received.len() * source.len());
    let mut above = vec![-STRETCH; source.len() + 1];
    above[0] = 0;
    for word in received {
        let mut row = vec![0];
        let mut skipping = IMPOSSIBLE;
        for (at, other) in source.iter().enumerate() {
            let still = if skipping >= row[at] - STRETCH { STILL_SKIPPING } else { 0 };
            skipping = skipping.max(row[at] - STRETCH);
            let gain = if word.buggy && other.buggy { BUGGY_MATCH } else { MATCH };
            let matched = if word.text == other.text { above[at] + gain } else { IMPOSSIBLE };
            let (score, how) = (above[at + 1], 0).max((matched, MATCHED)).max((skipping, SKIPPED));
            row.push(score);
            moves.push(how | still);
        }
        above = row;
    }

    let mut places = vec![None; received.len()];
    let (mut words, mut others, mut skipping) = (received.len(), source.len(), false);
    while words > 0 && others > 0 {
        let how = moves[(words - 1) * source.len() + others - 1];
        if skipping || how & SKIPPED != 0 {
            skipping = how & STILL_SKIPPING != 0;
            others -= 1;
        } else {
            words -= 1;
            if how & MATCHED != 0 {
                others -= 1;
                places[words] = Some(others);
            }
        }
    }
    places
}

/// Among `( (` the path cannot tell the added from the original. A pair is the same pair on both
/// sides when it encloses the same aligned words.
fn pair_parentheses(received: &[Word], source: &[Word], places: &mut [Option<usize>]) {
    let received_pairs = pairs(received);
    for &(open, close) in &received_pairs {
        (places[open], places[close]) = (None, None);
    }
    let aligned = places.iter().enumerate().filter_map(|(word, place)| Some((word, (*place)?)));
    let (received_anchors, source_anchors): (Vec<usize>, Vec<usize>) = aligned.unzip();
    let enclosed = |anchors: &[usize], (open, close): (usize, usize)| {
        let before = |at| anchors.binary_search(&at).err();
        before(open).zip(before(close))
    };
    let mut free: HashMap<_, Vec<_>> = HashMap::new();
    for pair in pairs(source).into_iter().rev() {
        free.entry(enclosed(&source_anchors, pair)).or_default().push(pair);
    }
    for pair in received_pairs {
        let same = free.get_mut(&enclosed(&received_anchors, pair)).and_then(Vec::pop);
        (places[pair.0], places[pair.1]) = same.unzip();
    }
}

/// The places of matching parentheses, in the order in which they open.
fn pairs(words: &[Word]) -> Vec<(usize, usize)> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (at, word) in words.iter().enumerate() {
        match word.text.as_str() {
            "(" => open.push(at),
            ")" => pairs.extend(open.pop().map(|start| (start, at))),
            _ => {}
        }
    }
    pairs.sort();
    pairs
}
