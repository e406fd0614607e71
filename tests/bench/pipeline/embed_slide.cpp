// From a slide file to features, against openslide-python and timm. To hold both sides to AVX2, set
// ATEN_CPU_CAPABILITY=avx2 ONEDNN_MAX_CPU_ISA=AVX2 MKL_ENABLE_INSTRUCTIONS=AVX2.

#include "core/io/files.h"
#include "core/pipeline/encoder_source.h"
#include "tests/bench/pipeline/patch_block.h"
#include "tests/support/cosine.h"
#include "tests/support/folders.h"
#include "tests/support/peak_memory.h"
#include "tests/support/peer.h"

#include <QCoreApplication>

using namespace stainscope;

namespace {

void compareWithTimm(const test::PatchBlock& block, const std::string& name,
                     const QString& architecture) {
    constexpr int patches = 48;
    const test::ScratchFolder weights;
    const auto peer =
        test::runPeer("embed_slide.py",
                      {architecture, toQString(weights.path()), toQString(block.path),
                       QString::number(test::PatchBlock::firstPixel), QString::number(patches)});

    test::forgetPeakMemory();
    const auto encoder = loadEncoder(weights.path().string(), {}, "", {});
    std::vector<float> features;
    const double seconds =
        test::leastSecondsOf(4, [&] { features = block.embed(*encoder, patches); });
    const std::vector<float> expected = peer["features"];
    for (const auto& [type, best] : peer["best"].items())
        test::printMeasurement(
            type == "float32" ? name : std::format("{}-{}", name, type), seconds,
            best["seconds"].get<double>(),
            {{"patches_per_second", patches / seconds},
             {"precision", nn::nameOf(encoder->precision())},
             {"least_cosine", test::leastCosine(features, expected, encoder->width())},
             {"peak_gb", test::peakGigabytes()},
             {"peer_peak_gb", best["peak_gb"]},
             {"peer_way", best["way"]}});
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    test::followTorchInstructionLimit();
    const test::ScratchFolder folder;
    const test::PatchBlock block(folder / "slide.tif");
    compareWithTimm(block, "embed-vit-s", "vit_small_patch16_224");
    compareWithTimm(block, "embed-resnet-50", "resnet50");

    constexpr int patches = 200;
    const auto builtin = loadEncoder("builtin", {}, "", {});
    const double seconds = test::leastSecondsOf(4, [&] { block.embed(*builtin, patches); });
    test::printMeasurement("embed-builtin", seconds, {},
                           {{"patches_per_second", patches / seconds}});
}
