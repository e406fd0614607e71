#pragma once

#include "core/pipeline/neighbourhood_study.h"
#include "ui/document/document.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>
#include <QWidget>

#include <memory>

namespace stainscope {

/// The attention maps of one of a study's test cases, side by side.
class StudyMapsView : public QWidget {
    Q_OBJECT

public:
    explicit StudyMapsView(Document& document, QWidget* parent = nullptr);

    /// Keeps the chosen case, if the study has it.
    void setStudy(NeighbourhoodStudy study);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void draw();

    Document& document_;
    QComboBox* cases_ = new QComboBox;
    QCheckBox* dimmed_;
    QToolButton* save_ = nullptr;
    QLabel* picture_;
    QScrollArea* scroller_ = new QScrollArea;

    NeighbourhoodStudy study_;
    /// Those in the picture.
    std::shared_ptr<const StudyMaps> maps_;
    bool isStale_ = false;
    LatestJob drawing_;
};

} // namespace stainscope
