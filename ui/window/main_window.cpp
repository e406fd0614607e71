#include "ui/window/main_window.h"

#include "core/io/files.h"
#include "ui/cohort/cohort_view.h"
#include "ui/document/reading_desk.h"
#include "ui/jobs/jobs_bar.h"
#include "ui/project/add_model.h"
#include "ui/project/licence_dialog.h"
#include "ui/project/mpp_dialog.h"
#include "ui/project/project_dialog.h"
#include "ui/project/project_opener.h"
#include "ui/reading/reading_panel.h"
#include "ui/review/case_page.h"
#include "ui/review/findings.h"
#include "ui/review/slides_panel.h"
#include "ui/review/verdict_panel.h"
#include "ui/review/worklist.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/icons.h"
#include "ui/window/device_button.h"
#include "ui/window/features.h"
#include "ui/window/message_bar.h"
#include "ui/window/side_panel.h"
#include "ui/window/welcome_page.h"

#include <QCloseEvent>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {

namespace {

constexpr auto geometryKey = "layout/geometry";
constexpr auto splitterKey = "layout/splitter";

std::vector<std::filesystem::path> localPaths(const QMimeData& dropped) {
    std::vector<std::filesystem::path> paths;
    for (const QUrl& url : dropped.urls()) {
        if (url.isLocalFile())
            paths.push_back(toPath(url.toLocalFile()));
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(Document& document, Preferences& preferences)
    : document_(document), preferences_(preferences), runner_(new AnalysisRunner(document, this)),
      opener_(new ProjectOpener(document, preferences, this)), messages_(new MessageBar),
      worklist_(new Worklist(document, *runner_)), casePage_(new CasePage(document)),
      findings_(new Findings(document, *runner_, *casePage_)), side_(new SidePanel) {
    setWindowIcon(applicationIcon());
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    layOut();
    makeMenus();
    startToolBar();
    addTab(tr("Model"), findings_, casePage_);
    addFeatures(*this);
    addPanel(tr("Slides"), new SlidesPanel(document));
    endToolBar();
    wire();
    followReading();
    restoreLayout();
    showProject();
}

void MainWindow::layOut() {
    splitter_->addWidget(worklist_);
    splitter_->addWidget(casePage_);
    splitter_->addWidget(side_);
    splitter_->setStretchFactor(1, 1);
    splitter_->setChildrenCollapsible(false);
    splitter_->setHandleWidth(1);
    splitter_->setObjectName("workspace");
    pages_->addWidget(new WelcomePage(*opener_, preferences_, document_));
    pages_->addWidget(splitter_);

    auto* whole = new QWidget;
    auto* layout = new QVBoxLayout(whole);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(messages_);
    layout->addWidget(pages_, 1);
    setCentralWidget(whole);

    toolBar_->setMovable(false);
    toolBar_->setIconSize({20, 20});
    addToolBar(toolBar_);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addWidget(new JobsBar(document_.jobs()), 1);
    statusBar()->addPermanentWidget(new DeviceButton(document_, preferences_));
}

void MainWindow::wire() {
    connect(&document_, &Document::projectOpened, this, &MainWindow::showProject);
    connect(&document_.jobs(), &JobQueue::failed, this,
            [this](const QString& /*title*/, const QString& message) {
                messages_->showProblem(message);
            });
    // News must not hide a job that has just begun.
    connect(&document_.jobs(), &JobQueue::added, this, [this](const Job* job) {
        if (!job->title().isEmpty())
            statusBar()->clearMessage();
    });
    connect(opener_, &ProjectOpener::openedNewSlides, this, [this](const QString& summary) {
        messages_->showOffer(summary, tr("Review the cases, labels and encoder…"),
                             [this] { editProject(false); });
    });

    VerdictPanel* verdict = &findings_->verdict();
    connect(verdict, &VerdictPanel::runRequested, this, &MainWindow::runShownCase);
    connect(verdict, &VerdictPanel::addModelRequested, this,
            [this] { AddModelDialog::ask(document_, this); });
    const auto* slides = findChild<SlidesPanel*>();
    connect(slides, &SlidesPanel::mppRequested, this, &MainWindow::askForMpp);
    connect(slides, &SlidesPanel::labelImagesRequested, findChild<QAction*>("showLabelImages"),
            &QAction::trigger);
    connect(&viewer(), &CaseViewer::whatIfRegionDrawn, this, [this] { showPanel(findings_); });
    connect(&casePage_->viewer(), &CaseViewer::mppRequested, this, &MainWindow::askForMpp);
    // The cohort of a model of nuclei is shown without the licence that the next model may need.
    connect(&document_, &Document::modelChanged, this, [this] {
        if (coveringPage() && modelAwaitsLicence(document_, preferences_))
            showCohort(false);
    });
    connect(&document_, &Document::nodeRevealed, this, [this] { showCohort(false); });
    connect(&document_, &Document::projectChanged, this, [this] { showCohort(false); });
    connect(&document_, &Document::hiddenCasesChanged, this, [this] { showCohort(false); });
}

void MainWindow::followReading() {
    connect(&document_, &Document::modelChanged, this, [this, hadModel = true] mutable {
        const bool hasModel = !document_.caseModelName().empty();
        if (std::exchange(hadModel, hasModel) != hasModel)
            side_->setStandIn(findings_, findChild<ReadingPanel*>(), !hasModel);
    });
    const ReadingDesk& desk = document_.desk();
    connect(&desk, &ReadingDesk::committed, this, [this, &desk](const std::string& id) {
        const ReaderRecord* own = desk.ownRecord(id);
        if (!desk.isBlind() || id != document_.caseId() || !has(Needs::Model) || !own ||
            own->readings.size() > 1)
            return;
        side_->showTabOf(findings_);
        if (!document_.verdicts().contains(id) && !modelAwaitsLicence(document_, preferences_))
            runner_->run(id);
    });
}

void MainWindow::restoreLayout() {
    const QSettings& settings = preferences_.settings();
    if (!restoreGeometry(settings.value(geometryKey).toByteArray())) {
        resize(screen()->availableSize() * 0.9);
        setWindowState(Qt::WindowMaximized);
    }
    splitter_->restoreState(settings.value(splitterKey).toByteArray());
    connect(splitter_, &QSplitter::splitterMoved, this,
            [this] { preferences_.settings().setValue(splitterKey, splitter_->saveState()); });
}

void MainWindow::showProject() {
    const bool isOpen = document_.hasProject();
    messages_->hide();
    pages_->setCurrentIndex(isOpen ? 1 : 0);
    toolBar_->setVisible(isOpen);
    statusBar()->setVisible(isOpen);
    setWindowTitle(toQString(document_.project().folder.filename()));
    if (isOpen)
        casePage_->setFocus();
}

bool MainWindow::isSettled() const {
    return document_.jobs().jobs().empty() && !casePage_->viewer().isLoading();
}

void MainWindow::withModelsLicence(const std::function<void()>& proceed) {
    if (modelNeedsEncoder(document_))
        withLicence(proceed);
    else
        proceed();
}

void MainWindow::runShownCase() {
    const auto& slides = document_.slides().slides;
    const auto unscaled = std::ranges::find_if(
        slides, [](const CaseSlide& slide) { return slide.slide && !slide.mpp; });
    if (unscaled == slides.end()) {
        withModelsLicence([this] { runner_->run(document_.caseId()); });
        return;
    }
    auto* dialog = new MppDialog(document_, unscaled - slides.begin(), this);
    // The run goes on, or asks about the next slide, once the case has been read again.
    connect(dialog, &QDialog::accepted, this, [this, id = document_.caseId()] {
        connect(
            &document_, &Document::slidesChanged, this,
            [this, id] {
                if (document_.caseId() == id)
                    runShownCase();
            },
            Qt::SingleShotConnection);
    });
    openDialog(dialog);
}

void MainWindow::askForMpp(std::size_t slide) {
    openDialog(new MppDialog(document_, slide, this));
}

void MainWindow::editProject(bool askForLabels) {
    if (!has(Needs::Labels)) {
        warn(tr("The project's page shows the labels, so it stays shut during blind reading."));
        return;
    }
    auto* dialog = new ProjectDialog(document_, this);
    openDialog(dialog);
    if (askForLabels)
        dialog->askForLabels();
}

void MainWindow::showCohort(bool shown) {
    if (shown && !cohort_) {
        auto* view = new CohortView(document_);
        connect(view, &CohortView::caseOpened, this, [this] { showCohort(false); });
        pages_->addWidget(cohort_ = view);
    }
    if (document_.hasProject())
        pages_->setCurrentWidget(shown ? cohort_ : splitter_);
    findChild<QAction*>("showCohort")->setChecked(shown);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (opener_->hasLongWork()) {
        event->ignore();
        opener_->whenWorkMayStop([this] {
            document_.jobs().cancelAll();
            close();
        });
        return;
    }
    preferences_.settings().setValue(geometryKey, saveGeometry());
    QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localPaths(*event->mimeData()).empty()) {
        // Were it taken as a move, a file manager might delete the slides.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    opener_->open(localPaths(*event->mimeData()));
}

} // namespace stainscope
