#include "core/pipeline/export_features.h"

#include "core/cohort/feature_files.h"

#include <format>
#include <map>

namespace stainscope {

void exportFeatures(const Project& project, const EmbeddedCase& embedded,
                    const std::filesystem::path& folder, const Anonymiser& anonymiser) {
    std::map<std::string, int> slidesOfStain;
    for (std::size_t index = 0; index < embedded.slides.slides.size(); ++index) {
        const CaseSlide& slide = embedded.slides.slides[index];
        std::string name = '_' + slide.entry.stain;
        if (const int number = ++slidesOfStain[slide.entry.stain]; number > 1)
            name += std::format("_{}", number);
        writeFeatureFile(folder / anonymiser.fileName(embedded.slides.id, name + ".h5"),
                         {.width = embedded.features.width,
                          .values = embedded.features.slides[index].values,
                          .grid = embedded.patches.grids[index],
                          .mpp = slide.mpp,
                          .encoder = featureIdentity(project)});
    }
}

} // namespace stainscope
