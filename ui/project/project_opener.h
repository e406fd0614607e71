#pragma once

#include "ui/document/document.h"
#include "ui/document/preferences.h"
#include "ui/project/slide_source.h"

#include <QObject>
#include <QWidget>

#include <functional>

namespace stainscope {

/// Every way of getting a project into the document. If one fails, what was open stays open.
class ProjectOpener : public QObject {
    Q_OBJECT

public:
    ProjectOpener(Document& document, Preferences& preferences, QWidget* window);

    /// A project, folders of slides, or slides. An empty `caseId` means the first case.
    void open(std::vector<std::filesystem::path> paths, const std::string& caseId = {});
    /// Makes the demo first, if it is not ready.
    void openDemo(const std::string& caseId = {});

    void askForFolder();
    void askForSlides();
    void askForFeatures();
    void askToSaveAs();

    /// If analysis or training is running, asks first, and cancels it.
    void whenWorkMayStop(const std::function<void()>& proceed);
    [[nodiscard]] bool hasLongWork() const;

Q_SIGNALS:
    void openedNewSlides(const QString& summary);

private:
    /// Empty if there is nothing to tell.
    static QString summarise(const OpenedProject& opened);
    void start(const QString& title, std::function<OpenedProject(const Progress&)> load,
               const std::string& caseId, const QString& recentPath, Lane lane = Lane::Quick);
    void saveAs(const std::filesystem::path& folder);

    Document& document_;
    Preferences& preferences_;
    QWidget* window_;
    LatestJob opening_;
};

} // namespace stainscope
