#pragma once

#include <QImage>
#include <opencv2/core.hpp>

namespace stainscope {

/// The pixels of an image with 8 bits a channel, not copied. Only for reading.
inline cv::Mat asMat(const QImage& image) {
    return {image.height(), image.width(), CV_8UC(image.depth() / 8),
            const_cast<uchar*>(image.constBits()), static_cast<std::size_t>(image.bytesPerLine())};
}

inline cv::Mat asWritableMat(QImage& image) {
    image.detach();
    return asMat(image);
}

inline cv::Rect toCv(const QRect& rect) {
    return {rect.x(), rect.y(), rect.width(), rect.height()};
}

} // namespace stainscope
