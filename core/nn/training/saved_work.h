#pragma once

#include "core/base/error.h"
#include "core/nn/weights/state_dict.h"

#include <filesystem>
#include <optional>
#include <string>

namespace stainscope::nn {

/// A file of something that can be computed again.
struct SavedWork {
    std::filesystem::path path;
    /// Says what it is computed from.
    std::string inputs;

    /// Empty if the file is missing, damaged or from other inputs.
    [[nodiscard]] std::optional<StateDict> read() const try {
        if (!std::filesystem::exists(path))
            return {};
        StateDict state = readStateDict(path);
        return state.metadata["inputs"] == inputs ? std::optional(std::move(state)) : std::nullopt;
    } catch (const Error&) {
        return {};
    }

    void write(StateDict state) const {
        state.metadata["inputs"] = inputs;
        writeStateDict(path, state);
    }
};

} // namespace stainscope::nn
