#include "ui/reading/reading_panel.h"

#include "ui/document/reading_desk.h"
#include "ui/reading/reading_history.h"
#include "ui/reading/score_form.h"
#include "ui/reading/score_row.h"
#include "ui/widgets/text.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {

namespace {

/// Leaves the box alone if it has them already, so that nothing is lost while the user types.
void offer(QComboBox& box, QStringList texts) {
    texts.removeDuplicates();
    QStringList offered;
    for (int index = 0; index < box.count(); ++index)
        offered << box.itemText(index);
    if (offered == texts)
        return;
    box.clear();
    box.addItems(texts);
    box.setCurrentIndex(-1);
}

} // namespace

ReadingPanel::ReadingPanel(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), caseName_(paragraph({}, TextRole::Heading)),
      status_(paragraph({}, TextRole::Faint)), sheetNote_(paragraph({}, TextRole::Warning)),
      form_(new ScoreForm), reminder_(paragraph({}, TextRole::Warning)),
      history_(new ReadingHistory) {
    reader_->setToolTip(tr("Who is reading. Click to change."));
    reader_->setMaximumWidth(170);
    status_->setObjectName("readingStatus");
    sheets_->setObjectName("scoreSheet");
    sheets_->setAccessibleName(tr("Score sheet"));
    diagnosis_->setObjectName("diagnosis");
    diagnosis_->setAccessibleName(tr("Diagnosis"));
    diagnosis_->setEditable(true);
    diagnosis_->setInsertPolicy(QComboBox::NoInsert);
    diagnosis_->lineEdit()->setPlaceholderText(tr("Diagnosis"));
    for (QComboBox* box : {sheets_, diagnosis_})
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    comment_->setObjectName("comment");
    comment_->setAccessibleName(tr("Comment"));
    comment_->setPlaceholderText(tr("Comment"));
    comment_->setTabChangesFocus(true);
    comment_->setFixedHeight(fontMetrics().height() * 3 + 14);
    commit_->setObjectName("commit");
    commit_->setProperty("primary", true);
    discard_->setObjectName("discardAmendment");
    discard_->setToolTip(tr("Go back to the reading as you committed it"));
    layOut();
    wire();
    refresh();
}

void ReadingPanel::layOut() {
    auto* top = new QHBoxLayout;
    top->addWidget(caseName_, 1);
    top->addWidget(reader_);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(commit_, 1);
    buttons->addWidget(discard_);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(top);
    for (QWidget* part : std::initializer_list<QWidget*>{sheets_, sheetNote_, form_, diagnosis_,
                                                         comment_, reminder_})
        layout->addWidget(part);
    layout->addLayout(buttons);
    layout->addWidget(status_);
    layout->addWidget(history_);
    layout->addStretch();
}

void ReadingPanel::wire() {
    connect(&document_.desk(), &ReadingDesk::changed, this, &ReadingPanel::refresh);
    for (const auto signal :
         {&Document::projectChanged, &Document::modelChanged, &Document::verdictsChanged})
        connect(&document_, signal, this, &ReadingPanel::refresh);
    connect(&document_, &Document::caseChanged, this, [this] {
        followsScores_ = true;
        refresh();
        // Undo must not bring another case's words.
        comment_->document()->clearUndoRedoStacks();
        // The next digit is meant for the new case's first item, not for where the last one ended.
        if (form_->isAncestorOf(window()->focusWidget()))
            goOnScoring();
    });

    connect(reader_, &QPushButton::clicked, this, &ReadingPanel::readerChangeRequested);
    connect(sheets_, &QComboBox::textActivated, this, [this](const QString& title) {
        followsScores_ = false;
        chooseSheet(title);
    });
    connect(form_, &ScoreForm::scored, this,
            [this](const std::string& item, std::optional<int> score) {
                change([sheet = form_->sheet(), item, score](Assessment& assessment) {
                    assessment.setScore(sheet, item, score);
                });
            });
    connect(form_, &ScoreForm::stainWanted, this, &ReadingPanel::stainWanted);
    connect(form_, &ScoreForm::finished, this,
            [this] { diagnosis_->setFocus(Qt::TabFocusReason); });
    connect(diagnosis_, &QComboBox::editTextChanged, this, [this](const QString& text) {
        change([text = text.toStdString()](Assessment& edited) { edited.diagnosis = text; });
    });
    connect(diagnosis_->lineEdit(), &QLineEdit::returnPressed, this,
            [this] { comment_->setFocus(Qt::TabFocusReason); });
    connect(comment_, &QPlainTextEdit::textChanged, this, [this] {
        change([text = comment_->toPlainText().toStdString()](Assessment& edited) {
            edited.comment = text;
        });
    });
    connect(commit_, &QPushButton::clicked, this, &ReadingPanel::commit);
    connect(discard_, &QPushButton::clicked, this, [this] {
        Q_EMIT left();
        change([last = record().readings.back().assessment](Assessment& edited) { edited = last; });
    });
}

ReaderRecord ReadingPanel::record() const {
    const ReaderRecord* own = document_.desk().ownRecord(document_.caseId());
    return own ? *own : ReaderRecord();
}

void ReadingPanel::change(std::function<void(Assessment&)> edit) {
    if (!isRefreshing_ && !document_.caseId().empty())
        document_.desk().changeDraft(document_.caseId(), std::move(edit));
}

