#include "core/align/align_sections.h"

#include "core/align/mapping.h"

#include <opencv2/imgproc.hpp>

namespace stainscope {

using namespace align;

namespace {

CasePoint centreOfTissue(const Section& section) {
    const QImage& ground = section.tissue.ground;
    const cv::Mat classes(ground.height(), ground.width(), CV_8U,
                          const_cast<uchar*>(ground.constBits()), ground.bytesPerLine());
    const cv::Moments moments = cv::moments(classes == static_cast<int>(Ground::Tissue), true);
    const SlideRect& area = section.tissue.area;
    const double count = std::max(moments.m00, 1.0);
    return CasePoint{area.x + moments.m10 / count * area.width / ground.width(),
                     area.y + moments.m01 / count * area.height / ground.height()} *
           section.mpp;
}

} // namespace

double assumedMpp(const SlideInfo& info) {
    // Steps, so that images of one series get the same guess although their sizes differ.
    constexpr int largestOverview = 4096;
    const SlideLevel& finest = info.levels.front();
    return std::max(finest.width, finest.height) > largestOverview ? 0.5 : 4;
}

Alignment alignSections(const Section& reference, const Section& moving,
                        std::span<const LandmarkPair>, const Progress&) {
    const Pose pose = similarity(0, 1, false, centreOfTissue(reference), centreOfTissue(moving));
    return Alignment(std::make_shared<Alignment::Mapping>(
        Alignment::Mapping{moving.mpp, moving.mpp, {Piece{Warp{pose}}}}));
}

} // namespace stainscope
