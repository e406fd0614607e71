#include "core/io/files.h"
#include "tests/support/checks.h"
#include "tests/support/trained_project.h"
#include "ui/graph/graph_panel.h"
#include "ui/graph/stack_window.h"

#include <QApplication>
#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>

namespace stainscope {

class GraphPanelTest : public QObject {
    Q_OBJECT

    static constexpr int patience = 120'000;

    test::ScratchFolder scratch_;
    Project project_ = test::trainedProject(scratch_.path());
    JobQueue jobs_;
    Document document_{jobs_};
    GraphPanel panel_{document_};
    std::size_t overlays_ = 0;

    template <class Widget>
    [[nodiscard]] Widget* shown(const QString& words) const {
        for (Widget* widget : panel_.findChildren<Widget*>())
            if (widget->isVisible() && widget->text().contains(words))
                return widget;
        return nullptr;
    }

private Q_SLOTS:
    void initTestCase() {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        connect(&panel_, &GraphPanel::overlaysChanged,
                [this](const auto& overlays) { overlays_ = overlays.size(); });
        panel_.show();
        QVERIFY(shown<QLabel>("Analyse the case"));
        Analyser(project_, "m", {}).analyse("p1");
        document_.open(project_, "p1", "m");
        QTRY_VERIFY_WITH_TIMEOUT(document_.analysis() && jobs_.jobs().empty(), patience);
        QCOMPARE(overlays_, 0);
    }

    void aHighlightSwitchesTheOverlayOn() {
        document_.highlightStains(StainPair{0, 1});
        QTRY_COMPARE_WITH_TIMEOUT(overlays_, 1, patience);
        shown<QPushButton>("Stop highlighting")->click();
        QVERIFY(!document_.highlightedStains());
    }

    void theSliderSetsTheDocumentsLayer() {
        for (QSlider* slider : panel_.findChildren<QSlider*>())
            if (slider->accessibleName() == "Layer")
                slider->setValue(1);
        QCOMPARE(document_.layer(), 1);
        QTRY_VERIFY_WITH_TIMEOUT(shown<QLabel>("Layer 2: "), patience);
    }

    void savesTheFigure() {
        shown<QToolButton>("Figure of all layers")->actions().at(0)->trigger();
        QTRY_VERIFY(panel_.findChild<QFileDialog*>());
        auto* dialog = panel_.findChild<QFileDialog*>();
        dialog->selectFile(toQString(scratch_ / "graph.png"));
        static_cast<QDialog*>(dialog)->accept();
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(scratch_ / "graph.png"), patience);
    }

    void theStackIsMadeOnlyWhenAskedFor() {
        QVERIFY(!panel_.findChild<StackView*>());
        shown<QPushButton>("3D")->click();
        QVERIFY(panel_.findChild<StackView*>()->isVisible());
        QTRY_VERIFY_WITH_TIMEOUT(jobs_.jobs().empty(), patience);
    }

    void theOverlayLeavesWithItsCase() {
        document_.showCase({});
        QCOMPARE(overlays_, 0);
        panel_.findChild<StackWindow*>()->close();
        QTRY_VERIFY(!panel_.findChild<StackView*>());
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::GraphPanelTest)
#include "graph_panel_test.moc"
