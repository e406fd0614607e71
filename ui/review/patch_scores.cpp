#include "ui/review/patch_scores.h"

#include "core/pipeline/patch_facts.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <span>

namespace stainscope {

PatchScores::PatchScores(QWidget* parent) : QWidget(parent) {
    grid_->setContentsMargins({});
    grid_->setVerticalSpacing(2);
    grid_->setAlignment(Qt::AlignTop);
}

void PatchScores::setNode(const Explanation& explanation, std::size_t node) {
    QList<QStringList> rows{QStringList{QString(), tr("Score"), tr("Rank")}};
    const auto addRow = [&](const QString& name, std::span<const float> values) {
        if (values.empty())
            return;
        if (const auto rank = rankOf(values, node)) {
            rows << QStringList{name, QString::number(values[node], 'g', 3),
                                tr("%1/%2").arg(rank->place).arg(rank->among)};
        } else {
            rows << QStringList{name, QString(), tr("dropped")};
        }
    };
    for (int number = 1; const LayerExplanation& layer : explanation.layers)
        addRow(tr("Layer %1").arg(number++), layer.score);
    addRow(explanation.layers.empty() ? tr("Attention") : tr("All layers"), explanation.attention);
    if (explanation.ofNuclei && !explanation.attention.empty())
        rows << QStringList{tr("× an even share"),
                            QString::number(explanation.attention[node] *
                                                static_cast<double>(explanation.attention.size()),
                                            'f', 2),
                            QString()};
    addRow(tr("Contribution"), explanation.contribution);

    for (int row = 0; row < std::max<int>(std::ssize(rows), grid_->rowCount()); ++row) {
        for (int column = 0; column < 3; ++column) {
            if (!grid_->itemAtPosition(row, column)) {
                QLabel* cell = plainLabel({}, row * column == 0 ? TextRole::Faint : TextRole::Body);
                cell->setAlignment(column == 0 ? Qt::AlignLeft : Qt::AlignRight);
                grid_->addWidget(cell, row, column);
            }
            showText(static_cast<QLabel*>(grid_->itemAtPosition(row, column)->widget()),
                     row < std::ssize(rows) ? rows[row][column] : QString());
        }
    }
}

} // namespace stainscope
