#include "ui/training/options_form.h"

#include "core/pipeline/neighbourhood_study.h"
#include "ui/widgets/text.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace stainscope {
namespace {

/// Its forms are named after it, as in `gated-k-mil-siamese`.
constexpr std::string_view kMil = "k-mil";
constexpr std::string_view gatedPrefix = "gated-";

/// In the box of test sets.
constexpr int crossValidationIndex = 1;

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

bool has(const std::vector<nn::Choice>& choices, const std::string& name) {
    return std::ranges::contains(choices, name, &nn::Choice::name);
}

} // namespace

OptionsForm::OptionsForm(Purpose purpose, QWidget* parent) : QWidget(parent), purpose_(purpose) {
    offerArchitectures();
    context_->setRange(0, 255);
    context_->setToolTip(tr("How many other nuclei have a say in each one's weight"));
    testFolds_->setRange(2, maxFoldCount);
    groupColumn_->setToolTip(tr("Patients that share a value, such as a site, stay on one side of "
                                "every split."));
    rows_->setContentsMargins({});
    addRow(tr("&Name"), name_, "modelName");
    addRow(tr("&Architecture"), architecture_, "architecture");
    addRow(tr("&Form"), form_, "form");
    addRow(tr("Attention"), gated_, "gated");
    addRow(tr("&Preset"), preset_, "preset");
    addRow(tr("Neighbours (&J)"), context_, "context");
    addRow(tr("Neigh&bours"), sizes_, "sizes");
    addRow(tr("Test &on"), foldColumn_, "foldColumn");
    addRow(tr("Parts"), testFolds_, "testFolds");
    addRow(tr("&Keep together"), groupColumn_, "groupColumn");
    addMoreOptions();
    setColumns({});
    connect(architecture_, &QComboBox::currentIndexChanged, this, &OptionsForm::followArchitecture);
    connect(preset_, &QComboBox::currentIndexChanged, this, [this] { showSettings(preset()); });
    connect(foldColumn_, &QComboBox::currentIndexChanged, this, &OptionsForm::showRows);
    followArchitecture();
    setRequest({.settings = purpose == Purpose::Study
                                ? nn::presetSettings(std::string(kMil), presetName())
                                : nn::Settings()});

    for (QComboBox* box : findChildren<QComboBox*>()) {
        // Column names may be long.
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        connect(box, &QComboBox::currentIndexChanged, this, &OptionsForm::changed);
    }
    for (QSpinBox* box : findChildren<QSpinBox*>())
        connect(box, &QSpinBox::valueChanged, this, &OptionsForm::changed);
    connect(nucleusMpp_, &QDoubleSpinBox::valueChanged, this, &OptionsForm::changed);
    for (QLineEdit* edit : {name_, sizes_})
        connect(edit, &QLineEdit::textChanged, this, &OptionsForm::changed);
    for (QCheckBox* box : {aligned_, gated_})
        connect(box, &QCheckBox::toggled, this, &OptionsForm::changed);
}

void OptionsForm::addRow(const QString& label, QWidget* field, const char* name) {
    field->setObjectName(name);
    field->setAccessibleName(QString(label).remove('&'));
    rows_->addRow(label, field);
}

void OptionsForm::offerArchitectures() {
    bool ofNuclei = false;
    for (const nn::Choice& choice :
         purpose_ == Purpose::Study ? sweepableArchitectures() : nn::architectures()) {
        if (choice.name != kMil && choice.name.contains(kMil))
            continue;
        if (nn::usesNuclei(choice.name) && !std::exchange(ofNuclei, true))
            architecture_->insertSeparator(architecture_->count());
        offer(*architecture_, {{choice.name, choice.name == kMil ? "K-MIL" : choice.title}});
    }
    architecture_->setMaxVisibleItems(architecture_->count());
    form_->addItem(tr("Euclidean"), QString());
    form_->addItem(tr("Siamese"), "-siamese");
    form_->addItem(tr("Random"), "-random");
    form_->setToolTip(tr("Neighbours are the nearest nuclei, the same weighed by how alike they "
                         "look, or as a control any nuclei at all"));
    gated_->setText(tr("Gated"));
}

