#include "core/cohort/zip_archive.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <QBuffer>
#include <nlohmann/json.hpp>
#include <quazip/quazip.h>
#include <quazip/quazipfile.h>

namespace stainscope {

ZipReader::ZipReader(std::filesystem::path path)
    : path_(std::move(path)), zip_(std::make_unique<QuaZip>(toQString(path_))) {
    if (!std::filesystem::exists(path_))
        throw Error("There is no file {}.", path_.string());
    if (!zip_->open(QuaZip::mdUnzip))
        throw Error("{} is not a zip file, or it is cut short.", path_.string());
}

ZipReader::~ZipReader() = default;

std::string ZipReader::read(const std::string& name, std::size_t maxBytes) {
    QuaZipFile file(zip_.get());
    if (!zip_->setCurrentFile(QString::fromStdString(name)) || !file.open(QIODevice::ReadOnly))
        throw Error("{} holds no readable {}.", path_.string(), name);
    if (std::cmp_greater(file.usize(), maxBytes) || file.usize() < 0)
        throw Error("{} in {} unpacks to more than the limit of {} MB.", name, path_.string(),
                    maxBytes / 1'000'000);

    std::string bytes(static_cast<std::size_t>(file.usize()), '\0');
    const bool whole = file.read(bytes.data(), std::ssize(bytes)) == std::ssize(bytes);
    file.close(); // Verifies the checksum.
    if (!whole || file.getZipError() != UNZ_OK)
        throw Error("{} in {} is damaged.", name, path_.string());
    return bytes;
}

nlohmann::json ZipReader::readJson(const std::string& name, std::size_t maxBytes) {
    // Copying JSON recurses, so a stranger's nesting could overflow the stack.
    constexpr int maxNesting = 32;
    const auto limitNesting = [&](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) {
        if (depth > maxNesting)
            throw Error("{} in {} is nested more than {} deep.", name, path_.string(), maxNesting);
        return true;
    };
    return nlohmann::json::parse(read(name, maxBytes), limitNesting, false);
}

std::vector<std::string> ZipReader::names(std::size_t maxEntries, std::size_t maxBytes) const {
    std::vector<std::string> all;
    std::size_t room = maxBytes;
    // The count that the archive states is not to be trusted.
    for (bool more = zip_->goToFirstFile(); more; more = zip_->goToNextFile()) {
        QuaZipFileInfo64 entry;
        if (!zip_->getCurrentFileInfo(&entry))
            throw Error("The list of files in {} is damaged.", path_.string());
        if (all.size() == maxEntries)
            throw Error("{} holds more than the limit of {} files.", path_.string(), maxEntries);
        if (entry.uncompressedSize > room)
            throw Error("{} unpacks to more than the limit of {} MB.", path_.string(),
                        maxBytes / 1'000'000);
        room -= entry.uncompressedSize;
        all.push_back(entry.name.toStdString());
    }
    return all;
}

std::string ZipReader::checksums() const {
    std::string all;
    for (const QuaZipFileInfo64& entry : zip_->getFileInfoList64())
        all += std::format("{:08x}", entry.crc);
    return all;
}

std::string zipped(const std::vector<std::pair<std::string, std::string_view>>& entries,
                   Packing packing) {
    QBuffer buffer;
    QuaZip zip(&buffer);
    zip.setZip64Enabled(true);
    bool written = zip.open(QuaZip::mdCreate);
    for (const auto& [name, bytes] : entries) {
        QuaZipNewInfo info(QString::fromStdString(name));
        info.dateTime = QDateTime(QDate(1980, 1, 1), QTime(12, 0));
        info.setPermissions(QFile::ReadOwner | QFile::WriteOwner | QFile::ReadOther);
        QuaZipFile file(&zip);
        const int method = packing == Packing::Compressed ? Z_DEFLATED : 0;
        const int level = packing == Packing::Compressed ? Z_BEST_SPEED : 0;
        written = written && file.open(QIODevice::WriteOnly, info, nullptr, 0, method, level) &&
                  file.write(bytes.data(), std::ssize(bytes)) == std::ssize(bytes);
    }
    zip.close();
    if (!written || zip.getZipError() != ZIP_OK)
        throw Error("Cannot pack a zip file: error {}.", zip.getZipError());
    return buffer.data().toStdString();
}

} // namespace stainscope
