#pragma once

#include "core/base/progress.h"
#include "core/hub/hub.h"

#include <QByteArray>
#include <QNetworkAccessManager>
#include <QNetworkReply>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace stainscope::hub {

struct RemoteFile {
    qint64 size = 0;
    /// In hex: the SHA-256 of a large file, or git's SHA-1 of a small one.
    QByteArray etag;
};

/// Blocking HTTP for one file of a repository. Failures are Errors that say what to do.
class Connection {
public:
    Connection(Access access, std::string repository, std::string_view file, Progress progress);

    /// Empty if the repository has no such file.
    std::optional<RemoteFile> describe();

    using Sink = std::function<void(qint64 offset, const QByteArray& bytes)>;
    /// A server that cannot resume starts at offset 0 instead.
    void read(qint64 offset, const Sink& sink);

private:
    using Reply = std::unique_ptr<QNetworkReply>;

    /// Follows redirects. Without a sink it asks for the headers alone.
    Reply request(qint64 offset, const Sink& sink);
    Reply requestOnce(const QUrl& url, qint64 offset, const Sink& sink);
    [[noreturn]] void fail(const QNetworkReply& reply) const;

    Access access_;
    std::string repository_;
    QUrl url_;
    Progress progress_;
    QNetworkAccessManager network_;
};

} // namespace stainscope::hub
