"""Prints the float32 features that timm or transformers gives for a file of raw RGB patches.

Usage: encode_patches.py PATCHES REPOSITORY
"""

import json
import sys

import numpy as np
import timm
import torch
import transformers


@torch.inference_mode()
def encode(pixels: torch.Tensor, repository: str) -> torch.Tensor:
    def normalised(mean: list[float], std: list[float]) -> torch.Tensor:
        return ((pixels / 255 - torch.tensor(mean)) / torch.tensor(std)).permute(0, 3, 1, 2)

    if repository.startswith("timm/"):
        model = timm.create_model(f"hf-hub:{repository}", pretrained=True, num_classes=0).eval()
        return model(normalised(model.pretrained_cfg["mean"], model.pretrained_cfg["std"]))
    model = transformers.AutoModel.from_pretrained(repository, dtype=torch.float32).eval()
    processor = transformers.AutoImageProcessor.from_pretrained(repository)
    output = model(normalised(processor.image_mean, processor.image_std))
    is_resnet = model.config.model_type == "resnet"
    return output.pooler_output if is_resnet else output.last_hidden_state[:, 0]


if __name__ == "__main__":
    patches = torch.from_numpy(np.fromfile(sys.argv[1], np.uint8).reshape(-1, 224, 224, 3))
    print(json.dumps(encode(patches, sys.argv[2]).flatten().tolist()))
