#include "ui/review/patch_inspector.h"

#include "core/pipeline/patch_facts.h"
#include "ui/nuclei/nucleus_inspector.h"
#include "ui/review/patch_scores.h"
#include "ui/widgets/text.h"
#include "viz/graph/edge_colours.h"

#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {

namespace {

constexpr std::size_t similarCount = 24;

} // namespace

PatchInspector::PatchInspector(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), hint_(paragraph({}, TextRole::Faint)),
      nucleus_(new NucleusInspector(document)), title_(paragraph({}, TextRole::Heading)),
      picture_(new PatchStrip(document, tr("Selected patch"), 100, PatchStrip::Flow::Wrapping)),
      scores_(new PatchScores),
      otherStains_(new PatchStrip(document, tr("Other stains"), 68, PatchStrip::Flow::Wrapping)),
      otherStainsHeading_(plainLabel(tr("The same place in the other stains"), TextRole::Heading)),
      fate_(paragraph({}, TextRole::Faint)),
      neighbours_(new PatchStrip(document, tr("Neighbours"), 54, PatchStrip::Flow::Wrapping)),
      graphPart_(makeGraphPart()), findSimilar_(new QPushButton(tr("Find similar patches"))),
      similar_(new PatchStrip(document, tr("Similar patches"), 56, PatchStrip::Flow::OneRow)) {
    title_->setObjectName("patchTitle");
    findSimilar_->setObjectName("findSimilar");
    picture_->setFixedWidth(110);
    picture_->setSelectionMode(QAbstractItemView::NoSelection);
    neighbours_->setSelectionMode(QAbstractItemView::NoSelection);
    auto* top = new QHBoxLayout;
    top->addWidget(picture_, 0, Qt::AlignTop);
    top->addWidget(scores_, 1);

    auto* details = new QVBoxLayout(details_);
    details->setContentsMargins({});
    details->addWidget(title_);
    details->addLayout(top);
    for (QWidget* part : std::initializer_list<QWidget*>{otherStainsHeading_, otherStains_,
                                                         findSimilar_, similar_, graphPart_})
        details->addWidget(part);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(hint_);
    layout->addWidget(nucleus_);
    layout->addWidget(details_);

    connect(findSimilar_, &QPushButton::clicked, this, &PatchInspector::findSimilar);
    connect(folds_, &QComboBox::activated, &document, &Document::setFold);
    connect(layers_, &QComboBox::activated, &document, &Document::setLayer);
    connect(&document, &Document::analysisChanged, this, &PatchInspector::listFoldsAndLayers);
    connect(&document, &Document::selectedNodeChanged, this, &PatchInspector::showPatch);
    connect(&document, &Document::foldChanged, this, &PatchInspector::showNeighbours);
    connect(&document, &Document::layerChanged, this, &PatchInspector::showNeighbours);
    listFoldsAndLayers();
}

void PatchInspector::addBelowScores(QWidget* part) {
    auto* details = static_cast<QVBoxLayout*>(details_->layout());
    details->insertWidget(details->indexOf(otherStainsHeading_), part);
}

QWidget* PatchInspector::makeGraphPart() {
    folds_->setAccessibleName(tr("Fold"));
    layers_->setAccessibleName(tr("Layer"));
    auto* heading = new QHBoxLayout;
    heading->addWidget(plainLabel(tr("Neighbours, by β"), TextRole::Heading), 1);
    heading->addWidget(folds_);
    heading->addWidget(layers_);

    auto* part = new QWidget;
    auto* layout = new QVBoxLayout(part);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->addLayout(heading);
    layout->addWidget(fate_);
    layout->addWidget(neighbours_);
    return part;
}

void PatchInspector::listFoldsAndLayers() {
    folds_->clear();
    layers_->clear();
    const auto analysis = document_.analysis();
    if (analysis && !analysis->explanation.ofNuclei && !analysis->explanation.folds.empty()) {
        const auto& folds = analysis->explanation.folds;
        for (std::size_t fold = 1; fold <= folds.size(); ++fold)
            folds_->addItem(tr("Fold %1").arg(fold));
        for (std::size_t layer = 1; layer <= folds.front().layers.size(); ++layer)
            layers_->addItem(tr("Layer %1").arg(layer));
    }
    graphPart_->setVisible(layers_->count() > 0);
    showHint();
    showPatch();
}

