#include "core/phantom/phantom.h"
#include "tests/support/folders.h"
#include "tests/support/measurement.h"

#include <opencv2/core/utility.hpp>

/// Keeps the slides in the folder given, if any.
int main(int argc, char** argv) {
    using namespace stainscope;
    const test::ScratchFolder scratch;
    const std::filesystem::path folder = argc > 1 ? argv[1] : scratch.path();
    cv::setNumThreads(1);

    const auto measure = [&](const std::string& name, const phantom::CaseSpec& spec) {
        const double seconds = test::secondsFor([&] { phantom::writeCase(spec, folder, name); });
        const double side = spec.sideMicrons / spec.mpp;
        const double pixels = side * side * static_cast<double>(spec.stains.size());
        test::printMeasurement(name, seconds, {},
                               {{"megapixels_per_second", pixels / seconds / 1e6}});
    };
    measure("phantom-small", {.seed = 1, .positive = true});
    measure("phantom-large", {.seed = 2, .positive = true, .sideMicrons = 3000, .mpp = 0.5});
    test::printMeasurement("phantom-huge", test::secondsFor([&] {
                               phantom::writeHugeSlide(folder / "huge.tif", "H&E", 100'000, 0.25);
                           }));
}
