#include "ui/charts/figure_actions.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "ui/export/figure_saving.h"
#include "ui/export/figure_tray.h"
#include "ui/jobs/job_queue.h"
#include "ui/widgets/dialogs.h"
#include "ui/window/workbench.h"

#include <QAction>
#include <QCoreApplication>
#include <QToolButton>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(FigureActions)
};

void reportingErrors(JobQueue& jobs, const QString& title, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        Q_EMIT jobs.failed(title, QString::fromUtf8(error.what()));
    }
}

} // namespace

void askAndSave(JobQueue& jobs, QWidget* parent, const QString& name, const QString& filter,
                const std::function<std::string(const std::filesystem::path&)>& content) {
    askWhereToSave(parent, Text::tr("Save"), name, filter, [=, &jobs](const auto& paths) {
        const QString title = Text::tr("Saving %1").arg(toQString(paths.front().filename()));
        reportingErrors(jobs, title, [&] {
            jobs.start(
                Lane::Write, title, &jobs,
                [path = paths.front(), bytes = content(paths.front())](const Progress&) {
                    writeFile(path, bytes);
                },
                [] {});
        });
    });
}

QList<QAction*> figureActions(JobQueue& jobs, QWidget* parent, const QString& name,
                              const std::function<Figure()>& figure) {
    QList<QAction*> actions;
    const auto add = [&](const QString& objectName, const QString& text, const auto& use) {
        auto* action = actions.emplaceBack(new QAction(text, parent));
        action->setObjectName(objectName);
        QObject::connect(action, &QAction::triggered, parent,
                         [=, &jobs] { reportingErrors(jobs, text, [&] { use(figure()); }); });
    };
    add("saveCharts", Text::tr("Save figure…"),
        [=, &jobs](const Figure& made) { askToSaveFigure(jobs, parent, name, made); });
    add("copyCharts", Text::tr("Copy figure"),
        [=, &jobs](const Figure& made) { copyFigure(jobs, parent, made); });
    add("collectCharts", Text::tr("Add to figure tray"), [=](const Figure& made) {
        if (Workbench* bench = workbenchOf(parent))
            bench->frame()->findChild<FigureTray*>()->add(name, made);
    });
    return actions;
}

QToolButton* saveButton(const QList<QAction*>& actions) {
    auto* button = new QToolButton;
    button->setText(Text::tr("Save"));
    button->setAccessibleName(Text::tr("Save or copy the charts"));
    button->setPopupMode(QToolButton::InstantPopup);
    button->addActions(actions);
    return button;
}

} // namespace stainscope
