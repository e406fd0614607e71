#pragma once

#include "core/io/files.h"
#include "tests/support/folders.h"

#include <QProcess>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <vector>

namespace stainscope::test {

struct CommandResult {
    int status = 0;
    QByteArray output;
    QByteArray messages;

    [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(output); }
};

/// Runs the real `stainscope-cli`, as on a server with no display.
inline CommandResult runCli(const std::vector<std::filesystem::path>& arguments) {
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    QStringList words;
    for (const auto& argument : arguments)
        words << toQString(argument);

    QProcess program;
    program.setProcessEnvironment(environment);
    program.start(toQString(buildFolder() / "bin/stainscope-cli"), words);
    const bool ended = program.waitForFinished(-1) && program.exitStatus() == QProcess::NormalExit;
    return {ended ? program.exitCode() : -1, program.readAllStandardOutput(),
            program.readAllStandardError()};
}

} // namespace stainscope::test

/// Declares `result`, and fails the test with the program's messages unless the command succeeds.
#define RUN_CLI(result, ...) \
    const auto result = stainscope::test::runCli({__VA_ARGS__}); \
    QVERIFY2((result).status == 0, (result).messages.constData())
