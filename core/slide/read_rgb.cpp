#include "core/slide/image_mat.h"
#include "core/slide/readers/computed_levels.h"
#include "core/slide/slide.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace stainscope {
namespace {

/// Along one axis: output pixel i covers source pixels from start + i·step to start + (i + 1)·step.
struct Axis {
    double start = 0;
    double step = 1;
    int count = 0;
    /// Where the slide ends.
    double limit = 0;

    [[nodiscard]] bool isCopy() const { return step == 1 && start == std::floor(start); }
    /// Only enlarging looks past the area itself, so that damage next door does not spread.
    [[nodiscard]] int margin() const { return step < 1 ? 2 : 0; }
    [[nodiscard]] int first() const { return clamped(std::floor(start + 1e-6) - margin()); }
    [[nodiscard]] int end() const {
        return clamped(std::ceil(start + step * count - 1e-6) + margin());
    }
    [[nodiscard]] int clamped(double pixel) const {
        return static_cast<int>(std::clamp(pixel, 0.0, std::ceil(limit)));
    }
    [[nodiscard]] Axis reducedBy(int factor) const {
        return {start / factor, step / factor, count, limit / factor};
    }
};

double catmullRom(double distance) {
    const double d = std::abs(distance);
    if (d < 1)
        return (1.5 * d - 2.5) * d * d + 1;
    return d < 2 ? ((-0.5 * d + 2.5) * d - 4) * d + 2 : 0;
}

/// Bicubic weights, widened when shrinking so that nothing aliases. cv::resize can neither do that
/// nor start between pixels.
struct Filter {
    explicit Filter(const Axis& axis) {
        const double width = std::max(1.0, axis.step);
        const int available = axis.end() - axis.first();
        taps = std::min(static_cast<int>(std::ceil(4 * width)), available);
        weights.resize(static_cast<std::size_t>(axis.count) * taps);
        for (int i = 0; i < axis.count; ++i) {
            const double centre = axis.start + (i + 0.5) * axis.step;
            if (centre < 0 || centre > axis.limit) {
                firsts.push_back(0);
                continue;
            }
            const double position = std::clamp(centre - axis.first() - 0.5, 0.0, available - 1.0);
            firsts.push_back(std::clamp(static_cast<int>(std::floor(position - 2 * width)) + 1, 0,
                                        available - taps));
            float* row = &weights[static_cast<std::size_t>(i) * taps];
            float sum = 0;
            for (int tap = 0; tap < taps; ++tap) {
                row[tap] = static_cast<float>(catmullRom((firsts[i] + tap - position) / width));
                sum += row[tap];
            }
            std::for_each_n(row, taps, [sum](float& weight) { weight /= sum; });
        }
    }

    int taps = 0;
    std::vector<int> firsts;
    std::vector<float> weights;
};

cv::Mat resample(const cv::Mat& source, const Axis& across, const Axis& down) {
    const Filter columns(across);
    const Filter rows(down);
    cv::Mat result(down.count, across.count, CV_8UC4);
    std::vector<float> line(static_cast<std::size_t>(source.cols) * 4);
    std::vector<cv::Vec4f> pixels(across.count);
    for (int y = 0; y < down.count; ++y) {
        std::ranges::fill(line, 0.F);
        for (int tap = 0; tap < rows.taps; ++tap) {
            const float weight = rows.weights[y * rows.taps + tap];
            const uchar* samples = source.ptr(rows.firsts[y] + tap);
            for (std::size_t i = 0; i < line.size(); ++i)
                line[i] += weight * samples[i];
        }
        const auto* blended = reinterpret_cast<const cv::Vec4f*>(line.data());
        for (int x = 0; x < across.count; ++x) {
            cv::Vec4f sum;
            for (int tap = 0; tap < columns.taps; ++tap)
                sum += blended[columns.firsts[x] + tap] * columns.weights[x * columns.taps + tap];
            pixels[x] = sum;
        }
        cv::Mat(pixels).reshape(4, 1).convertTo(result.row(y), CV_8U);
    }
    return result;
}

QImage overWhite(const cv::Mat& premultiplied) {
    QImage image(premultiplied.cols, premultiplied.rows, QImage::Format_RGB888);
    for (int y = 0; y < premultiplied.rows; ++y) {
        const QRgb* from = premultiplied.ptr<QRgb>(y);
        uchar* to = image.scanLine(y);
        for (int x = 0; x < premultiplied.cols; ++x) {
            const int white = 255 - qAlpha(from[x]);
            for (const int channel : {qRed(from[x]), qGreen(from[x]), qBlue(from[x])})
                *to++ = static_cast<uchar>(std::min(255, channel + white));
        }
    }
    return image;
}

} // namespace

QImage readRgb(const Slide& slide, const SlideRect& area, QSize size) {
    if (size.isEmpty())
        return {};
    const std::vector<SlideLevel>& levels = slide.info().levels;
    const double downsample = std::min(area.width / size.width(), area.height / size.height());
    // A level that is 2% too coarse looks the same, and the next has 4 to 16 times the pixels.
    int level = 0;
    while (level + 1 < std::ssize(levels) && levels[level + 1].downsample <= downsample * 1.02)
        ++level;

    const double scale = levels[level].downsample;
    const int factor = static_cast<int>(std::clamp(downsample / scale / 2, 1.0, 2048.0));
    const Axis across = Axis{area.x / scale, area.width / scale / size.width(), size.width(),
                             static_cast<double>(levels[level].width)}
                            .reducedBy(factor);
    const Axis down = Axis{area.y / scale, area.height / scale / size.height(), size.height(),
                           static_cast<double>(levels[level].height)}
                          .reducedBy(factor);
    const QRect needed(across.first(), down.first(), across.end() - across.first(),
                       down.end() - down.first());
    if (needed.isEmpty())
        return overWhite(cv::Mat::zeros(size.height(), size.width(), CV_8UC4));

    const QImage source = readReduced(slide, level, needed, factor);
    if (across.isCopy() && down.isCopy() && source.size() == size)
        return overWhite(asMat(source));
    return overWhite(resample(asMat(source), across, down));
}

} // namespace stainscope
