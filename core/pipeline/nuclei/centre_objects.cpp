#include "core/cohort/annotations/interchange.h"
#include "core/pipeline/nuclei/centre_files.h"

#include <opencv2/imgproc.hpp>

namespace stainscope {
namespace {

SlidePoint centroidOf(const Roi& roi) {
    const SlidePoint middle = roi.bounds().centre();
    SlidePoint sum;
    double area = 0;
    for (const Roi::Part& part : roi.shifted(middle * -1).outlines()) {
        std::vector<cv::Point2f> ring;
        for (const auto [x, y] : part.vertices)
            ring.emplace_back(x, y);
        const cv::Moments moments = cv::moments(ring);
        sum = sum + SlidePoint{moments.m10, moments.m01};
        area += moments.m00;
    }
    return area > 0 ? middle + sum * (1 / area) : middle;
}

/// None for a shape that marks no cell.
std::vector<SlidePoint> centresOf(const Annotation& object) {
    using enum Annotation::Role;
    std::vector<SlidePoint> centres;
    if (object.roi.kind == Roi::Kind::Points)
        object.roi.forEachRing([&](const Roi::Vertices& points) { centres.append_range(points); });
    else if (object.role == Detection || object.role == Cell)
        centres.push_back(centroidOf(object.nucleus.parts.empty() ? object.roi : object.nucleus));
    return centres;
}

} // namespace

CentreFile readCentreObjects(const std::filesystem::path& path, const Progress& progress) {
    CentreFile result{
        .images = {{}}, .unit = CentreUnit::Pixels, .isQuPaths = true, .items = "Objects"};
    std::vector<std::size_t> others;
    std::size_t number = 0;
    for (const Annotation& object : readAnnotationFile(path, {}, progress)) {
        const std::vector<SlidePoint> centres = centresOf(object);
        ++number;
        if (centres.empty())
            others.push_back(number);
        for (const auto [x, y] : centres)
            result.images.front().centres.push_back({x, y, object.classification.name, number});
    }
    result.noteLeftOut("are no cells, detections or points", others);
    return result;
}

} // namespace stainscope
