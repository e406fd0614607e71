#pragma once

#include "core/base/progress.h"
#include "core/pipeline/nuclei/import_nuclei.h"

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Files of nucleus centres as they are written, before they are matched to slides.
namespace stainscope {

struct WrittenCentre {
    double x = 0;
    double y = 0;
    std::string className;
    /// From 1, among the file's rows or objects.
    std::size_t number = 0;
};

/// The centres under one name.
struct WrittenImage {
    /// A case or a file. Either may be empty.
    std::string name;
    std::string stain;
    std::vector<WrittenCentre> centres;
};

struct CentreFile {
    std::vector<WrittenImage> images;
    bool namesImages = false;
    /// Empty if the file states none.
    std::optional<CentreUnit> unit;
    /// QuPath counts from the corner of the scanned part.
    bool isQuPaths = false;
    /// "Rows" or "Objects".
    std::string items;
    std::vector<std::string> notes;

    /// Adds a note such as `Rows that lie outside the slide (2): 4, 17.`, unless there are none.
    void noteLeftOut(std::string_view why, std::span<const std::size_t> numbers);
};

using KnowsSlide = std::function<bool(const std::string& name)>;

/// These throw an Error that names the file.
CentreFile readCentreTable(const std::filesystem::path& path, const KnowsSlide& isKnown);
CentreFile readCentreObjects(const std::filesystem::path& path, const Progress& progress);

} // namespace stainscope
