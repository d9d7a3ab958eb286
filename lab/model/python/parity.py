"""Checks Unblur's forward pass against transformers, on the same weights and tokens.

It checks a real model, then a small random model of each family. With --results it also computes
every attention vector of a `model run` file again. Run it from the repository's top folder.
"""

# Linting does not need the large packages.
# mypy: disable-error-code="import-not-found"

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

TOLERANCE = 1e-4
PROBE = ["cargo", "run", "--quiet", "--release", "-p", "unblur-model", "--example", "probe", "--"]
LAYERS = {"first": slice(0, 1), "mean": slice(None), "last": slice(-1, None)}
SMALL: dict[str, Any] = {
    "vocab_size": 256,
    "hidden_size": 16,
    "intermediate_size": 24,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 512,
}
LLAMA_3_POSITIONS = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
RANDOM_MODELS: dict[str, dict[str, Any]] = {
    "qwen2": {"rope_parameters": {"rope_type": "default", "rope_theta": 1e6}},
    "llama": {"rope_parameters": LLAMA_3_POSITIONS, "head_dim": 12, "tie_word_embeddings": True},
}


def load(name: str, revision: str | None = None) -> Any:
    return transformers.AutoModelForCausalLM.from_pretrained(
        name, revision=revision, dtype=torch.float32, attn_implementation="eager"
    )


def forward(model: Any, prompt: list[int], output: list[int]) -> dict[str, torch.Tensor]:
    """Logits by step, and the heads' mean attention up to `output[0]` by layer and step."""
    with torch.no_grad():
        result = model(torch.tensor([prompt + output]), output_attentions=True)
    attention = torch.cat(result.attentions).mean(1)[:, len(prompt) :, : len(prompt) + 1]
    return {"logits": result.logits[0, len(prompt) :], "attention": attention}


def compare(label: str, ours: torch.Tensor, theirs: torch.Tensor) -> bool:
    difference: float = (ours - theirs).abs().max().item()
    print(f"{label}: greatest difference {difference:.1e}, values up to {theirs.abs().max():.3g}")
    return ours.shape == theirs.shape and difference <= TOLERANCE


def check_forward(name: str, prompt: list[int], output: list[int]) -> bool:
    tokens = json.dumps([prompt, output]).encode()
    ours = json.loads(subprocess.check_output([*PROBE, name], input=tokens))
    theirs = forward(load(name), prompt, output)
    verdicts = [compare(f"{Path(name).name} {k}", torch.tensor(ours[k]), theirs[k]) for k in theirs]
    return all(verdicts)


def check_random_model(family: str, folder: Path) -> bool:
    """Also leaves transformers' numbers in the folder, for the tests that run without torch."""
    torch.manual_seed(1)
    config = transformers.AutoConfig.for_model(family, **SMALL, **RANDOM_MODELS[family])
    factory: Any = transformers.AutoModelForCausalLM
    model = factory.from_config(config)
    # Fresh biases are 0 and fresh norms 1, which would hide a fault in either.
    for weights in model.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size="16KB")
    (folder / "generation_config.json").unlink()
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({byte: index for index, byte in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    # Longer than the 256 tokens that Unblur reads at a time.
    prompt, output = torch.randint(256, (270,)).tolist(), torch.randint(256, (2,)).tolist()
    theirs = forward(load(str(folder)), prompt, output)
    expected = {key: value.double().round(decimals=6).tolist() for key, value in theirs.items()}
    expected |= {"prompt": prompt, "output": output}
    (folder / "expected.json").write_text(json.dumps(expected, separators=(",", ":")))
    return check_forward(str(folder), prompt, output)


def fill(template: str, task: dict[str, Any]) -> tuple[list[tuple[str, int | None, bool]], str]:
    """Each character of a prompt with its offset in the source and whether it is a repetition."""
    source = task["source"]
    lines = source.split("\n")
    line = lines[task["buggy_line"] - 1]
    start = sum(len(above) + 1 for above in lines[: task["buggy_line"] - 1])
    code = start + len(line) - len(line.lstrip())
    parts = {
        "{program}": range(len(source)),
        "{before}": range(start),
        "{indent}": range(start, code),
        "{buggy}": range(code, code + len(line.strip())),
    }
    characters: list[tuple[str, int | None, bool]] = []
    for piece in re.split("(" + "|".join(map(re.escape, parts)) + ")", template):
        if piece in parts:
            characters += [(source[at], at, piece != "{program}") for at in parts[piece]]
        else:
            characters += [(character, None, False) for character in piece]
    return characters, line.strip()


def check_vector(line: dict[str, Any], model: Any, tokenizer: Any) -> bool:
    method = line["method"]
    settings, written = method["settings"], method["output_tokens"]
    source = line["task"]["source"]
    characters, buggy = fill(settings["prompts"][method["prompt"]], line["task"])
    encoding = tokenizer("".join(c[0] for c in characters) + buggy, return_offsets_mapping=True)
    offsets = [offset for offset in encoding.offset_mapping if offset[1] <= len(characters)]
    prompt = encoding.input_ids[: len(offsets)]
    attention = forward(model, prompt[:-1], prompt[-1:] + written[:-1])["attention"]
    weights = attention[LAYERS[settings["layers"]]].mean((0, 1)).tolist()
    theirs: dict[tuple[int, int], float] = defaultdict(float)
    for (start, end), weight in zip(offsets, weights, strict=True):
        counted = settings["repetition"] == "count"
        held = [at for _, at, again in characters[start:end] if at is not None and counted >= again]
        indentation = (start, end) == offsets[-1] and all(source[at].isspace() for at in held)
        if held and not indentation:
            theirs[held[0], held[-1] + 1] += weight
    ours = {(start, end): weight for start, end, weight in line["spans"]}
    spans = sorted(ours.keys() | theirs.keys())
    vectors = [torch.tensor([side.get(span, 0.0) for span in spans]) for side in (ours, theirs)]
    return compare(f"{line['task']['id']} spans", *vectors)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    arguments.add_argument("--results", type=Path, help="what `model run` wrote with --model")
    arguments.add_argument("--keep", type=Path, help="a folder in which to leave the random models")
    args = arguments.parse_args()

    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(args.model)
    source = max((path.read_text() for path in Path("bugs").glob("*/*[!t].java")), key=len)
    tokens = tokenizer("// A Java program.\n\n" + source).input_ids
    verdicts = [check_forward(args.model, tokens[:-16], tokens[-16:])]
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        verdicts += [check_random_model(family, folder / family) for family in RANDOM_MODELS]
    if args.results:
        model = load(args.model)
        lines = [json.loads(text) for text in args.results.read_text("utf-8").splitlines()]
        verdicts += [check_vector(line, model, tokenizer) for line in lines if "spans" in line]
    if not all(verdicts):
        sys.exit(f"error: a difference is greater than {TOLERANCE}")


if __name__ == "__main__":
    main()
