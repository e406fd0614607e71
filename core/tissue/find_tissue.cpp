#include "core/slide/image_mat.h"
#include "core/tissue/tissue_mask.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace stainscope {

TissueMask findTissue(const Slide& slide, double mpp, const Progress& progress) {
    const SlideRect area = slide.info().bounds;
    const double downsample = std::max({1.0, 8 / mpp, std::max(area.width, area.height) / 2048});
    const QSize size = (QSizeF(area.width, area.height) / downsample).toSize().expandedTo({1, 1});
    const QImage overview = readRgb(slide, area, size);
    cv::Mat green;
    cv::extractChannel(asMat(overview), green, 1);
    cv::Mat tissue = (green < 222) & 1;
    cv::morphologyEx(tissue, tissue, cv::MORPH_CLOSE, cv::Mat::ones(5, 5, CV_8U));
    TissueMask mask{QImage(size, QImage::Format_Grayscale8), area};
    tissue.copyTo(asWritableMat(mask.ground));
    progress.report(1);
    return mask;
}

} // namespace stainscope
