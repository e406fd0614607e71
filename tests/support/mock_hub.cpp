#include "tests/support/mock_hub.h"

#include <QCryptographicHash>
#include <QTcpSocket>

namespace stainscope::test {
namespace {

MockHub::Request parse(const QByteArray& text) {
    const auto lines = text.trimmed().split('\n');
    const auto first = lines[0].split(' ');
    MockHub::Request request{first[0], first[1], {}};
    for (const QByteArray& line : lines.sliced(1)) {
        const auto colon = line.indexOf(':');
        request.headers[line.first(colon).toLower()] = line.sliced(colon + 1).trimmed();
    }
    return request;
}

} // namespace

MockHub::MockHub() {
    server_.listen(QHostAddress::LocalHost);
    QObject::connect(&server_, &QTcpServer::pendingConnectionAvailable, [this] {
        QTcpSocket* socket = server_.nextPendingConnection();
        QObject::connect(socket, &QTcpSocket::readyRead, [this, socket] {
            if (!socket->peek(socket->bytesAvailable()).endsWith("\r\n\r\n"))
                return;
            socket->write(answer(requests.emplace_back(parse(socket->readAll()))));
            socket->disconnectFromHost();
        });
    });
}

QUrl MockHub::url() const {
    return QString("http://127.0.0.1:%1").arg(server_.serverPort());
}

QByteArray MockHub::answer(const Request& request) const {
    Response response{404, {{"X-Error-Code", "EntryNotFound"}}, {}};
    if (const auto file = files.find(request.path.toStdString()); file != files.end()) {
        response = {200, {}, QByteArray::fromStdString(file->second)};
        response.headers["ETag"] =
            '"' + QCryptographicHash::hash(response.body, QCryptographicHash::Sha256).toHex() + '"';
        if (const auto range = request.headers.find("range"); range != request.headers.end()) {
            response.status = 206;
            response.body.remove(0, range->second.sliced(6).chopped(1).toInt());
        }
    }
    response.headers["Content-Length"] = QByteArray::number(response.body.size());
    if (alter)
        alter(request, response);
    QByteArray text =
        "HTTP/1.1 " + QByteArray::number(response.status) + " -\r\nConnection: close\r\n";
    for (const auto& [name, value] : response.headers)
        text += name + ": " + value + "\r\n";
    return text + "\r\n" + (request.method == "HEAD" ? QByteArray() : response.body);
}

} // namespace stainscope::test
