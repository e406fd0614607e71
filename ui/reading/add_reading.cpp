#include "ui/reading/add_reading.h"

#include "core/cohort/pseudonyms.h"
#include "core/cohort/reading/reading_table.h"
#include "core/cohort/stain_names.h"
#include "ui/charts/figure_actions.h"
#include "ui/document/preferences.h"
#include "ui/document/reading_desk.h"
#include "ui/project/licence_dialog.h"
#include "ui/reading/agreement_dialog.h"
#include "ui/reading/reading_panel.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/dialogs.h"
#include "ui/window/workbench.h"

#include <QGuiApplication>
#include <QInputDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>

#include <algorithm>
#include <utility>

namespace stainscope {

namespace {

constexpr auto readerKey = "reading/reader";
constexpr auto firstReaderKey = "reading/firstReader";
constexpr auto blindKey = "reading/blind";
constexpr auto sheetKey = "reading/sheet";

class ReadingCommands : public QObject {
    Q_DECLARE_TR_FUNCTIONS(ReadingCommands)

public:
    explicit ReadingCommands(Workbench& bench)
        : QObject(bench.frame()), bench_(bench), document_(bench.document()),
          desk_(document_.desk()), settings_(bench.preferences().settings()),
          accountName_(desk_.reader()), panel_(new ReadingPanel(document_)) {
        restoreReader();
        desk_.setBlind(settings_.value(blindKey).toBool());
        bench.addPanel(tr("Reading"), panel_);
        addCommands();
        wirePanel();
        // Colleagues may have read meanwhile.
        connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, [this](auto state) {
            if (state == Qt::ApplicationActive)
                desk_.refresh();
        });
    }

private:
    using Needs = Workbench::Needs;

    void addCommands() {
        QMenu& menu = bench_.menu(Workbench::Menu::Reading);
        const auto score = [this] {
            bench_.showPanel(panel_);
            panel_->goOnScoring();
        };
        const auto commit = [this] {
            // Nothing is committed unseen.
            if (panel_->isVisible())
                panel_->commit();
            else
                bench_.showPanel(panel_);
        };
        bench_.addCommand(menu,
                          {"score", tr("&Score this case"), Qt::Key_S, Needs::Project, score});
        QAction* committing = bench_.addCommand(
            menu, {"commitReading", tr("&Commit the reading"), {}, Needs::Project, commit});
        committing->setShortcuts({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
        menu.addSeparator();
        addBlindSwitch(menu);
        bench_.addCommand(
            menu, {"changeReader", tr("&Reader…"), {}, Needs::Nothing, [this] { askForReader(); }});
        bench_.addCommand(menu, {.name = "addScoreSheet",
                                 .text = tr("A&dd a score sheet…"),
                                 .run = [this] { askForSheet(); }});
        menu.addSeparator();
        bench_.addCommand(menu, {.name = "showAgreement",
                                 .text = tr("&Agreement with the model…"),
                                 .needs = Needs::Model,
                                 .run = [this] { showAgreement(); }});
        bench_.addCommand(menu, {.name = "exportReadings",
                                 .text = tr("&Export the readings as a table…"),
                                 .run = [this] { exportReadings(); }});
    }

    void addBlindSwitch(QMenu& menu) {
        QAction* blind = bench_.addCommand(
            menu, {"readBlind", tr("Read &blind"), tr("Ctrl+B"), Needs::Nothing, nullptr, "blind"});
        blind->setCheckable(true);
        blind->setIconText(tr("Blind"));
        connect(blind, &QAction::triggered, this, [this, blind](bool wanted) {
            blind->setChecked(desk_.isBlind());
            if (wanted)
                desk_.setBlind(true);
            else
                askToEndBlindness();
        });
        blind->setChecked(desk_.isBlind());
        connect(&desk_, &ReadingDesk::sightChanged, this,
                [this, blind, was = desk_.isBlind()] mutable {
                    blind->setChecked(desk_.isBlind());
                    // Only on a change, or this window would undo what another has chosen.
                    if (std::exchange(was, desk_.isBlind()) != desk_.isBlind())
                        remember(blindKey, was);
                });
    }

    void wirePanel() {
        panel_->chooseSheet(settings_.value(sheetKey).toString());
        connect(panel_, &ReadingPanel::sheetChosen, this,
                [this](const QString& title) { remember(sheetKey, title); });
        connect(panel_, &ReadingPanel::readerChangeRequested, this, [this] { askForReader(); });
        connect(panel_, &ReadingPanel::left, this, [this] { bench_.viewer().setFocus(); });
        connect(panel_, &ReadingPanel::stainWanted, this,
                [this](const std::string& stain) { activate(stain); });
        connect(&desk_, &ReadingDesk::committed, this, [this](const std::string& caseId) {
            bench_.tell(tr("Your reading of %1 is committed. Ctrl+N opens the next unread case.")
                            .arg(QString::fromStdString(caseId)));
        });
    }

    /// At once, so that even a program that is killed starts blind again.
    void remember(const char* key, const QVariant& value) {
        settings_.setValue(key, value);
        settings_.sync();
    }

    void activate(const std::string& stain) {
        const auto& slides = document_.slides().slides;
        const auto found = std::ranges::find(slides, stainKey(stain), [](const CaseSlide& slide) {
            return stainKey(slide.entry.stain);
        });
        if (!stain.empty() && found != slides.end())
            bench_.viewer().setActiveSlide(found - slides.begin());
    }

    /// Whoever first gives a name is taken to be the one who used the window before without one.
    void restoreReader() {
        const std::string name = settings_.value(readerKey).toString().toStdString();
        const std::string first = settings_.value(firstReaderKey).toString().toStdString();
        if (!name.empty())
            desk_.setReader(name, isSameReader(name, first) ? accountName_ : std::string());
    }

    void askForReader() {
        auto* dialog = new QInputDialog(bench_.frame());
        dialog->setWindowTitle(tr("Reader"));
        dialog->setLabelText(tr("The name to record with readings. Those that are begun or\n"
                                "committed stay with the name that they were made under."));
        dialog->setTextValue(QString::fromStdString(desk_.reader()));
        connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& typed) {
            const QString name = typed.simplified();
            if (name.isEmpty())
                return;
            if (!settings_.contains(firstReaderKey) &&
                !isSameReader(name.toStdString(), accountName_))
                remember(firstReaderKey, name);
            remember(readerKey, name);
            restoreReader();
        });
        openDialog(dialog);
    }

