#pragma once

#include <string>
#include <vector>

namespace stainscope::nn {

struct Device {
    /// `cpu`, `cuda:0`, …
    std::string id = "cpu";
    /// For people.
    std::string name = "CPU";
};

/// Those that work here, best first. The CPU is always the last.
std::vector<Device> availableDevices();

/// `auto` is the best one. A GPU that is absent falls back to the CPU; an unknown id is an Error.
Device chooseDevice(const std::string& id);

/// For Torch's work that the calling thread starts.
void setThreadCount(int threads);

} // namespace stainscope::nn
