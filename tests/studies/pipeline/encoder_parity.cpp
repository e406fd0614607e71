// Usage: encoder_parity [REPOSITORY...]
// On real patches, compares our float32 features with those of timm or transformers, and the other
// precisions with float32.

#include "core/io/files.h"
#include "core/pipeline/encoder_source.h"
#include "core/slide/slide.h"
#include "tests/support/cosine.h"
#include "tests/support/folders.h"
#include "tests/support/peer.h"

#include <QCoreApplication>

#include <algorithm>
#include <iostream>
#include <ranges>
#include <set>

using namespace stainscope;

namespace {

/// Along the diagonals of the first images of each set, so with bare glass too.
std::vector<std::uint8_t> realPatches() {
    constexpr int side = nn::encoderPixels;
    std::set<std::filesystem::path> images;
    for (const auto& file : std::filesystem::recursive_directory_iterator(test::dataFolder()))
        if (looksLikeSlide(file) && file.path().parent_path().filename() != "unsupported")
            images.insert(file);

    std::vector<std::uint8_t> pixels;
    for (const double along : {0.5, 0.25, 0.0}) {
        for (const auto* name : {"ucsb", "colon", "serial-sections", "ihc-cells", "slides"}) {
            const std::string folder = (test::dataFolder() / name).string();
            const auto isInside = [&](const auto& path) {
                return path.string().starts_with(folder);
            };
            for (const auto& path : images | std::views::filter(isInside) | std::views::take(6)) {
                const auto slide = openSlide(path);
                const auto [x, y, width, height] = slide->info().bounds;
                const QImage patch = readRgb(
                    *slide, {x + along * (width - side), y + along * (height - side), side, side},
                    {side, side});
                pixels.append_range(std::span(patch.constBits(), nn::encoderPatchBytes));
            }
        }
    }
    return pixels;
}

bool compare(const std::string& repository, std::span<const std::uint8_t> pixels) {
    const nn::Device device = nn::chooseDevice("auto");
    const auto exact = loadEncoder(repository, device, "", {}, nn::Precision::Float32);
    const std::vector<float> features = exact->encode(pixels);
    const std::size_t width = exact->width();
    const auto report = [&](std::string_view what, const std::vector<float>& others) {
        const double cosine =
            test::leastCosine(std::span(features).first(others.size()), others, width);
        std::cout << std::format("{}, {}: {} patches, least cosine {:.10f}\n", repository, what,
                                 others.size() / width, cosine);
        return cosine;
    };

    const test::ScratchFolder folder;
    writeFile(folder / "patches",
              {reinterpret_cast<const char*>(pixels.data()), 8UZ * nn::encoderPatchBytes});
    const double library =
        report("its library",
               test::runPeer("encode_patches.py",
                             {toQString(folder / "patches"), QString::fromStdString(repository)}));
    report("bfloat16, which is not used",
           loadEncoder(repository, device, "", {}, nn::Precision::BFloat16)->encode(pixels));
    const auto usual = loadEncoder(repository, device, "", {});
    return report(nn::nameOf(usual->precision()), usual->encode(pixels)) >= 0.999 &&
           library >= 0.9999;
}

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    std::vector<std::string> repositories(argv + 1, argv + argc);
    if (repositories.empty())
        repositories = {"facebook/dinov2-small", "google/vit-base-patch16-224",
                        "timm/resnet50.a1_in1k", "microsoft/resnet-50"};
    const auto pixels = realPatches();
    bool agree = true;
    for (const std::string& repository : repositories)
        agree &= compare(repository, pixels);
    return agree ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
