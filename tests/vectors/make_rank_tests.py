"""Writes rank-tests.json: SciPy's and NumPy's answers for core/stats' tests and summaries."""

import json
from pathlib import Path

import numpy as np
import scipy
from scipy import stats

type Sample = list[float]
type Example = dict[str, object]

RANDOM = np.random.default_rng(7)


def distinct(size: int, shift: float = 0) -> Sample:
    return [round(float(value), 6) for value in RANDOM.normal(shift, 1, size)]


def tied(size: int, shift: int = 0) -> Sample:
    return [float(value) for value in RANDOM.integers(shift, shift + 4, size)]


def rank_test(name: str, samples: list[Sample], test: str) -> Example:
    result = getattr(stats, test)(*samples)
    return {"name": name, "samples": samples, "statistic": result.statistic, "p": result.pvalue}


def summary(values: Sample) -> Example:
    quartiles = np.percentile(values, [25, 50, 75]).tolist()
    return {"values": values, "mean": np.mean(values), "sd": stats.tstd(values), "q": quartiles}


def main() -> None:
    pairs = {
        "one against one": [[1.0], [2.0]],
        "exact, small": [distinct(3), distinct(4, 1)],
        "exact, apart": [distinct(8, 20), distinct(8)],
        "exact, at the centre": [[1.0, 4.0], [2.0, 3.0]],
        "exact, eight against many": [distinct(8, 1), distinct(150)],
        "exact, many against one": [distinct(30), distinct(1, 1)],
        "normal, nine each": [distinct(9), distinct(9, 1)],
        "normal, far tail": [distinct(60), distinct(50, 4)],
        "ties, small": [tied(4), tied(5, 1)],
        "ties, large": [tied(40), tied(33, 1)],
        "ties, at the centre": [[1.0, 2.0, 2.0], [2.0, 2.0, 1.0]],
    }
    groups = {
        "two groups": [distinct(5), distinct(7, 1)],
        "three groups": [distinct(6), distinct(9, 1), distinct(4, 2)],
        "one value each": [[1.0], [3.0], [2.0]],
        "far tail": [distinct(30), distinct(30, 3), distinct(30, 6)],
        "ties": [tied(12), tied(9, 1), tied(15), tied(3, 2)],
    }
    families = [[0.04], [0.01, 0.04, 0.03, 0.005], [0.02, 0.9, 0.02, 1.0, 1e-12, 0.5, 0.51]]
    examples = {
        "scipy": scipy.__version__,
        "mann_whitney": [rank_test(name, pair, "mannwhitneyu") for name, pair in pairs.items()],
        "kruskal_wallis": [rank_test(name, group, "kruskal") for name, group in groups.items()],
        "benjamini_hochberg": [
            {"p": p, "adjusted": stats.false_discovery_control(p).tolist()} for p in families
        ],
        "summaries": [summary(s) for s in (distinct(2), distinct(5), tied(12), distinct(31, 1e6))],
    }
    text = json.dumps(examples, allow_nan=False)
    Path(__file__).with_name("rank-tests.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
