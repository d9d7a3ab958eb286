//! A model's `config.json`: its shape, and whether the forward pass computes it correctly.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::f32::consts::TAU;

/// Models have 64 to 256.
const MOST_HEAD_SIZE: usize = 4096;

/// The shape of a Llama or Qwen2 network. Defaults are those of transformers.
#[derive(Deserialize)]
pub struct Config {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub rms_norm_eps: f64,
    #[serde(default)]
    pub tie_word_embeddings: bool,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    hidden_act: Option<String>,
    #[serde(default)]
    use_sliding_window: bool,
    quantization_config: Option<serde_json::Value>,
    rope_theta: Option<f32>,
    /// What transformers 4 calls `rope_parameters`.
    rope_scaling: Option<Rope>,
    rope_parameters: Option<Rope>,
}

#[derive(Deserialize)]
struct Rope {
    rope_type: Option<String>,
    r#type: Option<String>,
    rope_theta: Option<f32>,
    factor: Option<f32>,
    low_freq_factor: Option<f32>,
    high_freq_factor: Option<f32>,
    original_max_position_embeddings: Option<f32>,
}

impl Config {
    /// Refuses every variant that would load and then give other numbers than transformers does.
    pub fn parse(json: &str) -> Result<Self> {
        let value: serde_json::Value = serde_json::from_str(json)?;
        let family = value["model_type"].as_str().unwrap_or("unnamed");
        ensure!(
            matches!(family, "llama" | "qwen2"),
            "the architecture `{family}` is not supported, only `llama` and `qwen2`; \
             run the model yourself and write its attention as `spans` lines"
        );
        let config: Self = serde_json::from_value(value)?;
        if let Some(activation) = config.hidden_act.as_ref().filter(|name| *name != "silu") {
            bail!("the activation `{activation}` is not supported, only `silu`");
        }
        ensure!(!config.use_sliding_window, "sliding-window attention is not supported");
        ensure!(
            config.quantization_config.is_none(),
            "quantised weights are not supported; use the original model"
        );
        let heads = config.num_attention_heads;
        ensure!(
            config.num_hidden_layers > 0
                && heads > 0
                && heads.is_multiple_of(config.key_value_heads())
                && (1..=MOST_HEAD_SIZE).contains(&config.head_size()),
            "the numbers of layers and heads do not describe a network"
        );
        config.rotary_frequencies()?;
        Ok(config)
    }

    pub fn key_value_heads(&self) -> usize {
        self.num_key_value_heads.unwrap_or(self.num_attention_heads)
    }

    pub fn head_size(&self) -> usize {
        self.head_dim.unwrap_or(self.hidden_size / self.num_attention_heads)
    }

    /// Radians per position, for each pair of a head's dimensions.
    pub fn rotary_frequencies(&self) -> Result<Vec<f32>> {
        let rope = self.rope_scaling.as_ref().or(self.rope_parameters.as_ref());
        let theta = rope.and_then(|rope| rope.rope_theta);
        let theta = theta.or(self.rope_theta).unwrap_or(10_000.0);
        let size = self.head_size();
        (0..size / 2)
            .map(|pair| 1.0 / theta.powf((2 * pair) as f32 / size as f32))
            .map(|frequency| rope.map_or(Ok(frequency), |rope| rope.scale(frequency)))
            .collect()
    }
}

impl Rope {
    fn scale(&self, frequency: f32) -> Result<f32> {
        let need = |value: Option<f32>| value.context("the position scaling lacks a parameter");
        match self.rope_type.as_deref().or(self.r#type.as_deref()) {
            None | Some("default") => Ok(frequency),
            Some("linear") => Ok(frequency / need(self.factor)?),
            Some("llama3") => {
                let (low, high) = (need(self.low_freq_factor)?, need(self.high_freq_factor)?);
                let turns = need(self.original_max_position_embeddings)? * frequency / TAU;
                let kept = ((turns - low) / (high - low)).clamp(0.0, 1.0);
                Ok((1.0 - kept) * frequency / need(self.factor)? + kept * frequency)
            }
            Some(other) => bail!("the position scaling `{other}` is not supported"),
        }
    }
}
