#include "core/pipeline/nucleus_bags.h"

#include "core/cohort/cache.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/empty_case.h"
#include "core/pipeline/nuclei/nuclei_store.h"
#include "core/pipeline/nuclei/nucleus_patches.h"
#include "core/pipeline/nuclei/slide_nuclei.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

namespace stainscope {
namespace {

constexpr double fieldMicrons = 256;
constexpr std::size_t fieldsAtOnce = 32;
/// The mean colours of a square's middle, and of all of it.
constexpr int colourFeatures = 6;

struct SlideBag {
    std::vector<SlidePoint> centres;
    std::vector<std::uint8_t> pixels;
    /// Some of the slide's nuclei may have been left out.
    bool isSample = false;
};

double scaleOf(const CaseSlide& slide) {
    if (!slide.problem.empty())
        throw Error("{}", slide.problem);
    if (!slide.slide)
        throw Error("{} holds features only, and a model of nuclei needs the slide's pixels.",
                    slide.entry.file().string());
    if (!slide.mpp)
        throw Error("{} states no usable µm/px, so nuclei cannot be cut to size. Set its scale, or "
                    "give the project one for such slides (--mpp).",
                    slide.entry.file().string());
    return *slide.mpp;
}

/// When the field that holds `point` is drawn. The R2 sequence keeps early fields far apart.
double turnOf(SlidePoint point, double fieldSide) {
    const double turn = 0.7548776662466927 * std::floor(point.x / fieldSide) +
                        0.5698402909980532 * std::floor(point.y / fieldSide);
    return turn - std::floor(turn);
}

SlideBag firstFields(std::vector<SlidePoint> centres, double fieldSide, std::size_t limit) {
    const bool isSample = centres.size() > limit;
    if (isSample) {
        // The last field is cut short along a row, so its nuclei keep their neighbours too.
        std::ranges::nth_element(centres, centres.begin() + limit, {}, [&](SlidePoint centre) {
            return std::tuple(turnOf(centre, fieldSide), centre.y, centre.x);
        });
        centres.resize(limit);
        std::ranges::sort(centres, {}, [](SlidePoint p) { return std::pair(p.y, p.x); });
    }
    return {.centres = std::move(centres), .isSample = isSample};
}

/// Stops once it has more than `limit`.
std::vector<SlidePoint> searchFields(const Project& project, const CaseSlide& opened,
                                     double fieldSide, std::size_t limit,
                                     const Progress& progress) {
    const CaseSlide slide =
        prepareCase(project, {.slides = {opened}}, progress.slice(0, 0.1)).slides.front();
    std::vector<SlideRect> fields;
    const SlideRect area = slide.tissue->area;
    for (int row = static_cast<int>(area.y / fieldSide); row * fieldSide < area.y + area.height;
         ++row)
        for (int column = static_cast<int>(area.x / fieldSide);
             column * fieldSide < area.x + area.width; ++column)
            if (const SlideRect field{column * fieldSide, row * fieldSide, fieldSide, fieldSide};
                slide.tissue->tissueShare(field) > 0)
                fields.push_back(field);
    std::ranges::sort(fields, {},
                      [&](const SlideRect& field) { return turnOf(field.centre(), fieldSide); });

    std::vector<SlidePoint> centres;
    for (std::size_t done = 0; done < fields.size() && centres.size() <= limit;) {
        const double share = std::max(1.0 * centres.size() / limit, 1.0 * done / fields.size());
        std::vector<SlideOutline> outlines;
        for (; done < fields.size() && outlines.size() < fieldsAtOnce; ++done) {
            const auto [x, y, side, _] = fields[done];
            outlines.push_back({{x, y}, {x + side, y}, {x + side, y + side}, {x, y + side}});
        }
        const double reached = 0.1 + 0.9 * share;
        centres.append_range(
            nucleiWithin(project, slide, outlines, progress.slice(reached, reached)).centres);
    }
    return centres;
}

SlideBag cut(const CaseSlide& slide, std::vector<SlidePoint> centres,
             const nn::NucleusSettings& settings, std::size_t limit, const Progress& progress) {
    SlideBag bag = firstFields(std::move(centres), fieldMicrons / *slide.mpp, limit);
    bag.pixels = cutNucleusPatches(*slide.slide, bag.centres, settings.side,
                                   settings.mpp / *slide.mpp, progress);
    return bag;
}

SlideBag bagOfSlide(const Project& project, const CaseSlide& slide,
                    const nn::NucleusSettings& settings, std::size_t limit,
                    const Progress& progress) {
    const double fieldSide = fieldMicrons / scaleOf(slide);
    const CacheEntry entry(project, "nucleus-bags",
                           digest(record::pack(nucleusBagVersion, nucleiKey(project, slide),
                                               settings.side, settings.mpp, limit)));
    if (auto bag = entry.load<SlideBag>())
        return std::move(*bag);

    const SlideRect bounds = slide.slide->info().bounds;
    const bool searchInFields =
        bounds.width * bounds.height > fieldsAtOnce * fieldSide * fieldSide &&
        !hasImportedNuclei(project, slide.fingerprint) &&
        loadNucleusRegions(project, slide.fingerprint).empty();
    const Progress finding = progress.slice(0, 0.8);
    SlideBag bag = cut(slide,
                       searchInFields ? searchFields(project, slide, fieldSide, limit, finding)
                                      : nucleiOf(project, slide, finding).centres,
                       settings, limit, progress.slice(0.8, 1));
    entry.store(bag);
    return bag;
}

/// So that a verdict can say when a case's staining is unlike that of the training cases.
std::vector<float> meanColours(const std::vector<std::uint8_t>& pixels, int side) {
    std::vector<float> colours;
    for (std::size_t start = 0; start < pixels.size(); start += 3UZ * side * side)
        for (const int margin : {side / 3, 0}) {
            std::array<int, 3> sums{};
            for (int y = margin; y < side - margin; ++y)
                for (int x = margin; x < side - margin; ++x)
                    for (int channel = 0; channel < 3; ++channel)
                        sums[channel] += pixels[start + 3UZ * (y * side + x) + channel];
            const int count = (side - 2 * margin) * (side - 2 * margin);
            for (const int sum : sums)
                colours.push_back(static_cast<float>(sum) / static_cast<float>(255 * count));
        }
    return colours;
}

/// `bags` is empty for the slides that were not asked for.
EmbeddedCase assemble(CaseSlides slides, std::vector<std::optional<SlideBag>> bags,
                      const nn::NucleusSettings& settings) {
    EmbeddedCase whole{.slides = std::move(slides),
                       .features = {.width = colourFeatures,
                                    .patchMicrons = settings.side * settings.mpp,
                                    .nucleusSide = settings.side}};
    for (auto&& [slide, bag] : std::views::zip(whole.slides.slides, bags)) {
        PatchGrid& grid = whole.patches.grids.emplace_back();
        nn::SlideFeatures& features = whole.features.slides.emplace_back();
        features.stain = slide.entry.stain;
        grid.side = whole.features.patchMicrons / slide.mpp.value_or(1);
        if (!bag)
            continue;
        for (const SlidePoint centre : bag->centres) {
            grid.corners.push_back(centre - SlidePoint{grid.side / 2, grid.side / 2});
            features.onGlass.push_back({centre.x * *slide.mpp, centre.y * *slide.mpp});
        }
        features.values = meanColours(bag->pixels, settings.side);
        features.pixels = std::move(bag->pixels);
        if (bag->centres.empty())
            whole.warnings.push_back(
                std::format("No nuclei were found on {}, so it was left out.", features.stain));
        if (bag->isSample)
            whole.warnings.push_back(
                std::format("The model saw {} of the nuclei of {}, in fields spread over them.",
                            bag->centres.size(), features.stain));
    }
    return whole;
}

} // namespace

EmbeddedCase bagOfCase(const Project& project, CaseSlides slides,
                       const nn::NucleusSettings& settings, const Progress& progress,
                       const std::function<bool(const std::string&)>& isWanted) {
    progress.report(0, "Finding nuclei");
    std::vector<std::size_t> wanted;
    std::vector<std::string> files;
    for (std::size_t index = 0; index < slides.slides.size(); ++index)
        if (const SlideEntry& entry = slides.slides[index].entry;
            !isWanted || isWanted(entry.stain)) {
            wanted.push_back(index);
            files.push_back(entry.file().string());
        }
    std::vector<std::optional<SlideBag>> bags(slides.slides.size());
    for (std::size_t done = 0; const std::size_t index : wanted)
        bags[index] = bagOfSlide(project, slides.slides[index], settings,
                                 std::max(settings.maxPerCase / wanted.size(), 1UZ),
                                 progress.step(done++, wanted.size()));
    EmbeddedCase whole = assemble(std::move(slides), std::move(bags), settings);
    if (whole.patches.nodeCount() == 0)
        throw EmptyCase("No nuclei were found in {}.", joined(files));
    return whole;
}

EmbeddedCase bagOfRegions(const Project& project, CaseSlides slides, std::size_t slide,
                          std::span<const SlideOutline> regions,
                          const nn::NucleusSettings& settings, const Progress& progress) {
    const CaseSlide& chosen = slides.slides.at(slide);
    scaleOf(chosen);
    auto centres = nucleiWithin(project, chosen, regions, progress.slice(0, 0.8)).centres;
    if (centres.empty())
        throw EmptyCase("No nuclei were found in that region of {}.", chosen.entry.stain);
    std::vector<std::optional<SlideBag>> bags(slides.slides.size());
    bags[slide] =
        cut(chosen, std::move(centres), settings, settings.maxPerCase, progress.slice(0.8, 1));
    return assemble(std::move(slides), std::move(bags), settings);
}

} // namespace stainscope
