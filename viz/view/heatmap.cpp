#include "viz/view/heatmap.h"

#include "viz/nuclei/nucleus_cells.h"
#include "viz/view/colours.h"

#include <QObject>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <ranges>

namespace stainscope {
namespace {

using Kind = HeatmapChoice::Kind;

constexpr int droppedCode = 1;
constexpr int firstCode = 2;
/// Even, so that zero has a code of its own in a signed map.
constexpr int codeSteps = 252;

std::span<const float> valuesOf(const Explanation& explanation, HeatmapChoice choice) {
    if (choice.kind == Kind::Cumulative || (choice.kind == Kind::Dimmed && explanation.ofNuclei))
        return explanation.attention;
    if (choice.kind == Kind::Contribution)
        return explanation.contribution;
    if (choice.kind == Kind::Layer && choice.layer < explanation.layers.size())
        return explanation.layers[choice.layer].score;
    return {};
}

std::optional<std::ranges::minmax_result<float>> rangeOf(std::span<const float> values) {
    auto finite = values | std::views::filter([](float value) { return std::isfinite(value); });
    return finite.empty() ? std::nullopt : std::optional(std::ranges::minmax(finite));
}

bool isFlatMap(const Explanation& explanation, HeatmapChoice choice) {
    // A sum over layers varies with how long a patch survives, even if no layer tells patches
    // apart.
    const auto isFlatLayer = [](const LayerExplanation& layer) { return isFlat(layer.score); };
    return isFlat(valuesOf(explanation, choice)) ||
           (choice.kind == Kind::Cumulative && !explanation.layers.empty() &&
            std::ranges::all_of(explanation.layers, isFlatLayer));
}

std::uint8_t codeOf(const Heatmap& heatmap, float raw) {
    if (!std::isfinite(raw))
        return droppedCode;
    const double scaled = heatmap.scaled(raw);
    return firstCode + qRound((heatmap.isSigned ? (scaled + 1) / 2 : scaled) * codeSteps);
}

std::shared_ptr<const Cells> cellsOf(const PatchGrid& grid, std::span<const std::uint8_t> codes,
                                     bool ofNuclei, bool isDimming) {
    if (codes.empty() || grid.side <= 0)
        return nullptr;
    if (!ofNuclei)
        return std::make_shared<PatchCells>(grid, codes);
    // A nucleus's patch is about twice as wide as the nucleus.
    const double half = grid.side / 2;
    return std::make_shared<NucleusCells>(
        grid.corners, SlidePoint{half, half}, codes,
        NucleusCells::Look{.shape =
                               isDimming ? NucleusCells::Shape::Square : NucleusCells::Shape::Disc,
                           .nucleusRadius = half / 2,
                           .markRadius = isDimming ? half : half / 2});
}

Tints dimmingTints(const HeatmapStyle& style) {
    // The opacity that suits colours would leave the tissue far too bright.
    const double darkest = 1 - std::pow(1 - style.opacity, 4);
    Tints tints;
    for (int code = 0; code <= firstCode + codeSteps; ++code) {
        const double weight = std::max(0., static_cast<double>(code - firstCode) / codeSteps);
        tints.set(code, Qt::black, darkest * (weight >= style.threshold ? 1 - weight : 1));
    }
    return tints;
}

} // namespace

double Heatmap::scaled(double raw) const {
    if (isSigned) {
        const double largest = std::max(std::abs(lowest), std::abs(highest));
        return largest > 0 ? std::clamp(raw / largest, -1., 1.) : 0;
    }
    const double range = static_cast<double>(highest) - lowest;
    return range > 0 ? std::clamp((raw - lowest) / range, 0., 1.) : 0.5;
}

QColor Heatmap::colourOf(double scaledValue) const {
    if (isDimming)
        return QColor::fromHsvF(0, 0, static_cast<float>(scaledValue));
    return isSigned ? divergingColour(scaledValue) : sequentialColour(scaledValue);
}

Tints Heatmap::tints(const HeatmapStyle& style) const {
    if (isDimming)
        return dimmingTints(style);
    // Discs lie on dark nuclei, which would muddy their colours.
    const bool isOfNuclei = std::ranges::any_of(cells, [](const auto& slide) {
        return dynamic_cast<const NucleusCells*>(slide.get()) != nullptr;
    });
    const double opacity = isOfNuclei ? 1 - std::pow(1 - style.opacity, 2) : style.opacity;
    Tints result;
    for (int step = 0; step <= codeSteps; ++step) {
        const double share = static_cast<double>(step) / codeSteps;
        const double value = isSigned ? 2 * share - 1 : share;
        if (std::abs(value) >= style.threshold)
            result.set(firstCode + step, colourOf(value), opacity);
    }
    if (style.threshold <= 0) {
        result.set(droppedCode, droppedVeil, style.opacity);
        result.hatch(droppedCode, droppedLines, style.opacity);
    }
    return result;
}

std::vector<HeatmapChoice> heatmapChoices(const Explanation& explanation) {
    std::vector<HeatmapChoice> choices{{Kind::Cumulative}, {Kind::Dimmed}};
    for (std::size_t layer = 0; layer < explanation.layers.size(); ++layer)
        choices.push_back({Kind::Layer, layer});
    choices.push_back({Kind::Contribution});
    std::erase_if(choices, [&](auto choice) { return valuesOf(explanation, choice).empty(); });
    return choices;
}

QString heatmapTitle(const Explanation& explanation, HeatmapChoice choice) {
    if (choice.kind == Kind::Layer)
        return QObject::tr("Attention, layer %1").arg(choice.layer + 1);
    if (choice.kind == Kind::Dimmed)
        return QObject::tr("Nuclei dimmed by attention");
    if (choice.kind == Kind::Cumulative && explanation.ofNuclei)
        return QObject::tr("Attention on nuclei");
    if (choice.kind == Kind::Cumulative)
        return explanation.layers.empty() ? QObject::tr("Attention")
                                          : QObject::tr("Attention, all layers");
    if (explanation.contributionClass >= std::ssize(explanation.classes))
        return QObject::tr("Contribution");
    return QObject::tr("Contribution to %1")
        .arg(QString::fromStdString(explanation.classes[explanation.contributionClass]));
}

std::shared_ptr<const Heatmap> makeHeatmap(const Explanation& explanation,
                                           const CasePatches& patches, HeatmapChoice choice) {
    const std::span<const float> values = valuesOf(explanation, choice);
    if (values.empty() || values.size() != patches.nodeCount())
        return nullptr;
    const auto [lowest, highest] = rangeOf(values).value_or(std::ranges::minmax_result{0.F, 0.F});
    Heatmap heatmap{.title = heatmapTitle(explanation, choice),
                    .values = {values.begin(), values.end()},
                    .lowest = lowest,
                    .highest = highest,
                    .isSigned = choice.kind == Kind::Contribution,
                    .isFlat = isFlatMap(explanation, choice),
                    .isDimming = choice.kind == Kind::Dimmed};

    std::vector<std::uint8_t> codes;
    for (const float raw : values)
        codes.push_back(codeOf(heatmap, raw));
    heatmap.hasDropped = std::ranges::contains(codes, droppedCode);

    std::span<const std::uint8_t> rest = codes;
    for (const PatchGrid& grid : patches.grids) {
        const std::size_t count = grid.corners.size();
        heatmap.cells.push_back(
            cellsOf(grid, rest.first(count), explanation.ofNuclei, heatmap.isDimming));
        rest = rest.subspan(count);
    }
    return std::make_shared<const Heatmap>(std::move(heatmap));
}

bool isFlat(std::span<const float> scores) {
    constexpr double leastSpread = 0.1;
    const auto range = rangeOf(scores);
    return !range || range->max - range->min <=
                         leastSpread * std::max(std::abs(range->min), std::abs(range->max));
}

} // namespace stainscope
