#pragma once

#include <QStringList>
#include <nlohmann/json.hpp>

namespace stainscope::test {

/// Runs tests/bench/peers/`script` with $STAINSCOPE_PEER_PYTHON, and returns the JSON it prints.
nlohmann::json runPeer(const QString& script, const QStringList& arguments);

} // namespace stainscope::test
