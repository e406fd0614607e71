#include "core/pipeline/nuclei/import_nuclei.h"

#include "core/base/error.h"
#include "core/cohort/pseudonyms.h"
#include "core/cohort/stain_names.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/case_slides.h"
#include "core/pipeline/nuclei/centre_files.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

/// More than this, and the column numbers the cells.
constexpr std::size_t mostClasses = 100;

/// The numbers of a case and of one of its slides.
using Place = std::pair<std::size_t, std::size_t>;

/// Knows slides by their case's ID, and by their file's name with and without its extension.
class SlideNames {
public:
    explicit SlideNames(const Project& project) : project_(project) {
        for (const auto& [number, entry] : std::views::enumerate(project.cases))
            for (const auto& [index, slide] : std::views::enumerate(entry.slides)) {
                byCase_[folded(entry.id)].emplace(number, index);
                for (const auto& name : {slide.file().filename(), slide.file().stem()})
                    byFile_[folded(toQString(name).toStdString())].emplace(number, index);
            }
    }

    [[nodiscard]] std::set<Place> find(const std::string& name) const {
        // A path from any system, after which QuPath may name the series.
        const std::string file = name.substr(name.find_last_of("/\\") + 1);
        for (const auto& [index, key] : {std::pair(&byCase_, name),
                                         {&byFile_, file},
                                         {&byFile_, file.substr(0, file.rfind(" - "))}})
            if (const auto found = index->find(folded(key)); found != index->end())
                return found->second;
        const auto id = name.starts_with("PS-") ? caseOfPseudonym(project_, name) : std::nullopt;
        return id ? find(*id) : std::set<Place>();
    }

private:
    const Project& project_;
    std::map<std::string, std::set<Place>> byCase_;
    std::map<std::string, std::set<Place>> byFile_;
};

/// Sorts the file's centres by slide, and notes those that go to none.
std::map<Place, std::vector<WrittenCentre>> matchSlides(const Project& project,
                                                        const SlideNames& names,
                                                        const NucleiImportRequest& request,
                                                        CentreFile& file) {
    const auto caseId = request.caseId.empty() ? "" : project.findCase(request.caseId).id;
    if (!file.namesImages && caseId.empty())
        throw Error(R"({} has no column "image" that names the cases or slides. Say which case it )"
                    "is for.",
                    request.file.string());

    std::map<Place, std::vector<WrittenCentre>> bySlide;
    std::map<std::string, std::vector<std::string>> leftOut;
    for (const WrittenImage& image : file.images) {
        std::set<Place> places = names.find(image.name);
        // One image under a name that is nobody's: the user has said whose it is.
        if (places.empty() && file.images.size() == 1 && !caseId.empty())
            places = names.find(caseId);
        const auto isNotOf = [&](const std::string& stain, Place place) {
            const SlideEntry& slide = project.cases[place.first].slides[place.second];
            return !stain.empty() && stainKey(stain) != stainKey(slide.stain);
        };
        std::erase_if(places, [&](Place place) { return isNotOf(image.stain, place); });
        const bool isKnown = !places.empty();
        std::erase_if(places, [&](Place place) {
            return isNotOf(request.stain, place) ||
                   (!caseId.empty() && project.cases[place.first].id != caseId);
        });
        if (places.size() == 1) {
            bySlide[*places.begin()].append_range(image.centres);
            continue;
        }
        const char* why = !isKnown         ? "match no slide"
                          : places.empty() ? "are for another case or stain than was asked for"
                                           : "fit several slides, so that a stain must be named";
        const std::string name =
            trimmed((file.namesImages ? image.name : caseId) + " " + image.stain);
        leftOut[why].push_back(
            std::format("{:.80} ({})", name.empty() ? "no name" : name, image.centres.size()));
    }
    for (const auto& [why, images] : leftOut)
        file.notes.push_back(std::format("{} that {}: {}.", file.items, why, joined(images)));
    return bySlide;
}

/// Of all slides alike, so that a class has one number throughout a cohort.
std::vector<std::string> classesOf(CentreFile& file) {
    std::set<std::string> names;
    for (const WrittenImage& image : file.images)
        names.insert_range(image.centres | std::views::transform(&WrittenCentre::className));
    names.erase("");
    if (names.size() <= mostClasses)
        return {names.begin(), names.end()};
    file.notes.push_back(std::format("The classes were not read: there are {}, and {} is the most.",
                                     names.size(), mostClasses));
    return {};
}

struct Rejects {
    std::vector<std::size_t> outside;
    std::vector<std::size_t> repeated;
};

