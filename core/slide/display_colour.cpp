#include "core/slide/display_colour.h"

#include <lcms2.h>

namespace stainscope {

DisplayColour::DisplayColour(const QByteArray& iccProfile) {
    if (iccProfile.isEmpty())
        return;
    using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
    const Profile scanner(cmsOpenProfileFromMem(iccProfile.constData(), iccProfile.size()),
                          cmsCloseProfile);
    if (!scanner)
        return;
    const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    if (cmsHTRANSFORM transform =
            cmsCreateTransform(scanner.get(), TYPE_BGRA_8, srgb.get(), TYPE_BGRA_8,
                               INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE))
        transform_.reset(transform, cmsDeleteTransform);
}

QImage DisplayColour::toSrgb(QImage image) const {
    if (!transform_ || image.isNull())
        return image;
    const QImage::Format format = image.format();
    image.convertTo(QImage::Format_ARGB32);
    // In place, and alpha is not touched.
    uchar* pixels = image.bits();
    cmsDoTransform(transform_.get(), pixels, pixels, image.width() * image.height());
    image.convertTo(format);
    return image;
}

} // namespace stainscope
