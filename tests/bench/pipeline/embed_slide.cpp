#include "core/io/files.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/encoder_source.h"
#include "core/slide/slide.h"
#include "tests/support/folders.h"
#include "tests/support/measurement.h"
#include "tests/support/peer.h"

#include <QCoreApplication>
#include <opencv2/core.hpp>

using namespace stainscope;

namespace {

constexpr int side = nn::encoderPixels;
constexpr int firstPixel = 2048;

std::vector<float> embed(nn::Encoder& encoder, const std::filesystem::path& path, int across) {
    const auto slide = openSlide(path);
    std::vector<float> features;
    std::vector<std::uint8_t> batch;
    for (int i = 0; i < across * across; ++i) {
        const int x = firstPixel + i % across * side;
        const int y = firstPixel + i / across * side;
        const QImage patch = readRgb(*slide, {1.0 * x, 1.0 * y, side, side}, {side, side});
        batch.insert(batch.end(), patch.bits(), patch.bits() + nn::encoderPatchBytes);
        if ((i + 1) % encoder.batchSize() == 0 || i + 1 == across * across) {
            const auto encoded = encoder.encode(batch);
            features.insert(features.end(), encoded.begin(), encoded.end());
            batch.clear();
        }
    }
    return features;
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const test::ScratchFolder folder;
    const auto slide = folder / "slide.tif";
    phantom::writeHugeSlide(slide, "H&E", 8192, 0.5);

    constexpr int across = 8;
    const auto peer =
        test::runPeer("embed_slide.py", {toQString(slide), QString::number(firstPixel),
                                         QString::number(across), toQString(folder.path())});
    const auto vit = loadEncoder(folder.path().string(), {}, "", {});
    auto features = embed(*vit, slide, 4);
    const double seconds = test::secondsFor([&] { features = embed(*vit, slide, across); });
    const std::vector<float> expected = peer["features"];
    test::printMeasurement(
        "embed-vit-s", seconds, peer["seconds"].get<double>(),
        {{"patches_per_second", across * across / seconds},
         {"relative_error", cv::norm(features, expected, cv::NORM_RELATIVE | cv::NORM_L2)}});

    nn::setThreadCount(1);
    const auto builtin = loadEncoder("builtin", {}, "", {});
    constexpr int patches = 400;
    const double builtinSeconds = test::secondsFor([&] { embed(*builtin, slide, 20); });
    const QImage strip =
        readRgb(*openSlide(slide), {4096, firstPixel, side, 16 * side}, {side, 16 * side});
    const double encoderSeconds = test::secondsFor([&] {
        for (int done = 0; done < patches; done += 16)
            builtin->encode({strip.bits(), 16UZ * nn::encoderPatchBytes});
    });
    test::printMeasurement("embed-builtin", builtinSeconds, {},
                           {{"patches_per_second", patches / builtinSeconds},
                            {"encoder_alone_per_second", patches / encoderSeconds}});
}
