#include "core/pipeline/nucleus_roc.h"

#include "core/pipeline/point_index.h"
#include "core/stats/draw.h"
#include "core/stats/summary.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

/// Of a nucleus, and the image that it lies in.
struct Ranked {
    Scored scored;
    std::size_t image = 0;
};

std::set<std::string> classesIn(const std::vector<ImportedNuclei>& slides) {
    std::set<std::string> present;
    for (const ImportedNuclei& slide : slides)
        for (const int label : std::set(std::from_range, slide.labels))
            if (label >= 0)
                present.insert(slide.classes[label]);
    return present;
}

std::optional<std::size_t> nearestWithin(const PointIndex<NumberedPoint>& centres, SlidePoint point,
                                         double reach) {
    std::optional<std::size_t> nearest;
    double least = std::numeric_limits<double>::infinity();
    centres.forEachIn(
        {point.x - reach, point.y - reach, 2 * reach, 2 * reach}, [&](const NumberedPoint& centre) {
            if (const double away = distance(point, {centre.x, centre.y}); away < least) {
                least = away;
                nearest = centre.number;
            }
        });
    return nearest;
}

std::vector<CurvePoint> thinnedCurve(const std::vector<Tally>& sweep) {
    constexpr double step = 0.005;
    std::vector<CurvePoint> curve{{0, 0}};
    for (const Tally& tally : sweep) {
        const CurvePoint point{tally.negatives / sweep.back().negatives,
                               tally.positives / sweep.back().positives};
        if (point.x + point.y >= curve.back().x + curve.back().y + step || &tally == &sweep.back())
            curve.push_back(point);
    }
    return curve;
}

/// `nuclei` are sorted from the highest score down, and count as often as their images do.
std::vector<Tally> weightedSweep(const std::vector<Ranked>& nuclei,
                                 const std::vector<double>& weights) {
    std::vector<Tally> sweep(1);
    Tally tally;
    for (std::size_t i = 0; i < nuclei.size(); ++i) {
        (nuclei[i].scored.positive ? tally.positives : tally.negatives) += weights[nuclei[i].image];
        if (i + 1 == nuclei.size() || nuclei[i + 1].scored.score != nuclei[i].scored.score)
            sweep.push_back(tally);
    }
    return sweep;
}

/// Nuclei of one image are far from independent, so whole images are drawn.
Estimate bootstrapped(double auc, const std::vector<Ranked>& nuclei, std::size_t imageCount,
                      const Progress& progress) {
    constexpr double unknown = SampleSummary::unknown;
    if (imageCount < 2)
        return {auc, unknown, unknown, unknown};
    constexpr std::size_t drawCount = 1000;
    std::mt19937_64 engine;
    std::vector<double> drawn;
    while (drawn.size() < drawCount) {
        progress.throwIfCancelled();
        std::vector<double> weights(imageCount);
        for (std::size_t i = 0; i < imageCount; ++i)
            ++weights[drawBelow(imageCount, engine)];
        drawn.push_back(areaUnderRoc(weightedSweep(nuclei, weights)));
    }
    std::ranges::sort(drawn);
    constexpr std::size_t tail = drawCount / 40;
    return {auc, summarise(drawn).sd, drawn[tail], drawn[drawCount - 1 - tail]};
}

} // namespace

NucleusLabels loadNucleusLabels(const Project& project, const std::vector<std::string>& caseIds,
                                const Progress& progress) {
    NucleusLabels labels;
    std::set<std::string> classes;
    for (const auto& [index, id] : std::views::enumerate(caseIds)) {
        progress.step(index, caseIds.size()).report(0, "Reading the classes of nuclei");
        std::vector<ImportedNuclei> slides;
        for (const CaseSlide& slide : openCase(project, id).slides) {
            labels.synthetic = labels.synthetic || (slide.slide && slide.slide->info().synthetic);
            slides.push_back(slide.slide
                                 ? loadImportedNuclei(project, slide.fingerprint).value_or({})
                                 : ImportedNuclei());
        }
        if (const auto present = classesIn(slides); !present.empty()) {
            classes.insert_range(present);
            labels.cases.emplace(id, std::move(slides));
        }
    }
    labels.classes.assign_range(classes);
    return labels;
}

