#include "ui/project/project_opener.h"

#include "core/io/files.h"
#include "core/pipeline/demo.h"
#include "ui/annotations/annotation_panel.h"
#include "ui/annotations/annotation_set.h"
#include "ui/review/case_page.h"
#include "ui/widgets/dialogs.h"

#include <QMessageBox>
#include <QProgressDialog>
#include <QPushButton>

#include <algorithm>
#include <utility>

namespace stainscope {

ProjectOpener::ProjectOpener(Document& document, Preferences& preferences, QWidget* window)
    : QObject(window), document_(document), preferences_(preferences), window_(window) {
    connect(&document, &Document::modelChanged, this, [this] {
        if (!document_.chosenModelName().empty())
            preferences_.setLastModel(document_.project().folder, document_.chosenModelName());
    });
}

bool ProjectOpener::hasLongWork() const {
    return std::ranges::any_of(document_.jobs().jobs(), [](const Job* job) {
        return job->lane() == Lane::Inference && !job->isCancelled() && !job->isOptional();
    });
}

void ProjectOpener::whenWorkMayStop(const std::function<void()>& proceed) {
    if (!hasLongWork()) {
        proceed();
        return;
    }
    auto* question = new QMessageBox(
        QMessageBox::Question, tr("Stop the running work?"),
        tr("Analysis or training is still running. What it has finished is kept, and it goes on "
           "from there when you start it again."),
        QMessageBox::NoButton, window_);
    const auto stop = [this, proceed] {
        for (Job* job : document_.jobs().jobs()) {
            if (job->lane() == Lane::Inference)
                job->cancel();
        }
        proceed();
    };
    connect(question->addButton(tr("Stop it"), QMessageBox::AcceptRole), &QPushButton::clicked,
            this, stop, Qt::QueuedConnection);
    question->addButton(tr("Let it run"), QMessageBox::RejectRole);
    openDialog(question);
}

QString ProjectOpener::summarise(const OpenedProject& opened) {
    const std::vector<Case>& cases = opened.project.cases;
    std::size_t slides = 0;
    for (const Case& each : cases)
        slides += each.slides.size();
    if (!opened.isNew || (slides == 1 && opened.notes.empty()))
        return {};
    const QString found = slides == 1 ? tr("Found one slide.")
                          : cases.size() == 1
                              ? tr("Found %1 slides of one case.").arg(slides)
                              : tr("Found %1 slides of %2 cases.").arg(slides).arg(cases.size());
    return opened.notes.empty() ? found : found + ' ' + tr("Some files were passed over.");
}

void ProjectOpener::start(const QString& title, std::function<OpenedProject(const Progress&)> load,
                          const std::string& caseId, const QString& recentPath, Lane lane) {
    const auto work = [load = std::move(load), caseId](const Progress& progress) {
        OpenedProject opened = load(progress);
        if (!caseId.empty())
            std::ignore = opened.project.findCase(caseId);
        return opened;
    };
    const auto show = [this, caseId, recentPath](OpenedProject opened) {
        if (!recentPath.isEmpty())
            preferences_.addRecent(recentPath);
        const QString summary = summarise(opened);
        const std::string model = preferences_.lastModel(opened.project.folder);
        document_.open(std::move(opened.project), caseId, model);
        if (!summary.isEmpty())
            Q_EMIT openedNewSlides(summary);
    };
    whenWorkMayStop([this, lane, title, work, show] {
        opening_ = document_.jobs().start(lane, title, this, work, show);
    });
}

void ProjectOpener::open(std::vector<std::filesystem::path> paths, const std::string& caseId) {
    const QString recentPath =
        paths.size() == 1 ? toQString(std::filesystem::absolute(paths.front()).lexically_normal())
                          : QString();
    start(
        tr("Opening"),
        [paths = std::move(paths), projects = preferences_.projectsFolder()](const Progress&) {
            return openSource({.slides = paths}, projects);
        },
        caseId, recentPath);
}

void ProjectOpener::openDemo(const std::string& caseId) {
    if (opening_.isActive())
        return;
    start(tr("Making the demo"),
          [runtime = document_.runtime()](const Progress& progress) {
              const auto folder = defaultDemoFolder();
              return OpenedProject{.project = isDemoReady(folder)
                                                  ? loadProject(folder)
                                                  : makeDemo(folder, runtime, progress)};
          },
          caseId, {});
}

void ProjectOpener::askForFolder() {
    askForPaths(window_, tr("Open a project or a folder of slides"), QFileDialog::Directory, {},
                [this](const auto& paths) { open(paths); });
}

void ProjectOpener::askForSlides() {
    askForPaths(window_, tr("Open slides"), QFileDialog::ExistingFiles, {},
                [this](const auto& paths) { open(paths); });
}

void ProjectOpener::askForFeatures() {
    const auto openFeatures = [this](const auto& paths) {
        start(tr("Opening"),
              [folder = paths.front(), projects = preferences_.projectsFolder()](const Progress&) {
                  return openSource({.features = folder}, projects);
              },
              {}, {});
    };
    askForPaths(window_, tr("Open a folder of CLAM, TRIDENT or STAMP features"),
                QFileDialog::Directory, {}, openFeatures);
}

void ProjectOpener::askToSaveAs() {
    askForPaths(window_, tr("Choose an empty folder for the project"), QFileDialog::Directory, {},
                [this](const auto& paths) {
                    whenWorkMayStop([this, folder = paths.front()] { saveAs(folder); });
                });
}

void ProjectOpener::saveAs(const std::filesystem::path& folder) {
    const QString title = tr("Copying the project");
    if (const auto* page = window_->findChild<CasePage*>();
        page && !page->annotations().saveNow()) {
        Q_EMIT document_.jobs().failed(title, unsavedText(page->annotations()));
        return;
    }
    preferences_.setLastModel(folder, document_.chosenModelName());
    // From disk, because the document's project lacks the labels that blind reading hides.
    const auto copy = [from = document_.project().folder, folder](const Progress& progress) {
        return OpenedProject{.project = copyProject(loadProject(from), folder, progress)};
    };
    // In this lane it waits for cancelled work, which may still be writing.
    start(title, copy, document_.caseId(), toQString(folder), Lane::Inference);

    // An edit made meanwhile would be missing from the copy.
    auto* shield = new QProgressDialog(title, tr("Cancel"), 0, 0, window_);
    connect(shield, &QProgressDialog::canceled, opening_.get(), &Job::cancel);
    connect(opening_.get(), &Job::ended, shield, &QObject::deleteLater);
    openDialog(shield);
}

} // namespace stainscope
