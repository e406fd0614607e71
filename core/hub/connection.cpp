#include "core/hub/connection.h"

#include "core/base/error.h"

#include <QEventLoop>
#include <QRegularExpression>
#include <QTimer>

#include <algorithm>
#include <chrono>
#include <utility>

namespace stainscope::hub {
namespace {

using namespace std::chrono_literals;

int statusOf(const QNetworkReply& reply) {
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

QUrl originOf(const QUrl& url) {
    return url.adjusted(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery |
                        QUrl::RemoveFragment);
}

} // namespace

Connection::Connection(Access access, std::string repository, std::string_view file,
                       Progress progress)
    : access_(std::move(access)), repository_(std::move(repository)), url_(access_.endpoint),
      progress_(std::move(progress)) {
    if (!url_.scheme().startsWith("http") || url_.host().isEmpty())
        throw Error("HF_ENDPOINT must be an address that starts with https:// or http://.");
    if (!std::ranges::all_of(access_.token, [](char c) { return c > ' ' && c <= '~'; }))
        throw Error("The Hugging Face token holds characters that no token has. Copy it again.");
    url_.setPath(url_.path().remove(QRegularExpression("/$")) +
                 QString::fromStdString(std::format("/{}/resolve/main/{}", repository_, file)));
    network_.setRedirectPolicy(QNetworkRequest::ManualRedirectPolicy);
    network_.setTransferTimeout(60s);
}

std::optional<RemoteFile> Connection::describe() {
    const Reply reply = request(0, {});
    if (statusOf(*reply) == 404 && reply->rawHeader("X-Error-Code") != "RepoNotFound")
        return {};
    if (reply->error() != QNetworkReply::NoError)
        fail(*reply);
    const bool linked = reply->hasRawHeader("X-Linked-Size");
    bool hasSize = false;
    const qint64 size =
        reply->rawHeader(linked ? "X-Linked-Size" : "Content-Length").toLongLong(&hasSize);
    if (!hasSize || size <= 0)
        throw Error("Cannot download {}: {} does not state the size of its files.", repository_,
                    url_.host().toStdString());
    QByteArray etag = reply->rawHeader(linked ? "X-Linked-Etag" : "ETag");
    return RemoteFile{size, etag.replace("W/", "").replace('"', "")};
}

void Connection::read(qint64 offset, const Sink& sink) {
    if (const Reply reply = request(offset, sink); reply->error() != QNetworkReply::NoError)
        fail(*reply);
}

Connection::Reply Connection::request(qint64 offset, const Sink& sink) {
    QUrl url = url_;
    for (int hop = 0; hop < 10; ++hop) {
        Reply reply = requestOnce(url, offset, sink);
        // The hub describes a large file in its redirect; the store behind it has other tags.
        if (statusOf(*reply) / 100 != 3 || (!sink && reply->hasRawHeader("X-Linked-Size")))
            return reply;
        const QUrl next = url.resolved(QUrl::fromEncoded(reply->rawHeader("Location")));
        if (next.scheme() != "https" && next.scheme() != url.scheme())
            throw Error("Cannot download {}: the server redirects to an insecure address.",
                        repository_);
        url = next;
    }
    throw Error("Cannot download {}: the server redirects in a circle.", repository_);
}

Connection::Reply Connection::requestOnce(const QUrl& url, qint64 offset, const Sink& sink) {
    QNetworkRequest request(url);
    request.setRawHeader("User-Agent", "stainscope");
    request.setRawHeader("Accept-Encoding", "identity");
    if (offset > 0)
        request.setRawHeader("Range", "bytes=" + QByteArray::number(offset) + '-');
    if (!access_.token.empty() && originOf(url) == originOf(access_.endpoint))
        request.setRawHeader("Authorization", "Bearer " + QByteArray::fromStdString(access_.token));
    Reply reply(sink ? network_.get(request) : network_.head(request));

    // The work is done between events, since exceptions must not pass through Qt's loop.
    QEventLoop loop;
    QTimer wakeUp;
    wakeUp.start(100ms);
    qint64 received = 0;
    while (!reply->isFinished()) {
        progress_.throwIfCancelled();
        loop.processEvents(QEventLoop::WaitForMoreEvents);
        const QByteArray bytes = reply->isOpen() ? reply->readAll() : QByteArray();
        if (const int status = statusOf(*reply); !bytes.isEmpty() && status / 100 == 2) {
            sink((status == 206 ? offset : 0) + received, bytes);
            received += bytes.size();
        }
    }
    return reply;
}

void Connection::fail(const QNetworkReply& reply) const {
    const std::string host = url_.host().toStdString();
    const QByteArray code = reply.rawHeader("X-Error-Code");
    const int status = statusOf(reply);
    if (code == "GatedRepo")
        throw Error("{0} is gated. Accept its terms at https://huggingface.co/{0}, then {1}.",
                    repository_,
                    access_.token.empty() ? "give an access token or set HF_TOKEN"
                                          : "check that the token is that account's");
    if (code == "RepoNotFound" || status == 404)
        throw Error("{} has no model {}. Check the name; a private model needs a token.", host,
                    repository_);
    if (status == 401 || status == 403)
        throw Error(
            "{} refuses access to {} (HTTP {}). Check your token and your network's policy, "
            "or choose another encoder or a folder with its files.",
            host, repository_, status);
    if (status >= 400)
        throw Error("Cannot download {}: {} answers HTTP {}. Try again later.", repository_, host,
                    status);
    throw Error(
        "Cannot download {} from {}: {}. Check the network and try again; the download goes "
        "on from where it stopped. A folder with the model's files needs no network.",
        repository_, host, reply.errorString().toStdString());
}

} // namespace stainscope::hub
