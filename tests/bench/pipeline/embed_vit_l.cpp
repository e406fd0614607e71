// From a slide file to the features of a ViT-L/16. The peer's time is that of its multiplications
// at the machine's matrix rate, so the ratio is the share of that rate.

#include "core/nn/encoders/each_patch.h"
#include "core/nn/encoders/int16/layers.h"
#include "core/nn/encoders/pretrained.h"
#include "core/nn/encoders/torch/dense.h"
#include "tests/bench/nn/random_vit.h"
#include "tests/bench/pipeline/patch_block.h"
#include "tests/support/folders.h"
#include "tests/support/peak_memory.h"

#include <ATen/Parallel.h>
#include <QCoreApplication>
#include <c10/core/InferenceMode.h>

using namespace stainscope;

namespace {

constexpr int width = 1024;
constexpr int depth = 24;

/// Only those that are done: the last block finds keys and values, and then one token.
double operationsPerPatch() {
    constexpr double tokens = 197;
    constexpr double keysAndValues = tokens * 2 * width * width;
    constexpr double perToken = 10.0 * width * width + 2 * tokens * width;
    constexpr double embedding = (tokens - 1) * 768 * width;
    return 2 * (embedding + depth * keysAndValues + ((depth - 1) * tokens + 1) * perToken);
}

/// Operations a second, with every thread multiplying matrices that stay in its cache.
double matrixRate(const auto& prepare) {
    constexpr int rows = 96;
    constexpr int inputs = 1024;
    constexpr int outputs = 256;
    constexpr int repeats = 1000;
    const nn::network::Linear layer{at::randn({outputs, inputs}), at::zeros({outputs})};
    const at::Tensor x = at::randn({rows, inputs});
    const double seconds = test::leastSecondsOf(5, [&] {
        at::parallel_for(0, nn::workerCount(), 1, [&](auto, auto) {
            auto multiply = prepare(layer, x);
            for (int i = 0; i < repeats; ++i)
                multiply();
        });
    });
    return 2.0 * rows * inputs * outputs * repeats * nn::workerCount() / seconds;
}

double int16Rate() {
    using namespace nn::int16;
    return matrixRate([](const nn::network::Linear& layer, const at::Tensor& x) {
        const Floats exact = floatsOf(x);
        RoundedBuffer rounded;
        roundRows(exact, rounded.shaped(exact.rows, exact.columns));
        return [exact, rounded, weights = pack(layer), products = Buffer<float>()] mutable {
            multiply(rounded.shaped(exact.rows, exact.columns), weights,
                     products.shaped(exact.rows, weights.outputs));
        };
    });
}

/// A second opinion, since our own kernel might be slow. 0 without bfloat16.
double oneDnnBFloat16Rate() {
    constexpr int side = 2048;
    const c10::InferenceMode inference;
    const at::Tensor x = at::randn({side, side}).to(at::kBFloat16);
    if (!nn::suitsOneDnn(x))
        return 0;
    const nn::Dense dense({x, at::zeros({side})}, x.options());
    return 2.0 * side * side * side / test::leastSecondsOf(10, [&] { dense(x); });
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    test::followTorchInstructionLimit();
    const test::ScratchFolder folder;
    const test::PatchBlock block(folder / "slide.tif");
    nn::writeRandomVit(folder / "model.safetensors", width, depth);

    test::forgetPeakMemory();
    const auto encoder = nn::loadPretrainedEncoder(folder / "model.safetensors", {}, {});
    const int patches = 4 * nn::workerCount();
    const double seconds = test::leastSecondsOf(3, [&] { block.embed(*encoder, patches); });
    const double peak = test::peakGigabytes();

    const double ours = int16Rate();
    const double oneDnn = oneDnnBFloat16Rate();
    const double operations = patches * operationsPerPatch();
    test::printMeasurement("embed-vit-l", seconds, operations / std::max(ours, oneDnn),
                           {{"patches_per_second", patches / seconds},
                            {"gigaops", operations / seconds / 1e9},
                            {"int16_matrix_gigaops", ours / 1e9},
                            {"bfloat16_matrix_gigaops", oneDnn / 1e9},
                            {"peak_gb", peak}});
}
