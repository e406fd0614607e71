#pragma once

#include "tests/support/measurement.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace stainscope::nn {

struct Cost {
    double seconds = 0;
    /// Of the whole process. 0 where the system does not say.
    double peakGigabytes = 0;
};

/// The median of three runs, after one to warm up. Work that is long has one run.
Cost measureCost(const auto& work, bool isLong) {
    // Has Linux forget the peak that setting up reached.
    std::ofstream("/proc/self/clear_refs") << 5;
    std::array<double, 3> seconds{};
    seconds.fill(test::secondsFor(work));
    if (!isLong)
        std::ranges::generate(seconds, [&] { return test::secondsFor(work); });
    std::ranges::sort(seconds);
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with("VmHWM:"))
            return {seconds[1], std::stod(line.substr(6)) * 1024 / 1e9};
    return {seconds[1]};
}

} // namespace stainscope::nn
