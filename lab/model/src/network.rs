//! The forward pass of the Llama and Qwen2 families, with the attention weights in reach.

mod config;
mod memory;
mod projection;

pub use config::Config;
pub use memory::{Memory, Node};

use anyhow::{Result, ensure};
use candle_core::{DType, Device, Module, Tensor};
use candle_nn::{RmsNorm, VarBuilder};
use memory::LayerMemory;
use projection::Projection;
use rayon::prelude::*;
use std::ops::Range;
use std::path::PathBuf;

/// Prompt tokens read at a time. Attention scores take this many rows, not the prompt's length.
const CHUNK: usize = 256;

pub struct Network {
    pub config: Config,
    embedding: Tensor,
    layers: Vec<Layer>,
    norm: RmsNorm,
    head: Projection,
    frequencies: Vec<f32>,
}

struct Layer {
    attention_norm: RmsNorm,
    query: Projection,
    key: Projection,
    value: Projection,
    mix: Projection,
    feed_norm: RmsNorm,
    gate: Projection,
    up: Projection,
    down: Projection,
}

/// What the network makes of some new tokens.
pub struct Prediction {
    /// For each token, a score for every token that could follow it.
    pub logits: Vec<Vec<f32>>,
    /// For each token, its attention on each token that was read and on the one that follows them,
    /// averaged over the heads of the watched layers.
    pub attention: Vec<Vec<f32>>,
}

impl Network {
    pub fn load(config: Config, files: &[PathBuf]) -> Result<Self> {
        // SAFETY: the files are mapped only until their tensors are copied, within this function.
        let weights =
            unsafe { VarBuilder::from_mmaped_safetensors(files, DType::F32, &Device::Cpu)? };
        let table = (config.vocab_size, config.hidden_size);
        let embedding = weights.get(table, "model.embed_tokens.weight")?;
        let head = match config.tie_word_embeddings && !weights.contains_tensor("lm_head.weight") {
            true => embedding.clone(),
            false => weights.get(table, "lm_head.weight")?,
        };
        let layers = (0..config.num_hidden_layers)
            .map(|layer| Layer::load(&config, &weights.pp("model.layers").pp(layer)));
        Ok(Network {
            layers: layers.collect::<Result<_>>()?,
            norm: norm(&config, weights.pp("model.norm"))?,
            head: Projection { weight: head, bias: None },
            frequencies: config.rotary_frequencies()?,
            embedding,
            config,
        })
    }

    /// Makes `memory` hold `prompt` and nothing else. A beginning that it held is not read again.
    pub fn read(&self, memory: &mut Memory, prompt: &[u32]) -> Result<()> {
        let known = memory.keep_beginning_of(prompt, self.layers.len())?;
        for chunk in prompt[known..].chunks(CHUNK) {
            let positions: Vec<usize> = (memory.prompt.len()..).take(chunk.len()).collect();
            self.run(chunk, &positions, &mut memory.layers, |_, layer, heads| layer.read(heads))?;
            memory.prompt.extend(chunk);
        }
        Ok(())
    }

    /// Runs the tokens that were added to `memory` since the last prediction, as one batch.
    pub fn predict(&self, memory: &mut Memory, watched: Range<usize>) -> Result<Prediction> {
        let (tokens, paths) = memory.take_pending();
        let length = memory.prompt.len();
        let positions: Vec<usize> = paths.iter().map(|path| length + path.len() - 1).collect();
        let mut attention = vec![vec![0.0; length + 1]; tokens.len()];
        let hidden = self.run(&tokens, &positions, &mut memory.layers, |index, layer, heads| {
            let (mixed, weights) = layer.branch(heads, &paths)?;
            if watched.contains(&index) {
                let weights = Tensor::cat(&weights, 3)?.mean(2)?.mean(0)?.to_vec2::<f32>()?;
                for (sum, weight) in attention.iter_mut().flatten().zip(weights.iter().flatten()) {
                    *sum += weight / watched.len() as f32;
                }
            }
            Ok(mixed)
        })?;
        let logits = self.head.rows(&self.norm.forward(&hidden)?.t()?)?.to_vec2::<f32>()?;
        ensure!(
            logits.iter().all(|row| row.iter().fold(true, |all, logit| all & logit.is_finite())),
            "the model's output is not a number; its weights may be damaged"
        );
        Ok(Prediction { logits, attention })
    }

