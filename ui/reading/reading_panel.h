#pragma once

#include "core/cohort/reading/reading.h"
#include "ui/document/document.h"

#include <QComboBox>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QWidget>

#include <functional>
#include <string>
#include <vector>

namespace stainscope {

class ReadingHistory;
class ScoreForm;

/// The reader's scores, diagnosis and comment on the shown case, and what has been committed on it.
class ReadingPanel : public QWidget {
    Q_OBJECT

public:
    explicit ReadingPanel(Document& document, QWidget* parent = nullptr);

    /// Gives the keyboard to the first item without a score, or else to the diagnosis.
    void goOnScoring();
    /// Asks for the diagnosis instead, if there is none.
    void commit();
    /// For this case and those that follow, unless they were begun on another.
    void chooseSheet(const QString& title);

Q_SIGNALS:
    void readerChangeRequested();
    void sheetChosen(const QString& title);
    void stainWanted(const std::string& stain);
    /// The keyboard may go back to the slides.
    void left();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOut();
    void wire();
    void change(std::function<void(Assessment&)> edit);
    void refresh();
    void refreshSheet(const Assessment& assessment);
    void refreshDiagnosis(const Assessment& assessment);
    [[nodiscard]] ReaderRecord record() const;
    [[nodiscard]] QString statusText(const ReaderRecord& own) const;

    Document& document_;
    QString preferredSheet_;
    /// Until the user chooses a sheet for this case, one that has scores comes first.
    bool followsScores_ = true;
    bool isRefreshing_ = false;

    QLabel* caseName_;
    QPushButton* reader_ = new QPushButton;
    QLabel* status_;
    QComboBox* sheets_ = new QComboBox;
    QLabel* sheetNote_;
    ScoreForm* form_;
    QComboBox* diagnosis_ = new QComboBox;
    QPlainTextEdit* comment_ = new QPlainTextEdit;
    QLabel* reminder_;
    QPushButton* commit_ = new QPushButton;
    QPushButton* discard_ = new QPushButton(tr("Discard"));
    ReadingHistory* history_;
};

} // namespace stainscope
