#include "ui/charts/figure_actions.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "ui/jobs/job_queue.h"
#include "ui/widgets/dialogs.h"
#include "viz/figures/save_figure.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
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
    auto* save = new QAction(Text::tr("Save figure…"), parent);
    save->setObjectName("saveCharts");
    QObject::connect(save, &QAction::triggered, parent, [=, &jobs] {
        askAndSave(jobs, parent, name, figureFileFilter(),
                   [shown = figure()](const auto& path) { return encodeFigure(path, shown); });
    });

    auto* copy = new QAction(Text::tr("Copy figure"), parent);
    copy->setObjectName("copyCharts");
    QObject::connect(copy, &QAction::triggered, parent, [=, &jobs] {
        reportingErrors(jobs, copy->text(),
                        [&] { QApplication::clipboard()->setImage(renderFigure(figure())); });
    });
    return {save, copy};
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
