#pragma once

#include "core/pipeline/setting_choices.h"
#include "core/pipeline/training_plan.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>
#include <QWidget>

namespace stainscope {

/// The choices behind a run. The usual ones show, and the rest unfold.
class OptionsForm : public QWidget {
    Q_OBJECT

public:
    /// A comparison has no one name or architecture.
    enum class Purpose { Training, Comparison };

    explicit OptionsForm(Purpose purpose, QWidget* parent = nullptr);

    void setColumns(const std::vector<std::string>& names);
    void setModelName(const std::string& name);
    void setRequest(const TrainingRequest& request);

    [[nodiscard]] std::string presetName() const;
    /// Those that differ from the preset.
    [[nodiscard]] SettingChoices choices() const;
    /// Throws an Error for a value out of range.
    [[nodiscard]] TrainingRequest request() const;

Q_SIGNALS:
    void changed();

private:
    [[nodiscard]] nn::Settings preset() const;
    void offerPresets();
    void showSettings(const nn::Settings& settings);
    void addMoreOptions(QFormLayout& form);
    static void addRow(QFormLayout& form, const QString& label, QWidget* field, const char* name);

    const Purpose purpose_;
    QLineEdit* name_ = new QLineEdit;
    QComboBox* architecture_ = new QComboBox;
    QComboBox* preset_ = new QComboBox;
    QComboBox* foldColumn_ = new QComboBox;
    QComboBox* groupColumn_ = new QComboBox;
    QSpinBox* folds_ = new QSpinBox;
    QSpinBox* networks_ = new QSpinBox;
    QComboBox* edges_ = new QComboBox;
    QSpinBox* neighbours_ = new QSpinBox;
    QCheckBox* aligned_ = new QCheckBox;
    QSpinBox* width_ = new QSpinBox;
    QSpinBox* epochs_ = new QSpinBox;
    QSpinBox* seed_ = new QSpinBox;
};

} // namespace stainscope
