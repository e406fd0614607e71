// Runs the benchmark programs one after another, and collects the lines that they print.
#include "core/io/files.h"
#include "tests/support/folders.h"

#include <QCommandLineParser>
#include <QCoreApplication>
#include <QDir>
#include <QProcess>
#include <nlohmann/json.hpp>

#include <format>
#include <iostream>

namespace stainscope {
namespace {

using nlohmann::json;

void printRow(const json& row) {
    const auto figure = [&](const char* key) {
        return row.at(key).is_null() ? "-" : std::format("{:.4g}", row.at(key).get<double>());
    };
    std::cout << std::format("{:<32} {:>10} {:>10} {:>8}\n", row.at("name").get<std::string>(),
                             figure("seconds"), figure("peer_seconds"), figure("ratio"))
              << std::flush;
}

bool runProgram(const QString& path, json& rows) {
    QProcess program;
    program.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    program.start(path);
    const bool ended = program.waitForFinished(-1);
    while (program.canReadLine()) {
        if (const QByteArray line = program.readLine(); line.startsWith('{')) {
            rows.push_back(json::parse(line));
            printRow(rows.back());
        }
    }
    return ended && program.exitStatus() == QProcess::NormalExit && program.exitCode() == 0;
}

int runAll() {
    QCommandLineParser arguments;
    arguments.addHelpOption();
    arguments.addOption({"json", "Also write the results to <file>.", "file"});
    arguments.addPositionalArgument("programs", "Those of build/bench to run; all by default.");
    arguments.process(QCoreApplication::arguments());

    const QDir folder(test::buildFolder() / "bench");
    QStringList names = arguments.positionalArguments();
    if (names.isEmpty())
        names = folder.entryList(QDir::Files | QDir::Executable, QDir::Name);

    std::cout << std::format("{:<32} {:>10} {:>10} {:>8}\n", "name", "seconds", "peer", "ratio");
    json rows = json::array();
    int status = EXIT_SUCCESS;
    for (const QString& name : names) {
        if (!runProgram(folder.filePath(name), rows)) {
            std::cerr << name.toStdString() << " failed.\n";
            status = EXIT_FAILURE;
        }
    }
    if (arguments.isSet("json"))
        writeJson(toPath(arguments.value("json")), rows);
    return status;
}

} // namespace
} // namespace stainscope

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return stainscope::runAll();
}
