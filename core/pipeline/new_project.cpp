#include "core/pipeline/new_project.h"

#include "core/base/error.h"
#include "core/cohort/feature_files.h"
#include "core/cohort/file_naming.h"
#include "core/cohort/slide_search.h"
#include "core/cohort/stain_names.h"
#include "core/io/text.h"
#include "core/pipeline/encoder_source.h"
#include "core/pipeline/imported_features.h"
#include "core/slide/slide.h"

#include <QCollator>

#include <algorithm>
#include <map>
#include <ranges>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

/// Gathers files into cases, with one spelling for each patient and stain.
class CaseBuilder {
public:
    explicit CaseBuilder(std::string pattern) : pattern_(std::move(pattern)) {}

    void addSlides(const fs::path& place) {
        for (const auto& [file, name] : search(place, looksLikeSlide, "slides"))
            caseOf(name).slides.push_back({.stain = name.stain, .path = file});
    }

    /// A feature file joins the slide of the same name, if there is one.
    void addFeatures(const fs::path& place) {
        for (const auto& [file, name] : search(place, looksLikeFeatureFile, "feature files")) {
            auto& slides = caseOf(name).slides;
            const std::string stain = name.stain;
            const std::string stem = file.stem().string() + '.';
            const auto slide = std::ranges::find_if(slides, [&](const SlideEntry& entry) {
                return entry.stain == stain && entry.features.empty() &&
                       entry.path.filename().string().starts_with(stem);
            });
            if (slide != slides.end())
                slide->features = file;
            else
                slides.push_back({.stain = stain, .features = file});
        }

        std::vector<fs::path> unused;
        for (Case& entry : cases_ | std::views::values)
            std::erase_if(entry.slides, [&](const SlideEntry& slide) {
                if (slide.features.empty())
                    unused.push_back(slide.path.filename());
                return slide.features.empty();
            });
        std::erase_if(cases_, [](const auto& entry) { return entry.second.slides.empty(); });
        noteFiles("Passed over, since they have no feature file", unused);
    }

    /// In the order that people expect: CD3 before CD20, and H&E first.
    std::vector<Case> sortedCases() const {
        QCollator collator(QLocale::English);
        collator.setNumericMode(true);
        const auto before = [&](const std::string& a, const std::string& b) {
            return collator(QString::fromStdString(a), QString::fromStdString(b));
        };
        auto cases = cases_ | std::views::values | std::ranges::to<std::vector>();
        std::ranges::stable_sort(cases, before, &Case::id);
        for (Case& entry : cases) {
            std::ranges::stable_sort(entry.slides, before, &SlideEntry::stain);
            std::ranges::stable_partition(
                entry.slides, [](const auto& slide) { return slide.stain == haematoxylinEosin; });
        }
        return cases;
    }

    std::vector<std::string> notes;

private:
    std::vector<std::pair<fs::path, SlideName>>
    search(const fs::path& place, bool (*isWanted)(const fs::path&), std::string_view what) {
        const FileSearch files = searchFiles(place, isWanted);
        std::vector<std::pair<fs::path, SlideName>> named;
        std::vector<fs::path> misfits;
        auto names = nameSlides(files.found | std::views::transform(&FoundFile::name) |
                                    std::ranges::to<std::vector>(),
                                pattern_);
        for (auto&& [file, name] : std::views::zip(files.found, names)) {
            if (name) {
                name->stain = stains_.emplace(stainKey(name->stain), name->stain).first->second;
                named.emplace_back(file.path, *name);
            } else {
                misfits.push_back(file.name);
            }
        }
        if (named.empty())
            throw Error("{} holds no {}{}.", place.string(), what,
                        misfits.empty() ? "" : " whose names fit the pattern");
        noteFiles(std::format("Passed over, since they are not {}", what), files.passedOver);
        noteFiles("Passed over, since their names do not fit the pattern", misfits);
        return named;
    }

    void noteFiles(const std::string& why, const std::vector<fs::path>& files) {
        constexpr std::size_t shown = 8;
        const auto toText = [](const fs::path& file) { return file.generic_string(); };
        if (!files.empty())
            notes.push_back(
                std::format("{} ({}): {}{}", why, files.size(),
                            joined(files | std::views::take(shown) | std::views::transform(toText)),
                            files.size() > shown ? ", …" : "."));
    }

    Case& caseOf(const SlideName& name) {
        return cases_.try_emplace(folded(name.patient), name.patient).first->second;
    }

    std::string pattern_;
    std::map<std::string, Case> cases_;
    std::map<std::string, std::string> stains_;
};

} // namespace

ProjectPlan planProject(const ProjectRequest& request) {
    CaseBuilder builder(request.pattern);
    for (const fs::path& place : request.slides)
        builder.addSlides(place);
    if (!request.features.empty())
        builder.addFeatures(request.features);

    ProjectPlan plan{.project = {fs::weakly_canonical(fs::absolute(request.folder)),
                                 request.settings, builder.sortedCases()},
                     .notes = builder.notes};
    if (plan.project.cases.empty())
        throw Error("A project needs slides or feature files.");

    std::string& encoder = plan.project.settings.encoder;
    if (request.features.empty()) {
        encoder = canonicalEncoderName(encoder.empty() ? encoderOffers().front().name : encoder);
    } else {
        adoptImportedFeatures(plan.project);
        plan.notes.push_back(std::format("The features are taken as those of {} at {:.3g} µm/px.",
                                         *importedEncoder(plan.project),
                                         plan.project.settings.patchMpp));
    }

    if (!request.labels.empty())
        plan.notes.append_range(applyLabels(plan.project, request.labels, request.labelColumn));
    return plan;
}

} // namespace stainscope
