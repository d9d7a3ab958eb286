//! The forward pass, on the random models that `python/parity.py --keep` leaves in `fixtures/`.

use serde::Deserialize;
use serde_json::{Value, json};
use unblur_model::model::Model;
use unblur_model::network::{Config, Memory, Network};

/// What transformers computes.
#[derive(Deserialize)]
struct Expected {
    prompt: Vec<u32>,
    output: Vec<u32>,
    logits: Vec<Vec<f32>>,
    attention: Vec<Vec<Vec<f32>>>,
}

fn network(family: &str) -> Network {
    Model::load(&format!("tests/fixtures/{family}"), None).unwrap().network
}

fn fixture<T: for<'a> Deserialize<'a>>(file: &str) -> T {
    serde_json::from_slice(&std::fs::read(format!("tests/fixtures/{file}")).unwrap()).unwrap()
}

#[track_caller]
fn assert_close(ours: &[f32], theirs: &[f32]) {
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(theirs) {
        assert!((ours - theirs).abs() < 1e-4, "{ours} is not {theirs}");
    }
}

/// The logits after `tokens`, with nothing shared or branched.
fn plain_logits(network: &Network, tokens: &[u32]) -> Vec<f32> {
    let (last, prompt) = tokens.split_last().unwrap();
    let mut memory = Memory::default();
    network.read(&mut memory, prompt).unwrap();
    memory.add(*last, None);
    network.predict(&mut memory, 0..0).unwrap().logits.remove(0)
}

#[test]
fn both_families_agree_with_transformers() {
    for family in ["llama", "qwen2"] {
        let (network, mut memory) = (network(family), Memory::default());
        let expected: Expected = fixture(&format!("{family}/expected.json"));
        network.read(&mut memory, &expected.prompt).unwrap();
        let [first, last] = [0, 1].map(|layer| expected.attention[layer].concat());
        let mean: Vec<f32> = first.iter().zip(&last).map(|(a, b)| (a + b) / 2.0).collect();
        for (layers, attention) in [(0..1, &first), (1..2, &last), (0..2, &mean)] {
            memory.add_all(&expected.output);
            let prediction = network.predict(&mut memory, layers).unwrap();
            assert_close(&prediction.logits.concat(), &expected.logits.concat());
            assert_close(&prediction.attention.concat(), attention);
        }
    }
}

#[test]
fn a_beam_sees_its_own_path_and_no_other() {
    let (network, mut random) = (network("qwen2"), fastrand::Rng::with_seed(1));
    let mut memory = Memory::default();
    // The second prompt shares a beginning with the first, the third is a part of the second.
    for prompt in [&[1, 2, 3, 4, 5][..], &[1, 2, 3, 9, 8, 7], &[1, 2], &[6]] {
        network.read(&mut memory, prompt).unwrap();
        let mut beams = vec![(None, prompt.to_vec())];
        for width in [1, 19, 3, 8] {
            let extend = |_| {
                let ((parent, tokens), token) = (random.choice(&beams).unwrap(), random.u32(..256));
                (Some(memory.add(token, *parent)), [&tokens[..], &[token]].concat())
            };
            beams = (0..width).map(extend).collect();
            let logits = network.predict(&mut memory, 0..0).unwrap().logits;
            assert_eq!(logits.len(), width);
            for (logits, (_, tokens)) in logits.iter().zip(&beams) {
                assert_close(logits, &plain_logits(&network, tokens));
            }
        }
    }
}

#[test]
fn variants_that_would_give_other_numbers_are_refused() {
    for (key, value, message) in [
        ("model_type", json!("gpt2"), "`gpt2` is not supported"),
        ("hidden_act", json!("gelu"), "`gelu` is not supported"),
        ("use_sliding_window", json!(true), "sliding-window"),
        ("quantization_config", json!({"bits": 4}), "quantised"),
        ("rope_parameters", json!({"rope_type": "yarn"}), "`yarn` is not supported"),
        ("rope_scaling", json!({"type": "dynamic"}), "`dynamic` is not supported"),
        ("num_attention_heads", json!(0), "do not describe a network"),
        ("num_key_value_heads", json!(0), "do not describe a network"),
    ] {
        let mut config: Value = fixture("qwen2/config.json");
        config[key] = value;
        let error = Config::parse(&config.to_string()).err().unwrap().to_string();
        assert!(error.contains(message), "{key}: {error}");
    }
}
