#include "ui/annotations/annotation_edits.h"

#include "core/cohort/annotations/untangle.h"
#include "ui/widgets/text.h"

#include <QMenu>
#include <QPainter>
#include <QPixmap>

#include <algorithm>
#include <ranges>
#include <utility>

namespace stainscope {

void editAnnotations(AnnotationSet& set, const std::vector<std::string>& ids,
                     const QString& undoText, const std::function<void(Annotation&)>& edit) {
    AnnotationChange change;
    for (const std::string& id : ids) {
        const Annotation* old = set.find(id);
        if (!old)
            continue;
        Annotation edited = *old;
        edit(edited);
        if (edited == *old)
            continue;
        edited.isProposed = false;
        change.put.push_back(std::move(edited));
    }
    set.apply(std::move(change), undoText);
}

void reshape(Annotation& annotation, Roi roi) {
    annotation.roi = untangled(std::move(roi));
    annotation.measurements.clear();
}

void deleteSelection(AnnotationSet& set) {
    const std::size_t count = set.selection().size();
    set.apply({.removed = set.selection()},
              count == 1 ? AnnotationSet::tr("Delete annotation")
                         : AnnotationSet::tr("Delete %L1 annotations").arg(count));
}

void classifySelection(AnnotationSet& set, const std::string& className) {
    const AnnotationClass chosen = classIn(set, className);
    editAnnotations(set, set.selection(), AnnotationSet::tr("Set class"),
                    [&](Annotation& annotation) { annotation.classification = chosen; });
}

void toggleSelectionLock(AnnotationSet& set) {
    const bool areLocked = std::ranges::all_of(
        set.selection(), [&](const std::string& id) { return set.find(id)->isLocked; });
    editAnnotations(set, set.selection(),
                    areLocked ? AnnotationSet::tr("Unlock") : AnnotationSet::tr("Lock"),
                    [&](Annotation& annotation) { annotation.isLocked = !areLocked; });
}

void stepThroughAnnotations(AnnotationSet& set, int steps) {
    const std::ptrdiff_t count = std::ssize(set.all());
    if (count == 0)
        return;
    const std::ptrdiff_t from = set.current() ? set.current() - set.all().data()
                                : steps > 0   ? -1
                                              : 0;
    set.reveal(set.all()[((from + steps) % count + count) % count].id);
}

AnnotationClass classIn(const AnnotationSet& set, const std::string& name) {
    const std::vector<AnnotationClass> classes = set.classes();
    const auto known = std::ranges::find(classes, name, &AnnotationClass::name);
    return known == classes.end() ? classNamed(name) : *known;
}

void addClassActions(QMenu& menu, AnnotationSet& set) {
    menu.addAction(AnnotationSet::tr("No class"), &set, [&set] { classifySelection(set, {}); });
    for (const auto& [name, colour] : set.classes() | std::views::take(mostClassesListed))
        menu.addAction(colourSwatch(colour), withoutMnemonic(QString::fromStdString(name)), &set,
                       [&set, name] { classifySelection(set, name); });
}

QIcon colourSwatch(std::uint32_t colour) {
    QPixmap swatch(32, 32);
    swatch.fill(Qt::transparent);
    QPainter painter(&swatch);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(128, 128, 128), 2));
    painter.setBrush(QColor(colour));
    painter.drawRoundedRect(5, 5, 22, 22, 5, 5);
    painter.end();
    // Otherwise a selected row tints it.
    QIcon icon(swatch);
    icon.addPixmap(swatch, QIcon::Selected);
    return icon;
}

} // namespace stainscope
