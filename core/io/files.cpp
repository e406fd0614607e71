#include "core/io/files.h"

#include "core/base/error.h"

#include <QCryptographicHash>
#include <QFile>
#include <QRegularExpression>
#include <QSaveFile>
#include <nlohmann/json.hpp>

namespace stainscope {

std::string readFile(const std::filesystem::path& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Error("Cannot read {}: {}.", path.string(), file.errorString().toStdString());
    std::string bytes(static_cast<std::size_t>(file.size()), '\0');
    if (file.read(bytes.data(), file.size()) != std::ssize(bytes))
        throw Error("Cannot read {}: {}.", path.string(), file.errorString().toStdString());
    return bytes;
}

nlohmann::json readJson(const std::filesystem::path& path) {
    try {
        return nlohmann::json::parse(readFile(path));
    } catch (const nlohmann::json::parse_error& error) {
        throw Error("{} is not valid JSON near byte {}.", path.string(), error.byte);
    }
}

void makeFolder(const std::filesystem::path& folder) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure)
        throw Error("Cannot make the folder {}: {}.", folder.string(), failure.message());
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
    makeFolder(std::filesystem::absolute(path).parent_path());
    QSaveFile file(toQString(path));
    if (!file.open(QIODevice::WriteOnly) ||
        file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes) || !file.commit())
        throw Error("Cannot write {}: {}.", path.string(), file.errorString().toStdString());
}

void writeJson(const std::filesystem::path& path, const nlohmann::json& value) {
    writeFile(path, value.dump(2) + '\n');
}

std::string safeFileName(std::string_view text) {
    static const QRegularExpression unsafe(R"(^[. ]|[\\/:*?"<>|\x00-\x1f])");
    return QString::fromUtf8(text).replace(unsafe, "_").toStdString();
}

std::string digest(std::string_view bytes) {
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256)
        .first(16)
        .toHex()
        .toStdString();
}

} // namespace stainscope
