#include "core/nn/device.h"

#include "core/base/error.h"

#include <ATen/Parallel.h>
#include <torch/cuda.h>

#include <algorithm>

namespace stainscope::nn {

std::vector<Device> availableDevices() {
    std::vector<Device> devices;
    for (int index = 0; index < torch::cuda::device_count(); ++index)
        devices.push_back({std::format("cuda:{}", index), std::format("GPU {} (CUDA)", index)});
    devices.emplace_back();
    return devices;
}

Device chooseDevice(const std::string& id) {
    if (id != "auto" && id != "cpu" && id != "cuda" && !id.starts_with("cuda:"))
        throw Error("There is no device \"{}\". Choose auto, cpu, cuda or cuda:N.", id);
    const auto devices = availableDevices();
    if (id == "auto" || id == "cuda")
        return devices.front();
    const auto found = std::ranges::find(devices, id, &Device::id);
    return found != devices.end() ? *found : devices.back();
}

void setThreadCount(int threads) {
    at::set_num_threads(threads);
}

} // namespace stainscope::nn
