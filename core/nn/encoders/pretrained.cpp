#include "core/nn/encoders/pretrained.h"

#include "core/base/error.h"
#include "core/nn/encoders/backbones.h"
#include "core/nn/encoders/each_patch.h"

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <cmath>

namespace stainscope::nn {
namespace {

class PretrainedEncoder : public Encoder {
public:
    PretrainedEncoder(const std::filesystem::path& file, const Recipe& recipe, c10::Device device)
        : file_(file), device_(device), enlargeTo_(recipe.enlargeTo) {
        const c10::InferenceMode inference;
        const auto perChannel = [&](const std::array<float, 3>& values) {
            return at::tensor(at::ArrayRef(values)).view({3, 1, 1}).mul(255).to(device);
        };
        mean_ = perChannel(recipe.normalisation.mean);
        deviation_ = perChannel(recipe.normalisation.deviation);

        Checkpoint checkpoint(file, device);
        backbone_ = checkpoint.has("conv1.weight") ? makeResNet(checkpoint, recipe)
                                                   : makeVisionTransformer(checkpoint, recipe);
        checkpoint.requireAllTaken();
        // One patch shows the width, and whether the shapes fit together.
        width_ = static_cast<int>(run(std::vector<std::uint8_t>(encoderPatchBytes, 200)).size());
    }

    [[nodiscard]] int width() const override { return width_; }
    [[nodiscard]] int batchSize() const override {
        return device_.is_cuda() ? 64 : width_ <= 384 ? 8 : 4;
    }

    std::vector<float> encode(int patches, const PatchReader& read) override try {
        std::vector<std::uint8_t> batch(static_cast<std::size_t>(patches) * encoderPatchBytes);
        forEachPatch(patches, read, [&](int, int patch, std::span<const std::uint8_t> pixels) {
            std::ranges::copy(pixels, &batch[patch * pixels.size()]);
        });
        return batch.empty() ? std::vector<float>() : run(batch);
    } catch (const c10::OutOfMemoryError&) {
        throw Error("The GPU has too little memory for the encoder {}.", file_.string());
    }

private:
    [[nodiscard]] std::vector<float> run(std::span<const std::uint8_t> pixels) const {
        const c10::InferenceMode inference;
        auto images =
            at::from_blob(const_cast<std::uint8_t*>(pixels.data()),
                          {std::ssize(pixels) / encoderPatchBytes, encoderPixels, encoderPixels, 3},
                          at::kByte)
                .permute({0, 3, 1, 2});
        if (enlargeTo_ > 0) {
            // On bytes and with antialiasing, Torch's bicubic filter is Pillow's.
            const int margin = (enlargeTo_ - encoderPixels) / 2;
            images = at::_upsample_bicubic2d_aa(images, {enlargeTo_, enlargeTo_}, false)
                         .narrow(2, margin, encoderPixels)
                         .narrow(3, margin, encoderPixels);
        }
        images = images.to(device_).to(at::kFloat).sub_(mean_).div_(deviation_);
        const auto features = backbone_(images).cpu().contiguous();
        const std::span values(features.data_ptr<float>(), features.numel());
        if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
            throw Error("The encoder {} gives features that are not numbers.", file_.string());
        return {values.begin(), values.end()};
    }

    std::filesystem::path file_;
    c10::Device device_;
    int enlargeTo_;
    int width_ = 0;
    at::Tensor mean_;
    at::Tensor deviation_;
    Backbone backbone_;
};

} // namespace

std::unique_ptr<Encoder> loadPretrainedEncoder(const std::filesystem::path& weightFile,
                                               const Recipe& recipe, const Device& device) try {
    return std::make_unique<PretrainedEncoder>(weightFile, recipe, c10::Device(device.id));
} catch (const Error&) {
    throw;
} catch (const std::exception& error) {
    // Torch and oneDNN say why in their first line, and then list the stack.
    const std::string_view cause = error.what();
    throw Error("Cannot load the encoder {} on {}: {}", weightFile.string(), device.name,
                cause.substr(0, cause.find('\n')));
}

} // namespace stainscope::nn
