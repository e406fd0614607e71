#pragma once

#include "core/pipeline/setting_choices.h"
#include "core/pipeline/training_plan.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>
#include <QWidget>

#include <optional>

namespace stainscope {

/// The choices behind a run. The usual ones show, the rest unfold, and those that the architecture
/// does not have are hidden.
class OptionsForm : public QWidget {
    Q_OBJECT

public:
    /// A comparison has no one name or architecture, and a study no one size of neighbourhood.
    enum class Purpose { Training, Comparison, Study };

    explicit OptionsForm(Purpose purpose, QWidget* parent = nullptr);

    void setColumns(const std::vector<std::string>& names);
    void setModelName(const std::string& name);
    void setRequest(const TrainingRequest& request);

    /// For a comparison, the one that stands for those with the preset.
    [[nodiscard]] std::string architecture() const;
    [[nodiscard]] std::string presetName() const;
    /// Those that differ from the preset.
    [[nodiscard]] SettingChoices choices() const;
    /// These throw an Error for a value out of range.
    [[nodiscard]] TrainingRequest request() const;
    [[nodiscard]] std::vector<int> sizes() const;

Q_SIGNALS:
    void changed();

private:
    [[nodiscard]] nn::Settings preset() const;
    /// Empty if no model of nuclei takes part.
    [[nodiscard]] std::optional<nn::Settings> presetForNuclei() const;
    void offerArchitectures();
    void followArchitecture();
    void showSettings(const nn::Settings& settings);
    void addMoreOptions();
    void showRows();
    void addRow(const QString& label, QWidget* field, const char* name);

    const Purpose purpose_;
    QFormLayout* rows_ = new QFormLayout(this);
    QLineEdit* name_ = new QLineEdit;
    QComboBox* architecture_ = new QComboBox;
    QComboBox* form_ = new QComboBox;
    QCheckBox* gated_ = new QCheckBox;
    QComboBox* preset_ = new QComboBox;
    QSpinBox* context_ = new QSpinBox;
    QLineEdit* sizes_ = new QLineEdit;
    QComboBox* foldColumn_ = new QComboBox;
    QSpinBox* testFolds_ = new QSpinBox;
    QComboBox* groupColumn_ = new QComboBox;
    QToolButton* more_ = new QToolButton;
    QComboBox* edges_ = new QComboBox;
    QSpinBox* neighbours_ = new QSpinBox;
    QCheckBox* aligned_ = new QCheckBox;
    QSpinBox* nucleusSide_ = new QSpinBox;
    QDoubleSpinBox* nucleusMpp_ = new QDoubleSpinBox;
    QSpinBox* maxNuclei_ = new QSpinBox;
    QSpinBox* folds_ = new QSpinBox;
    QSpinBox* networks_ = new QSpinBox;
    QSpinBox* width_ = new QSpinBox;
    QSpinBox* epochs_ = new QSpinBox;
    QSpinBox* seed_ = new QSpinBox;
};

} // namespace stainscope
