#include "core/nn/weights/state_dict.h"

#include "core/base/error.h"
#include "core/nn/weights/formats.h"

#include <fstream>
#include <random>
#include <spanstream>
#include <sstream>

namespace stainscope::nn {

StateDict readStateDict(const std::filesystem::path& path) {
    std::error_code failure;
    const std::uint64_t size = std::filesystem::file_size(path, failure);
    std::ifstream input(path, std::ios::binary);
    if (failure || !input)
        throw Error("Cannot read {}: {}.", path.string(),
                    failure ? failure.message() : "it cannot be opened");

    // Downloads are cached under names without an extension, so the content decides.
    std::string magic(4, '\0');
    input.read(magic.data(), std::ssize(magic)).seekg(0);
    try {
        return magic == "PK\3\4" ? readPickled(input, size) : readSafetensors(input, size);
    } catch (const MalformedWeights& cause) {
        throw Error("Cannot read weights from {}: {}.", path.string(), cause.what());
    }
}

void writeStateDict(const std::filesystem::path& path, const StateDict& state) {
    auto draft = path;
    draft += std::format(".{:x}.part", std::random_device{}());
    std::error_code failure;
    std::filesystem::create_directories(path.parent_path(), failure);
    std::ofstream output(draft, std::ios::binary);
    writeSafetensors(output, state);
    output.close();
    if (output)
        std::filesystem::rename(draft, path, failure);
    if (!output || failure) {
        std::filesystem::remove(draft, failure);
        throw Error("Cannot write {}: the disk is full or the folder is read-only.", path.string());
    }
}

std::string toSafetensors(const StateDict& state) {
    std::ostringstream output;
    writeSafetensors(output, state);
    return std::move(output).str();
}

StateDict fromSafetensors(std::string_view bytes) {
    std::ispanstream input(bytes);
    try {
        return readSafetensors(input, bytes.size());
    } catch (const MalformedWeights& cause) {
        throw Error("The model's weights are damaged: {}.", cause.what());
    }
}

} // namespace stainscope::nn
