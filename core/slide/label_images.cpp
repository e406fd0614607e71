#include "core/slide/label_images.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <QFile>
#include <openslide/openslide.h>

#include <algorithm>
#include <cstdint>
#include <memory>

namespace stainscope {

std::vector<QImage> readLabelImages(const std::filesystem::path& slide) {
    const std::unique_ptr<openslide_t, decltype(&openslide_close)> handle(
        openslide_open(QFile::encodeName(toQString(slide)).constData()), openslide_close);
    if (!handle)
        return {};

    std::vector<QImage> images;
    for (const char* name : {"label", "macro"}) {
        std::int64_t width = 0;
        std::int64_t height = 0;
        openslide_get_associated_image_dimensions(handle.get(), name, &width, &height);
        if (std::min(width, height) <= 0)
            continue;
        if (std::max(width, height) > 8192)
            throw Error("The {} image of {} is too large to show: {} × {} pixels.", name,
                        slide.string(), width, height);
        QImage& image = images.emplace_back(static_cast<int>(width), static_cast<int>(height),
                                            QImage::Format_ARGB32_Premultiplied);
        openslide_read_associated_image(handle.get(), name,
                                        reinterpret_cast<std::uint32_t*>(image.bits()));
    }
    if (const char* cause = openslide_get_error(handle.get()))
        throw Error("Cannot read the label of {}: {}.", slide.string(), cause);
    return images;
}

} // namespace stainscope