std::string classBehindLabels(const Project& project, const NucleusLabels& labels) {
    // A class agrees with a label in the cases that have both or neither.
    std::map<std::string, int> withLabel;
    std::map<std::string, int> withClass;
    std::map<std::pair<std::string, std::string>, int> withBoth;
    for (const auto& [id, slides] : labels.cases) {
        const std::string& label = project.findCase(id).label;
        ++withLabel[label];
        for (const std::string& present : classesIn(slides)) {
            ++withClass[present];
            ++withBoth[{present, label}];
        }
    }
    if (withBoth.empty())
        return {};
    return std::ranges::min_element(withBoth, {},
                                    [&](const auto& entry) {
                                        const auto& [nucleusClass, label] = entry.first;
                                        return withClass[nucleusClass] + withLabel[label] -
                                               2 * entry.second;
                                    })
        ->first.first;
}

std::vector<Scored> scoreNuclei(const HeldOutMap& map, const std::vector<ImportedNuclei>& slides,
                                const std::string& nucleusClass, bool mapIsOfNuclei) {
    auto finite = map.attention | std::views::filter([](float one) { return std::isfinite(one); });
    if (finite.empty() || map.attention.size() != map.patches.nodeCount())
        return {};
    const auto [lowest, highest] = std::ranges::minmax(finite);
    const auto scaled = [&](double value) {
        return std::isnan(value)  ? 0
               : highest > lowest ? (value - lowest) / (highest - lowest)
                                  : 0.5;
    };

    std::vector<Scored> scored;
    for (std::size_t slide = 0; slide < std::min(slides.size(), map.patches.grids.size());
         ++slide) {
        const PatchGrid& grid = map.patches.grids[slide];
        const ImportedNuclei& nuclei = slides[slide];
        const auto centres = indexCentres(grid.corners, grid.side);
        const double reach = mapIsOfNuclei ? 1 : grid.side / 2;
        const std::size_t first = map.patches.firstNode(slide);
        for (const auto& [centre, label] : std::views::zip(nuclei.centres, nuclei.labels))
            if (const auto node = nearestWithin(centres, centre, reach); node && label >= 0)
                scored.push_back(
                    {scaled(map.attention[first + *node]), nuclei.classes[label] == nucleusClass});
    }
    return scored;
}

std::vector<std::vector<Scored>> scoreNuclei(const Project& project, const std::string& runKey,
                                             const NucleusLabels& labels,
                                             const std::string& nucleusClass,
                                             bool mapsAreOfNuclei) {
    std::vector<std::vector<Scored>> images;
    for (const auto& [id, slides] : labels.cases)
        if (const auto map = heldOutMap(project, runKey, id))
            images.push_back(scoreNuclei(*map, slides, nucleusClass, mapsAreOfNuclei));
    return images;
}

std::optional<NucleusRoc> nucleusRoc(const std::vector<std::vector<Scored>>& images,
                                     const Progress& progress) {
    NucleusRoc roc;
    std::vector<Ranked> nuclei;
    for (const std::vector<Scored>& image : images) {
        const double auc = areaUnderRoc(sweepThresholds(image));
        if (std::isnan(auc))
            continue;
        for (const Scored& scored : image)
            nuclei.push_back({scored, roc.images});
        roc.aucWithinImages += auc;
        ++roc.images;
    }
    if (roc.images == 0)
        return std::nullopt;
    roc.aucWithinImages /= static_cast<double>(roc.images);

    std::ranges::sort(nuclei, std::greater(), [](const Ranked& one) { return one.scored.score; });
    const std::vector<Tally> sweep = weightedSweep(nuclei, std::vector<double>(roc.images, 1));
    roc.curve = thinnedCurve(sweep);
    roc.auc = bootstrapped(areaUnderRoc(sweep), nuclei, roc.images, progress);
    roc.positives = static_cast<std::size_t>(sweep.back().positives);
    roc.negatives = static_cast<std::size_t>(sweep.back().negatives);
    return roc;
}

} // namespace stainscope
