#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <string>

namespace stainscope::nn {

/// The tensors of a pretrained network under timm's names, whichever library saved them.
class Checkpoint {
public:
    Checkpoint(const std::filesystem::path& file, c10::Device device);

    [[nodiscard]] bool has(const std::string& name) const { return tensors_.contains(name); }
    /// Hands the tensor over, in float32 on the device. Throws an Error if it is missing.
    at::Tensor take(const std::string& name);
    /// Undefined if it is missing.
    at::Tensor takeIfPresent(const std::string& name);

    /// A tensor left over belongs to a layer that would be skipped, so that is an Error.
    void requireAllTaken() const;
    [[noreturn]] void refuse(const std::string& cause) const;

private:
    std::filesystem::path file_;
    c10::Device device_;
    std::map<std::string, at::Tensor> tensors_;
};

} // namespace stainscope::nn
