#include "tests/support/peer.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "tests/support/folders.h"

#include <QProcess>

namespace stainscope::test {

nlohmann::json runPeer(const QString& script, const QStringList& arguments) {
    QProcess python;
    python.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    python.start(qEnvironmentVariable("STAINSCOPE_PEER_PYTHON"),
                 QStringList{toQString(sourceFolder() / "tests/bench/peers") + '/' + script} +
                     arguments);
    if (!python.waitForFinished(-1) || python.exitCode() != 0)
        throw Error("The peer {} failed. STAINSCOPE_PEER_PYTHON must name the peers' Python.",
                    script.toStdString());
    return nlohmann::json::parse(python.readAllStandardOutput().toStdString());
}

} // namespace stainscope::test
