#include "tests/core/align/trials.h"
#include "tests/support/checks.h"

namespace stainscope {

using namespace test;

class AlignRealDataTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_TEST_DATA(); }

    void serialSectionsBeatTheirBestAffine() {
        for (const SerialPair& pair : serialPairs()) {
            const Alignment alignment =
                alignSections(Specimen(pair.slide("HE"), SerialPair::mpp),
                              Specimen(pair.slide(pair.stain), SerialPair::mpp));
            QCOMPARE(alignment.doubt(), "");
            QCOMPARE_LT(pair.medianError(alignment, SerialPair::mpp), pair.bestAffinePixels);
        }
    }

    void theRoundTumourIsFoundTurnedAndMirrored() {
        const ScratchFolder folder;
        const SerialPair pair = serialPairs().back();
        const Specimen reference(pair.slide("HE"));
        const auto turn =
            saveTurned(Specimen(pair.slide(pair.stain)), 127, true, 1, folder / "turned.jpg");
        const Alignment alignment = alignSections(reference, Specimen(folder / "turned.jpg"));
        QCOMPARE_LT(pair.medianError(alignment, reference.mpp, turn), pair.bestAffinePixels);
    }

    void fragmentsOverlap() {
        const Specimen reference(fragmentsSlide(1), fragmentsMpp);
        for (const int number : {2, 3, 4, 5}) {
            const Specimen moving(fragmentsSlide(number), fragmentsMpp);
            const Alignment alignment = alignSections(reference, moving);
            QCOMPARE(alignment.doubt(), "");
            QCOMPARE_GE(tissueOverlap(alignment, reference, moving), 0.85);
        }
    }

    void twoLungsAreDoubtful() {
        const Specimen first(serialPairs().front().slide("HE"), SerialPair::mpp);
        const Specimen second(serialPairs().back().slide("HE"), SerialPair::mpp);
        QVERIFY(!alignSections(first, second).doubt().empty());
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::AlignRealDataTest)
#include "real_data_test.moc"
