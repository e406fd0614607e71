// Times the commands from start to exit, on a small and a large case of one project. Each finds in
// the cache what those before it have left.

#include "tests/support/command_line.h"
#include "tests/support/measurement.h"
#include "tests/support/phantom_project.h"

#include <QCoreApplication>

namespace stainscope {
namespace {

void timeCommand(const std::string& name, const std::vector<std::filesystem::path>& arguments) {
    test::CommandResult result;
    const double seconds = test::secondsFor([&] { result = test::runCli(arguments); });
    if (result.status != 0)
        qFatal("%s: %s", name.c_str(), result.messages.constData());
    test::printMeasurement("command-" + name, seconds);
}

void timeOnCase(const std::filesystem::path& project, const std::string& id,
                const std::filesystem::path& out) {
    const auto time = [&](const char* command, std::vector<std::filesystem::path> more = {}) {
        more.insert(more.begin(), {command, project, "--case", id});
        timeCommand(std::format("{}-{}", command, id), more);
    };
    time("embed");
    time("predict", {"--model", "m"});
    time("explain", {"--model", "m", "--out", out});
    time("export-heatmap", {"--model", "m", "--out", out});
    time("report", {"--model", "m", "--out", out / "case.pdf"});
    time("export-bundle", {"--model", "m", "--out", out / "case.zip"});
    timeCommand("import-bundle-" + id, {"import-bundle", project, out / "case.zip"});
    timeCommand("nuclei-" + id, {"nuclei", "detect", project, "--case", id});
    time("dab");
    time("attention-dab", {"--model", "m"});
    time("focus-score", {"--save"});
    time("export-annotations", {"--out", out});
}

} // namespace
} // namespace stainscope

int main(int argc, char** argv) {
    using namespace stainscope;
    const QCoreApplication application(argc, argv);
    const test::ScratchFolder folder;
    const auto cohort = test::phantomProject(folder.path(), 20).folder;
    timeCommand("train", {"train", cohort, "--name", "m"});
    timeCommand("explain-cohort", {"explain", cohort, "--model", "m", "--out", folder / "cohort"});
    timeCommand("report-cohort", {"report", cohort, "--model", "m", "--out", folder / "all.pdf"});

    const auto slides = folder / "new";
    const auto project = folder / "study";
    phantom::writeCase({.seed = 81, .positive = true}, slides, "small");
    phantom::writeCase({.seed = 82, .positive = true, .sideMicrons = 8000}, slides, "large");
    timeCommand("init", {"init", project, "--slides", slides, "--encoder", "builtin"});
    timeCommand("cases", {"cases", project});
    copy(cohort / "models", project / "models");
    for (const char* id : {"small", "large"})
        timeOnCase(project, id, folder / id);
}
