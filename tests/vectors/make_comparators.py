"""Computes each comparator one case at a time, with PyTorch Geometric's layers and scikit-learn.

Usage: python tests/vectors/make_comparators.py
"""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
import torch_geometric.nn as pyg
from safetensors.torch import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight
from torch import Tensor
from torch.nn import functional
from torch_geometric.utils import to_dense_adj

WIDTH, FEATURES, CLASSES, HEADS = 16, 6, 3, 8
SIZES = (41, 5, 41, 1, 12)
LABELS = (2, 0, 1, 1, 0)

# Logits, the attention map and the auxiliary loss.
type Result = tuple[Tensor, Tensor, Tensor | float]


class Weights(dict[str, Tensor]):
    """Draws each tensor when it is first asked for, under the name that the product gives it."""

    def draw(self, name: str, *shape: int) -> Tensor:
        spread = 1.3 / math.sqrt(math.prod(shape[1:])) if len(shape) > 1 else 0.3
        return self.setdefault(name, torch.randn(shape) * spread)

    def fill(self, module: torch.nn.Module, name: str) -> torch.nn.Module:
        for key, tensor in module.named_parameters():
            tensor.copy_(self.draw(f"{name}.{key}", *tensor.shape))
        return module

    def linear(self, name: str, x: Tensor, outputs: int = WIDTH) -> Tensor:
        return self.fill(torch.nn.Linear(x.shape[-1], outputs), name)(x)

    def norm(self, name: str, x: Tensor) -> Tensor:
        return self.fill(torch.nn.LayerNorm(x.shape[-1]), name)(x)


