#include "core/cohort/reading/reading_files.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <QDir>
#include <QRegularExpression>
#include <nlohmann/json.hpp>

namespace stainscope {

std::string fileKey(const std::string& text) {
    // ASCII alone, which no file system normalises.
    static const QRegularExpression other("[^A-Za-z0-9_-]");
    return QString::fromStdString(text).left(40).replace(other, "_").toStdString() + '-' +
           digest(text).substr(0, 12);
}

std::vector<std::filesystem::path> jsonFilesIn(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    for (const QString& name : QDir(folder).entryList({"*.json"}, QDir::Files, QDir::Name))
        files.push_back(folder / toPath(name));
    return files;
}

nlohmann::json readSmallJson(const std::filesystem::path& file) {
    if (QFileInfo(file).size() > 16'000'000)
        throw Error("{} is larger than 16 MB, which no score sheet or reading is.", file.string());
    return readJson(file);
}

} // namespace stainscope
