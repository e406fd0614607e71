#include "app/cli/commands.h"
#include "core/align/align_sections.h"
#include "core/base/error.h"
#include "core/slide/slide.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <iostream>

namespace stainscope::cli {
namespace {

using nlohmann::json;

void describeSlide(Console& console, const std::string& path) {
    const SlideInfo info = openSlide(path)->info();
    const SlideLevel& full = info.levels.front();
    json sizes = json::array();
    for (const SlideLevel& level : info.levels)
        sizes.push_back(
            {{"width", level.width}, {"height", level.height}, {"downsample", level.downsample}});
    console.result({{"format", info.format},
                    {"width", full.width},
                    {"height", full.height},
                    {"levels", info.levels.size()},
                    {"level_sizes", sizes},
                    {"mpp", info.mpp},
                    {"mpp_source", info.mppSource},
                    {"icc_profile", !info.iccProfile.isEmpty()},
                    {"synthetic", info.synthetic}},
                   {{"format", info.format},
                    {{"size", std::format("{} × {} px", full.width, full.height)},
                     {"levels", static_cast<double>(info.levels.size())},
                     {"µm/px", info.mpp ? std::format("{:.4g}", *info.mpp) : "unknown"},
                     {"µm/px source", info.mppSource},
                     {"ICC profile", info.iccProfile.isEmpty() ? "no" : "yes"},
                     {"synthetic", info.synthetic ? "yes" : "no"}}});
}

std::vector<SlidePoint> readPoints(const std::string& path) {
    const TextTable table = readTable(path);
    const auto x = table.findColumn("x");
    const auto y = table.findColumn("y");
    if (!x || !y)
        throw Error("{} needs a header row with the columns x and y.", path);

    const auto number = [&](const std::string& cell) {
        bool isNumber = false;
        const double value = QString::fromStdString(cell).toDouble(&isNumber);
        if (!isNumber || !std::isfinite(value))
            throw Error("In {}, \"{}\" is not a coordinate. Write numbers like 1234.5.", path,
                        cell);
        return value;
    };
    std::vector<SlidePoint> points;
    for (const auto& row : table.rows)
        points.push_back({number(row[*x]), number(row[*y])});
    return points;
}

struct AlignOptions {
    std::string fixed;
    std::string moving;
    std::string points;
    std::optional<double> mpp;
};

struct LoneSection {
    LoneSection(const std::string& path, std::optional<double> fallbackMpp)
        : slide(openSlide(path)), knownMpp(slide->info().mpp ? slide->info().mpp : fallbackMpp),
          mpp(knownMpp.value_or(assumedMpp(slide->info()))), tissue(findTissue(*slide, mpp)) {}

    [[nodiscard]] Section section() const {
        return {.slide = *slide, .tissue = tissue, .mpp = mpp, .mppIsGuess = !knownMpp};
    }

    std::shared_ptr<Slide> slide;
    std::optional<double> knownMpp;
    double mpp;
    TissueMask tissue;
};

void alignPoints(Console& console, const AlignOptions& options) {
    if (options.mpp && !isPlausibleMpp(*options.mpp))
        throw Error("{} µm/px is not a microscope's scale.", *options.mpp);
    const std::vector<SlidePoint> points = readPoints(options.points);
    const LoneSection fixed(options.fixed, options.mpp);
    const LoneSection moving(options.moving, options.mpp);
    const Alignment alignment =
        alignSections(fixed.section(), moving.section(), {}, console.progress());

    const double errorPixels = alignment.errorMicrons() / fixed.mpp;
    if (!alignment.doubt().empty())
        console.message("The alignment is doubtful. " + alignment.doubt());
    else if (fixed.knownMpp)
        console.message(std::format("Estimated error: {:.0f} µm.", alignment.errorMicrons()));
    else
        console.message(std::format("Estimated error: {:.1f} px.", errorPixels));

    ResultTable table{.header = {"x", "y"}};
    json moved = json::array();
    for (const SlidePoint point : points) {
        const SlidePoint there = alignment.toSlide(Alignment(fixed.mpp).toCase(point));
        table.rows.push_back({there.x, there.y});
        moved.push_back({{"x", there.x}, {"y", there.y}});
    }
    if (console.json)
        console.result({{"points", moved}, {"error_px", errorPixels}, {"doubt", alignment.doubt()}},
                       {});
    else
        std::cout << toCsv(table);
}

} // namespace

void addSlideCommands(Program& program) {
    const auto slide = std::make_shared<std::string>();
    auto* info = program.app.add_subcommand("info", "Describe a slide");
    info->add_option("SLIDE", *slide)->required();
    info->callback([&program, slide] { describeSlide(program.console, *slide); });

    const auto options = std::make_shared<AlignOptions>();
    auto* align = program.app.add_subcommand("align", "Print where points on FIXED lie on MOVING");
    align->add_option("FIXED", options->fixed)->required();
    align->add_option("MOVING", options->moving)->required();
    align->add_option("--points", options->points, "A table with x and y in FIXED's pixels")
        ->required();
    align->add_option("--mpp", options->mpp, "µm/px of slides that state none");
    align->callback([&program, options] { alignPoints(program.console, *options); });
}

} // namespace stainscope::cli