def pool(w: Weights, name: str, h: Tensor, gated: bool = True) -> tuple[Tensor, Tensor]:
    hidden = w.linear(f"{name}.content", h, h.shape[1] // 2).tanh()
    if gated:
        hidden = hidden * w.linear(f"{name}.gate", h, h.shape[1] // 2).sigmoid()
    attention = w.linear(f"{name}.score", hidden, 1)[:, 0].softmax(0)
    return attention @ h, attention


def abmil(w: Weights, x: Tensor, gated: bool) -> Result:
    bag, attention = pool(w, "pool", w.linear("embed", x).relu(), gated)
    return w.linear("classifier", bag, CLASSES), attention, 0


def clam(w: Weights, x: Tensor, label: int) -> Result:
    def smooth_svm(scores: Tensor, target: int) -> Tensor:
        return (scores + 1 - torch.eye(2)[target]).logsumexp(1) - scores[:, target]

    logits, attention, _ = abmil(w, x, gated=True)
    scores = w.linear("instances", w.linear("embed", x).relu(), 2 * CLASSES).view(-1, CLASSES, 2)
    k = min(8, len(x) // 2)
    top, bottom = scores[attention.topk(k).indices], scores[(-attention).topk(k).indices]
    losses = [smooth_svm(top[:, c], 0) for c in range(CLASSES)]
    losses[label] = torch.cat([smooth_svm(top[:, label], 1), smooth_svm(bottom[:, label], 0)])
    return logits, attention, 0.3 / 0.7 * sum(loss.mean() for loss in losses) / CLASSES if k else 0


def nystrom(q: Tensor, k: Tensor, landmarks: int) -> Tensor:
    n = len(q)
    spans = [slice(i * n // landmarks, -(-(i + 1) * n // landmarks)) for i in range(landmarks)]
    few_q, few_k = (torch.stack([t[span].mean(0) for span in spans]) for t in (q, k))
    a, eye = (few_q @ few_k.T).softmax(1), torch.eye(landmarks)
    z = a.T / (a.sum(0).max() * a.sum(1).max())
    for _ in range(6):
        z = 0.25 * z @ (13 * eye - a @ z @ (15 * eye - a @ z @ (7 * eye - a @ z)))
    return (q @ few_k.T).softmax(1) @ z @ (few_q @ k.T).softmax(1)


def attend(
    w: Weights, name: str, x: Tensor, landmarks: int, convolve: bool
) -> tuple[Tensor, Tensor]:
    qkv = w.linear(f"{name}.qkv", w.norm(f"{name}.norm", x), 3 * WIDTH)
    q, k, v = qkv.view(len(x), 3, HEADS, -1).permute(1, 2, 0, 3)
    q = q / math.sqrt(WIDTH // HEADS)
    attention = (q @ k.mT).softmax(2)
    if len(x) > landmarks:
        attention = torch.stack([nystrom(q[h], k[h], landmarks) for h in range(HEADS)])
    out = attention @ v
    if convolve:
        kernel = w.draw(f"{name}.kernel", HEADS, 1, 33, 1)
        out = out + functional.conv2d(v, kernel, padding="same", groups=HEADS)
    return x + w.linear(f"{name}.out", out.transpose(0, 1).flatten(1)), attention[:, 0, 1:].mean(0)


def transmil(w: Weights, x: Tensor) -> Result:
    side = math.ceil(math.sqrt(len(x)))
    h = w.linear("embed", x).relu()
    h = torch.cat([w.draw("token", 1, 1, WIDTH)[0], h, h[: side * side - len(x)]])
    h, _ = attend(w, "first", h, 32, convolve=True)
    square = h[1:].T.reshape(WIDTH, side, side)
    kernels = [w.draw(f"position{size}", WIDTH, 1, size, size) for size in (7, 5, 3)]
    square = square + sum(
        functional.conv2d(square, k, padding="same", groups=WIDTH) for k in kernels
    )
    h = torch.cat([h[:1], square.flatten(1).T + w.draw("position_bias", WIDTH)])
    h, attention = attend(w, "second", h, len(h), convolve=True)
    attention[: side * side - len(x)] += attention[len(x) :]
    return w.linear("classifier", w.norm("norm", h[0]), CLASSES), attention[: len(x)], 0


def pooling_head(w: Weights, h: Tensor) -> Result:
    bag, attention = pool(w, "head.pool", h)
    return w.linear("head.classifier", w.linear("head.hidden", bag).relu(), CLASSES), attention, 0


def deepgraphconv(w: Weights, x: Tensor, edges: Tensor) -> Result:
    for i in range(3):
        x = pyg.GINConv(torch.nn.Identity())(x, edges[:, edges[0] != edges[1]])
        x = w.linear(f"convolution{i}.second", w.linear(f"convolution{i}.first", x).relu()).relu()
    return pooling_head(w, x)


def patch_gcn(w: Weights, x: Tensor, edges: Tensor) -> Result:
    states = [w.linear("embed", x).relu()]
    for i in range(3):
        layer = pyg.GENConv(WIDTH, WIDTH, learn_t=True, norm="layer", bias=True)
        layer.aggr_module.t.copy_(w.setdefault(f"convolution{i}.sharpness", torch.rand(1) + 1))
        for index, name in ((0, "first"), (1, "norm"), (-1, "second")):
            w.fill(layer.mlp[index], f"convolution{i}.{name}")
        if i > 0:
            norm = w.fill(torch.nn.LayerNorm(WIDTH), f"norm{i}")
            layer = pyg.DeepGCNLayer(layer, norm, torch.nn.ReLU(), block="res")
        states.append(layer(states[-1], edges))
    return pooling_head(w, w.linear("mix", torch.cat(states, 1), 4 * WIDTH).relu())


def gtp(w: Weights, x: Tensor, edges: Tensor) -> Result:
    layer = pyg.GCNConv(FEATURES, WIDTH)
    layer.lin.weight.copy_(w.draw("embed.weight", WIDTH, FEATURES))
    layer.bias.copy_(w.draw("embed.bias", WIDTH))
    h = w.norm("embedNorm", layer(x, edges)).relu()
    assignment = w.linear("assign", h, WIDTH // 2)
    clusters, _, cut, overlap = pyg.dense_mincut_pool(h, to_dense_adj(edges), assignment)
    h = torch.cat([w.draw("token", 1, 1, WIDTH)[0], clusters[0]])
    for i in range(3):
        h, attention = attend(w, f"attention{i}", h, len(h), convolve=False)
        hidden = w.linear(f"feedForward{i}.first", w.norm(f"feedForward{i}.norm", h), 2 * WIDTH)
        h = h + w.linear(f"feedForward{i}.second", functional.gelu(hidden))
    shares = assignment.softmax(1)
    logits = w.linear("classifier", w.norm("norm", h[0]), CLASSES)
    return logits, shares / shares.sum(0) @ attention, cut + overlap


def mustang(w: Weights, x: Tensor, edges: Tensor) -> Result:
    nodes, sums, readout = torch.arange(len(x)), torch.full((len(x),), math.nan), torch.zeros(1)
    for i in range(4):
        layer = pyg.GATv2Conv(x.shape[1], WIDTH, heads=2, concat=False)
        sides = w.fill(torch.nn.Linear(x.shape[1], 4 * WIDTH), f"convolution{i}.sides")
        for half, side in enumerate((layer.lin_l, layer.lin_r)):
            side.weight.copy_(sides.weight.chunk(2)[half])
            side.bias.copy_(sides.bias.chunk(2)[half])
        layer.att.copy_(w.draw(f"convolution{i}.direction", 2, WIDTH))
        layer.bias.copy_(w.draw(f"convolution{i}.bias", WIDTH))
        pooling = pyg.SAGPooling(WIDTH, 0.7)
        # Small, since scores that saturate would tie.
        score = w.setdefault(f"score{i}.weight", torch.randn(2, WIDTH) * 0.07)
        pooling.gnn.lin_rel.weight.copy_(score[0])
        pooling.gnn.lin_root.weight.copy_(score[1])
        pooling.gnn.lin_rel.bias.copy_(w.draw(f"score{i}.bias", 1))
        pooling.select.weight.fill_(1)
        x, edges, _, _, kept, gate = pooling(layer(x, edges).relu(), edges)
        nodes = nodes[kept]
        sums[nodes] = sums[nodes].nan_to_num() + gate
        readout = readout + torch.cat([x.mean(0), x.amax(0)])
    hidden = w.linear("second", w.linear("first", readout).relu(), WIDTH // 2).relu()
    return w.linear("classifier", hidden, CLASSES), sums, 0


def logistic() -> dict[str, Tensor]:
    """Cases have two patches of each of two stains; every seventh has four of the first."""
    labels = np.arange(90) % 4 % CLASSES
    patches = torch.randn(90, 4, FEATURES) * torch.arange(1, FEATURES + 1) + 5
    patches[:, :, :2] += torch.from_numpy(labels)[:, None, None]
    stains = torch.tensor([[0, 0, 1, 1] if case % 7 else [0] * 4 for case in range(90)])
    by_stain = [torch.where(stains[..., None] == s, patches, math.nan).nanmean(1) for s in (0, 1)]
    means = torch.cat(by_stain, 1).double().numpy()
    means = np.where(np.isnan(means), np.nanmean(means[:60], 0), means)
    rows = StandardScaler().fit(means[:60]).transform(means)
    fits = [
        LogisticRegression(C=c, class_weight="balanced", tol=1e-9, max_iter=999).fit(
            rows[:60], labels[:60]
        )
        for c in np.logspace(-4, 1, 11)
    ]
    even = compute_sample_weight("balanced", labels[60:])
    best = min(
        fits,
        key=lambda fit: log_loss(labels[60:], fit.predict_proba(rows[60:]), sample_weight=even),
    )
    return {
        "logistic/features": patches,
        "logistic/stains": stains,
        "logistic/labels": torch.from_numpy(labels),
        "logistic/probabilities": torch.from_numpy(best.predict_proba(rows)),
    }


def main() -> None:
    features = [torch.randn(n, FEATURES) for n in SIZES]
    directed = [(torch.rand(n, n) < 3 / n) | torch.eye(n, dtype=torch.bool) for n in SIZES]
    graphs = {"feature": directed, "region": [links | links.T for links in directed]}
    feature, region = ([links.nonzero().T for links in cases] for cases in graphs.values())
    networks: dict[str, Callable[[Weights, int], Result]] = {
        "abmil": lambda w, i: abmil(w, features[i], gated=False),
        "gated-abmil": lambda w, i: abmil(w, features[i], gated=True),
        "clam-sb": lambda w, i: clam(w, features[i], LABELS[i]),
        "transmil": lambda w, i: transmil(w, features[i]),
        "deepgraphconv": lambda w, i: deepgraphconv(w, features[i], feature[i]),
        "patch-gcn": lambda w, i: patch_gcn(w, features[i], region[i]),
        "gtp": lambda w, i: gtp(w, features[i], region[i]),
        "mustang": lambda w, i: mustang(w, features[i], feature[i]),
    }
    tensors = {
        "features": torch.cat(features),
        "sizes": torch.tensor(SIZES),
        "labels": torch.tensor(LABELS),
    }
    tensors |= {name: torch.block_diag(*cases).to(torch.uint8) for name, cases in graphs.items()}
    for name, network in networks.items():
        w = Weights()
        logits, maps, losses = zip(*(network(w, i) for i in range(len(SIZES))), strict=True)
        w |= {"logits": torch.stack(logits), "attention": maps[0]}
        w["loss"] = torch.as_tensor(sum(losses) / len(SIZES))
        tensors |= {f"{name}/{key}": tensor.contiguous() for key, tensor in w.items()}
    save_file(tensors | logistic(), Path(__file__).with_name("comparators.safetensors"))


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    torch.manual_seed(0)
    main()
