#pragma once

#include "core/cohort/annotations/annotation.h"
#include "core/cohort/pseudonyms.h"
#include "core/pipeline/case_slides.h"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// QuPath opens one slide at a time, so a file holds one slide's shapes.
namespace stainscope {

enum class ExportedShapes { Own, OfEveryStain };

/// In the pixels of `slide`. Throws an Error rather than carry a shape over an alignment that is
/// missing or doubtful.
std::vector<Annotation> annotationsOn(const CaseSlides& slides,
                                      const std::vector<Annotation>& annotations, std::size_t slide,
                                      ExportedShapes shapes);

/// Such as `PS-7K3M-Q9XD_CD3_annotations.geojson`, and different for each slide of the case.
std::string geoJsonFileName(const CaseSlides& slides, std::size_t slide, std::string_view what,
                            const Anonymiser& anonymiser);

/// With every text scrubbed.
void writeGeoJsonFile(const std::filesystem::path& path, std::vector<Annotation> annotations,
                      const CaseSlide& slide, const Anonymiser& anonymiser);

} // namespace stainscope
