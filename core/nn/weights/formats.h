#pragma once

#include "core/nn/weights/state_dict.h"

#include <c10/util/safe_numerics.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <iosfwd>
#include <stdexcept>

namespace stainscope::nn {

/// Says what is wrong with some weights, as a clause. Whoever knows their name makes it an Error.
class MalformedWeights : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct ElementType {
    at::ScalarType type;
    std::string_view inSafetensors;
    std::string_view inPickle;
};

inline constexpr auto elementTypes = std::to_array<ElementType>({
    {at::kFloat, "F32", "torch.FloatStorage"},
    {at::kHalf, "F16", "torch.HalfStorage"},
    {at::kBFloat16, "BF16", "torch.BFloat16Storage"},
    {at::kDouble, "F64", "torch.DoubleStorage"},
    {at::kLong, "I64", "torch.LongStorage"},
    {at::kInt, "I32", "torch.IntStorage"},
    {at::kShort, "I16", "torch.ShortStorage"},
    {at::kChar, "I8", "torch.CharStorage"},
    {at::kByte, "U8", "torch.ByteStorage"},
    {at::kBool, "BOOL", "torch.BoolStorage"},
});

inline std::uint64_t byteCount(at::IntArrayRef shape, at::ScalarType type) {
    std::uint64_t bytes = at::elementSize(type);
    for (const std::int64_t size : shape)
        if (size < 0 || c10::mul_overflows(bytes, static_cast<std::uint64_t>(size), &bytes))
            throw MalformedWeights("a tensor has an impossible shape");
    return bytes;
}

StateDict readSafetensors(std::istream& input, std::uint64_t size);
void writeSafetensors(std::ostream& output, const StateDict& state);

/// The zip archive that `torch.save` writes.
StateDict readPickled(std::istream& input, std::uint64_t size);

} // namespace stainscope::nn
