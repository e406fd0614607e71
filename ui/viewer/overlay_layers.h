#pragma once

#include "viz/view/overlay.h"

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace stainscope {

/// The overlays of several features, each of which replaces only its own.
class OverlayLayers {
public:
    using Overlays = std::vector<std::shared_ptr<const Overlay>>;

    void set(const std::string& name, Overlays overlays, int height) {
        std::erase(overlays, nullptr);
        std::erase_if(layers_, [&](const auto& layer) { return layer.first.second == name; });
        layers_[{height, name}] = std::move(overlays);
    }

    /// Lowest first.
    [[nodiscard]] Overlays stacked() const {
        Overlays all;
        for (const auto& [place, overlays] : layers_)
            all.append_range(overlays);
        return all;
    }

private:
    std::map<std::pair<int, std::string>, Overlays> layers_;
};

} // namespace stainscope
