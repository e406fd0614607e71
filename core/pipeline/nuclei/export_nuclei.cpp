#include "core/pipeline/nuclei/export_nuclei.h"

#include "core/pipeline/nuclei/slide_nuclei.h"

#include <cmath>
#include <limits>

namespace stainscope {

ResultTable nucleiTable(const Project& project, const std::string& caseId, const CaseSlide& slide,
                        const Anonymiser& anonymiser, const Progress& progress) {
    SlideNuclei listed = nucleiOf(project, slide, progress.slice(0, 0.7));
    const auto measured = measuredNuclei(project, slide, listed.regions, progress.slice(0.7, 1));
    for (std::string& name : listed.classes)
        name = anonymiser.scrubbed(name);
    const std::string name = anonymiser.caseName(caseId);
    const std::string stain = anonymiser.scrubbed(slide.entry.stain);
    const bool hasDab = stainingOf(slide.entry.stain) == Staining::HaematoxylinDab;
    const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
    const auto dab = [&](double density) {
        return hasDab ? rounded(density) : std::numeric_limits<double>::quiet_NaN();
    };

    ResultTable table{.header = {"case", "stain", "x_px", "y_px", "class", "area_um2", "roundness",
                                 "haematoxylin", "dab", "dab_around"}};
    for (std::size_t index = 0; index < measured.size(); ++index) {
        const Nucleus& one = measured[index];
        const int label = index < listed.labels.size() ? listed.labels[index] : -1;
        table.rows.push_back({name, stain, rounded(one.centre.x), rounded(one.centre.y),
                              label < 0 ? "" : listed.classes[label], rounded(one.area),
                              rounded(one.roundness), rounded(one.haematoxylin), dab(one.dab),
                              dab(one.dabAround)});
    }
    return table;
}

} // namespace stainscope