void ReadingPanel::goOnScoring() {
    if (!form_->focusFirstUnscored())
        diagnosis_->setFocus(Qt::TabFocusReason);
}

void ReadingPanel::chooseSheet(const QString& title) {
    preferredSheet_ = title;
    refresh();
    Q_EMIT sheetChosen(title);
}

void ReadingPanel::commit() {
    if (!commit_->isEnabled())
        return;
    const QString typed = diagnosis_->currentText().trimmed();
    if (typed.isEmpty()) {
        showText(reminder_, tr("Give a diagnosis first."));
        diagnosis_->setFocus(Qt::OtherFocusReason);
        return;
    }
    Q_EMIT left();
    const int offered = diagnosis_->findText(typed, Qt::MatchFixedString);
    diagnosis_->setEditText(offered < 0 ? typed : diagnosis_->itemText(offered));
    if (record().draft)
        document_.desk().commit(document_.caseId());
}

void ReadingPanel::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape)
        Q_EMIT left();
    else
        QWidget::keyPressEvent(event);
}

void ReadingPanel::refresh() {
    const QScopedValueRollback refreshing(isRefreshing_, true);
    const ReadingDesk& desk = document_.desk();
    const ReaderRecord own = record();
    const Assessment assessment = own.current();
    const bool isRead = !own.readings.empty();
    setEnabled(!document_.caseId().empty());
    caseName_->setText(QString::fromStdString(document_.caseId()));
    const QString reader = QString::fromStdString(desk.reader());
    reader_->setText(withoutMnemonic(fontMetrics().elidedText(reader, Qt::ElideRight, 140)));
    reader_->setAccessibleName(tr("Reader: %1").arg(reader));

    refreshSheet(assessment);
    refreshDiagnosis(assessment);
    if (comment_->toPlainText().toStdString() != assessment.comment)
        comment_->setPlainText(QString::fromStdString(assessment.comment));

    const bool reveals = desk.hides(document_.caseId()) && !document_.chosenModelName().empty();
    commit_->setText(isRead    ? (own.draft ? tr("Commit the amendment") : tr("Committed"))
                     : reveals ? tr("Commit, and reveal the model")
                               : tr("Commit"));
    commit_->setEnabled((!isRead || own.draft) && !desk.isCommitting());
    discard_->setVisible(isRead && own.draft && !desk.isCommitting());
    reminder_->hide();
    status_->setText(statusText(own));
    history_->setReadings(desk.readings(document_.caseId()));
}

void ReadingPanel::refreshSheet(const Assessment& assessment) {
    const std::vector<ScoreSheet>& known = document_.desk().sheets();
    QStringList titles;
    for (const ScoreSheet& sheet : known)
        titles << QString::fromStdString(sheet.title);
    for (const FilledSheet& filled : assessment.sheets)
        titles << QString::fromStdString(filled.sheet.title);
    offer(*sheets_, titles);

    QString chosen = titles.contains(preferredSheet_) ? preferredSheet_ : titles.value(0);
    if (followsScores_ && !assessment.sheets.empty() && !assessment.find(chosen.toStdString()))
        chosen = QString::fromStdString(assessment.sheets.front().sheet.title);
    sheets_->setCurrentText(chosen);

    const FilledSheet* begun = assessment.find(chosen.toStdString());
    const auto latest = std::ranges::find(known, chosen.toStdString(), &ScoreSheet::title);
    const ScoreSheet blank = latest == known.end() ? ScoreSheet() : *latest;
    form_->setSheet(begun ? *begun : FilledSheet{.sheet = blank});
    sheets_->setToolTip(plainToolTip(QString::fromStdString(form_->sheet().description)));
    showText(sheetNote_, begun && latest != known.end() && begun->sheet.items != blank.items
                             ? tr("The sheet has changed. This case keeps the form that it was "
                                  "scored on, until you clear its scores.")
                             : QString());

    QWidget* previous = sheets_;
    for (ScoreRow* row : form_->rows())
        setTabOrder(std::exchange(previous, row), row);
    setFocusProxy(previous == sheets_ ? static_cast<QWidget*>(diagnosis_) : form_->rows().front());
}

void ReadingPanel::refreshDiagnosis(const Assessment& assessment) {
    offer(*diagnosis_, toQStrings(document_.classNames()) + toQStrings(form_->sheet().diagnoses));
    if (const QString text = QString::fromStdString(assessment.diagnosis);
        diagnosis_->currentText() != text) {
        diagnosis_->setCurrentIndex(diagnosis_->findText(text));
        diagnosis_->setEditText(text);
    }
}

QString ReadingPanel::statusText(const ReaderRecord& own) const {
    const ReadingDesk& desk = document_.desk();
    if (!own.readings.empty())
        return tr("A change becomes an amendment. What you committed before is kept.");
    QString keys = tr("S goes to the sheet, a digit scores and moves on, and Ctrl+Enter "
                      "commits. Each entry is saved at once.");
    if (desk.exposure().model.contains(document_.caseId()))
        return tr("You have been shown the model's answer for this case, so the reading will be "
                  "recorded as not blind.") +
               "\n\n" + keys;
    if (desk.isBlind())
        return tr("The model, the label and other readers stay hidden until you commit.") + "\n\n" +
               keys;
    return keys;
}

} // namespace stainscope
