#pragma once

#include <nlohmann/json.hpp>

#include <chrono>
#include <iostream>
#include <optional>
#include <string>

namespace stainscope::test {

double secondsFor(auto&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// One result of a benchmark program, as the JSON line that `./run bench` collects.
inline void printMeasurement(const std::string& name, double seconds,
                             std::optional<double> peerSeconds = {},
                             nlohmann::json details = nlohmann::json::object()) {
    details["name"] = name;
    details["seconds"] = seconds;
    details["peer_seconds"] = peerSeconds;
    details["ratio"] = peerSeconds.transform([&](double peer) { return peer / seconds; });
    std::cout << details << '\n' << std::flush;
}

} // namespace stainscope::test
