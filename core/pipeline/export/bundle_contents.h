#pragma once

#include <cstddef>
#include <format>
#include <string>

// What the writer and the reader of a case bundle agree on.
namespace stainscope::bundle {

constexpr auto manifestName = "bundle.json";
constexpr auto readingsName = "readings.json";
constexpr auto reportName = "report.pdf";

inline std::string annotationsName(std::size_t slide) {
    return std::format("annotations/slide-{}.geojson", slide + 1);
}

} // namespace stainscope::bundle
