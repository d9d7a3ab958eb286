//! Prints a model's logits and attention for given tokens. `python/parity.py` compares them with
//! those of transformers.
//!
//! `echo '[[1, 2, 3], [4, 5]]' | probe MODEL` reads the prompt 1 2 3, and predicts after 4 and 5.

use anyhow::{Context, Result};
use serde_json::json;
use unblur_model::model::Model;
use unblur_model::network::Memory;

fn main() -> Result<()> {
    let name = std::env::args().nth(1).context("give a model's name or folder")?;
    let (prompt, output): (Vec<u32>, Vec<u32>) = serde_json::from_reader(std::io::stdin())?;
    let network = Model::load(&name, None)?.network;
    let mut memory = Memory::default();
    network.read(&mut memory, &prompt)?;
    let (mut logits, mut attention) = (Vec::new(), Vec::new());
    for layer in 0..network.config.num_hidden_layers {
        memory.add_all(&output);
        let prediction = network.predict(&mut memory, layer..layer + 1)?;
        logits = prediction.logits;
        attention.push(prediction.attention);
    }
    println!("{}", json!({ "logits": logits, "attention": attention }));
    Ok(())
}
