#pragma once

#include "core/base/geometry.h"
#include "core/base/progress.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace stainscope::phantom {

/// What tells a positive case from a negative one.
enum class Signal {
    /// Lymphoid foci, against as many lymphocytes scattered.
    Foci,
    /// The same, but only `CaseSpec::signalStain` shows the foci.
    OneStain,
    /// Both classes have T and B clusters; only in positive cases do they share their places.
    Colocation,
};

struct CaseSpec {
    std::uint64_t seed = 0;
    bool positive = false;
    Signal signal = Signal::Foci;
    std::string signalStain = "CD20";
    std::vector<std::string> stains = {"H&E", "CD3", "CD20", "CD138"};
    /// The side of each square slide.
    double sideMicrons = 1200;
    double mpp = 1;
    /// Two fragments, of which one lies differently on each later section.
    bool looseFragment = false;
};

struct Focus {
    CasePoint centre;
    double radiusMicrons = 0;
};

struct SectionTruth {
    std::string stain;
    std::filesystem::path path;
    /// Case space is the first section's.
    std::function<CasePoint(SlidePoint)> toCase;
};

struct CaseTruth {
    std::vector<Focus> foci;
    std::vector<SectionTruth> sections;
};

/// Writes `folder/ID_STAIN.tif`, one pyramid a stain. The same spec gives the same pixels.
CaseTruth writeCase(const CaseSpec& spec, const std::filesystem::path& folder,
                    const std::string& id, const Progress& progress = {});

/// A slide of any size, such as 100,000 px a side, made quickly by repeating encoded tiles.
void writeHugeSlide(const std::filesystem::path& path, const std::string& stain, int sidePixels,
                    double mpp);

/// Starts the ImageDescription of every phantom file.
constexpr std::string_view syntheticMark = "Stainscope synthetic phantom";

} // namespace stainscope::phantom
