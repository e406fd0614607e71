#include "core/io/files.h"
#include "ui/document/reading_desk.h"
#include "ui/project/project_opener.h"
#include "ui/window/main_window.h"
#include "ui/window/screenshot.h"
#include "ui/window/work_ahead.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLoggingCategory>
#include <QStandardPaths>

#include <cstdlib>
#include <iostream>

namespace stainscope {

namespace {

struct Arguments {
    std::vector<std::filesystem::path> paths;
    std::string caseId;
    std::filesystem::path screenshot;
    bool demo = false;
    bool blind = false;
};

[[noreturn]] void quitWith(const QString& message) {
    std::cerr << message.toStdString() << '\n';
    std::_Exit(EXIT_FAILURE);
}

/// With an application of its own, so that --help needs no display.
Arguments parseArguments(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const QCommandLineOption caseId("case", QObject::tr("Show this case first."), "ID");
    const QCommandLineOption screenshot(
        "screenshot", QObject::tr("Save the window once the case is analysed and drawn, and quit."),
        "PNG");
    const QCommandLineOption demo("demo",
                                  QObject::tr("Open the demo, making it first if need be."));
    const QCommandLineOption blind(
        "blind", QObject::tr("Hide the model and the labels until a reading is committed."));
    QCommandLineParser parser;
    parser.setApplicationDescription(
        QObject::tr("Reviews multistain cases and explains verdicts."));
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOptions({caseId, screenshot, demo, blind});
    parser.addPositionalArgument("PATH", QObject::tr("A project, a folder of slides, or slides."),
                                 "[PROJECT | FOLDER | SLIDE...]");
    parser.process(application);

    Arguments arguments{.caseId = parser.value(caseId).toStdString(),
                        .screenshot = toPath(parser.value(screenshot)),
                        .demo = parser.isSet(demo),
                        .blind = parser.isSet(blind)};
    for (const QString& path : parser.positionalArguments())
        arguments.paths.push_back(toPath(path));
    if (arguments.demo && !arguments.paths.empty())
        quitWith(QObject::tr("Give either --demo or something else to open, not both."));
    if (parser.isSet(caseId) && !arguments.demo && arguments.paths.empty())
        quitWith(QObject::tr("--case needs a project or slides to look in."));
    return arguments;
}

/// Qt aborts when it finds no display, with advice to reinstall.
void explainMissingDisplay(QtMsgType type, const QMessageLogContext& /*context*/,
                           const QString& /*message*/) {
    if (type == QtFatalMsg) {
        quitWith(QObject::tr("Stainscope found no display to open its window on. Start it from a "
                             "desktop, or use --screenshot or stainscope-cli, which need none."));
    }
}

int run(int argc, char** argv) {
    QCoreApplication::setApplicationName("stainscope");
    QCoreApplication::setApplicationVersion(STAINSCOPE_VERSION);
    QGuiApplication::setApplicationDisplayName("Stainscope");
    const Arguments arguments = parseArguments(argc, argv);
    const bool isScreenshot = !arguments.screenshot.empty();
    if (isScreenshot && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    // The offscreen platform warns of every window feature that it lacks.
    if (isScreenshot)
        QLoggingCategory::setFilterRules("default.warning=false");
    // Otherwise QPainter waits for pool threads, which a running job starves.
    qputenv("QT_NO_GUI_THREADPOOL", "1");

    const QtMessageHandler usualHandler = qInstallMessageHandler(explainMissingDisplay);
    const QApplication application(argc, argv);
    qInstallMessageHandler(usualHandler);

    Preferences preferences(
        toPath(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)));
    JobQueue jobs;
    Document document(jobs);
    MainWindow window(document, preferences);
    if (isScreenshot && QGuiApplication::platformName() == "offscreen") {
        window.setWindowState(Qt::WindowNoState);
        window.resize(1920, 1080);
    }
    if (arguments.blind)
        document.desk().setBlind(true);
    if (!isScreenshot)
        new WorkAhead(window);
    window.show();

    if (arguments.demo)
        window.opener().openDemo(arguments.caseId);
    else if (!arguments.paths.empty())
        window.opener().open(arguments.paths, arguments.caseId);
    if (isScreenshot) {
        takeScreenshot(window, arguments.screenshot, [](const QString& failure) {
            if (!failure.isEmpty())
                std::cerr << failure.toStdString() << '\n';
            QCoreApplication::exit(failure.isEmpty() ? EXIT_SUCCESS : EXIT_FAILURE);
        });
    }
    return QApplication::exec();
}

} // namespace

} // namespace stainscope

int main(int argc, char** argv) {
    return stainscope::run(argc, argv);
}
