#include "core/nn/encoders/catalogue.h"

#include <algorithm>
#include <cctype>

namespace stainscope::nn {
namespace {

constexpr Normalisation lunit{{0.70323F, 0.53606F, 0.66097F}, {0.21717F, 0.26082F, 0.20723F}};
constexpr Normalisation hOptimus{{0.707223F, 0.578729F, 0.703617F},
                                 {0.211883F, 0.230117F, 0.177517F}};

constexpr auto entries = std::to_array<CatalogueEntry>({
    {.name = "kaiko-s",
     .title = "Kaiko S",
     .repository = "1aurent/vit_small_patch16_224.kaiko_ai_towards_large_pathology_fms",
     .licence = "Kaiko's non-commercial licence",
     .recipe = Recipe{.normalisation = halfAndHalf}},
    {.name = "dinov2-small",
     .title = "DINOv2 S",
     .repository = "facebook/dinov2-small",
     .licence = "Apache 2.0",
     .commercialUse = true},
    {.name = "lunit-s",
     .title = "Lunit S",
     .repository = "1aurent/vit_small_patch16_224.lunit_dino",
     .licence = "Lunit's non-commercial licence",
     .recipe = Recipe{.normalisation = lunit}},
    {.name = "phikon",
     .title = "Phikon",
     .repository = "owkin/phikon",
     .licence = "Owkin's non-commercial licence"},
    {.name = "phikon-v2",
     .title = "Phikon-v2",
     .repository = "owkin/phikon-v2",
     .licence = "Owkin's non-commercial licence"},
    {.name = "uni",
     .title = "UNI",
     .repository = "MahmoodLab/UNI",
     .licence = "CC BY-NC-ND 4.0",
     .gated = true,
     .recipe = Recipe{}},
    {.name = "uni2-h",
     .title = "UNI2-h",
     .repository = "MahmoodLab/UNI2-h",
     .licence = "CC BY-NC-ND 4.0",
     .gated = true,
     .recipe = Recipe{}},
    {.name = "virchow2",
     .title = "Virchow2",
     .repository = "paige-ai/Virchow2",
     .licence = "CC BY-NC-ND 4.0",
     .gated = true,
     .recipe = Recipe{.pooling = TokenPooling::ClassAndPatchMean}},
    {.name = "h-optimus-0",
     .title = "H-optimus-0",
     .repository = "bioptimus/H-optimus-0",
     .licence = "Apache 2.0",
     .commercialUse = true,
     .recipe = Recipe{.normalisation = hOptimus}},
    {.name = "gigapath",
     .title = "Prov-GigaPath",
     .repository = "prov-gigapath/prov-gigapath",
     .licence = "Apache 2.0 with conditions",
     .gated = true,
     .recipe = Recipe{.enlargeTo = 256}},
    {.name = "resnet50-clam",
     .title = "ResNet-50 as in CLAM",
     .repository = "timm/resnet50.tv_in1k",
     .licence = "BSD 3-Clause",
     .commercialUse = true,
     .recipe = Recipe{.stages = 3}},
});

} // namespace

std::span<const CatalogueEntry> encoderCatalogue() {
    return entries;
}

const CatalogueEntry* findInCatalogue(std::string_view name) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    for (const CatalogueEntry& entry : entries)
        for (const auto known : {entry.name, entry.repository})
            if (std::ranges::equal(name, known, {}, lower, lower))
                return &entry;
    return nullptr;
}

} // namespace stainscope::nn
