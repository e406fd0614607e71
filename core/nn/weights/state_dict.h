#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace stainscope::nn {

struct StateDict {
    std::map<std::string, at::Tensor> tensors;
    std::map<std::string, std::string> metadata;
};

/// Reads `.safetensors`, or a pickled `.pth` or `.bin` without running anything in it. Tensors keep
/// the type that they were stored in. Throws an Error that names the file.
StateDict readStateDict(const std::filesystem::path& path);

/// Replaces the file whole or, with an Error, not at all.
void writeStateDict(const std::filesystem::path& path, const StateDict& state);

std::string toSafetensors(const StateDict& state);
StateDict fromSafetensors(std::string_view bytes);

} // namespace stainscope::nn
