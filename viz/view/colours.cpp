#include "viz/view/colours.h"

#include <QByteArray>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <utility>

namespace stainscope {
namespace {

constexpr int steps = 256;

QColor lookUp(const cv::Mat3b& bgr, double position) {
    const double within = std::isnan(position) ? 0 : std::clamp(position, 0., 1.);
    const cv::Vec3b& colour = bgr(qRound(within * (steps - 1)));
    return {colour[2], colour[1], colour[0]};
}

cv::Mat3b fromLab(const cv::Mat3f& lab) {
    cv::Mat3f bgr;
    cv::cvtColor(lab, bgr, cv::COLOR_Lab2BGR);
    cv::Mat3b bytes;
    bgr.convertTo(bytes, CV_8U, 255);
    return bytes;
}

/// From the palettes of Okabe and Ito and of Paul Tol, dealt out so that stains that are usually
/// ordered together differ.
constexpr auto knownStains = std::to_array<std::pair<std::string_view, QRgb>>({
    {"HE", 0xCC79A7},   {"CD3", 0x0072B2},   {"CD20", 0xE69F00}, {"CD138", 0x009E73},
    {"CD21", 0x56B4E9}, {"CD68", 0xD55E00},  {"CD4", 0x999933},  {"CD8", 0x332288},
    {"CD56", 0xDDCC77}, {"CD163", 0x117733}, {"PDL1", 0x882255}, {"MHC1", 0x44AA99},
    {"KI67", 0xEE7733}, {"CD31", 0x4477AA},  {"CC10", 0x228833}, {"PROSPC", 0xCCBB44},
    {"ER", 0x33BBEE},   {"PR", 0x009988},    {"HER2", 0xCC3311}, {"P16", 0xAA4499},
});

} // namespace

QColor sequentialColour(double position) {
    static const cv::Mat3b viridis = [] {
        cv::Mat1b ramp(1, steps);
        std::ranges::iota(std::span(ramp.data, steps), uchar{0});
        cv::Mat3b colours;
        cv::applyColorMap(ramp, colours, cv::COLORMAP_VIRIDIS);
        return colours;
    }();
    return lookUp(viridis, position);
}

QColor divergingColour(double position) {
    static const cv::Mat3b blueToRed = [] {
        const cv::Vec3f middle(97, 0, 0);
        const cv::Vec3f blue(40, 6, -46);
        const cv::Vec3f red(40, 58, 34);
        cv::Mat3f lab(1, steps);
        for (int i = 0; i < steps; ++i) {
            const float side = 2.F * static_cast<float>(i) / (steps - 1) - 1;
            lab(i) = middle + ((side < 0 ? blue : red) - middle) * std::abs(side);
        }
        return fromLab(lab);
    }();
    return lookUp(blueToRed, (position + 1) / 2);
}

QColor stainColour(std::string_view stain) {
    std::string name;
    for (const unsigned char letter : stain)
        if (std::isalnum(letter) || letter > 127)
            name += static_cast<char>(std::toupper(letter));
    for (const auto& [known, colour] : knownStains)
        if (name == known)
            return colour;
    const int hash = qChecksum(QByteArrayView(name));
    return QColor::fromHsl(hash % 360, 150, 90 + 25 * (hash / 360 % 3));
}

QColor classColour(int index) {
    constexpr std::array<QRgb, 7> colours{0x2F6FB0, 0xC8403A, 0xE69F00, 0x009E73,
                                          0xAA4499, 0x56B4E9, 0x777777};
    return colours[static_cast<std::size_t>(index) % colours.size()];
}

ViewColours ViewColours::light() {
    return {.ground = {226, 228, 232}, .caption = {246, 247, 249}};
}

ViewColours ViewColours::dark() {
    return {.ground = {24, 25, 28},
            .caption = {41, 43, 48},
            .text = {234, 236, 240},
            .faintText = {166, 171, 180},
            .warning = {255, 184, 92}};
}

} // namespace stainscope
