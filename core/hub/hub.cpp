#include "core/hub/hub.h"

#include "core/base/error.h"
#include "core/hub/connection.h"
#include "core/io/files.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QLockFile>
#include <QRegularExpression>
#include <QStandardPaths>

#include <chrono>

namespace stainscope::hub {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void failToWrite(const QFile& file) {
    throw Error("Cannot write {}: {}.", file.fileName().toStdString(),
                file.errorString().toStdString());
}

/// A tag that is no known hash leaves only the size to go by.
bool isIntact(QFile& file, const RemoteFile& remote, const Progress& progress) {
    if (file.size() != remote.size)
        return false;
    const bool fromGit = remote.etag.size() == 40;
    if (!fromGit && remote.etag.size() != 64)
        return true;
    QCryptographicHash hash(fromGit ? QCryptographicHash::Sha1 : QCryptographicHash::Sha256);
    if (fromGit)
        hash.addData("blob " + QByteArray::number(remote.size) + '\0');
    file.seek(0);
    for (QByteArray bytes; !(bytes = file.read(1 << 22)).isEmpty(); hash.addData(bytes))
        progress.report(static_cast<double>(file.pos()) / static_cast<double>(remote.size));
    return hash.result().toHex() == remote.etag;
}

void download(Connection& connection, const RemoteFile& remote, QFile& part,
              const std::string& repository, const Progress& progress) {
    const auto size = static_cast<double>(remote.size);
    progress.report(0, std::format("Downloading {} ({:.1f} MB)", repository, size / 1e6));
    const auto store = [&](qint64 offset, const QByteArray& bytes) {
        if (offset + bytes.size() > remote.size)
            throw Error("Cannot download {}: the server sends more than it announced.", repository);
        if (!part.seek(offset) || part.write(bytes) != bytes.size())
            failToWrite(part);
        progress.report(static_cast<double>(part.pos()) / size);
    };
    // A broken connection is taken up again for as long as that gains ground.
    for (qint64 before = -1; before < part.size() && part.size() < remote.size;) {
        before = part.size();
        try {
            connection.read(before, store);
        } catch (const Error&) {
            if (part.size() == before)
                throw;
        }
    }
}

} // namespace

Access defaultAccess(const std::string& token) {
    QByteArray chosen = token.empty() ? qgetenv("HF_TOKEN") : QByteArray::fromStdString(token);
    const QString cache = qEnvironmentVariable("XDG_CACHE_HOME", QDir::homePath() + "/.cache");
    QFile login(qEnvironmentVariable(
        "HF_TOKEN_PATH", qEnvironmentVariable("HF_HOME", cache + "/huggingface") + "/token"));
    if (chosen.isEmpty() && login.open(QIODevice::ReadOnly))
        chosen = login.readLine();
    const QString endpoint = qEnvironmentVariable("HF_ENDPOINT");
    return {QUrl(endpoint.isEmpty() ? "https://huggingface.co" : endpoint),
            chosen.trimmed().toStdString(),
            toPath(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)) /
                "stainscope" / "encoders"};
}

bool isRepositoryName(std::string_view name) {
    static const QRegularExpression pattern(R"(\A\w[\w.-]{0,95}/\w[\w.-]{0,95}\z)");
    return pattern.match(QString::fromUtf8(name)).hasMatch();
}

std::filesystem::path folderOf(const Access& access, const std::string& repository) {
    if (!isRepositoryName(repository))
        throw Error("\"{}\" is not the name of a Hugging Face repository.", repository);
    return access.cacheFolder / repository;
}

bool fetch(const Access& access, const std::string& repository, std::string_view file,
           const Progress& progress) {
    const auto target = folderOf(access, repository) / file;
    if (exists(target))
        return true;
    Connection connection(access, repository, file, progress);
    const auto remote = connection.describe();
    if (!remote)
        return false;

    QDir().mkpath(toQString(target.parent_path()));
    QLockFile lock(toQString(target) + ".lock");
    lock.setStaleLockTime(0ms);
    while (!lock.tryLock(200ms)) {
        if (lock.error() != QLockFile::LockFailedError)
            throw Error("Cannot write in {}.", target.parent_path().string());
        progress.report(0, std::format("Waiting for another download of {}", repository));
    }
    if (exists(target))
        return true;

    // Named by its content, so that pieces of two versions are never joined.
    QFile part(toQString(target) + '.' + digest(remote->etag.toStdString()).c_str() + ".part");
    if (!part.open(QIODevice::ReadWrite | QIODevice::Unbuffered))
        failToWrite(part);
    download(connection, *remote, part, repository, progress.slice(0, 0.95));
    if (!isIntact(part, *remote, progress.slice(0.95, 1))) {
        part.remove();
        throw Error("{} of {} arrived damaged, and was discarded. Try again.", file, repository);
    }
    if (!part.rename(target))
        failToWrite(part);
    return true;
}

} // namespace stainscope::hub
