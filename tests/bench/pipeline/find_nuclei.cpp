#include "core/phantom/phantom.h"
#include "core/pipeline/new_project.h"
#include "core/pipeline/nuclei/nucleus_patches.h"
#include "core/pipeline/nuclei/slide_nuclei.h"
#include "tests/support/folders.h"
#include "tests/support/measurement.h"

using namespace stainscope;

namespace {

void measure(const std::string& name, const std::string& stain, double millimetres, double mpp) {
    const test::ScratchFolder folder;
    const auto file = folder / std::format("case_{}.tif", stain);
    phantom::writeHugeSlide(file, stain, static_cast<int>(1000 * millimetres / mpp), mpp);
    const Project project =
        planProject(
            {.folder = folder / "project", .slides = {file}, .settings = {.encoder = "builtin"}})
            .project;
    const CaseSlide slide = prepareCase(project, openCase(project, "case")).slides.front();

    SlideNuclei nuclei;
    const double seconds = test::secondsFor([&] { nuclei = nucleiOf(project, slide); });
    const double area = slide.tissue->tissueShare(slide.tissue->area) * millimetres * millimetres;
    test::printMeasurement(
        name, seconds, {},
        {{"tissue_mm2", area},
         {"nuclei", nuclei.centres.size()},
         {"cached_seconds", test::secondsFor([&] { knownNuclei(project, slide); })},
         {"patches_seconds", test::secondsFor([&] {
              cutNucleusPatches(*slide.slide, nuclei.centres, 27, 0.5 / mpp);
          })}});
}

} // namespace

int main() {
    measure("find-nuclei-small", "H&E", 3, 0.5);
    measure("find-nuclei", "H&E", 10, 0.5);
    measure("find-nuclei-dab", "CD20", 6, 0.5);
    measure("find-nuclei-resampled", "H&E", 6, 0.33);
}
