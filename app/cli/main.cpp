#include "app/cli/commands.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <QApplication>

#include <clocale>

namespace stainscope::cli {
namespace {

int run(int argc, char** argv) {
    Program program;
    program.app.set_version_flag("--version", VERSION);
    program.app.add_flag("--json", program.console.json, "Print the result as JSON");
    program.app.add_option("--device", program.device, "auto, cpu, cuda or cuda:N");
    program.app.require_subcommand(1)->fallthrough();

    addProjectCommands(program);
    addSlideCommands(program);
    addFeatureCommands(program);
    addTrainingCommands(program);
    addModelCommands(program);
    addExplainCommand(program);
    addNucleiCommands(program);
    addNeighbourhoodCommands(program);
    addAnnotationCommands(program);
    addMeasureCommands(program);
    addReadingCommands(program);
    addReportCommands(program);
    addClusterCommands(program);

    try {
        program.app.parse(argc, program.app.ensure_utf8(argv));
        program.console.clearProgress();
        return program.someCaseFailed ? EXIT_FAILURE : EXIT_SUCCESS;
    } catch (const CLI::ParseError& error) {
        return program.app.exit(error);
    } catch (const std::exception& error) {
        program.console.message(std::format("Error: {}", error.what()));
        return EXIT_FAILURE;
    }
}

} // namespace
} // namespace stainscope::cli

int main(int argc, char** argv) {
    // Figures need fonts and widgets, but never a display.
    qputenv("QT_QPA_PLATFORM", "offscreen");
    int programNameOnly = 1;
    const QApplication application(programNameOnly, argv);
    QApplication::setApplicationName("Stainscope");
    // Qt takes on the user's locale, in which "0.5" may not be a number.
    std::setlocale(LC_NUMERIC, "C");
    return stainscope::cli::run(argc, argv);
}