    fn run(
        &self,
        tokens: &[u32],
        positions: &[usize],
        memories: &mut [LayerMemory],
        mut attend: impl FnMut(usize, &mut LayerMemory, Heads) -> Result<Tensor>,
    ) -> Result<Tensor> {
        let (count, size) = (tokens.len(), self.config.head_size());
        let shared_heads = self.config.key_value_heads();
        let angles = positions
            .iter()
            .flat_map(|&position| self.frequencies.iter().map(move |rate| position as f32 * rate));
        let angles = Tensor::from_iter(angles, &Device::Cpu)?.reshape((count, size / 2))?;
        let (cos, sin) = (angles.cos()?, angles.sin()?);
        let rotate = |heads: Tensor| {
            candle_nn::rotary_emb::rope_thd(&heads.reshape((1, count, (), size))?, &cos, &sin)
        };
        let by_head = |heads: Tensor| {
            heads.reshape((count, shared_heads, (), size))?.transpose(0, 1)?.contiguous()
        };

        let mut hidden = self.embedding.embedding(&Tensor::new(tokens, &Device::Cpu)?)?;
        for (index, (layer, memory)) in self.layers.iter().zip(memories).enumerate() {
            let input = layer.attention_norm.forward(&hidden)?.t()?;
            let queries = (rotate(layer.query.rows(&input)?)? / (size as f64).sqrt())?;
            let heads = Heads {
                queries: by_head(queries)?,
                keys: by_head(rotate(layer.key.rows(&input)?)?)?.squeeze(2)?,
                values: by_head(layer.value.rows(&input)?)?.squeeze(2)?,
            };
            let mixed = attend(index, memory, heads)?.transpose(0, 1)?.reshape((count, ()))?;
            hidden = (hidden + layer.mix.rows(&mixed.t()?)?)?;

            let input = layer.feed_norm.forward(&hidden)?.t()?;
            let inner = gated(&layer.gate.columns(&input)?, &layer.up.columns(&input)?)?;
            hidden = (hidden + layer.down.rows(&inner)?)?;
        }
        Ok(hidden)
    }
}

/// One layer's view of some tokens. A group of query heads shares each key and value head.
struct Heads {
    /// Shared head, token, head of the group, dimension.
    queries: Tensor,
    /// Shared head, token, dimension.
    keys: Tensor,
    values: Tensor,
}

impl Layer {
    fn load(config: &Config, weights: &VarBuilder) -> Result<Self> {
        let linear = |name, inputs, outputs| Projection::load(inputs, outputs, weights.pp(name));
        let (hidden, inner) = (config.hidden_size, config.intermediate_size);
        let queries = config.num_attention_heads * config.head_size();
        let keys = config.key_value_heads() * config.head_size();
        Ok(Layer {
            attention_norm: norm(config, weights.pp("input_layernorm"))?,
            query: linear("self_attn.q_proj", hidden, queries)?,
            key: linear("self_attn.k_proj", hidden, keys)?,
            value: linear("self_attn.v_proj", hidden, keys)?,
            mix: linear("self_attn.o_proj", queries, hidden)?,
            feed_norm: norm(config, weights.pp("post_attention_layernorm"))?,
            gate: linear("mlp.gate_proj", hidden, inner)?,
            up: linear("mlp.up_proj", hidden, inner)?,
            down: linear("mlp.down_proj", inner, hidden)?,
        })
    }
}

/// `silu(gate) * up`. Candle would do this on a second pool of threads, which spin while they wait
/// and so take the cores from the matrix products.
fn gated(gate: &Tensor, up: &Tensor) -> Result<Tensor> {
    let (mut values, gate) = (numbers(up)?, numbers(gate)?);
    let pairs = (&mut values, &gate).into_par_iter().with_min_len(4096);
    pairs.for_each(|(value, gate)| *value *= gate / (1.0 + (-gate).exp()));
    Ok(Tensor::from_vec(values, up.shape(), &Device::Cpu)?)
}

fn numbers(tensor: &Tensor) -> Result<Vec<f32>> {
    Ok(tensor.flatten_all()?.to_vec1()?)
}

fn norm(config: &Config, weights: VarBuilder) -> Result<RmsNorm> {
    Ok(candle_nn::rms_norm(config.hidden_size, config.rms_norm_eps, weights)?)
}

/// Turns scores into the logarithms of probabilities, in place.
pub fn log_softmax(logits: &mut [f32]) {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let sum: f64 = logits.iter().map(|logit| f64::from((logit - top).exp())).sum();
    let total = top + sum.ln() as f32;
    logits.iter_mut().for_each(|logit| *logit -= total);
}
