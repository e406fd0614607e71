#pragma once

#include "ui/annotations/annotation_set.h"

#include <QComboBox>

#include <string>
#include <vector>

namespace stainscope {

/// Chooses one of the set's classes, or none. Its last entries make a class and recolour one.
class ClassBox : public QComboBox {
    Q_OBJECT

public:
    explicit ClassBox(AnnotationSet& set, QWidget* parent = nullptr);

    /// Empty for no class.
    void showClass(const std::string& name);

Q_SIGNALS:
    /// By the user.
    void chosen(const std::string& name);

protected:
    /// Scrolling the panel must not reclassify anything.
    void wheelEvent(QWheelEvent* event) override;

private:
    void list();
    void choose(int index);
    void askForName();
    void askForColour();

    AnnotationSet& set_;
    std::vector<AnnotationClass> listed_;
    std::string shown_;
};

} // namespace stainscope
