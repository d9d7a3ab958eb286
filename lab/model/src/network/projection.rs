//! A linear layer, laid out for batches of a few beams.
//!
//! `candle_nn::Linear` computes `x Wᵀ`, for which the matrix kernel first copies all of `W` into
//! another order: a third of a search's time. For `W xᵀ` it reads `W` where it lies.

use anyhow::Result;
use candle_core::{Device, Tensor};
use candle_nn::VarBuilder;
use rayon::prelude::*;

/// Rows that are filled together in a transposition: one cache line of each column.
const BLOCK: usize = 16;

pub struct Projection {
    pub weight: Tensor,
    pub bias: Option<Tensor>,
}

impl Projection {
    pub fn load(inputs: usize, outputs: usize, weights: VarBuilder) -> Result<Self> {
        // Biases are all that sets Qwen2 apart from Llama.
        let bias = weights.contains_tensor("bias").then(|| weights.get(outputs, "bias"));
        Ok(Projection {
            weight: weights.get((outputs, inputs), "weight")?,
            bias: bias.transpose()?,
        })
    }

    /// Takes a column for each token, and gives a column for each.
    pub fn columns(&self, columns: &Tensor) -> candle_core::Result<Tensor> {
        let product = self.weight.matmul(columns)?;
        match &self.bias {
            Some(bias) => product.broadcast_add(&bias.unsqueeze(1)?),
            None => Ok(product),
        }
    }

    /// Takes a column for each token, and gives a row for each.
    pub fn rows(&self, columns: &Tensor) -> Result<Tensor> {
        let product = self.columns(columns)?;
        let (outputs, tokens) = product.dims2()?;
        let product = super::numbers(&product)?;
        let mut rows = vec![0.0; product.len()];
        rows.par_chunks_mut(BLOCK * outputs).enumerate().for_each(|(block, rows)| {
            for (output, values) in product.chunks_exact(tokens).enumerate() {
                for (row, value) in rows.chunks_exact_mut(outputs).zip(&values[block * BLOCK..]) {
                    row[output] = *value;
                }
            }
        });
        Ok(Tensor::from_vec(rows, (tokens, outputs), &Device::Cpu)?)
    }
}
