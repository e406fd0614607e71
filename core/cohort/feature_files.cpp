#include "core/cohort/feature_files.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <hdf5.h>
#include <highfive/highfive.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

namespace stainscope {
namespace {

constexpr std::size_t maxPatches = 2'000'000;
constexpr std::size_t maxWidth = 16'384;
constexpr std::size_t maxValues = 1'000'000'000;
/// TRIDENT's convention: 20× is 0.5 µm/px.
constexpr double mppTimesMagnification = 10;

/// Holds HDF5, which is not built thread-safe everywhere, and keeps it from printing its errors.
class Hdf5Turn {
    static inline std::mutex mutex;
    std::scoped_lock<std::mutex> lock_{mutex};
    HighFive::SilenceHDF5 silence_;
};

/// A cause, to which the caller adds the file's name.
using Flaw = Error;

std::optional<double> positiveNumber(const auto& holder, const std::string& name) {
    if (!holder.hasAttribute(name))
        return {};
    const HighFive::Attribute attribute = holder.getAttribute(name);
    const auto kind = attribute.getDataType().getClass();
    const std::size_t count = attribute.getSpace().getElementCount();
    if ((kind != HighFive::DataTypeClass::Integer && kind != HighFive::DataTypeClass::Float) ||
        count < 1 || count > 2)
        return {};
    std::vector<double> values(count);
    attribute.read_raw(values.data());
    return values[0] > 0 && std::isfinite(values[0]) ? std::optional(values[0]) : std::nullopt;
}

std::string text(const auto& holder, const std::string& name) {
    if (!holder.hasAttribute(name))
        return {};
    const HighFive::Attribute attribute = holder.getAttribute(name);
    if (attribute.getDataType().getClass() != HighFive::DataTypeClass::String)
        return {};
    // Ends at the padding of a fixed-length string, and mends invalid UTF-8.
    return QString::fromUtf8(attribute.read<std::string>().c_str()).toStdString();
}

/// A file from elsewhere must not make us read other files, or allocate what it does not hold.
HighFive::DataSet openTable(const HighFive::File& file, const std::string& name) {
    if (file.getLinkType(name) != HighFive::LinkType::Hard)
        throw Flaw("`{}` is a link, and links are not followed", name);
    HighFive::DataSet table = file.getDataSet(name);
    const auto creation = table.getCreatePropertyList();
    if (H5Pget_layout(creation.getId()) == H5D_VIRTUAL ||
        H5Pget_external_count(creation.getId()) > 0)
        throw Flaw("`{}` is stored in other files, and links are not followed", name);

    const std::vector<std::size_t> shape = table.getDimensions();
    if (!shape.empty() && shape[0] == 0)
        return table;
    if (shape.size() != 2 || shape[1] == 0)
        throw Flaw("`{}` is not a table with one row a patch", name);
    if (shape[0] > maxPatches || shape[1] > maxWidth || shape[0] * shape[1] > maxValues)
        throw Flaw("`{}` is {} × {}, past the limit of {} patches, {} columns and {} values", name,
                   shape[0], shape[1], maxPatches, maxWidth, maxValues);
    constexpr std::size_t bestCompression = 1100;
    if (table.getStorageSize() < (shape[0] * shape[1] + bestCompression - 1) / bestCompression)
        throw Flaw("`{}` was never written to the end", name);
    return table;
}

template <class Number>
std::vector<Number> readFinite(const HighFive::DataSet& table, std::string_view what) {
    std::vector<Number> values(table.getElementCount());
    if (values.empty())
        return values;
    table.read_raw(values.data());
    const auto bad = std::ranges::find_if_not(values, [](Number x) { return std::isfinite(x); });
    if (bad != values.end())
        throw Flaw("the {} of patch {} hold NaN or infinity", what,
                   (bad - values.begin()) / table.getDimensions()[1] + 1);
    return values;
}

/// The commonest step between neighbours in a row or column. Not the smallest: CLAM starts a new
/// grid on each piece of tissue.
std::optional<double> commonestStep(std::vector<SlidePoint> corners) {
    std::map<double, int> counts;
    for (int axis = 0; axis < 2; ++axis) {
        std::ranges::sort(corners, {}, [](SlidePoint p) { return std::pair(p.y, p.x); });
        for (std::size_t i = 1; i < corners.size(); ++i)
            if (const double step = std::round(corners[i].x - corners[i - 1].x);
                corners[i].y == corners[i - 1].y && step > 0)
                ++counts[step];
        for (SlidePoint& corner : corners)
            std::swap(corner.x, corner.y);
    }
    if (counts.empty())
        return {};
    return std::ranges::max_element(counts, {}, [](auto entry) { return entry.second; })->first;
}

std::optional<double> statedSide(const HighFive::DataSet& coords) {
    const auto size = positiveNumber(coords, "patch_size");
    const auto scanned = positiveNumber(coords, "level0_magnification");
    const auto target = positiveNumber(coords, "target_magnification");
    if (size && scanned && target)
        return *size * *scanned / *target;
    if (const auto side = positiveNumber(coords, "patch_size_level0"))
        return side;
    if (!size || !positiveNumber(coords, "patch_level"))
        return size;
    return positiveNumber(coords, "downsample").transform([&](double by) { return *size * by; });
}

void readPlaces(const HighFive::File& file, const HighFive::DataSet& coords,
                std::optional<double> slideMpp, FeatureFile& result) {
    auto microns = positiveNumber(file, "tile_size_um");
    if (!microns && text(file, "unit") == "um")
        microns = positiveNumber(file, "tile_size");
    const bool isInMicrons = microns || text(file, "unit") == "um";

    result.mpp = slideMpp;
    if (!slideMpp && isInMicrons)
        result.mpp = microns.value_or(patchPixels) /
                     positiveNumber(file, "tile_size_px").value_or(patchPixels);
    else if (const auto power = positiveNumber(coords, "level0_magnification"); power && !slideMpp)
        result.mpp = mppTimesMagnification / *power;

    const double unitsPerPixel = isInMicrons ? *result.mpp : 1;
    const std::vector<double> places = readFinite<double>(coords, "coordinates");
    for (std::size_t i = 0; i < places.size(); i += 2)
        result.grid.corners.push_back({places[i] / unitsPerPixel, places[i + 1] / unitsPerPixel});
    result.grid.side = (microns ? *microns / unitsPerPixel : statedSide(coords))
                           .or_else([&] { return commonestStep(result.grid.corners); })
                           .value_or(patchPixels);
}

FeatureFile readOpenFile(const HighFive::File& file, std::optional<double> slideMpp,
                         bool withValues) {
    const std::string name = file.exist("features") ? "features" : "feats";
    if (!file.exist(name))
        throw Flaw("{}", file.exist("coords")
                             ? "it holds only patch coordinates. Use the files that the tool's "
                               "feature extraction writes"
                             : "it has no dataset `features` or `feats`");
    if (!file.exist("coords"))
        throw Flaw("it has no dataset `coords`, which says where the patches lie");
    const HighFive::DataSet features = openTable(file, name);
    const HighFive::DataSet coords = openTable(file, "coords");
    const std::vector<std::size_t> shape = features.getDimensions();
    const std::vector<std::size_t> coordsShape = coords.getDimensions();
    if (shape[0] != coordsShape[0])
        throw Flaw("it has features for {} patches but coordinates for {}", shape[0],
                   coordsShape[0]);
    if (shape[0] > 0 && coordsShape[1] != 2)
        throw Flaw("`coords` has {} columns, not x and y", coordsShape[1]);

    FeatureFile result;
    result.width = shape.size() == 2 && shape[1] <= maxWidth ? static_cast<int>(shape[1]) : 0;
    result.encoder = text(features, "encoder");
    if (result.encoder.empty())
        result.encoder = text(file, "extractor");
    readPlaces(file, coords, slideMpp, result);
    if (withValues)
        result.values = readFinite<float>(features, "features");
    return result;
}

/// Locks fail on many network drives, and we only read.
struct WithoutFileLock {
    static void apply(hid_t list) { H5Pset_file_locking(list, false, true); }
};

struct InMemory {
    static void apply(hid_t list) { H5Pset_fapl_core(list, 1 << 20, false); }
};

HighFive::FileAccessProps accessWith(const auto& property) {
    HighFive::FileAccessProps access;
    access.add(property);
    return access;
}

FeatureFile readAnyLayout(const std::filesystem::path& path, std::optional<double> slideMpp,
                          bool withValues) try {
    if (std::error_code failure; !std::filesystem::is_regular_file(path, failure))
        throw Flaw("there is no such file");
    const Hdf5Turn turn;
    const HighFive::File file(path.string(), HighFive::File::ReadOnly,
                              accessWith(WithoutFileLock()));
    return readOpenFile(file, slideMpp, withValues);
} catch (const Flaw& flaw) {
    throw Error("Cannot import {}: {}.", path.string(), flaw.what());
} catch (const HighFive::FileException&) {
    throw Error("Cannot import {}: it is unreadable, truncated or not HDF5.", path.string());
} catch (const HighFive::Exception& failure) {
    throw Error("Cannot import {}: it is damaged, or compressed other than with gzip ({}).",
                path.string(), failure.what());
}

} // namespace

FeatureFile readFeatureFile(const std::filesystem::path& path, std::optional<double> slideMpp) {
    return readAnyLayout(path, slideMpp, true);
}

FeatureFile describeFeatureFile(const std::filesystem::path& path) {
    return readAnyLayout(path, {}, false);
}

void writeFeatureFile(const std::filesystem::path& path, const FeatureFile& features) {
    const std::size_t count = features.grid.corners.size();
    const auto width = static_cast<std::size_t>(features.width);
    if (features.values.size() != count * width)
        throw Error("Cannot write {}: the features do not match the patches.", path.string());
    std::vector<std::int64_t> places;
    for (const SlidePoint corner : features.grid.corners)
        places.insert(places.end(), {std::llround(corner.x), std::llround(corner.y)});

    std::string bytes;
    {
        const Hdf5Turn turn;
        HighFive::File file("features", HighFive::File::Truncate, accessWith(InMemory()));
        auto values = file.createDataSet<float>("features", HighFive::DataSpace({count, width}));
        values.write_raw(features.values.data());
        values.createAttribute("encoder", features.encoder);

        auto coords = file.createDataSet<std::int64_t>("coords", HighFive::DataSpace({count, 2}));
        coords.write_raw(places.data());
        coords.createAttribute<std::int64_t>("patch_size", patchPixels);
        coords.createAttribute<std::int64_t>("patch_size_level0", std::llround(features.grid.side));
        coords.createAttribute<std::int64_t>("overlap", 0);
        if (features.mpp) {
            const double power = mppTimesMagnification / *features.mpp;
            coords.createAttribute("level0_magnification", power);
            coords.createAttribute("target_magnification",
                                   power * patchPixels / features.grid.side);
        }
        file.flush();
        bytes.resize(static_cast<std::size_t>(H5Fget_file_image(file.getId(), nullptr, 0)));
        H5Fget_file_image(file.getId(), bytes.data(), bytes.size());
    }
    writeFile(path, bytes);
}

bool looksLikeFeatureFile(const std::filesystem::path& path) {
    const QString extension = toQString(path.extension()).toLower();
    return extension == ".h5" || extension == ".hdf5";
}

} // namespace stainscope
