#include "core/nn/encoders/checkpoint.h"

#include "core/base/error.h"
#include "core/nn/weights/state_dict.h"

#include <algorithm>
#include <cmath>
#include <regex>
#include <utility>
#include <vector>

namespace stainscope::nn {
namespace {

/// From the names of transformers, applied in order.
std::string timmName(std::string name) {
    static const std::vector<std::pair<std::regex, std::string>> rules = [] {
        std::vector<std::pair<std::regex, std::string>> list;
        const auto rule = [&](const std::string& from, const std::string& to) {
            list.emplace_back(from, to);
        };
        rule(R"(^(vit|dinov2|dinov2_with_registers|resnet)\.)", "");
        rule(R"(^embeddings\.patch_embeddings\.projection)", "patch_embed.proj");
        rule(R"(^embeddings\.position_embeddings)", "pos_embed");
        rule(R"(^embeddings\.register_tokens)", "reg_token");
        rule(R"(^embeddings\.)", "");
        rule(R"(^encoder\.layer\.)", "blocks.");
        rule(R"(^layernorm\.)", "norm.");
        rule("layernorm_before", "norm1");
        rule("layernorm_after", "norm2");
        rule(R"(attention\.attention)", "attn");
        rule(R"(attention\.output\.dense)", "attn.proj");
        rule(R"(intermediate\.dense|mlp\.weights_in)", "mlp.fc1");
        rule(R"(output\.dense|mlp\.weights_out)", "mlp.fc2");
        rule(R"(layer_scale(\d)\.lambda1)", "ls$1.gamma");

        rule(R"(^embedder\.embedder)", "layer.0");
        rule(R"(shortcut\.convolution)", "downsample.0");
        rule(R"(shortcut\.normalization)", "downsample.1");
        for (int i = 0; i < 4; ++i) {
            rule(std::format(R"(^encoder\.stages\.{}\.layers)", i), std::format("layer{}", i + 1));
            rule(std::format(R"(layer\.{}\.convolution)", i), std::format("conv{}", i + 1));
            rule(std::format(R"(layer\.{}\.normalization)", i), std::format("bn{}", i + 1));
        }
        return list;
    }();
    for (const auto& [from, to] : rules)
        name = std::regex_replace(name, from, to);
    return name;
}

} // namespace

Checkpoint::Checkpoint(const std::filesystem::path& file) : file_(file) {
    static const std::regex forTrainingOnly(
        R"((head|fc|classifier|pooler)\..*|mask_token|.*num_batches_tracked)");
    for (auto& [saved, tensor] : readStateDict(file).tensors) {
        // std::regex recurses once a character.
        if (saved.size() > 200)
            refuse("the name of a tensor is too long");
        if (std::string name = timmName(saved); !std::regex_match(name, forTrainingOnly))
            tensors_.emplace(std::move(name), std::move(tensor));
    }
}

at::Tensor Checkpoint::take(const std::string& name, at::IntArrayRef shape) {
    if (!has(name))
        refuse(std::format("it has no tensor {}", name));
    const at::Tensor stored = tensors_.extract(name).mapped();
    const auto fits = [](std::int64_t size, std::int64_t wanted) {
        return size > 0 && (size == wanted || wanted == anySize);
    };
    if (!std::ranges::equal(stored.sizes(), shape, fits))
        refuse(
            std::format("its tensor {} cannot have the shape {}", name, c10::str(stored.sizes())));
    at::Tensor tensor = stored.to(at::kFloat);
    if (!std::isfinite(tensor.sum().item<float>()))
        refuse(std::format("its tensor {} holds values that are not numbers", name));
    return tensor;
}

void Checkpoint::requireAllTaken() const {
    if (!tensors_.empty())
        refuse(std::format("its tensor {} has no place in one", tensors_.begin()->first));
}

void Checkpoint::refuse(const std::string& cause) const {
    throw Error("{} is not a plain ViT or ResNet: {}.", file_.string(), cause);
}

} // namespace stainscope::nn
