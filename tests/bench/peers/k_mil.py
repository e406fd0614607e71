"""Times an epoch of K-MIL as published, built from PyTorch's stock modules.

Usage: k_mil.py PIXELS BAGS, a file of bytes for BAGS equal bags of 27 x 27 RGB squares.
"""

import json
import sys
import time

import numpy as np
import torch
from sklearn.neighbors import NearestNeighbors
from torch import Tensor, nn

SIDE, NEIGHBOURS = 27, 3


class KMil(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = nn.Sequential(
            *(nn.Conv2d(3, 36, 4), nn.ReLU(), nn.MaxPool2d(2)),
            *(nn.Conv2d(36, 48, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()),
            *(nn.Linear(1200, 512), nn.ReLU(), nn.Dropout()),
            *(nn.Linear(512, 512), nn.ReLU(), nn.Dropout()),
        )
        self.attention = nn.Sequential(nn.Linear(512, 128), nn.Tanh(), nn.Linear(128, 2, False))
        self.classifier = nn.Linear(512, 1)

    def forward(self, images: Tensor, neighbours: Tensor) -> Tensor:
        h = self.backbone(images)
        as_self, as_neighbour = self.attention(h).unbind(1)
        weights = (as_self[:, None] + as_neighbour[neighbours]).tanh().mean(1).softmax(0)
        logit: Tensor = self.classifier(weights @ h)
        return logit


def main() -> None:
    pixels = np.fromfile(sys.argv[1], np.uint8).reshape(int(sys.argv[2]), -1, SIDE, SIDE, 3)
    random = np.random.default_rng(0)
    bags = []
    for bag in pixels:
        centres = random.random((len(bag), 2))
        nearest = NearestNeighbors().fit(centres).kneighbors(centres, NEIGHBOURS, False)
        images = torch.from_numpy(bag).permute(0, 3, 1, 2).contiguous() / 255
        bags.append((images, torch.from_numpy(nearest)))
    model = KMil()
    optimiser = torch.optim.Adam(model.parameters(), 1e-4, weight_decay=1e-4)

    def epoch(count: int) -> float:
        start = time.perf_counter()
        for index, (images, neighbours) in enumerate(bags[:count]):
            turned = (images.flip(3) if index % 8 > 3 else images).rot90(index % 4, (2, 3))
            optimiser.zero_grad()
            logit = model(turned.contiguous(), neighbours)
            label = torch.tensor([index % 2], dtype=torch.float32)
            nn.functional.binary_cross_entropy_with_logits(logit, label).backward()
            optimiser.step()
        return time.perf_counter() - start

    epoch(4)  # The first steps also allocate the optimiser's state.
    print(json.dumps({"seconds": epoch(len(bags))}))


if __name__ == "__main__":
    main()
