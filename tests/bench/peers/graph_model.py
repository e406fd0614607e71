"""Times BioX-CPath as published, built from the stock calls of scikit-learn and PyTorch Geometric.

Usage: graph_model.py FEATURES, a file of float32 rows for four stains on one 25 x 25 grid.
"""

import json
import resource
import sys
import time
from collections.abc import Callable

import numpy as np
import torch
from sklearn.neighbors import kneighbors_graph, radius_neighbors_graph
from torch import Tensor, nn
from torch_geometric.data import Data
from torch_geometric.nn import GATv2Conv, SAGPooling
from torch_geometric.transforms import AddRandomWalkPE

STAINS, SIDE, FEATURES, WIDTH, WALK, LAYERS = 4, 25, 1024, 512, 20, 4


def build_graph(features: Tensor) -> Data:
    cell = np.arange(len(features)) % SIDE**2
    grid = np.stack([cell % SIDE, cell // SIDE], axis=1)
    alike = kneighbors_graph(features.numpy(), 7, include_self=True)
    near = radius_neighbors_graph(grid, 1, metric="chebyshev", include_self=True)
    edges = torch.from_numpy(np.stack((alike + near).nonzero())).long()
    stain = torch.arange(len(features)) // SIDE**2
    return AddRandomWalkPE(WALK, "walk")(Data(x=features, edge_index=edges, stain=stain))


class BioXCPath(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        inputs = [FEATURES] + [WIDTH] * (LAYERS - 1)
        self.convolutions = nn.ModuleList(
            GATv2Conv(width + WALK, WIDTH, heads=2, concat=False) for width in inputs
        )
        self.pools = nn.ModuleList(
            SAGPooling(WIDTH, 0.7, nonlinearity=nn.functional.softsign) for _ in inputs
        )
        joined = 2 * WIDTH * LAYERS
        self.pre_norm, self.post_norm = nn.LayerNorm(joined), nn.LayerNorm(joined)
        self.attention = nn.MultiheadAttention(joined, 1)
        self.classifier = nn.Sequential(
            nn.ReLU(), nn.Dropout(0.2), nn.Linear(joined, joined // 2), nn.Linear(joined // 2, 2)
        )

    def forward(self, graph: Data) -> tuple[Tensor, list[tuple[Tensor, ...]]]:
        x, edges, walk, stain = graph.x, graph.edge_index, graph.walk, graph.stain
        readouts, explanation = [], []
        for convolution, pool in zip(self.convolutions, self.pools, strict=True):
            h, (_, beta) = convolution(
                torch.cat([x, walk], 1), edges, return_attention_weights=True
            )
            x, edges, _, _, kept, score = pool(h.relu(), edges)
            walk, stain = walk[kept], stain[kept]
            members = [stain == present for present in stain.unique()]
            alpha = torch.stack([score[own].sum() for own in members]) / score.sum()
            pooled = [torch.cat([x[own].mean(0), x[own].max(0).values]) for own in members]
            readouts.append(alpha @ torch.stack(pooled))
            explanation.append((kept, score, alpha, beta))
        y = self.pre_norm(torch.cat(readouts)[None])
        return self.classifier(self.post_norm(y + self.attention(y, y, y)[0])), explanation


def cost_of(work: Callable[[], None]) -> dict[str, float]:
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return {"seconds": seconds, "peak_gb": peak}


def main() -> None:
    features = torch.from_numpy(np.fromfile(sys.argv[1], np.float32).reshape(-1, FEATURES))
    model = BioXCPath()
    optimiser = torch.optim.AdamW(model.parameters(), 1e-4, (0.9, 0.98), 1e-9)
    graphs = []

    @torch.no_grad()
    def explain() -> None:
        graphs.append(build_graph(features))
        model.eval()(graphs[0])

    def train_step() -> None:
        optimiser.zero_grad()
        nn.functional.cross_entropy(model.train()(graphs[0])[0], torch.tensor([1])).backward()
        optimiser.step()

    explained = cost_of(explain)
    train_step()  # The first one also allocates the optimiser's state.
    trained = cost_of(train_step)
    print(json.dumps({"explain": explained, "train-step": trained, "edges": graphs[0].num_edges}))


if __name__ == "__main__":
    main()
