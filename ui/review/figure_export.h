#pragma once

#include "ui/document/document.h"
#include "ui/document/preferences.h"
#include "viz/figures/figure.h"
#include "viz/view/scene.h"

#include <QObject>
#include <QWidget>

#include <functional>

namespace stainscope {

/// The view as a figure, with the verdict above it. Neither the figure nor the name that is
/// suggested for it tells the patient or a file.
class FigureExport : public QObject {
    Q_OBJECT

public:
    FigureExport(Document& document, Preferences& preferences, QWidget* window);

    void askToSave(const Scene& scene);
    void copyToClipboard(const Scene& scene);

Q_SIGNALS:
    void finished(const QString& news);

private:
    [[nodiscard]] std::function<Figure(const Progress&)> figureOf(const Scene& scene) const;

    Document& document_;
    Preferences& preferences_;
    QWidget* window_;
};

} // namespace stainscope
