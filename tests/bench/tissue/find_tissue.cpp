#include "core/phantom/phantom.h"
#include "core/tissue/patch_grid.h"
#include "tests/support/folders.h"
#include "tests/support/measurement.h"

using namespace stainscope;

int main() {
    constexpr double mpp = 0.25;
    const test::ScratchFolder folder;
    phantom::writeHugeSlide(folder / "slide.tif", "H&E", 100'000, mpp);

    std::shared_ptr<Slide> slide;
    test::printMeasurement("open-slide", test::secondsFor([&] {
                               slide = openSlide(folder / "slide.tif");
                               fingerprint(*slide);
                           }));
    PatchGrid grid;
    const double seconds =
        test::secondsFor([&] { grid = layPatches(findTissue(*slide, mpp), 448, 0.3); });
    test::printMeasurement("find-tissue", seconds, {}, {{"patches", grid.corners.size()}});
}
