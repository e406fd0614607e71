#include "core/pipeline/training.h"
#include "tests/support/checks.h"
#include "tests/support/feature_cohort.h"
#include "ui/training/comparison_dialog.h"
#include "ui/training/results_view.h"
#include "ui/training/training_dialog.h"

#include <algorithm>

namespace stainscope {
namespace {

constexpr int patience = 120'000;

void chooseQuickOptions(const QDialog& dialog) {
    dialog.findChild<QSpinBox*>("width")->setValue(8);
    dialog.findChild<QSpinBox*>("epochs")->setValue(12);
    dialog.findChild<QSpinBox*>("folds")->setValue(3);
}

QPushButton& buttonOf(const QDialog& dialog) {
    return *dialog.findChild<QPushButton*>("startOrCancel");
}

QString textOf(const QDialog& dialog, const char* label) {
    return dialog.findChild<QLabel*>(label)->text();
}

} // namespace

class TrainingDialogsTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    JobQueue jobs_;
    Document document_{jobs_};
    Project project_;

private Q_SLOTS:
    void initTestCase() {
        project_ = test::FeatureCohort{.patients = 60, .signal = 0.8F}.write(folder_.path());
    }

    void init() { document_.open(project_); }

    void countsAndProblemsComeFirst() {
        Project project = project_;
        project.cases[0].label = "rare";
        project.cases[7].slides[0] = project.cases[2].slides[0];
        document_.open(project);
        TrainingDialog dialog(document_);
        dialog.show();
        QVERIFY(textOf(dialog, "classCounts").contains("negative: 29"));
        QVERIFY(textOf(dialog, "problems").contains("\"rare\" has too few patients"));
        QTRY_VERIFY_WITH_TIMEOUT(textOf(dialog, "problems").contains("hold the same"), patience);
        QVERIFY(!buttonOf(dialog).isEnabled());
    }

    void trainsCancelsResumesAndLeadsToACase() {
        {
            TrainingDialog dialog(document_);
            dialog.show();
            chooseQuickOptions(dialog);
            buttonOf(dialog).click();
            QCOMPARE(buttonOf(dialog).text(), "Cancel");
            // Without events the job cannot be seen to end, however quick it is.
            while (!unfinishedTraining(project_))
                QThread::yieldCurrentThread();
            buttonOf(dialog).click();
            QTRY_COMPARE_WITH_TIMEOUT(buttonOf(dialog).text(), "Resume", patience);
        }
        TrainingDialog dialog(document_);
        dialog.show();
        QCOMPARE(buttonOf(dialog).text(), "Resume");
        QCOMPARE(dialog.findChild<QSpinBox*>("epochs")->value(), 12);
        buttonOf(dialog).click();
        const auto* metrics = dialog.findChild<QTableWidget*>("metrics");
        QTRY_VERIFY_WITH_TIMEOUT(metrics->isVisible(), patience);
        QCOMPARE(document_.modelName(), "model");
        QCOMPARE(metrics->rowCount(), 6);
        QCOMPARE(dialog.findChild<QLineEdit*>("modelName")->text(), "model-2");
        QTRY_COMPARE(
            std::get<LineChart>(dialog.findChild<ChartView*>("loss")->chart()).lines.size(), 6U);

        auto* confusion = dialog.findChild<ChartView*>("confusion");
        const auto counts = std::get<MatrixChart>(confusion->chart()).values;
        const int predicted = counts[3] > 0 ? 1 : 0;
        const auto cell =
            std::ranges::find_if(confusion->targets(), [&](const ChartTarget& target) {
                return target.hit.series == 1 && target.hit.index == predicted;
            });
        QTest::mouseClick(confusion, Qt::LeftButton, {}, cell->area.center().toPoint());
        auto* cases = dialog.findChild<QListWidget*>("cellCases");
        QTRY_COMPARE_WITH_TIMEOUT(cases->count(), counts[2 + predicted], patience);
        QTest::mouseClick(cases->viewport(), Qt::LeftButton, {},
                          cases->visualItemRect(cases->item(0)).center());
        QVERIFY(cases->item(0)->text().toStdString().starts_with(document_.caseId()));
        QCOMPARE(project_.findCase(document_.caseId()).label, "positive");
    }

    void comparesTheTickedRows() {
        ComparisonDialog dialog(document_);
        dialog.show();
        const auto* list = dialog.findChild<QListWidget*>("contenders");
        for (int row = 0; row < list->count(); ++row)
            list->item(row)->setCheckState(Qt::Unchecked);
        QVERIFY(!buttonOf(dialog).isEnabled());
        list->item(0)->setCheckState(Qt::Checked);
        list->findItems("Region edges only", Qt::MatchExactly).at(0)->setCheckState(Qt::Checked);
        chooseQuickOptions(dialog);
        buttonOf(dialog).click();
        QTRY_VERIFY_WITH_TIMEOUT(!dialog.isRunning(), patience);

        const auto* table = dialog.findChild<QTableWidget*>("comparison");
        QCOMPARE(table->rowCount(), 2);
        QCOMPARE(table->item(1, 0)->text(), "Region edges only");
        QVERIFY(table->item(1, table->columnCount() - 1)->text().contains(" to "));
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::TrainingDialogsTest)
#include "training_dialogs_test.moc"
