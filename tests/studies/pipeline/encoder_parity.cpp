// Usage: encoder_parity [REPOSITORY...]
// Compares our features with those of timm or transformers, on real H&E and IHC patches.

#include "core/io/files.h"
#include "core/pipeline/encoder_source.h"
#include "core/slide/slide.h"
#include "tests/support/folders.h"
#include "tests/support/peer.h"

#include <QCoreApplication>
#include <opencv2/core.hpp>

#include <algorithm>
#include <iostream>
#include <ranges>
#include <set>

using namespace stainscope;

namespace {

/// The middle of the first two images of each set.
std::vector<std::uint8_t> realPatches() {
    constexpr int side = nn::encoderPixels;
    std::vector<std::uint8_t> pixels;
    for (const auto* name : {"ucsb", "colon", "serial-sections"}) {
        std::set<std::filesystem::path> images;
        for (const auto& file :
             std::filesystem::recursive_directory_iterator(test::dataFolder() / name))
            if (looksLikeSlide(file))
                images.insert(file);
        for (const auto& path : images | std::views::take(2)) {
            const auto slide = openSlide(path);
            const auto [x, y] = slide->info().bounds.centre();
            const QImage patch = readRgb(*slide, {x, y, side, side}, {side, side});
            pixels.insert(pixels.end(), patch.bits(), patch.bits() + nn::encoderPatchBytes);
        }
    }
    return pixels;
}

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    std::vector<std::string> repositories(argv + 1, argv + argc);
    if (repositories.empty())
        repositories = {"facebook/dinov2-small", "google/vit-base-patch16-224",
                        "timm/resnet50.a1_in1k"};
    const test::ScratchFolder folder;
    const auto pixels = realPatches();
    writeFile(folder / "patches", {reinterpret_cast<const char*>(pixels.data()), pixels.size()});

    bool agree = true;
    for (const std::string& repository : repositories) {
        const auto encoder = loadEncoder(repository, nn::chooseDevice("auto"), "", {});
        const int patches = static_cast<int>(pixels.size() / nn::encoderPatchBytes);
        const auto byPatch = [&](const std::vector<float>& values) {
            return cv::Mat1d(cv::Mat(values).reshape(1, patches));
        };
        const cv::Mat1d ours = byPatch(encoder->encode(pixels));
        const cv::Mat1d theirs =
            byPatch(test::runPeer("encode_patches.py", {toQString(folder / "patches"),
                                                        QString::fromStdString(repository)}));
        double cosine = 1;
        for (int i = 0; i < patches; ++i)
            cosine = std::min(cosine, ours.row(i).dot(theirs.row(i)) /
                                          (cv::norm(ours.row(i)) * cv::norm(theirs.row(i))));
        std::cout << std::format("{}: {} patches, least cosine {:.10f}, relative error {:.1e}\n",
                                 repository, patches, cosine,
                                 cv::norm(ours - theirs) / cv::norm(theirs));
        agree = agree && cosine >= 0.9999;
    }
    return agree ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
