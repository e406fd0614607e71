"""From pixels in main memory to features there, with timm under autocast.

Usage: encode_pixels.py ARCHITECTURE DEVICE PATCHES FOLDER
Reads FOLDER/pixels, and encodes its patches over and over until PATCHES are done. Leaves the random
weights in FOLDER, and the time and the float32 features in FOLDER/peer.json.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import timm
import torch
from timm.models._hub import save_for_hf


@torch.inference_mode()
def main(architecture: str, device_name: str, patches: str, folder_name: str) -> None:
    folder = Path(folder_name)
    device = torch.device(device_name)
    torch.backends.cudnn.benchmark = True
    options = {"zero_init_last": False} if architecture.startswith("resnet") else {}
    model = timm.create_model(architecture, num_classes=0, **options).eval()
    save_for_hf(model, folder, safe_serialization=True)
    model.to(device, memory_format=torch.channels_last)
    mean, std = (255 * torch.tensor(model.pretrained_cfg[k]).to(device) for k in ("mean", "std"))
    pixels = torch.from_numpy(np.fromfile(folder / "pixels", np.uint8).reshape(-1, 224, 224, 3))

    def encode() -> torch.Tensor:
        return model(((pixels.to(device) - mean) / std).permute(0, 3, 1, 2)).float().cpu()

    features = encode()
    with torch.autocast(device.type):
        encode()
        start = time.perf_counter()
        for _ in range(int(patches) // len(pixels)):
            encode()
        seconds = time.perf_counter() - start
    result = {"seconds": seconds, "features": features.flatten().tolist()}
    (folder / "peer.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
