#pragma once

#include "core/base/progress.h"
#include "core/cohort/annotations/annotation.h"

#include <QString>
#include <nlohmann/json_fwd.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// The readers and the writer behind interchange.h and the store.
namespace stainscope::annotation_formats {

constexpr std::size_t mostBytes = 2'000'000'000;
constexpr std::size_t mostShapes = 2'000'000;
constexpr std::size_t mostVertices = 50'000'000;
constexpr std::size_t mostVerticesInAShape = 1'000'000;
constexpr std::size_t mostMeasurements = 10'000'000;
constexpr std::size_t deepestNesting = 64;
constexpr std::size_t longestName = 1'000;
constexpr std::size_t longestNote = 100'000;
constexpr double farthestPixel = 10'000'000;

/// Where QuPath keeps an annotation's description, among its metadata.
constexpr auto noteKey = "ANNOTATION_DESCRIPTION";
/// By Annotation::Role.
constexpr std::array<std::string_view, 4> objectTypes{"annotation", "detection", "cell", "tile"};

/// NaN if it is none.
double numberIn(const QString& text);

/// What a reader has found so far.
class Harvest {
public:
    /// The project's own files know no limits: what was saved must open.
    enum class From { Stranger, Project };

    Harvest(std::string source, From from) : source_(std::move(source)), from_(from) {}

    [[nodiscard]] const std::string& source() const { return source_; }
    [[nodiscard]] bool isFromStranger() const { return from_ == From::Stranger; }

    /// Throws an Error that names the file and the shape that is being read.
    [[noreturn]] void refuse(std::string_view cause) const;
    /// Refuses if there are more than `limit` of `things`.
    void require(std::size_t count, std::size_t limit, std::string_view things) const;
    /// Refuses a place that no slide has.
    [[nodiscard]] SlidePoint vertex(double x, double y) const;

    void add(Annotation annotation);
    [[nodiscard]] std::vector<Annotation> take() { return std::move(annotations_); }

private:
    std::string source_;
    From from_;
    std::vector<Annotation> annotations_;
    std::size_t vertexCount_ = 0;
    std::size_t measurementCount_ = 0;
};

/// Holds one feature at a time. Returns what the document has besides its features.
nlohmann::json readGeoJson(std::string_view bytes, Harvest& harvest, const Progress& progress = {});
/// A feature of any QuPath version, or a bare geometry.
void readFeature(const nlohmann::json& feature, Harvest& harvest);

/// `header` has the members that come before the features. Pixels are counted from `origin`.
std::string writeGeoJson(nlohmann::json header, std::span<const Annotation> annotations,
                         SlidePoint origin = {});

std::vector<Annotation> readAsap(std::string_view bytes, const std::string& source,
                                 const Progress& progress);

} // namespace stainscope::annotation_formats
