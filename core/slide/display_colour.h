#pragma once

#include <QByteArray>
#include <QImage>

#include <memory>

namespace stainscope {

/// Converts a slide's colours to sRGB for people to look at; encoders get the stored colours.
/// Making one takes milliseconds, so keep it with the slide. Any number of threads may share it.
class DisplayColour {
public:
    /// A profile that is empty, unreadable or not for RGB changes nothing.
    explicit DisplayColour(const QByteArray& iccProfile = {});

    /// Takes what Slide::read() or readRgb() gives, and keeps its format and transparency.
    [[nodiscard]] QImage toSrgb(QImage image) const;

private:
    std::shared_ptr<void> transform_;
};

} // namespace stainscope
