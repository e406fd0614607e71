#include "ui/charts/figure_actions.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "viz/figures/save_figure.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(FigureActions)
};

void showingErrors(QWidget* parent, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        auto* box = new QMessageBox(QMessageBox::Warning, Text::tr("Not saved"), {},
                                    QMessageBox::Ok, parent);
        box->setTextFormat(Qt::PlainText);
        box->setText(QString::fromUtf8(error.what()));
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    }
}

} // namespace

void askAndSave(QWidget* parent, const QString& name, const QString& filter,
                const std::function<void(const QString& path)>& save) {
    auto* dialog = new QFileDialog(parent, Text::tr("Save"), name, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const auto useSuffixOf = [dialog](const QString& kind) {
        dialog->setDefaultSuffix(kind.section("*.", 1, 1).section(')', 0, 0).trimmed());
    };
    useSuffixOf(filter);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffixOf);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent,
                     [=](const QString& path) { showingErrors(parent, [&] { save(path); }); });
    dialog->open();
}

QList<QAction*> figureActions(QWidget* parent, const QString& name,
                              const std::function<Figure()>& figure) {
    auto* save = new QAction(Text::tr("Save figure…"), parent);
    save->setObjectName("saveCharts");
    QObject::connect(save, &QAction::triggered, parent, [=] {
        askAndSave(parent, name, figureFileFilter(),
                   [shown = figure()](const QString& path) { saveFigure(toPath(path), shown); });
    });

    auto* copy = new QAction(Text::tr("Copy figure"), parent);
    copy->setObjectName("copyCharts");
    QObject::connect(copy, &QAction::triggered, parent, [=] {
        showingErrors(parent, [&] { QApplication::clipboard()->setImage(renderFigure(figure())); });
    });
    return {save, copy};
}

} // namespace stainscope