Affine<SlideSpace, SlideSpace> toPixels(const CaseSlide& slide, const CentreFile& file) {
    if (!slide.slide)
        throw Error("{}",
                    slide.problem.empty() ? "It has features, but no pixels." : slide.problem);
    if (file.unit == CentreUnit::Microns && !slide.mpp)
        throw Error("The centres are in µm, but {} states no µm/px.", slide.entry.path.string());
    const double scale = file.unit == CentreUnit::Microns ? 1 / *slide.mpp : 1;
    const SlideRect origin = file.isQuPaths ? slide.slide->info().bounds : SlideRect();
    return {scale, 0, origin.x, 0, scale, origin.y};
}

ImportedNuclei placeOn(const CaseSlide& slide, const std::vector<WrittenCentre>& written,
                       const CentreFile& file, const std::vector<std::string>& classes,
                       Rejects& rejects) {
    const auto transform = toPixels(slide, file);
    const auto [left, top, width, height] = slide.slide->info().bounds;
    ImportedNuclei nuclei{.classes = classes};
    std::set<std::pair<double, double>> seen;
    std::vector<std::size_t> outside;
    for (const WrittenCentre& centre : written) {
        const SlidePoint given = transform({centre.x, centre.y});
        // Those who count pixels from 1 put a centre at the edge up to a pixel beyond it.
        const SlidePoint inside{std::clamp(given.x, left, left + width - 0.001),
                                std::clamp(given.y, top, top + height - 0.001)};
        if (distance(given, inside) > 1.5) {
            outside.push_back(centre.number);
        } else if (!seen.emplace(inside.x, inside.y).second) {
            rejects.repeated.push_back(centre.number);
        } else {
            nuclei.centres.push_back(inside);
            const auto found = std::ranges::find(classes, centre.className);
            if (!classes.empty())
                nuclei.labels.push_back(
                    found == classes.end() ? -1 : static_cast<int>(found - classes.begin()));
        }
    }
    if (2 * outside.size() > written.size())
        throw Error("Most of them lie outside the slide's {} × {} pixels, so they are in another "
                    "unit or for another slide.",
                    width, height);
    rejects.outside.append_range(outside);
    return nuclei;
}

CentreFile readCentres(const NucleiImportRequest& request, const SlideNames& names,
                       const Progress& progress) {
    progress.report(0, "Reading centres");
    const auto isKnown = [&](const std::string& name) { return !names.find(name).empty(); };
    CentreFile file = folded(toQString(request.file.extension()).toStdString()).ends_with("json")
                          ? readCentreObjects(request.file, progress)
                          : readCentreTable(request.file, isKnown);
    if (!file.unit)
        file.unit = request.unit;
    return file;
}

} // namespace

NucleiImport planNucleiImport(const Project& project, const NucleiImportRequest& request,
                              const Progress& progress) {
    const SlideNames names(project);
    CentreFile file = readCentres(request, names, progress.slice(0, 0.5));
    const std::vector<std::string> classes = classesOf(file);
    const auto bySlide = matchSlides(project, names, request, file);

    NucleiImport planned;
    Rejects rejects;
    CaseSlides opened;
    std::size_t done = 0;
    for (const auto& [place, centres] : bySlide) {
        progress.slice(0.5, 1).step(done++, bySlide.size()).report(0);
        if (centres.empty())
            continue;
        if (const std::string& id = project.cases[place.first].id; opened.id != id)
            opened = openCase(project, id);
        const CaseSlide& slide = opened.slides[place.second];
        try {
            planned.slides.push_back({opened.id, slide.entry.stain, slide.fingerprint,
                                      placeOn(slide, centres, file, classes, rejects),
                                      hasImportedNuclei(project, slide.fingerprint)});
        } catch (const Error& error) {
            file.notes.push_back(std::format("The {} centres for {} {} were left out. {}",
                                             centres.size(), opened.id, slide.entry.stain,
                                             error.what()));
        }
    }
    std::ranges::sort(rejects.outside);
    std::ranges::sort(rejects.repeated);
    file.noteLeftOut("lie outside their slide", rejects.outside);
    file.noteLeftOut("repeat an earlier centre", rejects.repeated);
    if (planned.slides.empty())
        throw Error("{}", trimmed(std::format("{} holds no centres for this project. {:.1000}",
                                              request.file.string(), joined(file.notes, " "))));
    planned.notes = std::move(file.notes);
    return planned;
}

void applyNucleiImport(const Project& project, const NucleiImport& planned) {
    for (const SlideImport& slide : planned.slides)
        saveImportedNuclei(project, slide.fingerprint, slide.nuclei);
}

} // namespace stainscope