void PatchInspector::showHint() {
    if (!document_.analysis())
        hint_->setText(tr("Once the case is analysed, the reasons can be inspected here."));
    else if (document_.analysis()->explanation.ofNuclei)
        hint_->setText(tr("Click a nucleus on the tissue or in the gallery to see what the model "
                          "made of it."));
    else
        hint_->setText(tr("Click a patch on the tissue or in the gallery to see what the model "
                          "made of it."));
}

void PatchInspector::showPatch() {
    const auto node = document_.selectedNode();
    search_.cancel();
    // Stepping through the similar patches keeps them.
    if (!node || !similar_->shows(*node))
        similar_->setThumbnails({});
    hint_->setVisible(!node);
    const auto analysis = document_.analysis();
    const bool isNucleus = node && analysis->explanation.ofNuclei;
    nucleus_->setNucleus(analysis, isNucleus ? node : std::nullopt);
    details_->setVisible(node && !isNucleus);
    if (!node || isNucleus) {
        for (PatchStrip* strip : {picture_, otherStains_, neighbours_})
            strip->setThumbnails({});
        return;
    }

    const auto& slides = document_.slides().slides;
    const auto [slide, patch] = analysis->patches.placeOf(*node);
    const SlidePoint corner = analysis->patches.grids[slide].corners[patch];
    title_->setText(tr("Patch at %1, %2 px")
                        .arg(QString::number(qRound(corner.x)), QString::number(qRound(corner.y))));
    picture_->setThumbnails({{.node = *node}});

    std::vector<Thumbnail> places;
    bool doubtful = !slides[slide].alignment.doubt().empty();
    for (std::size_t other = 0; other < slides.size(); ++other) {
        if (other != slide && slides[other].slide) {
            places.push_back({.node = *node, .slide = other});
            doubtful = doubtful || !slides[other].alignment.doubt().empty();
        }
    }
    otherStainsHeading_->setVisible(!places.empty());
    otherStainsHeading_->setText(doubtful ? tr("Other stains, where alignment is doubtful")
                                          : tr("The same place in the other stains"));
    otherStains_->setThumbnails(std::move(places));
    scores_->setNode(analysis->explanation, *node);
    showNeighbours();
}

void PatchInspector::showNeighbours() {
    const auto node = document_.selectedNode();
    if (!node || layers_->count() == 0)
        return;
    folds_->setCurrentIndex(document_.fold());
    layers_->setCurrentIndex(document_.layer());
    const auto analysis = document_.analysis();
    const FoldExplanation& fold = analysis->explanation.folds.at(document_.fold());
    const auto dropped = droppingLayer(fold, *node);
    fate_->setText(dropped ? tr("This fold dropped the patch in layer %1.").arg(*dropped + 1)
                           : tr("This fold kept the patch through every layer."));

    std::vector<Thumbnail> thumbnails;
    for (const auto& [source, type, attention] :
         neighboursOf(analysis->explanation.edges, fold.layers.at(document_.layer()), *node)) {
        const QString kind = source == *node ? tr("Itself") : edgeTypeName(type);
        const QString beta = QString::number(attention, 'f', 3);
        thumbnails.push_back({.node = source,
                              .caption = kind + '\n' + beta,
                              .toolTip = tr("Edge: %1, β = %2").arg(kind, beta),
                              .frame = source == *node ? QColor() : edgeColour(type)});
    }
    neighbours_->setThumbnails(std::move(thumbnails));
}

void PatchInspector::findSimilar() {
    search_ = document_.jobs().start(
        Lane::Quick, tr("Finding similar patches"), this,
        [project = document_.sharedProject(), runtime = document_.runtime(),
         id = document_.caseId(),
         node = document_.selectedNode().value()](const Progress& progress) {
            return similarPatches(Embedder(*project, runtime).embed(id, progress).features, node,
                                  similarCount);
        },
        [this](const std::vector<std::size_t>& nodes) {
            std::vector<Thumbnail> thumbnails;
            for (const std::size_t node : nodes)
                thumbnails.push_back({.node = node});
            similar_->setThumbnails(std::move(thumbnails));
        });
}

} // namespace stainscope
