#include "core/nn/encoders/pretrained.h"

#include "core/base/error.h"
#include "core/nn/encoders/int16/int16_encoder.h"
#include "core/nn/encoders/networks.h"
#include "core/nn/encoders/torch/torch_encoder.h"

#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>

#include <utility>

namespace stainscope::nn {
namespace {

/// Enlarges each patch, and passes its middle on.
class Enlarging : public Encoder {
public:
    Enlarging(std::unique_ptr<Encoder> next, int side) : next_(std::move(next)), side_(side) {}

    [[nodiscard]] int width() const override { return next_->width(); }
    [[nodiscard]] Precision precision() const override { return next_->precision(); }
    [[nodiscard]] int batchSize() const override { return next_->batchSize(); }

    std::vector<float> encode(int patches, const PatchReader& read) override {
        return next_->encode(patches, [&](int patch, std::span<std::uint8_t> pixels) {
            read(patch, pixels);
            const auto image =
                at::from_blob(pixels.data(), {1, encoderPixels, encoderPixels, 3}, at::kByte)
                    .permute({0, 3, 1, 2});
            // On bytes and with antialiasing, Torch's bicubic filter is Pillow's.
            const int margin = (side_ - encoderPixels) / 2;
            image.copy_(at::_upsample_bicubic2d_aa(image, {side_, side_}, false)
                            .narrow(2, margin, encoderPixels)
                            .narrow(3, margin, encoderPixels));
        });
    }

private:
    std::unique_ptr<Encoder> next_;
    int side_;
};

network::Network readNetwork(const std::filesystem::path& file, const Recipe& recipe) {
    Checkpoint checkpoint(file);
    network::Network network;
    if (checkpoint.has("conv1.weight"))
        network = network::readResNet(checkpoint, recipe);
    else
        network = network::readVisionTransformer(checkpoint, recipe);
    checkpoint.requireAllTaken();
    return network;
}

std::unique_ptr<Encoder> makeEncoder(network::Network network, const Normalisation& normalisation,
                                     c10::Device device, std::optional<Precision> precision) {
    if (!precision)
        precision = device.is_cpu() ? Precision::Int16 : Precision::Float16;
#ifndef STAINSCOPE_WITHOUT_HIGHWAY
    if (precision == Precision::Int16 && int16::supports(network))
        return int16::makeEncoder(std::move(network), normalisation);
#endif
    const at::ScalarType type = precision == Precision::Float16    ? at::kHalf
                                : precision == Precision::BFloat16 ? at::kBFloat16
                                                                   : at::kFloat;
    return makeTorchEncoder(
        makeBackbone(std::move(network), normalisation, at::dtype(type).device(device)), device,
        type == at::kFloat ? Precision::Float32 : *precision);
}

} // namespace

std::unique_ptr<Encoder> loadPretrainedEncoder(const std::filesystem::path& weightFile,
                                               const Recipe& recipe, const Device& device,
                                               std::optional<Precision> precision) try {
    const c10::InferenceMode inference;
    auto encoder = makeEncoder(readNetwork(weightFile, recipe), recipe.normalisation,
                               c10::Device(device.id), precision);
    if (recipe.enlargeTo > 0)
        return std::make_unique<Enlarging>(std::move(encoder), recipe.enlargeTo);
    return encoder;
} catch (const Error&) {
    throw;
} catch (const std::exception& error) {
    // Torch and oneDNN say why in their first line, and then list the stack.
    const std::string_view cause = error.what();
    throw Error("Cannot load the encoder {} on {}: {}", weightFile.string(), device.name,
                cause.substr(0, cause.find('\n')));
}

} // namespace stainscope::nn
