#include "core/nn/encoders/recipe.h"

#include "core/base/error.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>
#include <regex>
#include <set>
#include <string>

namespace stainscope::nn {
namespace {

using nlohmann::json;
using std::filesystem::path;

json parse(const path& file) {
    std::ifstream stream(file);
    if (!stream)
        throw Error("Cannot read {}, which an encoder needs.", file.string());
    return json::parse(stream);
}

[[noreturn]] void refuse(const path& folder, const std::string& key, const json& value) {
    throw Error("{} has {} = {}, which is not supported. An encoder must be a plain ViT, DINOv2 or "
                "ResNet of timm or transformers.",
                (folder / "config.json").string(), key, value.dump());
}

Recipe timmRecipe(const json& config, const path& folder) {
    static const std::regex plain(
        R"(vit_(tiny|small|base|large|huge|giant|gigantic)_patch\d+_)"
        R"((\d+|dinov2|reg4_dinov2)|(wide_)?resnet\d+(_2)?|resnext\d+_\d+x\d+d)");
    if (!std::regex_match(config.value("architecture", ""), plain))
        refuse(folder, "architecture", config.value("architecture", json()));

    // Any other argument might change the arithmetic without showing in the shapes.
    static const std::set<std::string> understood{
        "depth",          "drop_path_rate", "drop_rate", "dynamic_img_size", "embed_dim",
        "global_pool",    "img_size",       "in_chans",  "init_values",      "mlp_ratio",
        "no_embed_class", "num_classes",    "num_heads", "patch_size",       "qkv_bias",
        "reg_tokens",     "layers",         "channels"};
    const json arguments = config.value("model_args", json::object());
    for (const auto& [key, value] : arguments.items())
        if (!understood.contains(key))
            refuse(folder, key, value);

    Recipe recipe{.heads = arguments.value("num_heads", 0)};
    const std::string pooling =
        arguments.value("global_pool", config.value("global_pool", "token"));
    if (pooling == "avg")
        recipe.pooling = TokenPooling::PatchMean;
    else if (pooling.empty()) // As in Virchow, which leaves the pooling to its users.
        recipe.pooling = TokenPooling::ClassAndPatchMean;
    else if (pooling != "token")
        refuse(folder, "global_pool", pooling);

    const json& input = config.contains("pretrained_cfg") ? config["pretrained_cfg"] : config;
    recipe.normalisation = {input.at("mean"), input.at("std")};
    return recipe;
}

Recipe transformersRecipe(const json& config, const path& folder) {
    const std::string type = config["model_type"];
    if (type != "vit" && type != "dinov2" && type != "dinov2_with_registers" && type != "resnet")
        refuse(folder, "model_type", type);
    const json required{{"hidden_act", type == "resnet" ? "relu" : "gelu"},
                        {"downsample_in_first_stage", false},
                        {"downsample_in_bottleneck", false}};
    for (const auto& [key, value] : required.items())
        if (config.value(key, value) != value)
            refuse(folder, key, config[key]);

    Recipe recipe{.normalisation = type == "vit" ? halfAndHalf : Normalisation{},
                  .heads = config.value("num_attention_heads", 12),
                  .layerNormEpsilon = config.value("layer_norm_eps", type == "vit" ? 1e-12 : 1e-6),
                  .antialiasPositions = type == "dinov2_with_registers"};
    if (const path file = folder / "preprocessor_config.json"; exists(file)) {
        const json input = parse(file);
        auto& [mean, deviation] = recipe.normalisation;
        mean = input.value("image_mean", mean);
        deviation = input.value("image_std", deviation);
        if (!input.value("do_normalize", true))
            recipe.normalisation = {{0, 0, 0}, {1, 1, 1}};
    }
    return recipe;
}

} // namespace

Recipe readRecipe(const path& folder) try {
    const json config = parse(folder / "config.json");
    const Recipe recipe = config.contains("model_type") ? transformersRecipe(config, folder)
                                                        : timmRecipe(config, folder);
    if (std::ranges::min(recipe.normalisation.deviation) <= 0)
        refuse(folder, "std", recipe.normalisation.deviation);
    return recipe;
} catch (const json::exception& error) {
    throw Error("The configuration of the encoder in {} is damaged: {}.", folder.string(),
                error.what());
}

path weightFileIn(const path& folder) {
    for (const auto name : weightFileNames)
        if (exists(folder / name))
            return folder / name;
    throw Error("The encoder folder {} has neither {} nor {}.", folder.string(), weightFileNames[0],
                weightFileNames[1]);
}

} // namespace stainscope::nn
