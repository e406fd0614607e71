#include "ui/annotations/class_box.h"

#include "ui/annotations/annotation_edits.h"
#include "ui/widgets/dialogs.h"

#include <QColorDialog>
#include <QInputDialog>
#include <QWheelEvent>

#include <algorithm>
#include <ranges>

namespace stainscope {

ClassBox::ClassBox(AnnotationSet& set, QWidget* parent) : QComboBox(parent), set_(set) {
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(8);
    setMaxVisibleItems(20);
    setFocusPolicy(Qt::StrongFocus);
    connect(&set, &AnnotationSet::changed, this, &ClassBox::list);
    connect(this, &QComboBox::activated, this, &ClassBox::choose);
    list();
}

void ClassBox::list() {
    std::vector<AnnotationClass> classes = set_.classes();
    classes.resize(std::min<std::size_t>(classes.size(), mostClassesListed));
    if (!shown_.empty() && !std::ranges::contains(classes, shown_, &AnnotationClass::name))
        classes.push_back(classIn(set_, shown_));
    if (classes != listed_) {
        listed_ = std::move(classes);
        clear();
        addItem(tr("No class"));
        for (const auto& [name, colour] : listed_)
            addItem(colourSwatch(colour), QString::fromStdString(name));
        insertSeparator(count());
        addItems({tr("New class…"), tr("Change this class's colour…")});
    }
    const auto found = std::ranges::find(listed_, shown_, &AnnotationClass::name);
    setCurrentIndex(shown_.empty() ? 0 : 1 + static_cast<int>(found - listed_.begin()));
}

void ClassBox::showClass(const std::string& name) {
    shown_ = name;
    list();
}

void ClassBox::choose(int index) {
    if (index <= std::ssize(listed_)) {
        shown_ = index == 0 ? std::string() : listed_[index - 1].name;
        Q_EMIT chosen(std::string(shown_));
        return;
    }
    if (index == count() - 2)
        askForName();
    else if (!shown_.empty())
        askForColour();
    list();
}

void ClassBox::askForName() {
    auto* dialog = new QInputDialog(this);
    dialog->setWindowTitle(tr("New class"));
    dialog->setLabelText(tr("Name of the class:"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& text) {
        const std::string name = text.simplified().left(longestTypedName).toStdString();
        if (name.empty())
            return;
        set_.defineClass(classIn(set_, name));
        showClass(name);
        Q_EMIT chosen(name);
    });
    openDialog(dialog);
}

void ClassBox::askForColour() {
    auto* dialog = new QColorDialog(QColor(classIn(set_, shown_).colour), this);
    connect(dialog, &QColorDialog::colorSelected, this,
            [this, name = shown_](const QColor& colour) {
                set_.defineClass({name, colour.rgb() & 0xffffff});
            });
    openDialog(dialog);
}

void ClassBox::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

} // namespace stainscope
