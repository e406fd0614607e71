"""Writes metrics.json: scikit-learn's answers for tests/core/stats/metrics_test.cpp."""

import json
from pathlib import Path

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve


def example(name: str, count: int, classes: int, steps: int, *, one_sided: bool = False) -> object:
    """Probabilities are multiples of 1 / steps: exact in float32, and tied when steps are few."""
    random = np.random.default_rng(count)
    labels = np.concatenate([np.arange(classes), random.integers(classes, size=count - classes)])
    leaning = np.ones((count, classes))
    leaning[np.arange(count), labels] += 1
    if one_sided:
        leaning[:, 0] += 200
    scores = np.array([random.multinomial(steps, random.dirichlet(a)) for a in leaning]) / steps
    predicted = scores.argmax(axis=1)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(
        labels, predicted, average="macro", zero_division=0
    )
    ranked = scores[:, 1] if classes == 2 else scores
    positive, score = labels == 1, scores[:, 1]
    false_rate, true_rate, _ = metrics.roc_curve(positive, score, drop_intermediate=False)
    precisions, recalls, _ = metrics.precision_recall_curve(positive, score)
    observed, expected = calibration_curve(positive, score, n_bins=8)
    return {
        "name": name,
        "labels": labels.tolist(),
        "probabilities": scores.tolist(),
        "accuracy": metrics.accuracy_score(labels, predicted),
        "f1": f1,
        "precision": precision,
        "recall": recall,
        "auc": metrics.roc_auc_score(labels, ranked, multi_class="ovr"),
        "average_precision": metrics.average_precision_score(labels, ranked),
        "confusion": metrics.confusion_matrix(labels, predicted).tolist(),
        "roc": np.column_stack([false_rate, true_rate]).tolist(),
        "precision_recall": np.column_stack([recalls, precisions])[::-1].tolist(),
        "calibration": np.column_stack([expected, observed]).tolist(),
    }


if __name__ == "__main__":
    examples = [
        example("two classes", 30, 2, 1024),
        example("two classes with ties", 41, 2, 4),
        example("a class that is never predicted", 20, 2, 64, one_sided=True),
        example("three classes", 33, 3, 1024),
        example("four classes with ties", 50, 4, 8),
    ]
    lines = ",\n".join(json.dumps(entry) for entry in examples)
    Path(__file__).with_name("metrics.json").write_text(f"[\n{lines}\n]\n")
