#pragma once

#include "ui/review/patch_strip.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QWidget>

namespace stainscope {

/// All that is known about the selected patch.
class PatchInspector : public QWidget {
    Q_OBJECT

public:
    explicit PatchInspector(Document& document, QWidget* parent = nullptr);

private:
    QWidget* makeGraphPart();
    void listFoldsAndLayers();
    void showPatch();
    void showScores(const Explanation& explanation, std::size_t node);
    void showNeighbours();
    void findSimilar();

    Document& document_;
    QLabel* hint_;
    QWidget* details_ = new QWidget;
    QLabel* title_;
    PatchStrip* picture_;
    QGridLayout* scores_ = new QGridLayout;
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
