#pragma once

#include <fstream>
#include <string>

namespace stainscope::test {

/// Has Linux forget the peak that setting up reached.
inline void forgetPeakMemory() {
    std::ofstream("/proc/self/clear_refs") << 5;
}

/// Of the whole process. 0 where the system does not tell.
inline double peakGigabytes() {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with("VmHWM:"))
            return std::stod(line.substr(6)) * 1024 / 1e9;
    return 0;
}

} // namespace stainscope::test
