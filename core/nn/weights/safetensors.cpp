#include "core/nn/weights/formats.h"

#include <ATen/ops/empty.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <format>
#include <istream>
#include <ostream>

namespace stainscope::nn {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint64_t maxHeaderBytes = 100'000'000;
constexpr auto metadataKey = "__metadata__";

struct Entry {
    at::ScalarType type;
    std::vector<std::int64_t> shape;
    std::uint64_t begin;
    std::uint64_t end;
};

Entry parseEntry(const std::string& name, const nlohmann::json& json) {
    const auto typeName = json.at("dtype").get<std::string>();
    const auto found = std::ranges::find(elementTypes, typeName, &ElementType::inSafetensors);
    if (found == elementTypes.end())
        throw MalformedWeights(std::format("{} has the unsupported type {}", name, typeName));
    const auto& offsets = json.at("data_offsets");
    Entry entry{found->type, json.at("shape"), offsets.at(0), offsets.at(1)};
    if (entry.end < entry.begin || entry.end - entry.begin != byteCount(entry.shape, entry.type))
        throw MalformedWeights(std::format("the size of {} does not fit its shape", name));
    return entry;
}

} // namespace

StateDict readSafetensors(std::istream& input, std::uint64_t size) try {
    std::uint64_t headerBytes = 0;
    input.read(reinterpret_cast<char*>(&headerBytes), sizeof headerBytes);
    if (!input || headerBytes > maxHeaderBytes || input.peek() != '{')
        throw MalformedWeights(
            "it is neither safetensors nor a checkpoint of PyTorch 1.6 or later");
    const std::uint64_t dataStart = sizeof headerBytes + headerBytes;
    if (dataStart > size)
        throw MalformedWeights("it is cut short");
    std::string text(headerBytes, '\0');
    input.read(text.data(), std::ssize(text));
    const auto header = nlohmann::json::parse(text);

    StateDict state;
    std::uint64_t unclaimed = size - dataStart;
    for (const auto& [name, json] : header.items()) {
        if (name == metadataKey) {
            if (!json.is_null())
                json.get_to(state.metadata);
            continue;
        }
        const Entry entry = parseEntry(name, json);
        const std::uint64_t bytes = entry.end - entry.begin;
        if (entry.end > size - dataStart || bytes > unclaimed)
            throw MalformedWeights("it is cut short");
        unclaimed -= bytes;
        const at::Tensor tensor = at::empty(entry.shape, entry.type);
        input.seekg(static_cast<std::streamoff>(dataStart + entry.begin));
        if (!input.read(static_cast<char*>(tensor.data_ptr()), static_cast<std::streamsize>(bytes)))
            throw MalformedWeights("it is cut short");
        state.tensors.emplace(name, tensor);
    }
    return state;
} catch (const nlohmann::json::exception&) {
    throw MalformedWeights("its list of tensors is damaged");
} catch (const c10::Error& error) {
    throw MalformedWeights(error.what_without_backtrace());
}

void writeSafetensors(std::ostream& output, const StateDict& state) {
    auto header = nlohmann::json::object();
    if (!state.metadata.empty())
        header[metadataKey] = state.metadata;
    std::uint64_t offset = 0;
    for (const auto& [name, tensor] : state.tensors) {
        const auto type = std::ranges::find(elementTypes, tensor.scalar_type(), &ElementType::type);
        TORCH_CHECK(type != elementTypes.end(), name, " has a type that cannot be stored");
        const std::uint64_t end = offset + tensor.nbytes();
        header[name] = {{"dtype", type->inSafetensors},
                        {"shape", tensor.sizes().vec()},
                        {"data_offsets", {offset, end}}};
        offset = end;
    }
    std::string text = header.dump();
    text.resize((text.size() + 7) / 8 * 8, ' ');
    const std::uint64_t headerBytes = text.size();
    output.write(reinterpret_cast<const char*>(&headerBytes), sizeof headerBytes) << text;
    for (const auto& [name, tensor] : state.tensors) {
        const at::Tensor plain = tensor.detach().cpu().contiguous();
        output.write(static_cast<const char*>(plain.const_data_ptr()),
                     static_cast<std::streamsize>(plain.nbytes()));
    }
}

} // namespace stainscope::nn
