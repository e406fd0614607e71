#pragma once

#include "viz/figures/figure.h"

#include <QObject>
#include <QString>

#include <string>
#include <vector>

namespace stainscope {

class Document;

/// The views that the user has collected for one figure, from any cases and projects.
class FigureTray : public QObject {
    Q_OBJECT

public:
    struct Panel {
        /// For the list, and never drawn.
        QString name;
        Figure figure;
        std::string caseId;
        bool hasRealIds = false;
        bool mayShowVerdict = false;
        bool mayShowCohort = false;
    };

    FigureTray(Document& document, QObject* parent);

    [[nodiscard]] const std::vector<Panel>& panels() const { return panels_; }
    /// Why the panel is left out just now. Empty if it is not.
    [[nodiscard]] QString reasonToWithhold(const Panel& panel) const;
    /// Of the panels that are not left out.
    [[nodiscard]] std::vector<Figure> figures() const;

    void add(const QString& name, Figure figure);
    void swap(std::size_t first, std::size_t second);
    void remove(std::size_t index);

Q_SIGNALS:
    void changed();
    void added();

private:
    Document& document_;
    std::vector<Panel> panels_;
};

} // namespace stainscope
