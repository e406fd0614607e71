#pragma once

#include "ui/annotations/annotation_layer.h"

#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTimer>
#include <QWidget>

#include <string>

namespace stainscope {

class ClassBox;

/// The selected annotation's class, name, note and size. Typing is saved at every pause.
class AnnotationDetails : public QWidget {
    Q_OBJECT

public:
    explicit AnnotationDetails(AnnotationLayer& layer, QWidget* parent = nullptr);

    void editName();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showSelection();
    void saveTyping();
    [[nodiscard]] QString facts() const;

    AnnotationLayer& layer_;
    ClassBox* class_;
    QLineEdit* name_ = new QLineEdit;
    QPlainTextEdit* note_ = new QPlainTextEdit;
    QLabel* facts_;

    /// Whose texts the editors hold.
    std::string id_;
    QTimer pause_;
};

} // namespace stainscope
