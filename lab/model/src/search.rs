//! Beam search for the likeliest distinct lines.

use crate::model::Model;
use crate::network::{Memory, Node, log_softmax};
use crate::syntax::{Judge, Verdict};
use anyhow::{Result, anyhow};
use rayon::prelude::*;
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub struct Limits {
    pub beams: usize,
    /// How many lines to find.
    pub lines: usize,
    /// The most tokens of one line.
    pub steps: usize,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub line: String,
    /// The line's Java tokens, which tell lines apart.
    pub words: Vec<String>,
    /// What the model wrote, up to and including the token that ended the line.
    pub tokens: Vec<u32>,
    pub log_probability: f32,
}

struct Beam {
    node: Node,
    tokens: Vec<u32>,
    log_probability: f32,
}

/// A beam with one more token.
struct Extension {
    beam: usize,
    token: u32,
    log_probability: f32,
}

/// The lines that follow the prompt in `memory` and then `last`, likeliest first.
pub(crate) fn search(
    model: &Model,
    memory: &mut Memory,
    last: u32,
    judge: &Judge,
    limits: Limits,
) -> Result<Vec<Candidate>> {
    let special = model.tokenizer.get_added_vocabulary().get_added_tokens_decoder();
    let mut beams =
        vec![Beam { node: memory.add(last, None), tokens: vec![], log_probability: 0.0 }];
    let mut found = Found { lines: Vec::new(), wanted: limits.lines };
    let mut begun: HashMap<Vec<String>, f32> = HashMap::new();
    for step in 1..=limits.steps {
        let logits = model.network.predict(memory, 0..0)?.logits;
        let mut next = Vec::new();
        for Extension { beam, token, log_probability } in
            extensions(&beams, logits, found.floor(), limits.beams)
        {
            // Probabilities only fall, so nothing below the floor can still be among the best.
            if next.len() == limits.beams || log_probability <= found.floor() {
                break;
            }
            let tokens = [&beams[beam].tokens[..], &[token]].concat();
            let text = model.tokenizer.decode(&tokens, true).map_err(|error| anyhow!(error))?;
            match judge.judge(&text, special.get(&token).is_some_and(|token| token.special)) {
                Verdict::Patch { line, words } => {
                    found.add(Candidate { line, words, tokens, log_probability })
                }
                Verdict::Begun { key } if step < limits.steps => {
                    let best = begun.entry(key).or_insert(f32::MIN);
                    // Part of a character reads the same after each of its bytes.
                    if log_probability > *best || text.ends_with(char::REPLACEMENT_CHARACTER) {
                        *best = log_probability;
                        let node = memory.add(token, Some(beams[beam].node));
                        next.push(Beam { node, tokens, log_probability });
                    }
                }
                Verdict::Begun { .. } | Verdict::Hopeless => {}
            }
        }
        if next.is_empty() {
            break;
        }
        beams = next;
    }
    Ok(found.lines)
}

/// The likeliest ways to go on, best first, with enough to spare for those that will be refused.
fn extensions(beams: &[Beam], logits: Vec<Vec<f32>>, floor: f32, width: usize) -> Vec<Extension> {
    let likelier = |a: &Extension, b: &Extension| b.log_probability.total_cmp(&a.log_probability);
    let per_beam = 2 * width + 16;
    let extend = |(beam, mut scores): (usize, Vec<f32>)| {
        log_softmax(&mut scores);
        let (mut best, mut floor) = (Vec::new(), floor);
        for (score, token) in scores.into_iter().zip(0..) {
            let log_probability = beams[beam].log_probability + score;
            if log_probability > floor {
                best.push(Extension { beam, token, log_probability });
            }
            if best.len() == 2 * per_beam {
                floor = best.select_nth_unstable_by(per_beam, likelier).1.log_probability;
                best.truncate(per_beam);
            }
        }
        best
    };
    let mut all: Vec<Extension> =
        logits.into_par_iter().enumerate().flat_map_iter(extend).collect();
    all.sort_by(likelier);
    all
}

/// The best distinct lines so far, likeliest first.
struct Found {
    lines: Vec<Candidate>,
    wanted: usize,
}

impl Found {
    fn floor(&self) -> f32 {
        self.lines.get(self.wanted - 1).map_or(f32::MIN, |last| last.log_probability)
    }

    fn add(&mut self, new: Candidate) {
        let place = self.lines.partition_point(|old| old.log_probability >= new.log_probability);
        if self.lines[..place].iter().all(|better| better.words != new.words) {
            self.lines.retain(|worse| worse.words != new.words);
            self.lines.insert(place, new);
            self.lines.truncate(self.wanted);
        }
    }
}
