#include "ui/annotations/annotation_panel.h"

#include "ui/annotations/annotation_details.h"
#include "ui/annotations/annotation_table.h"
#include "ui/annotations/class_box.h"
#include "ui/widgets/text.h"

#include <QFormLayout>
#include <QVBoxLayout>

namespace stainscope {

AnnotationPanel::AnnotationPanel(AnnotationLayer& layer, QWidget* parent)
    : QWidget(parent), details_(new AnnotationDetails(layer)) {
    AnnotationSet& set = layer.set();
    QLabel* unsaved = paragraph({}, TextRole::Warning);
    unsaved->setObjectName("annotationsUnsaved");
    unsaved->hide();
    auto* drawingClass = new ClassBox(set);
    drawingClass->setObjectName("drawingClass");
    auto* choice = new QFormLayout;
    choice->addRow(tr("Draw as"), drawingClass);
    QLabel* advice = paragraph({}, TextRole::Faint);
    auto* table = new AnnotationTable(layer);
    setFocusProxy(table);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(unsaved);
    layout->addLayout(choice);
    layout->addWidget(advice);
    layout->addWidget(table, 1);
    layout->addWidget(details_);
    setTabOrder({drawingClass, table, details_->findChild<ClassBox*>(),
                 details_->findChild<QLineEdit*>(), details_->findChild<QPlainTextEdit*>()});

    connect(drawingClass, &ClassBox::chosen, this,
            [&layer](const std::string& name) { layer.setDrawingClass(name); });
    connect(&set, &AnnotationSet::saveProblemChanged, this, [&set, unsaved] {
        showText(unsaved, set.saveProblem().isEmpty() ? QString() : unsavedText(set));
    });
    const auto advise = [&set, advice] {
        advice->setText(set.all().empty()
                            ? tr("Draw a rectangle with R, an ellipse with O, a polygon with P, a "
                                 "ruler with L, and points with Shift+P.")
                        : set.all().size() == 1 ? tr("1 annotation")
                                                : tr("%L1 annotations").arg(set.all().size()));
    };
    connect(&set, &AnnotationSet::changed, this, advise);
    advise();
}

QString unsavedText(const AnnotationSet& set) {
    return AnnotationPanel::tr("Your annotations are not saved yet. %1 They are kept while this "
                               "window is open, and saving is tried again every few seconds.")
        .arg(set.saveProblem());
}

} // namespace stainscope
