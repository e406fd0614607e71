#pragma once

#include "core/base/progress.h"
#include "core/cohort/annotations/annotation.h"

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// `scanned` is SlideInfo::bounds. QuPath counts pixels from its corner, and ASAP from the slide's.
// What is read has no slide yet. Readers throw an Error that names the file and the cause.
namespace stainscope {

/// QuPath's GeoJSON or ASAP's XML, whichever the file holds.
std::vector<Annotation> readAnnotationFile(const std::filesystem::path& path,
                                           const SlideRect& scanned = {},
                                           const Progress& progress = {});

/// The same from memory. `source` names it in errors.
std::vector<Annotation> parseAnnotations(std::string_view bytes, const std::string& source,
                                         const SlideRect& scanned = {},
                                         const Progress& progress = {});

/// A FeatureCollection that QuPath 0.4 and later opens. It names no slide, and has the texts as
/// they are given.
std::string toGeoJson(std::span<const Annotation> annotations, const SlideRect& scanned = {});

} // namespace stainscope
