#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <string>

namespace stainscope::nn {

/// The tensors of a pretrained network under timm's names, whichever library saved them.
class Checkpoint {
public:
    static constexpr std::int64_t anySize = -1;

    explicit Checkpoint(const std::filesystem::path& file);

    [[nodiscard]] bool has(const std::string& name) const { return tensors_.contains(name); }
    /// Hands the tensor over, in float32. Throws an Error if it is missing, empty, of another shape
    /// or not finite.
    at::Tensor take(const std::string& name, at::IntArrayRef shape);

    /// A tensor left over belongs to a layer that would be skipped, so that is an Error.
    void requireAllTaken() const;
    [[noreturn]] void refuse(const std::string& cause) const;

private:
    std::filesystem::path file_;
    std::map<std::string, at::Tensor> tensors_;
};

} // namespace stainscope::nn
