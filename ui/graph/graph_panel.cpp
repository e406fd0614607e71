#include "ui/graph/graph_panel.h"

#include "core/pipeline/export/anonymised.h"
#include "core/pipeline/patch_facts.h"
#include "ui/charts/figure_actions.h"
#include "ui/graph/stack_window.h"
#include "ui/nuclei/neighbour_panel.h"
#include "ui/widgets/text.h"
#include "viz/graph/edge_colours.h"
#include "viz/graph/graph_figure.h"
#include "viz/graph/graph_overlay.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>
#include <QVBoxLayout>

namespace stainscope {

GraphPanel::GraphPanel(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), absence_(paragraph({}, TextRole::Faint)),
      controls_(new QWidget), onSlides_(new QCheckBox(tr("Show the graph over the slides"))),
      layer_(new QSlider(Qt::Horizontal)), fold_(new QComboBox),
      strongest_(new QSlider(Qt::Horizontal)), summary_(paragraph()), highlight_(new QPushButton) {
    auto* stack = new QPushButton(tr("Open the 3D stack"));
    auto* save = saveButton(figureActions(document.jobs(), this, "graph", [this] {
        const Anonymiser anonymiser(document_.project(), document_.exportNaming());
        return graphFigure(anonymised(document_.slides(), anonymiser), *document_.analysis(),
                           choice());
    }));
    save->setText(tr("Figure of all layers"));
    save->setAccessibleName(tr("Save or copy the figure of all layers"));
    save->setSizePolicy(stack->sizePolicy());
    connect(stack, &QPushButton::clicked, this, &GraphPanel::showStack);

    auto* column = new QVBoxLayout(controls_);
    column->setContentsMargins({});
    column->addWidget(onSlides_);
    column->addLayout(makeFilters());
    column->addWidget(summary_);
    column->addWidget(highlight_);
    column->addWidget(stack);
    column->addWidget(save);
    column->addWidget(paragraph(tr("Region edges join patches that touch, on one slide or on two "
                                   "aligned ones. Feature edges "
                                   "join patches that look alike. Each layer drops some patches, "
                                   "and their edges with them."),
                                TextRole::Faint));
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(absence_);
    layout->addWidget(controls_);
    layout->addWidget(new NeighbourPanel(document));
    layout->addStretch();

    connectControls();
    adoptAnalysis();
}

QFormLayout* GraphPanel::makeFilters() {
    layer_->setAccessibleName(tr("Layer"));
    layer_->setPageStep(1);
    layer_->setTickPosition(QSlider::TicksBelow);
    fold_->setAccessibleName(tr("Fold"));
    strongest_->setAccessibleName(tr("Share of the edges to show, strongest first"));
    strongest_->setRange(1, 100);
    strongest_->setValue(100);

    auto* types = new QVBoxLayout;
    for (const EdgeType type : edgeTypes) {
        QPixmap swatch(16, 4);
        swatch.fill(edgeColour(type));
        auto* box = types_[std::to_underlying(type)] = new QCheckBox(edgeTypeName(type));
        box->setIcon(swatch);
        box->setChecked(true);
        types->addWidget(box);
    }
    auto* form = new QFormLayout;
    form->addRow(tr("Layer"), layer_);
    form->addRow(tr("Fold"), fold_);
    form->addRow(tr("Edges"), types);
    form->addRow(tr("Strongest"), strongest_);
    return form;
}

void GraphPanel::connectControls() {
    connect(layer_, &QSlider::valueChanged, &document_, &Document::setLayer);
    connect(fold_, &QComboBox::currentIndexChanged, &document_, &Document::setFold);
    connect(highlight_, &QPushButton::clicked, this, [this] { document_.highlightStains({}); });
    connect(onSlides_, &QCheckBox::toggled, this, &GraphPanel::rebuild);
    connect(strongest_, &QSlider::valueChanged, this, &GraphPanel::rebuild);
    for (QCheckBox* type : types_)
        connect(type, &QCheckBox::toggled, this, &GraphPanel::rebuild);

    connect(&document_, &Document::analysisChanged, this, &GraphPanel::adoptAnalysis);
    connect(&document_, &Document::layerChanged, this, &GraphPanel::followDocument);
    connect(&document_, &Document::foldChanged, this, &GraphPanel::followDocument);
    connect(&document_, &Document::selectedNodeChanged, this, &GraphPanel::rebuild);
    connect(&document_, &Document::highlightedStainsChanged, this, [this] {
        if (document_.highlightedStains())
            onSlides_->setChecked(true);
        followDocument();
    });
}

void GraphPanel::adoptAnalysis() {
    const std::shared_ptr<const Analysis> analysis = document_.analysis();
    const std::size_t layers = analysis ? graphLayerCount(analysis->explanation) : 0;
    controls_->setVisible(layers > 0);
    absence_->setVisible(layers == 0 && !(analysis && hasNeighbourGraph(analysis->explanation)));
    absence_->setText(analysis ? tr("This model has no graph to show.")
                               : tr("Analyse the case to see its graph."));
    {
        const QSignalBlocker quietLayer(layer_);
        const QSignalBlocker quietFold(fold_);
        layer_->setRange(0, std::max(0, static_cast<int>(layers) - 1));
        fold_->clear();
        const std::size_t folds = analysis ? analysis->explanation.folds.size() : 0;
        for (std::size_t fold = 0; fold < folds; ++fold)
            fold_->addItem(tr("%1 of %2").arg(fold + 1).arg(folds));
    }
    // The last case's graph must not lie over this one's tissue, not even for a frame.
    publish({});
    followDocument();
}

void GraphPanel::followDocument() {
    const QSignalBlocker quietLayer(layer_);
    const QSignalBlocker quietFold(fold_);
    layer_->setValue(document_.layer());
    fold_->setCurrentIndex(document_.fold());
    const std::optional<StainPair> pair = document_.highlightedStains();
    highlight_->setVisible(pair.has_value());
    if (const auto analysis = document_.analysis(); analysis && pair) {
        const QStringList stains = toQStrings(analysis->explanation.stains);
        highlight_->setText(
            withoutMnemonic(tr("Stop highlighting %1 – %2")
                                .arg(stains.value(pair->first), stains.value(pair->second))));
    }
    rebuild();
}

GraphChoice GraphPanel::choice() const {
    return {.fold = static_cast<std::size_t>(document_.fold()),
            .layer = static_cast<std::size_t>(document_.layer()),
            .types = {types_[0]->isChecked(), types_[1]->isChecked(), types_[2]->isChecked()},
            .strongestShare = strongest_->value() / 100.0,
            .stains = document_.highlightedStains().transform(
                [](StainPair pair) { return std::pair(pair.first, pair.second); }),
            .node = document_.selectedNode()};
}

void GraphPanel::rebuild() {
    const std::shared_ptr<const Analysis> analysis = document_.analysis();
    const GraphChoice wanted = choice();
    const bool exists =
        analysis && wanted.layer < graphLayerCount(analysis->explanation, wanted.fold);
    if (!exists || (!onSlides_->isChecked() && !stack_)) {
        job_.cancel();
        publish({});
        return;
    }
    job_ = document_.jobs().start(
        Lane::Read, {}, this,
        [analysis, wanted](const Progress&) {
            return std::make_shared<ShownGraph>(showGraph(*analysis, wanted));
        },
        [this](const std::shared_ptr<const ShownGraph>& graph) { publish(graph); });
}

void GraphPanel::publish(const std::shared_ptr<const ShownGraph>& graph) {
    QString summary = graph ? graphSummary(*graph) : QString();
    if (graph && graph->choice.strongestShare < 1)
        summary = tr("%1. The strongest %2% have a β of at least %3 times an even share.")
                      .arg(summary)
                      .arg(graph->choice.strongestShare * 100)
                      .arg(graph->leastAttention, 0, 'g', 2);
    showText(summary_, summary);
    if (stack_)
        stack_->setGraph(graph);
    if (graph && onSlides_->isChecked())
        Q_EMIT overlaysChanged({std::make_shared<GraphOverlay>(graph)});
    else
        Q_EMIT overlaysChanged({});
}

void GraphPanel::showStack() {
    if (!stack_) {
        stack_ = new StackWindow(document_, this);
        rebuild();
    }
    stack_->show();
    stack_->raise();
    stack_->activateWindow();
}

} // namespace stainscope
