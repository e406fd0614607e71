#pragma once

#include <QByteArray>
#include <QTcpServer>
#include <QUrl>

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace stainscope::test {

/// Serves files on the loopback interface as Hugging Face does, whenever this thread runs events.
class MockHub {
public:
    struct Request {
        QByteArray method;
        QByteArray path;
        /// By lower-case name.
        std::map<QByteArray, QByteArray> headers;
    };
    struct Response {
        int status = 200;
        std::map<QByteArray, QByteArray> headers;
        QByteArray body;
    };

    MockHub();

    [[nodiscard]] QUrl url() const;

    /// By path.
    std::map<std::string, std::string> files;
    /// May change what would have been sent.
    std::function<void(const Request&, Response&)> alter;
    std::vector<Request> requests;

private:
    [[nodiscard]] QByteArray answer(const Request& request) const;

    QTcpServer server_;
};

} // namespace stainscope::test
