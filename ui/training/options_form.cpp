#include "ui/training/options_form.h"

#include "ui/widgets/text.h"

#include <QToolButton>

#include <algorithm>
#include <limits>
#include <utility>

namespace stainscope {
namespace {

void offer(QComboBox& box, const std::vector<nn::Choice>& choices) {
    for (const auto& [name, title] : choices)
        box.addItem(QString::fromStdString(title), QString::fromStdString(name));
}

std::string chosen(const QComboBox& box) {
    return box.currentData().toString().toStdString();
}

void choose(QComboBox& box, const std::string& name) {
    box.setCurrentIndex(std::max(0, box.findData(QString::fromStdString(name))));
}

template <class Value>
std::optional<Value> unless(Value value, Value usual) {
    return value == usual ? std::nullopt : std::optional(value);
}

} // namespace

OptionsForm::OptionsForm(Purpose purpose, QWidget* parent) : QWidget(parent), purpose_(purpose) {
    offer(*architecture_, nn::architectures());
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    addRow(*form, tr("&Name"), name_, "modelName");
    addRow(*form, tr("&Architecture"), architecture_, "architecture");
    addRow(*form, tr("&Preset"), preset_, "preset");
    addRow(*form, tr("Test &on"), foldColumn_, "foldColumn");
    addRow(*form, tr("&Keep together"), groupColumn_, "groupColumn");
    groupColumn_->setToolTip(tr("Patients that share a value, such as a site, stay on one side of "
                                "every split."));
    form->setRowVisible(name_, purpose == Purpose::Training);
    form->setRowVisible(architecture_, purpose == Purpose::Training);
    addMoreOptions(*form);
    setColumns({});
    connect(architecture_, &QComboBox::currentIndexChanged, this, &OptionsForm::offerPresets);
    connect(preset_, &QComboBox::currentIndexChanged, this, [this] { showSettings(preset()); });
    offerPresets();
    setRequest({});

    for (QComboBox* box : findChildren<QComboBox*>()) {
        // Column names may be long.
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        connect(box, &QComboBox::currentIndexChanged, this, &OptionsForm::changed);
    }
    for (QSpinBox* box : findChildren<QSpinBox*>())
        connect(box, &QSpinBox::valueChanged, this, &OptionsForm::changed);
    connect(name_, &QLineEdit::textChanged, this, &OptionsForm::changed);
    connect(aligned_, &QCheckBox::toggled, this, &OptionsForm::changed);
}

void OptionsForm::addRow(QFormLayout& form, const QString& label, QWidget* field,
                         const char* name) {
    field->setObjectName(name);
    field->setAccessibleName(QString(label).remove('&'));
    form.addRow(label, field);
}

void OptionsForm::addMoreOptions(QFormLayout& form) {
    // In the order of nn::EdgeChoice.
    edges_->addItems({tr("Feature and region"), tr("Feature only"), tr("Region only")});
    aligned_->setText(tr("Follow the alignment"));
    neighbours_->setRange(1, 256);
    folds_->setRange(2, maxFoldCount);
    networks_->setRange(0, maxFoldCount);
    networks_->setSpecialValueText(tr("One a fold"));
    width_->setRange(0, 1024);
    width_->setSingleStep(16);
    width_->setSpecialValueText(tr("To suit the cohort"));
    epochs_->setRange(1, 10'000);
    seed_->setRange(0, std::numeric_limits<int>::max());

    auto* more = new QToolButton;
    more->setObjectName("moreOptions");
    more->setText(tr("More options"));
    more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    more->setAutoRaise(true);
    more->setCheckable(true);
    form.addRow(more);
    const int firstRow = form.rowCount();
    addRow(form, tr("Edges"), edges_, "edges");
    addRow(form, tr("Neighbours (k)"), neighbours_, "neighbours");
    addRow(form, tr("Region edges"), aligned_, "aligned");
    addRow(form, tr("Validation folds"), folds_, "folds");
    addRow(form, tr("Networks a test set"), networks_, "networks");
    addRow(form, tr("Width"), width_, "width");
    addRow(form, tr("Most epochs"), epochs_, "epochs");
    addRow(form, tr("Seed"), seed_, "seed");

    const auto unfold = [&form, more, firstRow](bool open) {
        more->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        for (int row = firstRow; row < form.rowCount(); ++row)
            form.setRowVisible(row, open);
    };
    connect(more, &QToolButton::toggled, this, unfold);
    unfold(false);
}

void OptionsForm::setColumns(const std::vector<std::string>& names) {
    const QSignalBlocker quiet(this);
    const auto refill = [&](QComboBox& box, const QString& none, const QString& each) {
        const std::string before = chosen(box);
        box.clear();
        box.addItem(none, QString());
        for (const QString& name : toQStrings(names))
            box.addItem(each.arg(name), name);
        choose(box, before);
    };
    refill(*foldColumn_, tr("A fifth of the patients"), tr("Each value of “%1”"));
    refill(*groupColumn_, tr("Each patient's slides"), tr("Patients by “%1”"));
}

void OptionsForm::setModelName(const std::string& name) {
    name_->setText(QString::fromStdString(name));
}

void OptionsForm::setRequest(const TrainingRequest& request) {
    const QSignalBlocker quiet(this);
    setModelName(request.modelName);
    choose(*architecture_, request.settings.architecture);
    choose(*preset_, request.settings.preset);
    choose(*foldColumn_, request.foldColumn);
    choose(*groupColumn_, request.groupColumn);
    folds_->setValue(request.foldCount);
    networks_->setValue(request.networksPerTestSet);
    seed_->setValue(static_cast<int>(request.settings.seed));
    showSettings(request.settings);
}

void OptionsForm::offerPresets() {
    std::vector<nn::Choice> presets = nn::presets();
    if (purpose_ == Purpose::Comparison || chosen(*architecture_) != nn::Settings().architecture)
        std::erase_if(presets, [ablations = nn::ablations()](const nn::Choice& choice) {
            return std::ranges::contains(ablations, choice.name, &nn::Choice::name);
        });
    const QSignalBlocker quiet(preset_);
    const std::string before = presetName();
    preset_->clear();
    offer(*preset_, presets);
    choose(*preset_, before);
    showSettings(preset());
}

void OptionsForm::showSettings(const nn::Settings& settings) {
    const bool hasGraph = settings.graph.edges != nn::EdgeChoice::None;
    edges_->setCurrentIndex(hasGraph ? std::to_underlying(settings.graph.edges) : 0);
    edges_->setEnabled(hasGraph);
    neighbours_->setEnabled(hasGraph);
    neighbours_->setValue(settings.graph.neighbours);
    aligned_->setChecked(settings.graph.aligned);
    aligned_->setEnabled(hasGraph && preset().graph.aligned);
    width_->setValue(settings.width);
    epochs_->setValue(settings.maxEpochs);
}

std::string OptionsForm::presetName() const {
    return chosen(*preset_);
}

nn::Settings OptionsForm::preset() const {
    return nn::presetSettings(chosen(*architecture_), chosen(*preset_));
}

SettingChoices OptionsForm::choices() const {
    const nn::Settings usual = preset();
    return {.width = unless(width_->value(), usual.width),
            .maxEpochs = unless(epochs_->value(), usual.maxEpochs),
            .neighbours = unless(neighbours_->value(), usual.graph.neighbours),
            .edges = unless(static_cast<nn::EdgeChoice>(edges_->currentIndex()), usual.graph.edges),
            .unaligned = usual.graph.aligned && !aligned_->isChecked(),
            .seed = static_cast<std::uint64_t>(seed_->value())};
}

TrainingRequest OptionsForm::request() const {
    return {.modelName = name_->text().trimmed().toStdString(),
            .settings = chooseSettings(chosen(*architecture_), chosen(*preset_), choices()),
            .foldColumn = chosen(*foldColumn_),
            .groupColumn = chosen(*groupColumn_),
            .foldCount = folds_->value(),
            .networksPerTestSet = networks_->value()};
}

} // namespace stainscope
