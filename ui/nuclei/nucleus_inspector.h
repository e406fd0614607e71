#pragma once

#include "ui/document/document.h"

#include <QLabel>
#include <QWidget>

#include <memory>
#include <optional>

namespace stainscope {

class PatchScores;
class PatchStrip;

/// One nucleus of the shown case: its picture and scores, and its neighbours with theirs.
class NucleusInspector : public QWidget {
    Q_OBJECT

public:
    explicit NucleusInspector(Document& document, QWidget* parent = nullptr);

    /// Without a node it hides.
    void setNucleus(const std::shared_ptr<const Analysis>& analysis,
                    std::optional<std::size_t> node);

Q_SIGNALS:
    /// A picture was clicked, of an analysis that is not the document's.
    void chosen(std::size_t node);

private:
    void showNeighbours(const std::shared_ptr<const Analysis>& analysis, std::size_t node);

    QLabel* title_;
    PatchStrip* picture_;
    PatchScores* scores_;
    QLabel* heading_;
    QLabel* note_;
    PatchStrip* neighbours_;
};

} // namespace stainscope
