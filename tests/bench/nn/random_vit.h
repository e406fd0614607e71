#pragma once

#include "core/nn/weights/state_dict.h"

#include <ATen/ATen.h>

#include <filesystem>
#include <format>

namespace stainscope::nn {

/// Saves a ViT with patches of 16 px and heads 64 wide, under timm's names. Its blocks are alike.
inline void writeRandomVit(const std::filesystem::path& file, int width, int depth) {
    at::manual_seed(1);
    StateDict state;
    const auto add = [&](const std::string& name, at::IntArrayRef shape, float mean = 0) {
        const at::Tensor values = at::randn(shape).mul_(0.03).add_(mean).to(at::kHalf);
        if (!name.starts_with('.'))
            state.tensors[name] = values;
        for (int block = 0; name.starts_with('.') && block < depth; ++block)
            state.tensors[std::format("blocks.{}{}", block, name)] = values;
    };
    const auto addLayer = [&](const std::string& name, at::IntArrayRef shape) {
        add(name + ".weight", shape, shape.size() == 1 ? 1 : 0);
        add(name + ".bias", shape.front());
    };
    add("cls_token", {1, 1, width});
    add("pos_embed", {1, 197, width});
    addLayer("patch_embed.proj", {width, 3, 16, 16});
    for (const auto* norm : {".norm1", ".norm2", "norm"})
        addLayer(norm, width);
    addLayer(".attn.qkv", {3 * width, width});
    addLayer(".attn.proj", {width, width});
    addLayer(".mlp.fc1", {4 * width, width});
    addLayer(".mlp.fc2", {width, 4 * width});
    for (const auto* scale : {".ls1.gamma", ".ls2.gamma"})
        add(scale, width, 0.5);
    writeStateDict(file, state);
}

} // namespace stainscope::nn
