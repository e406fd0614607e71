#include "core/nn/models/comparators/comparators.h"

namespace stainscope::nn {
namespace {

template <EdgeChoice Edges>
void useEdges(Settings& settings) {
    settings.graph.edges = Edges;
    settings.graph.walkLength = 0;
}

} // namespace

std::vector<Architecture> comparators() {
    using enum EdgeChoice;
    return {{"logistic", "Logistic regression", makeLogisticRegression, useEdges<None>},
            {"abmil", "ABMIL", makeAbmil, useEdges<None>},
            {"gated-abmil", "Gated ABMIL", makeGatedAbmil, useEdges<None>},
            {"clam-sb", "CLAM-SB", makeClam, useEdges<None>},
            {"transmil", "TransMIL", makeTransMil, useEdges<None>},
            {"deepgraphconv", "DeepGraphConv", makeDeepGraphConv, useEdges<Feature>},
            {"patch-gcn", "Patch-GCN", makePatchGcn, useEdges<Region>},
            {"gtp", "GTP", makeGtp, useEdges<Region>},
            {"mustang", "MUSTANG", makeMustang, useEdges<Feature>}};
}

} // namespace stainscope::nn
