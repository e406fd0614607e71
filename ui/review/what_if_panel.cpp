#include "ui/review/what_if_panel.h"

#include "ui/widgets/text.h"

#include <QVBoxLayout>

#include <algorithm>
#include <set>
#include <utility>

namespace stainscope {

WhatIfPanel::WhatIfPanel(Document& document, AnalysisRunner& runner, QWidget* parent)
    : QWidget(parent), document_(document), runner_(runner),
      tryEach_(new QPushButton(tr("Leave out each in turn"))),
      clearRegion_(new QPushButton(tr("Put it back"))), answer_(paragraph({}, TextRole::Title)),
      detail_(paragraph({}, TextRole::Faint)) {
    answer_->setObjectName("whatIfAnswer");
    detail_->setObjectName("whatIfDetail");
    tryEach_->setObjectName("tryEachStain");
    auto* draw = new QPushButton(tr("Draw a region"));
    auto* region = new QHBoxLayout;
    region->addWidget(draw);
    region->addWidget(clearRegion_);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plainLabel(tr("Leave out stains"), TextRole::Heading));
    layout->addLayout(stainGrid_);
    layout->addWidget(tryEach_);
    layout->addSpacing(8);
    layout->addWidget(plainLabel(tr("Leave out a region, in every stain"), TextRole::Heading));
    layout->addLayout(region);
    layout->addSpacing(8);
    layout->addWidget(plainLabel(tr("The verdict would be"), TextRole::Heading));
    layout->addWidget(answer_);
    layout->addWidget(detail_);

    connect(draw, &QPushButton::clicked, this, &WhatIfPanel::drawRegionRequested);
    connect(clearRegion_, &QPushButton::clicked, this, [this] {
        leaveOutRegion({});
        Q_EMIT regionCleared();
    });
    connect(tryEach_, &QPushButton::clicked, this, &WhatIfPanel::tryEachStain);
    connect(&document, &Document::analysisChanged, this, &WhatIfPanel::listStains);
    listStains();
}

void WhatIfPanel::listStains() {
    trying_.cancel();
    for (const auto [leftOut, effect] : std::exchange(stains_, {})) {
        delete leftOut;
        delete effect;
    }
    const auto analysis = document_.analysis();
    if (analysis) {
        for (int row = 0; const QString& stain : toQStrings(analysis->explanation.stains)) {
            const StainRow added{new QCheckBox(withoutMnemonic(stain)), plainLabel()};
            stainGrid_->addWidget(added.leftOut, row, 0);
            stainGrid_->addWidget(added.effect, row++, 1, Qt::AlignRight);
            connect(added.leftOut, &QCheckBox::toggled, this, &WhatIfPanel::ask);
            stains_.push_back(added);
        }
    }
    setEnabled(analysis != nullptr);
    tryEach_->setEnabled(stains_.size() > 1);
    leaveOutRegion({});
    Q_EMIT regionCleared();
}

void WhatIfPanel::leaveOutRegion(std::vector<std::size_t> nodes) {
    regionNodes_ = std::move(nodes);
    clearRegion_->setEnabled(!regionNodes_.empty());
    ask();
}

std::vector<std::size_t> WhatIfPanel::nodesOfStain(std::size_t stain) const {
    const auto& nodeStain = document_.analysis()->explanation.nodeStain;
    std::vector<std::size_t> nodes;
    for (std::size_t node = 0; node < nodeStain.size(); ++node) {
        if (std::cmp_equal(nodeStain[node], stain))
            nodes.push_back(node);
    }
    return nodes;
}

QString WhatIfPanel::changeText(const std::vector<float>& probabilities) const {
    const Explanation& whole = document_.analysis()->explanation;
    const int predicted = whole.predictedClass;
    return tr("%1 %2 → %3")
        .arg(QString::fromStdString(whole.classes.at(predicted)),
             probabilityText(whole.probabilities.at(predicted)),
             probabilityText(probabilities.at(predicted)));
}

void WhatIfPanel::ask() {
    asking_.cancel();
    showText(answer_, {});
    std::set<std::size_t> leftOut(regionNodes_.begin(), regionNodes_.end());
    for (std::size_t stain = 0; stain < stains_.size(); ++stain) {
        if (stains_[stain].leftOut->isChecked()) {
            const auto nodes = nodesOfStain(stain);
            leftOut.insert(nodes.begin(), nodes.end());
        }
    }
    if (leftOut.empty()) {
        detail_->setText(document_.analysis() ? tr("Tick a stain or draw a region to find out.")
                                              : tr("The case has to be analysed first."));
        return;
    }
    const std::size_t total = document_.analysis()->patches.nodeCount();
    if (leftOut.size() == total) {
        detail_->setText(tr("That leaves no tissue to judge."));
        return;
    }

    detail_->setText(tr("Working it out…"));
    const auto show = [this, count = leftOut.size(), total](const auto& results) {
        const std::vector<float>& probabilities = results.front();
        const auto best = std::ranges::max_element(probabilities);
        const auto& classes = document_.analysis()->explanation.classes;
        showText(answer_, QString::fromStdString(classes.at(best - probabilities.begin())) + "  " +
                              probabilityText(*best));
        detail_->setText((document_.analysis()->explanation.ofNuclei
                              ? tr("Without %1 of %2 nuclei: %3")
                              : tr("Without %1 of %2 patches: %3"))
                             .arg(count)
                             .arg(total)
                             .arg(changeText(probabilities)));
    };
    asking_ = runner_.whatIf({std::vector(leftOut.begin(), leftOut.end())}, this, show,
                             [this](const QString& message) { detail_->setText(message); });
    connect(asking_.get(), &Job::ended, this, [this, job = asking_.get()] {
        if (job == asking_.get() && job->isCancelled() && detail_->text() == tr("Working it out…"))
            detail_->setText(tr("Cancelled."));
    });
}

void WhatIfPanel::tryEachStain() {
    AnalysisRunner::NodeSets sets;
    for (std::size_t stain = 0; stain < stains_.size(); ++stain)
        sets.push_back(nodesOfStain(stain));
    trying_ = runner_.whatIf(std::move(sets), this,
                             [this](const AnalysisRunner::Probabilities& results) {
                                 for (std::size_t stain = 0; stain < stains_.size(); ++stain)
                                     stains_[stain].effect->setText(changeText(results.at(stain)));
                             },
                             {});
}

} // namespace stainscope
