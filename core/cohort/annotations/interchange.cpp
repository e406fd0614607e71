#include "core/cohort/annotations/interchange.h"

#include "core/base/error.h"
#include "core/cohort/annotations/formats.h"
#include "core/io/files.h"

#include <QStringDecoder>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

namespace stainscope {

namespace annotation_formats {

double numberIn(const QString& text) {
    bool isNumber = false;
    const double value = text.toDouble(&isNumber);
    return isNumber ? value : std::numeric_limits<double>::quiet_NaN();
}

void Harvest::refuse(std::string_view cause) const {
    throw Error("Cannot read {} at shape {}: {}.", source_, annotations_.size() + 1, cause);
}

void Harvest::require(std::size_t count, std::size_t limit, std::string_view things) const {
    if (count > limit && isFromStranger())
        refuse(std::format("the limit is {} {}", limit, things));
}

SlidePoint Harvest::vertex(double x, double y) const {
    if (!std::isfinite(x) || !std::isfinite(y))
        refuse("a coordinate is not a finite number");
    if (std::max(std::abs(x), std::abs(y)) > farthestPixel && isFromStranger())
        refuse(std::format("({}, {}) lies beyond the limit of {:.0f} pixels", x, y, farthestPixel));
    return {x, y};
}

void Harvest::add(Annotation annotation) {
    const std::size_t vertices = annotation.roi.vertexCount() + annotation.nucleus.vertexCount();
    require(vertices, mostVerticesInAShape, "vertices in a shape");
    require(vertexCount_ += vertices, mostVertices, "vertices in a file");
    require(measurementCount_ += annotation.measurements.size(), mostMeasurements,
            "measurements in a file");
    require(annotations_.size() + 1, mostShapes, "shapes in a file");
    require(std::max(annotation.name.size(), annotation.classification.name.size()), longestName,
            "bytes in a name");
    require(annotation.note.size(), longestNote, "bytes in a note");
    annotations_.push_back(std::move(annotation));
}

} // namespace annotation_formats

namespace {

using namespace annotation_formats;

void checkSize(std::uintmax_t bytes, const std::string& source) {
    if (bytes > mostBytes)
        throw Error("{} is larger than the limit of {} MB for annotations.", source,
                    mostBytes / 1'000'000);
}

} // namespace

std::vector<Annotation> readAnnotationFile(const std::filesystem::path& path,
                                           const SlideRect& scanned, const Progress& progress) {
    std::error_code failure;
    if (const std::uintmax_t size = std::filesystem::file_size(path, failure); !failure)
        checkSize(size, path.string());
    return parseAnnotations(readFile(path), path.string(), scanned, progress);
}

std::vector<Annotation> parseAnnotations(std::string_view bytes, const std::string& source,
                                         const SlideRect& scanned, const Progress& progress) {
    checkSize(bytes.size(), source);
    const auto encoding = QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8);
    const QString start = QString(QStringDecoder(encoding)(bytes.substr(0, 4096))).trimmed();
    if (bytes.empty())
        throw Error("{} is empty.", source);
    if (start.startsWith('<'))
        return readAsap(bytes, source, progress);
    if (!start.startsWith('{') && !start.startsWith('['))
        throw Error("{} is neither GeoJSON nor ASAP's XML. In QuPath, choose File > Export objects "
                    "as GeoJSON, without compression.",
                    source);

    Harvest harvest(source, Harvest::From::Stranger);
    if (encoding == QStringConverter::Utf8)
        readGeoJson(bytes, harvest, progress);
    else
        readGeoJson(QString(QStringDecoder(encoding)(bytes)).toStdString(), harvest, progress);
    std::vector<Annotation> annotations = harvest.take();
    std::unordered_set<std::string_view> ids;
    for (Annotation& annotation : annotations) {
        if (!ids.insert(annotation.id).second)
            annotation.id = newAnnotationId();
        annotation.roi = annotation.roi.shifted({scanned.x, scanned.y});
        annotation.nucleus = annotation.nucleus.shifted({scanned.x, scanned.y});
    }
    return annotations;
}

std::string toGeoJson(std::span<const Annotation> annotations, const SlideRect& scanned) {
    return writeGeoJson(nlohmann::json::object(), annotations, {scanned.x, scanned.y});
}

} // namespace stainscope
