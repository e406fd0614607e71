#pragma once

#include "ui/document/document.h"
#include "ui/project/slide_source.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTimer>

#include <optional>

namespace stainscope {

class CaseTable;
class EncoderPicker;
class MppEdit;

/// How slides became cases, their labels, the scale and the encoder. It shows what a change would
/// do before anything is saved.
class ProjectDialog : public QDialog {
    Q_OBJECT

public:
    ProjectDialog(Document& document, QWidget* parent);

    void askForLabels();
    void useLabels(const std::filesystem::path& table);
    void accept() override;

private:
    struct Changes;

    void addRows();
    [[nodiscard]] Changes changes() const;
    void preview();
    [[nodiscard]] QString scaleProblem() const;

    Document& document_;
    std::optional<SlideSource> source_;
    CaseTable* table_;
    QPlainTextEdit* notes_ = new QPlainTextEdit;
    QFormLayout* form_ = new QFormLayout;
    QLineEdit* pattern_ = new QLineEdit;
    QLineEdit* labels_ = new QLineEdit;
    QComboBox* labelColumn_ = new QComboBox;
    MppEdit* fallbackMpp_;
    MppEdit* patchMpp_;
    EncoderPicker* encoder_ = nullptr;
    QLabel* problem_;
    QDialogButtonBox* buttons_;
    QTimer typingPause_;
    LatestJob previewing_;
};

} // namespace stainscope