void OptionsForm::addMoreOptions() {
    // In the order of nn::EdgeChoice.
    edges_->addItems({tr("Feature and region"), tr("Feature only"), tr("Region only")});
    aligned_->setText(tr("Follow the alignment"));
    neighbours_->setRange(1, 256);
    nucleusSide_->setRange(11, 64);
    nucleusSide_->setSuffix(tr(" px"));
    nucleusMpp_->setRange(0.1, 4);
    nucleusMpp_->setSingleStep(0.05);
    nucleusMpp_->setSuffix(tr(" µm/px"));
    maxNuclei_->setRange(1, 500'000);
    maxNuclei_->setSingleStep(1000);
    folds_->setRange(2, maxFoldCount);
    networks_->setRange(0, maxFoldCount);
    networks_->setSpecialValueText(tr("One a fold"));
    width_->setRange(0, 1024);
    width_->setSingleStep(16);
    width_->setSpecialValueText(tr("To suit the cohort"));
    epochs_->setRange(1, 10'000);
    seed_->setRange(0, std::numeric_limits<int>::max());

    more_->setObjectName("moreOptions");
    more_->setText(tr("More options"));
    more_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    more_->setAutoRaise(true);
    more_->setCheckable(true);
    rows_->addRow(more_);
    addRow(tr("Edges"), edges_, "edges");
    addRow(tr("Neighbours (k)"), neighbours_, "neighbours");
    addRow(tr("Region edges"), aligned_, "aligned");
    addRow(tr("A nucleus's square"), nucleusSide_, "nucleusSide");
    addRow(tr("Its scale"), nucleusMpp_, "nucleusMpp");
    addRow(tr("Most nuclei a case"), maxNuclei_, "maxNuclei");
    addRow(tr("Validation folds"), folds_, "folds");
    addRow(tr("Networks a test set"), networks_, "networks");
    addRow(tr("Width"), width_, "width");
    addRow(tr("Most epochs"), epochs_, "epochs");
    addRow(tr("Seed"), seed_, "seed");
    connect(more_, &QToolButton::toggled, this, &OptionsForm::showRows);
}

void OptionsForm::showRows() {
    const auto show = [this](std::initializer_list<QWidget*> fields, bool isShown) {
        for (QWidget* field : fields)
            rows_->setRowVisible(field, isShown);
    };
    const bool isOpen = more_->isChecked();
    const bool isComparison = purpose_ == Purpose::Comparison;
    const bool isStudy = purpose_ == Purpose::Study;
    const bool isKMil = !isComparison && chosen(*architecture_) == kMil;
    const bool hasNuclei = presetForNuclei().has_value();
    const bool hasPatchGraph =
        !nn::usesNuclei(architecture()) && preset().graph.edges != nn::EdgeChoice::None;
    more_->setArrowType(isOpen ? Qt::DownArrow : Qt::RightArrow);
    show({name_}, purpose_ == Purpose::Training);
    show({architecture_}, !isComparison);
    show({form_, gated_}, isKMil);
    show({context_}, isComparison ? hasNuclei && isOpen : isKMil && !isStudy);
    show({sizes_}, isStudy);
    show({testFolds_}, foldColumn_->currentIndex() == crossValidationIndex);
    show({edges_, aligned_}, isOpen && hasPatchGraph);
    show({neighbours_}, isOpen && hasPatchGraph && !isStudy);
    show({nucleusSide_, nucleusMpp_, maxNuclei_}, isOpen && hasNuclei);
    show({folds_, networks_, width_, epochs_, seed_}, isOpen);
}

void OptionsForm::setColumns(const std::vector<std::string>& names) {
    const QSignalBlocker quiet(this);
    const auto refill = [&](QComboBox& box, const QStringList& others, const QString& each) {
        const std::string before = chosen(box);
        const int index = box.currentIndex();
        const QSignalBlocker quietBox(box);
        box.clear();
        box.addItems(others);
        for (const QString& name : toQStrings(names))
            box.addItem(each.arg(name), name);
        if (before.empty())
            box.setCurrentIndex(std::max(index, 0));
        else
            choose(box, before);
    };
    refill(*foldColumn_, {tr("A fifth of the patients"), tr("Each part in turn")},
           tr("Each value of “%1”"));
    refill(*groupColumn_, {tr("Each patient's slides")}, tr("Patients by “%1”"));
}

void OptionsForm::setModelName(const std::string& name) {
    name_->setText(QString::fromStdString(name));
}

void OptionsForm::setRequest(const TrainingRequest& request) {
    const QSignalBlocker quiet(this);
    setModelName(request.modelName);
    std::string architecture = request.settings.architecture;
    if (const std::size_t at = architecture.find(kMil); at != std::string::npos) {
        gated_->setChecked(architecture.starts_with(gatedPrefix));
        choose(*form_, architecture.substr(at + kMil.size()));
        architecture = kMil;
    }
    choose(*architecture_, architecture);
    choose(*preset_, request.settings.preset);
    if (request.foldColumn.empty())
        foldColumn_->setCurrentIndex(request.testFolds > 0 ? crossValidationIndex : 0);
    else
        choose(*foldColumn_, request.foldColumn);
    testFolds_->setValue(request.testFolds > 0 ? request.testFolds : 5);
    groupColumn_->setCurrentIndex(0);
    if (!request.groupColumn.empty())
        choose(*groupColumn_, request.groupColumn);
    folds_->setValue(request.foldCount);
    networks_->setValue(request.networksPerTestSet);
    seed_->setValue(static_cast<int>(request.settings.seed));
    showSettings(request.settings);
}

void OptionsForm::followArchitecture() {
    const std::string architecture = chosen(*architecture_);
    std::vector<nn::Choice> presets = nn::presets(architecture);
    if (purpose_ == Purpose::Comparison)
        for (const nn::Choice& choice : nn::presets(std::string(kMil)))
            if (!has(presets, choice.name))
                presets.push_back(choice);
    if (purpose_ == Purpose::Comparison || architecture != nn::Settings().architecture)
        std::erase_if(presets, [ablations = nn::ablations()](const nn::Choice& choice) {
            return has(ablations, choice.name);
        });
    const QSignalBlocker quiet(this);
    const QSignalBlocker quietPreset(preset_);
    const std::string before = presetName();
    preset_->clear();
    offer(*preset_, presets);
    choose(*preset_, before);
    sizes_->setText(QString::fromStdString(usualSizes(architecture)));
    sizes_->setToolTip(tr("The values of %1 to try, with commas between")
                           .arg(QString::fromStdString(sizeSymbol(preset()))));
    showSettings(preset());
}

void OptionsForm::showSettings(const nn::Settings& settings) {
    const bool hasGraph = settings.graph.edges != nn::EdgeChoice::None;
    edges_->setCurrentIndex(hasGraph ? std::to_underlying(settings.graph.edges) : 0);
    neighbours_->setValue(settings.graph.neighbours);
    aligned_->setChecked(settings.graph.aligned);
    aligned_->setEnabled(preset().graph.aligned);
    width_->setValue(settings.width);
    epochs_->setValue(settings.maxEpochs);
    if (const auto nuclei = nn::usesNuclei(settings.architecture) ? settings : presetForNuclei()) {
        context_->setValue(neighbourhoodSize(*nuclei));
        nucleusSide_->setValue(nuclei->nuclei.side);
        nucleusMpp_->setValue(nuclei->nuclei.mpp);
        maxNuclei_->setValue(nuclei->nuclei.maxPerCase);
    }
    showRows();
}

std::string OptionsForm::architecture() const {
    std::string name = chosen(*architecture_);
    if (purpose_ == Purpose::Comparison)
        return has(nn::presets(name), presetName()) ? name : std::string(kMil);
    if (name != kMil)
        return name;
    return std::string(gated_->isChecked() ? gatedPrefix : "") + name + chosen(*form_);
}

std::string OptionsForm::presetName() const {
    return chosen(*preset_);
}

nn::Settings OptionsForm::preset() const {
    return nn::presetSettings(architecture(), presetName());
}

std::optional<nn::Settings> OptionsForm::presetForNuclei() const {
    if (nn::usesNuclei(architecture()))
        return preset();
    if (purpose_ == Purpose::Comparison && has(nn::presets(std::string(kMil)), presetName()))
        return nn::presetSettings(std::string(kMil), presetName());
    return std::nullopt;
}

SettingChoices OptionsForm::choices() const {
    const nn::Settings usual = preset();
    SettingChoices choices{.width = unless(width_->value(), usual.width),
                           .maxEpochs = unless(epochs_->value(), usual.maxEpochs),
                           .seed = static_cast<std::uint64_t>(seed_->value())};
    if (!nn::usesNuclei(usual.architecture)) {
        choices.neighbours = unless(neighbours_->value(), usual.graph.neighbours);
        choices.edges =
            unless(static_cast<nn::EdgeChoice>(edges_->currentIndex()), usual.graph.edges);
        choices.unaligned = usual.graph.aligned && !aligned_->isChecked();
    }
    if (const auto nuclei = presetForNuclei()) {
        // Or else a comparison's k would also be K-MIL's.
        choices.context = choices.neighbours
                              ? context_->value()
                              : unless(context_->value(), neighbourhoodSize(*nuclei));
        choices.nucleusSide = unless(nucleusSide_->value(), nuclei->nuclei.side);
        choices.nucleusMpp = unless(nucleusMpp_->value(), nuclei->nuclei.mpp);
        choices.maxNuclei = unless(maxNuclei_->value(), nuclei->nuclei.maxPerCase);
    }
    return choices;
}

TrainingRequest OptionsForm::request() const {
    const bool crossValidates = foldColumn_->currentIndex() == crossValidationIndex;
    return {.modelName = name_->text().trimmed().toStdString(),
            .settings = chooseSettings(architecture(), presetName(), choices()),
            .foldColumn = chosen(*foldColumn_),
            .groupColumn = chosen(*groupColumn_),
            .foldCount = folds_->value(),
            .networksPerTestSet = networks_->value(),
            .testFolds = crossValidates ? testFolds_->value() : 0};
}

std::vector<int> OptionsForm::sizes() const {
    return parseSizes(sizes_->text().toStdString());
}

} // namespace stainscope
