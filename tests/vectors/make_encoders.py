"""Saves tiny encoders of every layout, with what timm or transformers computes for them.

Usage: python tests/vectors/make_encoders.py
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
import transformers
from PIL import Image
from safetensors.torch import save_file

FOLDER = Path(__file__).parent / "encoders"
IMAGENET = ([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
HALF = ([0.5] * 3, [0.5] * 3)
H_OPTIMUS = ([0.707223, 0.578729, 0.703617], [0.211883, 0.230117, 0.177517])
LUNIT = ([0.70323, 0.53606, 0.66097], [0.21717, 0.26082, 0.20723])
TINY = {"embed_dim": 8, "depth": 2, "num_heads": 2}
SWIGLU = {"mlp_layer": timm.layers.SwiGLUPacked, "act_layer": torch.nn.SiLU, "init_values": 1.0}

type Normalisation = tuple[list[float], list[float]]


def patches(normalisation: Normalisation, enlarge: bool = False) -> torch.Tensor:
    """The two patches that pretrained_test.cpp makes too."""
    n, y, x, c = np.indices((2, 224, 224, 3))
    pixels = ((x * x // (40 + 50 * n) + y * (c + 1) + x * y // 90) % 256).astype(np.uint8)
    if enlarge:
        large = [Image.fromarray(p).resize((256, 256), Image.Resampling.BICUBIC) for p in pixels]
        pixels = np.stack([np.asarray(image)[16:240, 16:240] for image in large])
    mean, std = (torch.tensor(values) for values in normalisation)
    return ((torch.from_numpy(pixels) / 255 - mean) / std).permute(0, 3, 1, 2)


def randomise(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Fresh models hold zeros and ones, which would hide mistakes. Half precision saves space."""
    torch.manual_seed(0)
    for name, tensor in model.eval().state_dict().items():
        if tensor.is_floating_point():
            is_matrix = name.endswith("weight") and tensor.dim() > 1
            values = torch.randn_like(tensor) * (
                1.5 / tensor[0].numel() ** 0.5 if is_matrix else 0.5
            )
            positive = tensor.dim() == 1 and name.endswith(("weight", "running_var"))
            tensor.copy_((values.abs() + 0.5 if positive else values).half())
    return {k: v.half() if v.is_floating_point() else v for k, v in model.state_dict().items()}


def write(name: str, file: str, value: object) -> None:
    (FOLDER / name).mkdir(parents=True, exist_ok=True)
    (FOLDER / name / file).write_text(json.dumps(value) + "\n")


def catalogued(
    name: str,
    model: torch.nn.Module,
    images: torch.Tensor,
    forward: Callable[[Any, torch.Tensor], torch.Tensor] = lambda model, images: model(images),
) -> None:
    """Built as its authors say, and saved with no configuration: the catalogue must know it."""
    state = randomise(model)
    write(name, "expected.json", forward(model, images).flatten().tolist())
    if name in ("uni", "uni2-h", "h-optimus-0", "gigapath"):
        torch.save(state, FOLDER / name / "pytorch_model.bin")
    else:
        save_file(state, FOLDER / name / "model.safetensors")


def vit(architecture: str, **arguments: object) -> torch.nn.Module:
    return timm.create_model(architecture, num_classes=0, **TINY, **arguments)


def write_catalogue() -> None:
    plain = "vit_small_patch16_224"
    catalogued("kaiko-s", vit(plain), patches(HALF))
    catalogued("lunit-s", vit(plain), patches(LUNIT))
    catalogued("uni", vit(plain, init_values=1.0), patches(IMAGENET))
    uni2 = vit("vit_giant_patch14_224", reg_tokens=8, no_embed_class=True, **SWIGLU, mlp_ratio=5.5)
    catalogued("uni2-h", uni2, patches(IMAGENET))
    catalogued(
        "virchow2",
        vit("vit_huge_patch14_224", reg_tokens=4, global_pool="", **SWIGLU),
        patches(IMAGENET),
        lambda model, x: torch.cat([model(x)[:, 0], model(x)[:, 5:].mean(1)], 1),
    )
    optimus = vit("vit_giant_patch14_reg4_dinov2", img_size=224)
    catalogued("h-optimus-0", optimus, patches(H_OPTIMUS))
    gigapath = vit("vit_giant_patch14_dinov2", img_size=224, patch_size=16)
    catalogued("gigapath", gigapath, patches(IMAGENET, enlarge=True))
    catalogued(
        "resnet50-clam",
        timm.create_model("resnet50", layers=(1, 2, 1, 1), channels=(4, 4, 8, 8), num_classes=2),
        patches(IMAGENET),
        lambda model, x: model.forward_intermediates(x, indices=[3], intermediates_only=True)[
            0
        ].mean((2, 3)),
    )


def from_timm(name: str, architecture: str, **arguments: object) -> None:
    model = timm.create_model(architecture, num_classes=3, **arguments)
    state = randomise(model)
    features = model.forward_head(model.forward_features(patches(LUNIT)), pre_logits=True)
    write(name, "expected.json", features.flatten().tolist())
    normalisation = {"mean": LUNIT[0], "std": LUNIT[1]}
    config = {
        "architecture": architecture,
        "model_args": arguments,
        "pretrained_cfg": normalisation,
    }
    write(name, "config.json", config)
    save_file(state, FOLDER / name / "model.safetensors")


def from_transformers(name: str, config: transformers.PretrainedConfig) -> None:
    model = transformers.AutoModel.from_config(config)
    randomise(model)
    output = model(patches(H_OPTIMUS))
    resnet = config.model_type == "resnet"
    features = output.pooler_output if resnet else output.last_hidden_state[:, 0]
    model.half().save_pretrained(FOLDER / name)
    write(name, "expected.json", features.flatten().tolist())
    write(name, "preprocessor_config.json", {"image_mean": H_OPTIMUS[0], "image_std": H_OPTIMUS[1]})


def write_configured() -> None:
    resampled = {**TINY, "img_size": 280, "dynamic_img_size": True}
    from_timm("timm-resampled", "vit_small_patch14_reg4_dinov2", **resampled)
    from_timm("timm-averaged", "vit_small_patch16_224", **TINY, global_pool="avg", qkv_bias=False)
    from_timm("timm-basic-resnet", "resnet18", layers=[1, 1, 1, 1], channels=[4, 4, 8, 8])

    tiny = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
    from_transformers(
        "hf-vit", transformers.ViTConfig(**tiny, intermediate_size=16, layer_norm_eps=0.1)
    )
    dinov2 = {**tiny, "image_size": 280, "patch_size": 14}
    from_transformers("hf-dinov2", transformers.Dinov2Config(**dinov2))
    registers = transformers.Dinov2WithRegistersConfig(**dinov2, use_swiglu_ffn=True)
    from_transformers("hf-dinov2-registers", registers)
    resnet = transformers.ResNetConfig(
        embedding_size=4, hidden_sizes=[8, 8, 16, 16], depths=[1, 2, 1, 1]
    )
    from_transformers("hf-resnet", resnet)


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    write_catalogue()
    write_configured()
