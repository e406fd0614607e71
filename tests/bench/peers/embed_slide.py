"""From a slide file to ViT-S features with openslide-python and timm, in float32.

Usage: embed_slide.py SLIDE FIRST_PIXEL PATCHES_ACROSS FOLDER
The weights are random, which costs the same, and are saved in FOLDER for the other side.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import openslide
import timm
import torch
from timm.models._hub import save_for_hf

BATCH = 16


@torch.inference_mode()
def embed(model: torch.nn.Module, path: str, corners: list[tuple[int, int]]) -> torch.Tensor:
    slide = openslide.OpenSlide(path)
    features = []
    for start in range(0, len(corners), BATCH):
        regions = [slide.read_region(at, 0, (224, 224)) for at in corners[start : start + BATCH]]
        pixels = torch.from_numpy(np.stack([region.convert("RGB") for region in regions]))
        features.append(model(pixels.permute(0, 3, 1, 2) / 127.5 - 1))
    return torch.cat(features)


def main(path: str, first: str, across: str, folder: str) -> None:
    model = timm.create_model("vit_small_patch16_224", num_classes=0).eval()
    save_for_hf(model, Path(folder), safe_serialization=True)
    steps = [int(first) + 224 * i for i in range(int(across))]
    corners = [(x, y) for y in steps for x in steps]
    embed(model, path, corners[:BATCH])
    start = time.perf_counter()
    features = embed(model, path, corners)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "features": features.flatten().tolist()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
