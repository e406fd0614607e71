#include "core/nn/models/authors_layout.h"

#include "core/base/error.h"
#include "core/nn/ensemble.h"
#include "core/nn/models/fold_model.h"

#include <ATen/ops/cat.h>

#include <set>

namespace stainscope::nn {
namespace {

std::string convolutionName(int layer) {
    return std::format("bioxcpath.convolutions.{}.", layer);
}

int layerCount(const StateDict& authors) {
    int layers = 1;
    while (authors.tensors.contains(convolutionName(layers) + "att"))
        ++layers;
    return layers;
}

} // namespace

StateDict fromAuthorsLayout(const StateDict& authors) {
    const auto theirs = [&](const std::string& name) {
        if (!authors.tensors.contains(name))
            throw std::out_of_range(name);
        return authors.tensors.at(name).to(at::kFloat);
    };
    StateDict state;
    auto& ours = state.tensors;
    for (int layer = 0; layer < layerCount(authors); ++layer) {
        const std::string from = convolutionName(layer);
        const std::string to = std::format("convolution{}.", layer);
        ours[to + "direction"] = theirs(from + "att").squeeze(0);
        ours[to + "bias"] = theirs(from + "bias");
        for (const char* part : {"weight", "bias"})
            ours[to + "sides." + part] =
                at::cat({theirs(from + "lin_l." + part), theirs(from + "lin_r." + part)});

        const std::string pool = std::format("bioxcpath.pooling_layers.{}.", layer);
        const at::Tensor sign = theirs(pool + "select.weight").sign().reshape({});
        ours[std::format("score{}.weight", layer)] =
            sign *
            at::cat({theirs(pool + "gnn.lin_rel.weight"), theirs(pool + "gnn.lin_root.weight")});
        ours[std::format("score{}.bias", layer)] = sign * theirs(pool + "gnn.lin_rel.bias");
    }

    const bool attends = authors.tensors.contains("layer_attention.pre_norm.weight");
    for (const std::string part : {"weight", "bias"}) {
        ours["classifier1." + part] = theirs("classifier1." + part);
        ours["classifier2." + part] = theirs("classifier2." + part);
        if (!attends)
            continue;
        ours["layerAttention.preNorm." + part] = theirs("layer_attention.pre_norm." + part);
        ours["layerAttention.value." + part] =
            theirs("layer_attention.multihead_attn.in_proj_" + part).chunk(3).back();
        ours["layerAttention.output." + part] =
            theirs("layer_attention.multihead_attn.out_proj." + part);
        ours["layerAttention.postNorm." + part] = theirs("layer_attention.post_norm." + part);
    }
    return state;
}

EnsembleWeights importCheckpoint(const std::filesystem::path& path, double poolingRatio,
                                 const std::vector<std::string>& classes) try {
    if (std::set(classes.begin(), classes.end()).size() != classes.size())
        throw Error("The classes of {} must all have different names.", path.string());
    const StateDict authors = readStateDict(path);
    StateDict state = fromAuthorsLayout(authors);
    const auto size = [&](const std::string& name, int dimension) {
        return static_cast<int>(state.tensors.at(name).size(dimension));
    };
    if (size("classifier2.weight", 0) != std::ssize(classes))
        throw Error("{} tells {} classes apart, but {} were named.", path.string(),
                    size("classifier2.weight", 0), classes.size());

    Settings settings = presetSettings("bioxcpath", "published");
    settings.poolingRatio = poolingRatio;
    settings.layers = layerCount(authors);
    settings.heads = size("convolution0.direction", 0);
    settings.width = size("convolution0.direction", 1);
    if (settings.layers > 1)
        settings.graph.walkLength = size("convolution1.sides.weight", 1) - settings.width;
    if (!state.tensors.contains("layerAttention.value.weight"))
        settings.layerTokens = LayerTokens::None;
    const Task task{size("convolution0.sides.weight", 1) - settings.graph.walkLength, classes, {}};
    checkSettings(settings);

    try {
        FoldModel model(settings, task, at::kCPU);
        state.tensors.merge(model.state().tensors);
        model.adopt(state);
    } catch (const Error& error) {
        throw Error("Cannot import {}. {}", path.string(), error.what());
    }
    return {settings, task, {toSafetensors(state)}};
} catch (const std::out_of_range& missing) {
    throw Error("{} is not a checkpoint of BioX-CPath: it lacks {}.", path.string(),
                missing.what());
} catch (const c10::Error&) {
    throw Error("{} is not a checkpoint of BioX-CPath: its tensors have other shapes.",
                path.string());
}

} // namespace stainscope::nn
