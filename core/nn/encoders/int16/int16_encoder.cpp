#include "core/nn/encoders/int16/int16_encoder.h"

#include "core/nn/encoders/each_patch.h"
#include "core/nn/encoders/int16/layers.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <utility>
#include <vector>

namespace stainscope::nn::int16 {
namespace {

class Int16Encoder : public Encoder {
public:
    Int16Encoder(Forward forward, const Normalisation& normalisation)
        : forward_(std::move(forward)) {
        for (int c = 0; c < 3; ++c)
            for (int byte = 0; byte < 256; ++byte)
                normalised_[c][byte] = (static_cast<float>(byte) / 255 - normalisation.mean[c]) /
                                       normalisation.deviation[c];
    }

    [[nodiscard]] int width() const override { return forward_.width; }
    [[nodiscard]] Precision precision() const override { return Precision::Int16; }
    [[nodiscard]] int batchSize() const override { return patchesEach_ * workerCount(); }

    std::vector<float> encode(int patches, const PatchReader& read) override {
        const auto start = std::chrono::steady_clock::now();
        workers_.resize(workerCount());
        const std::size_t width = forward_.width;
        std::vector<float> features(patches * width);
        forEachPatch(patches, read, [&](int index, int patch, std::span<const std::uint8_t> bytes) {
            Worker& worker = workers_[index];
            forward_.run(normalise(bytes, worker.image), worker.workspace,
                         std::span(features).subspan(patch * width, width));
        });

        // Threads wait for each other at the end of a batch, so it is as long as a cancel may wait.
        const double rounds = std::ceil(1.0 * patches / workerCount());
        const double share = longestBatch / (std::chrono::steady_clock::now() - start);
        patchesEach_ = static_cast<int>(std::clamp(rounds * share, 1.0, 64.0));
        return features;
    }

private:
    static constexpr std::chrono::duration<double> longestBatch{0.7};

    struct Worker {
        Buffer<float> image;
        Workspace workspace;
    };

    Image normalise(std::span<const std::uint8_t> bytes, Buffer<float>& buffer) const {
        const Image image{encoderPixels, buffer.shaped(encoderPixels * encoderPixels, 3)};
        for (std::size_t pixel = 0; pixel < bytes.size(); pixel += 3)
            for (int c = 0; c < 3; ++c)
                image.pixels.data[pixel + c] = normalised_[c][bytes[pixel + c]];
        return image;
    }

    Forward forward_;
    std::array<std::array<float, 256>, 3> normalised_{};
    std::vector<Worker> workers_;
    int patchesEach_ = 1;
};

} // namespace

bool supports(const network::Network& network) {
    const auto* resNet = std::get_if<network::ResNet>(&network);
    const auto isPlain = [](const network::Convolution& layer) { return layer.groups == 1; };
    return !resNet ||
           (isPlain(resNet->stem) && std::ranges::all_of(resNet->blocks, [&](const auto& block) {
                return std::ranges::all_of(block.path, isPlain) &&
                       (!block.shortcut || isPlain(*block.shortcut));
            }));
}

std::unique_ptr<Encoder> makeEncoder(network::Network network, const Normalisation& normalisation) {
    return std::make_unique<Int16Encoder>(
        std::visit([](auto& kind) { return forwardOf(std::move(kind)); }, network), normalisation);
}

} // namespace stainscope::nn::int16
