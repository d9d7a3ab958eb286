"""Visibility and the pair table in plain Python and SciPy: the baseline of `report.rs`.

Usage: python3 report_baseline.py RECORDS.jsonl PAIRS.csv
"""

import csv
import itertools
import json
import sys
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import jensenshannon
from scipy.stats import spearmanr

Vector = NDArray[np.float64]


def visibility(attempt: dict[str, Any]) -> Vector:
    visible = [0] * len(attempt["task"]["tokens"])
    changes = [e for e in attempt["events"] if e["type"] in ("unblur", "blur")]
    for event, following in itertools.pairwise([*changes, {"t": attempt["duration_ms"]}]):
        time = following["t"] - event["t"]
        for token in event.get("tokens", ()):
            visible[token] += time
    return np.array(visible, dtype=np.float64)


def main(records: str, pairs: str) -> None:
    by_task: dict[str, dict[str, Vector]] = defaultdict(dict)
    with open(records, encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            if record["kind"] == "attempt" and not record.get("practice"):
                by_task[record["task"]["id"]][record["participant"]] = visibility(record)
    with open(pairs, "w", newline="", encoding="utf-8") as out:
        table = csv.writer(out)
        table.writerow(["task", "a", "b", "rho", "p", "jsd"])
        for task, vectors in by_task.items():
            for a, b in itertools.combinations(sorted(vectors), 2):
                result = spearmanr(vectors[a], vectors[b])
                divergence = jensenshannon(vectors[a], vectors[b], base=2) ** 2
                table.writerow([task, a, b, result.statistic, result.pvalue, divergence])


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
