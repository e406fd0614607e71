#include "ui/annotations/save_guard.h"

#include "ui/annotations/annotation_panel.h"
#include "ui/widgets/dialogs.h"

#include <QEvent>
#include <QGuiApplication>
#include <QMessageBox>
#include <QPushButton>

namespace stainscope {

SaveGuard::SaveGuard(Workbench& bench, AnnotationSet& set)
    : QObject(&set), bench_(bench), set_(set) {
    bench.frame()->installEventFilter(this);
    connect(&set, &AnnotationSet::saveProblemChanged, this, [this] {
        mayLose_ = false;
        if (set_.saveProblem().isEmpty())
            bench_.tell(tr("Your annotations are saved now."));
        else
            bench_.warn(unsavedText(set_));
    });
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this,
            [this](Qt::ApplicationState state) {
                if (state == Qt::ApplicationActive && set_.isReady())
                    set_.reload();
            });
}

bool SaveGuard::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::Close || set_.saveNow() || mayLose_)
        return false;
    event->ignore();
    askBeforeLosing();
    return true;
}

void SaveGuard::askBeforeLosing() {
    auto* question = new QMessageBox(
        QMessageBox::Warning, tr("Annotations not saved"),
        tr("Some of your annotations are not saved. %1\n\nTo keep them, mend that, or export them "
           "as GeoJSON to another place.")
            .arg(set_.saveProblem()),
        QMessageBox::Cancel, bench_.frame());
    question->setTextFormat(Qt::PlainText);
    question->setDefaultButton(QMessageBox::Cancel);
    const QPushButton* lose =
        question->addButton(tr("Quit and lose them"), QMessageBox::DestructiveRole);
    connect(
        lose, &QPushButton::clicked, this,
        [this] {
            mayLose_ = true;
            bench_.frame()->close();
        },
        Qt::QueuedConnection);
    openDialog(question);
}

} // namespace stainscope
