#pragma once

#include <QImage>

#include <filesystem>
#include <vector>

namespace stainscope {

/// The scanner's photographs of the label and of the whole glass, which often name the patient.
/// They are no part of a Slide, so that no view or export comes by them unasked. Empty if the file
/// has none. Throws an Error if one is damaged, or larger than 8,192 pixels a side.
std::vector<QImage> readLabelImages(const std::filesystem::path& slide);

} // namespace stainscope
