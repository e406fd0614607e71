#include "ui/annotations/annotation_details.h"

#include "ui/annotations/annotation_edits.h"
#include "ui/annotations/class_box.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/text.h"
#include "viz/annotations/annotation_text.h"

#include <QFormLayout>
#include <QKeyEvent>

#include <ranges>
#include <utility>

namespace stainscope {

AnnotationDetails::AnnotationDetails(AnnotationLayer& layer, QWidget* parent)
    : QWidget(parent), layer_(layer), class_(new ClassBox(layer.set())),
      facts_(paragraph({}, TextRole::Faint)) {
    class_->setObjectName("annotationClass");
    name_->setObjectName("annotationName");
    name_->setMaxLength(longestTypedName);
    note_->setObjectName("annotationNote");
    note_->setTabChangesFocus(true);
    note_->setFixedHeight(4 * fontMetrics().height() + 12);
    facts_->setObjectName("annotationFacts");
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->addRow(tr("Class"), class_);
    form->addRow(tr("Name"), name_);
    form->addRow(tr("Note"), note_);
    form->addRow(facts_);

    AnnotationSet& set = layer.set();
    pause_.setSingleShot(true);
    pause_.setInterval(std::chrono::milliseconds(700));
    pause_.callOnTimeout(this, &AnnotationDetails::saveTyping);
    connect(name_, &QLineEdit::textEdited, &pause_, qOverload<>(&QTimer::start));
    connect(note_, &QPlainTextEdit::textChanged, &pause_, qOverload<>(&QTimer::start));
    connect(name_, &QLineEdit::returnPressed, &layer.viewer(), qOverload<>(&QWidget::setFocus));
    name_->installEventFilter(this);
    note_->installEventFilter(this);
    connect(class_, &ClassBox::chosen, this,
            [&set](const std::string& name) { classifySelection(set, name); });
    connect(&set, &AnnotationSet::aboutToLeave, this, &AnnotationDetails::saveTyping);
    // Not at once: the selection may be changing within an undo, when no step can be added.
    connect(&set, &AnnotationSet::selectionChanged, this, &AnnotationDetails::showSelection,
            Qt::QueuedConnection);
    connect(&layer, &AnnotationLayer::changed, this, [this] { facts_->setText(facts()); });
    showSelection();
}

void AnnotationDetails::editName() {
    showSelection();
    name_->setFocus();
    name_->selectAll();
}

bool AnnotationDetails::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::FocusOut)
        QMetaObject::invokeMethod(this, &AnnotationDetails::saveTyping, Qt::QueuedConnection);
    if (event->type() == QEvent::KeyPress &&
        static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        layer_.viewer().setFocus();
        return true;
    }
    return QWidget::eventFilter(watched, event);
}

void AnnotationDetails::saveTyping() {
    const bool isNameTyped = name_->isModified();
    const bool isNoteTyped = note_->document()->isModified();
    if (!isNameTyped && !isNoteTyped)
        return;
    pause_.stop();
    name_->setModified(false);
    note_->document()->setModified(false);
    editAnnotations(layer_.set(), {id_}, isNameTyped ? tr("Rename") : tr("Edit note"),
                    [&](Annotation& annotation) {
                        if (isNameTyped)
                            annotation.name = name_->text().toStdString();
                        if (isNoteTyped)
                            annotation.note = note_->toPlainText().toStdString();
                    });
}

void AnnotationDetails::showSelection() {
    const AnnotationSet& set = layer_.set();
    saveTyping();
    const Annotation* only = set.selection().size() == 1 ? set.current() : nullptr;
    const std::string id = only ? only->id : std::string();
    const bool isOther = std::exchange(id_, id) != id;
    // Setting the same text again would move the cursor of whoever is typing.
    if (const QString name = only ? QString::fromStdString(only->name) : QString();
        isOther || name != name_->text())
        name_->setText(name);
    if (const QString note = only ? QString::fromStdString(only->note) : QString();
        isOther || note != note_->toPlainText()) {
        note_->setPlainText(note);
        note_->document()->setModified(false);
    }
    class_->showClass(set.current() ? set.current()->classification.name : std::string());
    class_->setEnabled(set.current() != nullptr);
    name_->setEnabled(only != nullptr);
    note_->setEnabled(only != nullptr);
    facts_->setText(facts());
}

QString AnnotationDetails::facts() const {
    const AnnotationSet& set = layer_.set();
    if (set.selection().size() != 1)
        return set.current() ? tr("%L1 annotations are selected.").arg(set.selection().size())
                             : tr("To select a shape, click its line or double-click in it.");
    const Annotation& annotation = *set.current();
    const std::optional<double> mpp = layer_.mppOf(annotation);
    QStringList parts{kindText(annotation.roi), sizeText(annotation.roi, mpp)};
    if (annotation.roi.hasArea())
        parts << tr("perimeter %1").arg(lengthText(sizeOf(annotation.roi, mpp)));
    if (annotation.isLocked)
        parts << tr("locked");
    QStringList lines{parts.join(" · ")};
    for (const auto& [name, value] : annotation.measurements | std::views::take(8))
        lines << QString("%1: %2").arg(QString::fromStdString(name).left(60),
                                       QLocale().toString(value, 'g', 4));
    return lines.join('\n');
}

} // namespace stainscope
