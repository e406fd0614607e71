#pragma once

#include "ui/review/patch_strip.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QWidget>

namespace stainscope {

class NucleusInspector;
class PatchScores;

/// All that is known about the selected patch or nucleus.
class PatchInspector : public QWidget {
    Q_OBJECT

public:
    explicit PatchInspector(Document& document, QWidget* parent = nullptr);

    /// It shows with a patch, and never with a nucleus.
    void addBelowScores(QWidget* part);

private:
    QWidget* makeGraphPart();
    void listFoldsAndLayers();
    void showPatch();
    void showHint();
    void showNeighbours();
    void findSimilar();

    Document& document_;
    QLabel* hint_;
    NucleusInspector* nucleus_;
    QWidget* details_ = new QWidget;
    QLabel* title_;
    PatchStrip* picture_;
    PatchScores* scores_;
    PatchStrip* otherStains_;
    QLabel* otherStainsHeading_;
    QComboBox* folds_ = new QComboBox;
    QComboBox* layers_ = new QComboBox;
    QLabel* fate_;
    PatchStrip* neighbours_;
    QWidget* graphPart_;
    QPushButton* findSimilar_;
    PatchStrip* similar_;
    LatestJob search_;
};

} // namespace stainscope
