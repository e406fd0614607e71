#pragma once

#include "core/nn/explanation.h"

#include <QGridLayout>
#include <QWidget>

namespace stainscope {

/// Each score of one patch or nucleus, with its rank in the case.
class PatchScores : public QWidget {
    Q_OBJECT

public:
    explicit PatchScores(QWidget* parent = nullptr);

    void setNode(const Explanation& explanation, std::size_t node);

private:
    QGridLayout* grid_ = new QGridLayout(this);
};

} // namespace stainscope
