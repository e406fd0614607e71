#include "core/slide/readers/vendor_slide.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/slide/readers/slide_facts.h"

#include <QFile>
#include <openslide/openslide.h>

#include <cmath>
#include <map>
#include <mutex>

namespace stainscope {
namespace {

using Handle = std::shared_ptr<openslide_t>;

Handle openHandle(const std::filesystem::path& path) {
    openslide_t* opened = openslide_open(QFile::encodeName(toQString(path)).constData());
    if (!opened)
        return nullptr;
    Handle handle(opened, openslide_close);
    if (const char* cause = openslide_get_error(opened))
        throw Error("Cannot open {}: it is damaged or of an unsupported kind ({}).", path.string(),
                    cause);
    return handle;
}

std::string textOf(openslide_t* slide, const std::string& property) {
    const char* value = openslide_get_property_value(slide, property.c_str());
    return value ? value : "";
}

std::optional<double> numberOf(openslide_t* slide, const std::string& property) {
    bool isNumber = false;
    const double value = QByteArray::fromStdString(textOf(slide, property)).toDouble(&isNumber);
    return isNumber ? std::optional(value) : std::nullopt;
}

std::string formatName(const std::string& vendor) {
    static const std::map<std::string, std::string> names = {
        {"aperio", aperioFormat},    {"dicom", "DICOM"},     {"generic-tiff", tiledTiffFormat},
        {"hamamatsu", "Hamamatsu"},  {"leica", "Leica SCN"}, {"mirax", "MIRAX"},
        {"philips", "Philips TIFF"}, {"sakura", "Sakura"},   {"trestle", "Trestle"},
        {"ventana", "Ventana"}};
    return names.contains(vendor) ? names.at(vendor) : vendor;
}

std::vector<SlideLevel> levelsOf(openslide_t* slide, const std::filesystem::path& path) {
    std::vector<SlideLevel> levels;
    QSize finest;
    for (int index = 0; index < openslide_get_level_count(slide); ++index) {
        std::int64_t width = 0;
        std::int64_t height = 0;
        openslide_get_level_dimensions(slide, index, &width, &height);
        checkSlideSize(path, width, height);
        const QSize size(static_cast<int>(width), static_cast<int>(height));
        if (index == 0)
            finest = size;

        // Where tiles overlap, as in MIRAX, only OpenSlide knows the true ratio.
        const double stated = openslide_get_level_downsample(slide, index);
        const double whole = downsampleOf(size, finest);
        SlideLevel level{size.width(), size.height(), whole == std::round(whole) ? whole : stated};

        const auto tileSide = [&](std::string_view side) {
            const auto property = std::format("openslide.level[{}].tile-{}", index, side);
            return static_cast<int>(std::min(numberOf(slide, property).value_or(0), 1e6));
        };
        suggestTileSize(level, {tileSide("width"), tileSide("height")});
        levels.push_back(level);
    }
    return levels;
}

void readScale(openslide_t* slide, SlideInfo& info) {
    if (textOf(slide, OPENSLIDE_PROPERTY_NAME_VENDOR) == "generic-tiff") {
        const std::string unit = textOf(slide, "tiff.ResolutionUnit");
        const double unitsPerMetre = unit == "centimeter" ? 100 : unit == "inch" ? 1 / 0.0254 : 0;
        adoptResolution(info, numberOf(slide, "tiff.XResolution").value_or(0) * unitsPerMetre);
    } else if (const auto mpp = numberOf(slide, OPENSLIDE_PROPERTY_NAME_MPP_X)) {
        adoptMpp(info, *mpp, info.format + " metadata");
    }
}

SlideInfo describe(openslide_t* slide, const std::filesystem::path& path) {
    SlideInfo info{.path = path,
                   .format = formatName(textOf(slide, OPENSLIDE_PROPERTY_NAME_VENDOR)),
                   .levels = levelsOf(slide, path)};
    info.bounds = {
        numberOf(slide, OPENSLIDE_PROPERTY_NAME_BOUNDS_X).value_or(0),
        numberOf(slide, OPENSLIDE_PROPERTY_NAME_BOUNDS_Y).value_or(0),
        numberOf(slide, OPENSLIDE_PROPERTY_NAME_BOUNDS_WIDTH).value_or(info.levels[0].width),
        numberOf(slide, OPENSLIDE_PROPERTY_NAME_BOUNDS_HEIGHT).value_or(info.levels[0].height)};
    readScale(slide, info);
    info.synthetic = describesPhantom(textOf(slide, "tiff.ImageDescription"));
    if (const auto size = openslide_get_icc_profile_size(slide); size > 0) {
        info.iccProfile.resize(size);
        openslide_read_icc_profile(slide, info.iccProfile.data());
    }
    return info;
}

class VendorSlide final : public Slide {
public:
    VendorSlide(Handle handle, const std::filesystem::path& path)
        : info_(describe(handle.get(), path)), shared_(std::move(handle)) {}

    const SlideInfo& info() const override { return info_; }

    QImage read(int level, const QRect& area) const override {
        QImage image(area.size(), slidePixelFormat);
        const Handle shared = [&] {
            const std::scoped_lock lock(mutex_);
            return shared_;
        }();
        if (readInto(image, shared.get(), level, area.topLeft()))
            return image;

        // An error spoils a handle for good, and for every thread. Only a handle of our own can
        // tell whether this area is the damaged one.
        const Handle own = reopen();
        const bool isIntact = readInto(image, own.get(), level, area.topLeft());
        if (const std::scoped_lock lock(mutex_); shared_ == shared)
            shared_ = isIntact ? own : reopen();
        if (!isIntact)
            throw damageAt(info_, level, area.topLeft(), openslide_get_error(own.get()));
        return image;
    }

private:
    static bool readInto(QImage& image, openslide_t* slide, int level, QPoint corner) {
        const double downsample = openslide_get_level_downsample(slide, level);
        openslide_read_region(slide, reinterpret_cast<std::uint32_t*>(image.bits()),
                              std::llround(corner.x() * downsample),
                              std::llround(corner.y() * downsample), level, image.width(),
                              image.height());
        return openslide_get_error(slide) == nullptr;
    }

    Handle reopen() const {
        Handle handle = openHandle(info_.path);
        if (!handle)
            throw Error("Cannot read {}: it was moved or changed while open.", info_.path.string());
        return handle;
    }

    SlideInfo info_;
    mutable std::mutex mutex_;
    mutable Handle shared_;
};

} // namespace

bool hasVendorLayout(const std::filesystem::path& path) {
    const QByteArrayView vendor =
        openslide_detect_vendor(QFile::encodeName(toQString(path)).constData());
    return !vendor.isEmpty() && vendor != "aperio" && vendor != "generic-tiff";
}

std::shared_ptr<Slide> openVendorSlide(const std::filesystem::path& path) {
    Handle handle = openHandle(path);
    return handle ? std::make_shared<VendorSlide>(std::move(handle), path) : nullptr;
}

} // namespace stainscope
