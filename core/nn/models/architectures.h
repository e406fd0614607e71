#pragma once

#include "core/nn/models/network.h"
#include "core/nn/settings.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stainscope::nn {

/// The neighbours that a nucleus gets.
enum class Context {
    None,
    Nearest,
    /// The nearest, each counting by how alike a Siamese net finds the two.
    NearestByLikeness,
    /// Any on its slide: the control.
    Drawn,
};

struct Architecture {
    std::string name;
    std::string title;
    /// The settings' width is never 0 here.
    std::shared_ptr<Network> (*make)(const Settings&, const Task&) = nullptr;
    /// Changes a preset to suit, as by asking for no edges and no walk encoding. May be null.
    void (*adjust)(Settings&) = nullptr;
    /// Empty unless it learns from the pixels around nuclei.
    std::optional<Context> context = std::nullopt;
};

template <class Kind>
std::shared_ptr<Network> makeNetwork(const Settings& settings, const Task& task) {
    return std::make_shared<Kind>(settings, task);
}

/// Throws an Error that lists the known names.
Architecture findArchitecture(const std::string& name);

/// For a message: "a, b or c".
std::string listOfNames(const std::vector<Choice>& choices);

} // namespace stainscope::nn
