#pragma once

#include <QRegularExpression>

#include <filesystem>
#include <optional>
#include <string>

namespace stainscope {

struct SlideName {
    std::string patient;
    std::string stain;

    friend bool operator==(const SlideName&, const SlideName&) = default;
};

/// Tells from a file's path whose slide it is, and of which stain.
class FileNaming {
public:
    /// In `pattern`, `{patient}` and `{stain}` stand for those, and `*` for anything within one
    /// name. Empty means `PATIENT_STAIN` and `PATIENT/STAIN`.
    explicit FileNaming(const std::string& pattern = {});

    /// `file` is relative to the folder of slides. Empty if it does not fit the pattern. Throws an
    /// Error if it can be read in two ways.
    [[nodiscard]] std::optional<SlideName> read(const std::filesystem::path& file) const;

private:
    std::optional<QRegularExpression> pattern_;
};

} // namespace stainscope
