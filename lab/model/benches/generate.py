"""The baseline of `generate.rs`: transformers' beam search, and the best line's attention.

Reads a job as JSON, and prints the seconds that it took and the process's peak memory in KiB.
"""

# Linting does not need the large packages.
# mypy: disable-error-code="import-not-found"

import json
import resource
import sys
import time
from typing import Any

import torch
import transformers


def main() -> None:
    job = json.load(sys.stdin)
    torch.set_num_threads(job["threads"])
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(job["model"])
    # Only the eager implementation gives attention weights.
    model: Any = transformers.AutoModelForCausalLM.from_pretrained(
        job["model"], dtype=torch.float32, attn_implementation="eager"
    )
    texts = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
    line_ends = [token for token, text in enumerate(texts) if "\n" in text]
    prompt = torch.tensor([job["prompt"]])
    with torch.inference_mode():
        model(prompt[:, :4])
        start = time.perf_counter()
        result = model.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            num_beams=job["beams"],
            num_return_sequences=job["beams"],
            max_new_tokens=job["steps"],
            eos_token_id=line_ends,
            length_penalty=0.0,
            output_attentions=True,
            return_dict_in_generate=True,
        )
        best = [beam for beam in result.beam_indices[0].tolist() if beam >= 0]
        rows = [
            layer[beam, :, -1, : prompt.shape[1]]
            for step, beam in zip(result.attentions, best, strict=False)
            for layer in step
        ]
        torch.stack(rows).mean((0, 1))
        seconds = time.perf_counter() - start
    print(json.dumps([seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss]))


if __name__ == "__main__":
    main()
