#include "core/nn/encoders/torch/torch_encoder.h"

#include "core/base/error.h"
#include "core/nn/encoders/each_patch.h"
#include "core/nn/tensors.h"

#include <ATen/ATen.h>
#include <c10/core/Event.h>
#include <c10/core/InferenceMode.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace stainscope::nn {
namespace {

/// Copies pinned memory on a stream of its own, for which the GPU's next work then waits.
class Uploader {
public:
    explicit Uploader(c10::Device device)
        : driver_(device.type()), copying_(driver_.getStreamFromGlobalPool(device)) {}

    /// Torch's allocators keep both blocks from reuse until the streams are done with them.
    at::Tensor operator()(const at::Tensor& pinned) const {
        const c10::Stream computing = driver_.getStream(copying_.device());
        const c10::StreamGuard onCopyingStream(copying_);
        at::Tensor uploaded = pinned.to(copying_.device(), /*non_blocking=*/true);
        uploaded.record_stream(computing);
        c10::Event arrived(copying_.device_type());
        arrived.record(copying_);
        arrived.block(computing);
        return uploaded;
    }

private:
    c10::impl::VirtualGuardImpl driver_;
    c10::Stream copying_;
};

class TorchEncoder : public Encoder {
public:
    TorchEncoder(Backbone backbone, c10::Device device, Precision precision)
        : backbone_(std::move(backbone)), precision_(precision) {
        if (!device.is_cpu())
            upload_.emplace(device);
        const auto grey = [](int, std::span<std::uint8_t> to) { std::ranges::fill(to, 200); };
        width_ = static_cast<int>(TorchEncoder::encode(1, grey).size());
        group_ = upload_ ? 64 : width_ <= 384 ? 8 : 4;
    }

    [[nodiscard]] int width() const override { return width_; }
    [[nodiscard]] Precision precision() const override { return precision_; }
    /// A GPU idles only while the first group of a batch is read.
    [[nodiscard]] int batchSize() const override { return upload_ ? 8 * group_ : group_; }

    std::vector<float> encode(int patches, const PatchReader& read) override {
        const c10::InferenceMode inference;
        std::vector<at::Tensor> features;
        for (int first = 0; first < patches;) {
            const at::Tensor pixels = readGroup(first, std::min(group_, patches - first), read);
            compute(pixels, features);
            first += static_cast<int>(pixels.size(0));
        }
        return features.empty() ? std::vector<float>() : toVector<float>(at::cat(features));
    }

private:
    [[nodiscard]] at::Tensor readGroup(int first, int count, const PatchReader& read) const {
        at::Tensor group = at::empty({count, encoderPixels, encoderPixels, 3},
                                     at::dtype(at::kByte).pinned_memory(upload_.has_value()));
        const auto bytes = elementsOf<std::uint8_t>(group);
        forEachPatch(
            count, [&](int patch, std::span<std::uint8_t> to) { read(first + patch, to); },
            [&](int, int patch, std::span<const std::uint8_t> pixels) {
                std::ranges::copy(pixels, &bytes[patch * pixels.size()]);
            });
        return group;
    }

    void compute(const at::Tensor& pixels, std::vector<at::Tensor>& features) {
        for (std::int64_t done = 0; done < pixels.size(0);) {
            const at::Tensor part = pixels.slice(0, done, done + group_);
            try {
                features.push_back(backbone_(upload_ ? (*upload_)(part) : part));
                done += part.size(0);
            } catch (const c10::OutOfMemoryError&) {
                if (part.size(0) == 1)
                    throw Error("The GPU has too little free memory to encode even one patch. "
                                "Close other programs that use it, or choose the CPU.");
                group_ = static_cast<int>(part.size(0) / 2);
            }
        }
    }

    Backbone backbone_;
    Precision precision_;
    std::optional<Uploader> upload_;
    int group_ = 1;
    int width_ = 0;
};

} // namespace

std::unique_ptr<Encoder> makeTorchEncoder(Backbone backbone, c10::Device device,
                                          Precision precision) {
    return std::make_unique<TorchEncoder>(std::move(backbone), device, precision);
}

} // namespace stainscope::nn