    void askToEndBlindness() {
        const auto stillBlind =
            std::ranges::count_if(document_.project().cases, [&](const Case& each) {
                return document_.isHidden(each.id) && !desk_.exposure().model.contains(each.id);
            });
        if (stillBlind == 0) {
            desk_.setBlind(false);
            return;
        }
        auto* question = new QMessageBox(
            QMessageBox::Question, tr("Stop reading blind?"),
            tr("Cases that you can still read blind: %1. Their labels and verdicts will be shown, "
               "and your readings of them will then record that for good.")
                .arg(stillBlind),
            QMessageBox::NoButton, bench_.frame());
        connect(question->addButton(tr("Show them"), QMessageBox::AcceptRole),
                &QPushButton::clicked, this, [this] { desk_.setBlind(false); });
        question->setDefaultButton(question->addButton(tr("Stay blind"), QMessageBox::RejectRole));
        openDialog(question);
    }

    void askForSheet() {
        const auto add = [this](const auto& paths) {
            document_.jobs().start(
                Lane::Write, {}, this,
                [project = document_.sharedProject(), file = paths.front()](const Progress&) {
                    return addScoreSheet(*project, file);
                },
                [this](const ScoreSheet& sheet) {
                    desk_.refresh();
                    panel_->chooseSheet(QString::fromStdString(sheet.title));
                    bench_.showPanel(panel_);
                });
        };
        askForPaths(bench_.frame(), tr("Add a score sheet"), QFileDialog::ExistingFile,
                    tr("Score sheet (*.json)"), add);
    }

    void showAgreement() {
        const auto show = [this] {
            bench_.showToolWindow("agreement", Needs::Model, [this] {
                auto* dialog = new AgreementDialog(document_);
                // The next model may need a licence that this one did not.
                connect(&document_, &Document::modelChanged, dialog, [this, dialog] {
                    if (modelAwaitsLicence(document_, bench_.preferences()))
                        dialog->close();
                });
                return dialog;
            });
        };
        if (modelAwaitsLicence(document_, bench_.preferences()))
            bench_.withLicence(show);
        else
            show();
    }

    void exportReadings() {
        askAndSave(document_.jobs(), bench_.frame(), tr("readings"), tr("CSV table (*.csv)"),
                   [this](const std::filesystem::path& /*file*/) {
                       const Anonymiser anonymiser(document_.project(), document_.exportNaming());
                       return toCsv(anonymiser.scrubbed(readingsTable(desk_.records())));
                   });
    }

    Workbench& bench_;
    Document& document_;
    ReadingDesk& desk_;
    QSettings& settings_;
    const std::string accountName_;
    ReadingPanel* panel_;
};

} // namespace

void addReading(Workbench& bench) {
    new ReadingCommands(bench);
}

} // namespace stainscope
