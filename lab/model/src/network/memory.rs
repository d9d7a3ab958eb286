//! The keys and values of the tokens so far, and attention over them.
//!
//! The prompt is stored once. What follows it is a tree in which each beam is a path, so beams
//! share the prompt and their common beginnings, and nothing is copied when they are reordered.

use super::{Heads, numbers};
use anyhow::{Context, Result};
use candle_core::{Device, Tensor};
use rayon::prelude::*;

/// A token that follows the prompt.
#[derive(Clone, Copy, Debug)]
pub struct Node(usize);

#[derive(Default)]
pub struct Memory {
    pub(super) prompt: Vec<u32>,
    pub(super) layers: Vec<LayerMemory>,
    /// Each node's token and parent.
    nodes: Vec<(u32, Option<Node>)>,
    /// How many nodes the layers hold.
    computed: usize,
}

#[derive(Default)]
pub(super) struct LayerMemory {
    /// Keys and values: shared head, token, dimension.
    prompt: Option<(Tensor, Tensor)>,
    /// Node, shared head, dimension.
    node_keys: Vec<f32>,
    node_values: Vec<f32>,
}

impl Memory {
    /// Adds a token after `parent`, or straight after the prompt, for the next prediction.
    pub fn add(&mut self, token: u32, parent: Option<Node>) -> Node {
        self.nodes.push((token, parent));
        Node(self.nodes.len() - 1)
    }

    /// Adds one path of tokens straight after the prompt.
    pub fn add_all(&mut self, tokens: &[u32]) {
        tokens.iter().fold(None, |parent, &token| Some(self.add(token, parent)));
    }

    /// Forgets all but the beginning that it shares with `prompt`, and returns that length.
    pub(super) fn keep_beginning_of(&mut self, prompt: &[u32], layers: usize) -> Result<usize> {
        let shared = self.prompt.iter().zip(prompt).take_while(|(old, new)| old == new).count();
        let old = std::mem::take(self);
        self.layers.resize_with(layers, LayerMemory::default);
        for (layer, old) in self.layers.iter_mut().zip(old.layers) {
            if let Some((keys, values)) = old.prompt.filter(|_| shared > 0) {
                layer.prompt = Some((keys.narrow(1, 0, shared)?, values.narrow(1, 0, shared)?));
            }
        }
        self.prompt = prompt[..shared].to_vec();
        Ok(shared)
    }

    /// The tokens that await a prediction, and for each the nodes from itself up to the prompt.
    pub(super) fn take_pending(&mut self) -> (Vec<u32>, Vec<Vec<Node>>) {
        let pending = std::mem::replace(&mut self.computed, self.nodes.len())..self.nodes.len();
        let path = |node| std::iter::successors(Some(Node(node)), |node| self.nodes[node.0].1);
        pending.map(|node| (self.nodes[node].0, path(node).collect())).unzip()
    }
}

impl LayerMemory {
    /// Lengthens the prompt. Each new token attends to those before it and to itself.
    pub(super) fn read(&mut self, heads: Heads) -> Result<Tensor> {
        let (_, count, group, _) = heads.queries.dims4()?;
        self.prompt = Some(match self.prompt.take() {
            Some((keys, values)) => {
                (Tensor::cat(&[keys, heads.keys], 1)?, Tensor::cat(&[values, heads.values], 1)?)
            }
            None => (heads.keys, heads.values),
        });
        let (mut scores, length) = self.prompt_scores(&heads.queries)?;
        scores.par_chunks_mut(length).enumerate().for_each(|(row, scores)| {
            let (past, future) = scores.split_at_mut(length - count + row / group % count + 1);
            softmax(past, &mut []);
            future.fill(0.0);
        });
        Ok(self.mix_prompt(scores, &heads.queries)?.0)
    }

    /// Adds nodes, which attend to the prompt and to their paths. Returns the mixed values, and the
    /// weights on the prompt and on the path's first node, all laid out like the queries.
    pub(super) fn branch(
        &mut self,
        heads: Heads,
        paths: &[Vec<Node>],
    ) -> Result<(Tensor, [Tensor; 2])> {
        let (shared_heads, count, group, size) = heads.queries.dims4()?;
        self.node_keys.extend(numbers(&heads.keys.transpose(0, 1)?)?);
        self.node_values.extend(numbers(&heads.values.transpose(0, 1)?)?);
        let queries = numbers(&heads.queries)?;
        let (mut scores, length) = self.prompt_scores(&heads.queries)?;
        let mut from_paths = vec![0.0; queries.len()];
        let mut on_first = vec![0.0; queries.len() / size];
        let rows = (scores.par_chunks_mut(length), from_paths.par_chunks_mut(size), &mut on_first);
        rows.into_par_iter().enumerate().for_each(|(row, (scores, mixed, on_first))| {
            let (head, path) = (row / group / count, &paths[row / group % count]);
            let query = &queries[row * size..][..size];
            let places = path.iter().map(|node| (node.0 * shared_heads + head) * size);
            let mut own: Vec<f32> =
                places.clone().map(|at| dot(query, &self.node_keys[at..][..size])).collect();
            softmax(scores, &mut own);
            *on_first = own[own.len() - 1];
            for (at, weight) in places.zip(own) {
                let values = &self.node_values[at..][..size];
                mixed.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
            }
        });
        let (from_prompt, weights) = self.mix_prompt(scores, &heads.queries)?;
        let from_paths = Tensor::from_vec(from_paths, heads.queries.shape(), &Device::Cpu)?;
        let on_first = Tensor::from_vec(on_first, (shared_heads, count, group, 1), &Device::Cpu)?;
        Ok(((from_prompt + from_paths)?, [weights, on_first]))
    }

    fn prompt(&self) -> Result<&(Tensor, Tensor)> {
        self.prompt.as_ref().context("the prompt is empty")
    }

    /// A row of scores for each query, and the length of a row.
    fn prompt_scores(&self, queries: &Tensor) -> Result<(Vec<f32>, usize)> {
        let (keys, _) = self.prompt()?;
        let scores = queries.flatten(1, 2)?.matmul(&keys.contiguous()?.t()?)?;
        Ok((numbers(&scores)?, keys.dim(1)?))
    }

    fn mix_prompt(&self, weights: Vec<f32>, queries: &Tensor) -> Result<(Tensor, Tensor)> {
        let (shared_heads, count, group, _) = queries.dims4()?;
        let weights = Tensor::from_vec(weights, (shared_heads, count, group, ()), &Device::Cpu)?;
        let mixed = weights.flatten(1, 2)?.matmul(&self.prompt()?.1.contiguous()?)?;
        Ok((mixed.reshape(queries.shape())?, weights))
    }
}

/// Sums in eight lanes, which the compiler may vectorise; a single running sum it may not.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// One softmax over scores that are stored in two parts.
fn softmax(first: &mut [f32], second: &mut [f32]) {
    let top = first.iter().chain(&*second).copied().fold(f32::MIN, f32::max);
    let mut sum = 0.0;
    first.iter_mut().chain(&mut *second).for_each(|score| {
        *score = (*score - top).exp();
        sum += f64::from(*score);
    });
    let scale = sum.recip() as f32;
    first.iter_mut().chain(second).for_each(|weight| *weight *= scale);
}
