// Times BioX-CPath on a typical case, and then PyTorch Geometric on the same features.

#include "core/io/files.h"
#include "tests/bench/nn/typical_case.h"
#include "tests/support/folders.h"
#include "tests/support/peer.h"

#include <QCoreApplication>

using namespace stainscope;

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const nn::TypicalCase typical({});
    const auto explain = typical.explain();
    const auto whatIf = typical.whatIf();
    const auto trainStep = typical.trainStep();

    const test::ScratchFolder folder;
    const at::Tensor features = nn::gatherNodes(typical.features, typical.features.width).features;
    writeFile(folder / "features",
              {static_cast<const char*>(features.const_data_ptr()), features.nbytes()});
    const auto peer = test::runPeer("graph_model.py", {toQString(folder / "features")});

    for (const auto& [name, cost] : {std::pair{"explain", explain}, {"train-step", trainStep}})
        test::printMeasurement(name, cost.seconds, peer[name]["seconds"].get<double>(),
                               {{"peak_gb", cost.peakGigabytes},
                                {"peer_peak_gb", peer[name]["peak_gb"]},
                                {"edges", peer["edges"]}});
    test::printMeasurement("what-if-model", whatIf.seconds);
}
