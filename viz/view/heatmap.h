#pragma once

#include "core/nn/explanation.h"
#include "core/pipeline/embedder.h"

#include <QColor>
#include <QString>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace stainscope {

class Cells;
struct Tints;

struct HeatmapChoice {
    /// Dimmed is for nuclei: their attention as the brightness of their patches, on black.
    enum class Kind { Cumulative, Layer, Contribution, Dimmed };

    Kind kind = Kind::Cumulative;
    /// From 0, for Kind::Layer.
    std::size_t layer = 0;

    friend bool operator==(const HeatmapChoice&, const HeatmapChoice&) = default;
};

/// How a heatmap is shown. Changing it costs nothing.
struct HeatmapStyle {
    double opacity = 0.5;
    /// From 0 to 1. Patches whose scaled value (for a signed map, its size) is lower stay clear.
    double threshold = 0;

    friend bool operator==(const HeatmapStyle&, const HeatmapStyle&) = default;
};

/// One value for each patch or nucleus of a case, on one scale for all its stains.
struct Heatmap {
    QString title;
    /// Raw, by node. NaN where pooling dropped the patch, which is hatched in grey.
    std::vector<float> values;
    /// The raw range.
    float lowest = 0;
    float highest = 0;
    bool hasDropped = false;
    /// Drawn on a diverging scale with zero in its middle.
    bool isSigned = false;
    /// The raw values hardly differ, so scaling them exaggerates. The legend says so.
    bool isFlat = false;
    /// Darkens the tissue by its value, and does not colour it.
    bool isDimming = false;
    /// For drawing, by slide. Null for a slide without patches.
    std::vector<std::shared_ptr<const Cells>> cells;

    /// From 0 to 1, or for a signed map from -1 to 1.
    [[nodiscard]] double scaled(double raw) const;
    [[nodiscard]] QColor colourOf(double scaledValue) const;
    /// For the codes in `cells`.
    [[nodiscard]] Tints tints(const HeatmapStyle& style) const;
};

constexpr QColor droppedVeil{205, 205, 205};
constexpr QColor droppedLines{90, 90, 90};

/// Those that the explanation has values for, the default first.
std::vector<HeatmapChoice> heatmapChoices(const Explanation& explanation);
QString heatmapTitle(const Explanation& explanation, HeatmapChoice choice);

/// Null if the explanation has no values for `choice`.
std::shared_ptr<const Heatmap> makeHeatmap(const Explanation& explanation,
                                           const CasePatches& patches, HeatmapChoice choice = {});

/// Whether raw scores are too alike for their order to mean much. NaNs are passed over.
bool isFlat(std::span<const float> scores);

} // namespace stainscope
