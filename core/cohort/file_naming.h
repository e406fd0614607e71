#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

struct SlideName {
    std::string patient;
    std::string stain;

    friend bool operator==(const SlideName&, const SlideName&) = default;
};

/// Tells from the files' paths, relative to their folder, whose slide each is and of which stain.
///
/// In `pattern`, `{patient}` and `{stain}` stand for those and `*` for anything within one name. A
/// file that does not fit gets no name. An empty pattern means `PATIENT_STAIN` and `PATIENT/STAIN`.
/// Throws an Error wherever a guess could merge two patients or split one.
std::vector<std::optional<SlideName>> nameSlides(const std::vector<std::filesystem::path>& files,
                                                 const std::string& pattern = {});

} // namespace stainscope
