#include "core/slide/slide.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/slide/readers/computed_levels.h"
#include "core/slide/readers/picture_slide.h"
#include "core/slide/readers/tiff_slide.h"
#include "core/slide/readers/vendor_slide.h"

#include <QFile>
#include <QStringList>

namespace stainscope {
namespace {

QString extensionOf(const std::filesystem::path& path) {
    return toQString(path.extension()).toLower();
}

void checkReadable(const std::filesystem::path& path) {
    std::error_code failure;
    const auto status = std::filesystem::status(path, failure);
    if (status.type() == std::filesystem::file_type::not_found)
        throw Error("Cannot open {}: there is no such file.", path.string());
    if (!failure && !std::filesystem::is_regular_file(status))
        throw Error("Cannot open {}: it is a folder or a device, not a slide file.", path.string());
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error("Cannot open {}: {}.", path.string(), file.errorString().toStdString());
    if (file.size() == 0)
        throw Error("Cannot open {}: the file is empty.", path.string());
}

std::string whyUnreadable(const QString& extension) {
    if (extension == ".dcm")
        return "this DICOM file is truncated, or is not a tiled whole-slide image";
    if (extension == ".ndpi")
        return "it is truncated or damaged";
    if (extension == ".mrxs")
        return "a MIRAX slide needs its folder of the same name beside it";
    if (QStringList{".vsi", ".czi", ".isyntax"}.contains(extension))
        return std::format("the {} format is not supported. Export it as a pyramidal RGB OME-TIFF",
                           extension.toStdString());
    return "it is not in a known slide or image format";
}

} // namespace

std::shared_ptr<Slide> openSlide(const std::filesystem::path& path) {
    checkReadable(path);
    const QString extension = extensionOf(path);
    // These begin with a TIFF or JPEG thumbnail, which must not pass for the slide.
    const bool isVendorOnly =
        QStringList{".mrxs", ".ndpi", ".vsi"}.contains(extension) || hasVendorLayout(path);
    std::shared_ptr<Slide> slide = isVendorOnly ? nullptr : openTiffSlide(path);
    if (!slide)
        slide = openVendorSlide(path);
    if (!slide && !isVendorOnly)
        slide = openPicture(path);
    if (!slide)
        throw Error("Cannot open {}: {}.", path.string(), whyUnreadable(extension));
    return withComputedLevels(std::move(slide));
}

bool looksLikeSlide(const std::filesystem::path& path) {
    static const QStringList extensions = {".bif",  ".btf", ".dcm",  ".jpeg", ".jpg",     ".mrxs",
                                           ".ndpi", ".png", ".scn",  ".svs",  ".svslide", ".tf2",
                                           ".tf8",  ".tif", ".tiff", ".vms",  ".vmu"};
    return extensions.contains(extensionOf(path));
}

} // namespace stainscope
