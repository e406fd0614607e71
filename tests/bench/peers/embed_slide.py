"""From a slide file to features with openslide-python and timm, in its fastest of four ways.

Usage: embed_slide.py ARCHITECTURE FOLDER SLIDE FIRST_PIXEL PATCHES
The weights are random, which costs the same, and are saved in FOLDER for the other side.
"""

import itertools
import json
import resource
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import openslide
import timm
import torch
from timm.models._hub import save_for_hf

ACROSS = 8

type Corners = tuple[tuple[int, int], ...]


@torch.inference_mode()
def embed(
    model: torch.nn.Module, path: str, corners: Corners, batch: int, read_ahead: bool
) -> torch.Tensor:
    slide = openslide.OpenSlide(path)
    dtype = next(model.parameters()).dtype
    mean, std = (255 * torch.tensor(model.pretrained_cfg[key]) for key in ("mean", "std"))

    def read(some: Corners) -> torch.Tensor:
        regions = [slide.read_region(at, 0, (224, 224)).convert("RGB") for at in some]
        return torch.from_numpy(np.stack(regions))

    with ThreadPoolExecutor(1) as reader:
        batches = itertools.batched(corners, batch)
        reads = reader.map(read, batches) if read_ahead else map(read, batches)
        return torch.cat([model(((x - mean) / std).to(dtype).permute(0, 3, 1, 2)) for x in reads])


def fastest(
    model: torch.nn.Module, path: str, corners: Corners
) -> tuple[dict[str, object], torch.Tensor]:
    seconds = {}
    for batch in (4, 16):
        embed(model, path, corners[:batch], batch, read_ahead=False)
        for read_ahead in (False, True):
            start = time.perf_counter()
            features = embed(model, path, corners, batch, read_ahead)
            way = f"batches of {batch}{', read ahead' * read_ahead}"
            seconds[way] = time.perf_counter() - start
    way = min(seconds, key=seconds.__getitem__)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return {"seconds": seconds[way], "way": way, "peak_gb": peak}, features


def main(architecture: str, folder: str, path: str, first: str, patches: str) -> None:
    # By default each block of a new ResNet adds exactly nothing.
    options = {"zero_init_last": False} if architecture.startswith("resnet") else {}
    model = timm.create_model(architecture, num_classes=0, **options).eval()
    save_for_hf(model, Path(folder), safe_serialization=True)
    model.to(memory_format=torch.channels_last)
    corners = tuple(
        (int(first) + 224 * (i % ACROSS), int(first) + 224 * (i // ACROSS))
        for i in range(int(patches))
    )

    best = {}
    best["float32"], features = fastest(model, path, corners)
    if torch.backends.cpu.get_cpu_capability() == "AVX512" and (
        torch.cpu._is_avx512_bf16_supported()
    ):
        # Quicker than autocast, which keeps some steps in float32.
        best["bfloat16"], _ = fastest(model.to(torch.bfloat16), path, corners)
    print(json.dumps({"best": best, "features": features.flatten().tolist()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
