#include "core/base/for_each_cpu.h"
#include "core/nn/layers/graph_attention.h"
#include "core/nn/layers/lanes.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <torch/autograd.h>

#include <cmath>
#include <limits>

namespace stainscope::nn {
namespace {

using std::int32_t;
using std::int64_t;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Threads take whole blocks of nodes, so that sums do not depend on how many threads there are.
constexpr int64_t blockNodes = 128;

struct Rows {
    Rows() = default;
    explicit Rows(const at::Tensor& matrix)
        : data(matrix.data_ptr<float>()), stride(matrix.stride(0)) {}
    float* operator[](int64_t row) const { return data + row * stride; }

    float* data = nullptr;
    int64_t stride = 0;
};

struct EdgeLists {
    explicit EdgeLists(const Graph& graph)
        : first(graph.firstEdge.data_ptr<int32_t>()), other(graph.sources.data_ptr<int32_t>()) {}

    const int32_t* first;
    const int32_t* other;
};

struct Operands {
    int64_t heads;
    /// A multiple of Lanes::count.
    int64_t width;
    Rows left, right, direction, weights;
};

struct Gradients {
    /// `output` is that of one head's Σ β l, and `logits` that of the softmax's input.
    Rows output, logits, left, right;
};

STAINSCOPE_FOR_EACH_CPU
void attendTo(int64_t node, const Operands operands, const EdgeLists edges, float* output) {
    const auto [heads, width, left, right, direction, weights] = operands;
    const int32_t begin = edges.first[node];
    const int32_t end = edges.first[node + 1];
    for (int64_t head = 0; head < heads; ++head) {
        const float* r = right[node] + head * width;
        float highest = -std::numeric_limits<float>::infinity();
        for (int32_t edge = begin; edge < end; ++edge) {
            const float* l = left[edges.other[edge]] + head * width;
            Lanes logit{};
            for (int64_t c = 0; c < width; c += Lanes::count) {
                const auto z = Lanes::at(l + c).v + Lanes::at(r + c).v;
                logit.v += Lanes::at(direction[head] + c).v * (z > 0 ? z : z * leakySlope);
            }
            highest = std::max(highest, weights[edge][head] = logit.sum());
        }
        float total = 0;
        for (int32_t edge = begin; edge < end; ++edge)
            // Smaller weights could not matter, and would soon be slow subnormal numbers.
            total += weights[edge][head] = std::exp(std::max(weights[edge][head] - highest, -40.F));
        const float normaliser = 1 / total;
        const float perHead = 1 / static_cast<float>(heads);
        for (int32_t edge = begin; edge < end; ++edge) {
            const float* l = left[edges.other[edge]] + head * width;
            const float share = (weights[edge][head] *= normaliser) * perHead;
            for (int64_t c = 0; c < width; c += Lanes::count)
                Lanes{Lanes::at(l + c).v * share}.addTo(output + c);
        }
    }
}

/// The gradients of the logits into `node` and of its `right`, and its part of `direction`'s.
STAINSCOPE_FOR_EACH_CPU
void differentiateTarget(int64_t node, const Operands operands, const EdgeLists edges,
                         const Gradients gradients, float* directionGradient) {
    const auto [heads, width, left, right, direction, weights] = operands;
    const int32_t begin = edges.first[node];
    const int32_t end = edges.first[node + 1];
    for (int64_t head = 0; head < heads; ++head) {
        const int64_t offset = head * width;
        float mean = 0;
        for (int32_t edge = begin; edge < end; ++edge) {
            const float* l = left[edges.other[edge]] + offset;
            Lanes product{};
            for (int64_t c = 0; c < width; c += Lanes::count)
                product.v += Lanes::at(l + c).v * Lanes::at(gradients.output[node] + c).v;
            mean += weights[edge][head] * (gradients.logits[edge][head] = product.sum());
        }
        for (int32_t edge = begin; edge < end; ++edge)
            gradients.logits[edge][head] =
                weights[edge][head] * (gradients.logits[edge][head] - mean);

        for (int64_t c = offset; c < offset + width; c += Lanes::count) {
            const Lanes r = Lanes::at(right[node] + c);
            Lanes ofSum{};
            Lanes ofDirection{};
            for (int32_t edge = begin; edge < end; ++edge) {
                const auto z = Lanes::at(left[edges.other[edge]] + c).v + r.v;
                const auto logit = Lanes::Vector{} + gradients.logits[edge][head];
                const auto sloped = z > 0 ? logit : logit * leakySlope;
                ofSum.v += sloped;
                ofDirection.v += sloped * z;
            }
            Lanes{ofSum.v * Lanes::at(direction.data + c).v}.addTo(gradients.right[node] + c);
            ofDirection.addTo(directionGradient + c);
        }
    }
}

/// The gradient of `node`'s `left`, gathered over the edges out of it, so that threads never meet.
STAINSCOPE_FOR_EACH_CPU
void differentiateSource(int64_t node, const Operands operands, const EdgeLists outgoing,
                         const int32_t* origins, const Gradients gradients) {
    const auto [heads, width, left, right, direction, weights] = operands;
    for (int32_t place = outgoing.first[node]; place < outgoing.first[node + 1]; ++place) {
        const int32_t target = outgoing.other[place];
        for (int64_t head = 0; head < heads; ++head) {
            const int64_t offset = head * width;
            const float weight = weights[origins[place]][head];
            const auto logit = Lanes::Vector{} + gradients.logits[origins[place]][head];
            for (int64_t c = 0; c < width; c += Lanes::count) {
                const auto z =
                    Lanes::at(left[node] + offset + c).v + Lanes::at(right[target] + offset + c).v;
                Lanes{Lanes::at(gradients.output[target] + c).v * weight +
                      Lanes::at(direction[head] + c).v * (z > 0 ? logit : logit * leakySlope)}
                    .addTo(gradients.left[node] + offset + c);
            }
        }
    }
}

int64_t blockCount(int64_t nodes) {
    return (nodes + blockNodes - 1) / blockNodes;
}

void forEachNode(int64_t nodes, const auto& visit) {
    at::parallel_for(0, blockCount(nodes), 2, [&](int64_t begin, int64_t end) {
        for (int64_t node = begin * blockNodes; node < std::min(nodes, end * blockNodes); ++node)
            visit(node);
    });
}

Operands operandsOf(const at::Tensor& left, const at::Tensor& right, const at::Tensor& direction,
                    const at::Tensor& weights) {
    return {direction.size(0), direction.size(1), Rows(left),
            Rows(right),       Rows(direction),   Rows(weights)};
}

struct FusedAttention : torch::autograd::Function<FusedAttention> {
    static variable_list forward(AutogradContext* context, const at::Tensor& left,
                                 const at::Tensor& right, const at::Tensor& direction,
                                 const Graph& graph) {
        const at::Tensor output = at::zeros({graph.nodeCount(), direction.size(1)}, at::kFloat);
        const at::Tensor weights = at::empty({graph.edgeCount(), direction.size(0)}, at::kFloat);
        const Operands operands = operandsOf(left, right, direction, weights);
        const EdgeLists edges(graph);
        const Rows rows(output);
        forEachNode(graph.nodeCount(),
                    [&](int64_t node) { attendTo(node, operands, edges, rows[node]); });
        context->save_for_backward(
            {left, right, direction, weights, graph.firstEdge, graph.sources});
        context->mark_non_differentiable({weights});
        context->set_materialize_grads(false);
        return {output, weights};
    }

    static variable_list backward(AutogradContext* context, const variable_list& incoming) {
        const auto saved = context->get_saved_variables();
        const Operands operands = operandsOf(saved[0], saved[1], saved[2], saved[3]);
        const Graph graph{saved[4], saved[5]};
        const int64_t nodes = graph.nodeCount();

        const at::Tensor output = (incoming[0] / operands.heads).contiguous();
        const at::Tensor logits = at::empty_like(saved[3]);
        const at::Tensor left = at::zeros(saved[0].sizes(), at::kFloat);
        const at::Tensor right = at::zeros(saved[1].sizes(), at::kFloat);
        const at::Tensor byBlock = at::zeros({blockCount(nodes), saved[2].numel()}, at::kFloat);
        const Gradients gradients{Rows(output), Rows(logits), Rows(left), Rows(right)};

        const EdgeLists edges(graph);
        const Rows direction(byBlock);
        forEachNode(nodes, [&](int64_t node) {
            differentiateTarget(node, operands, edges, gradients, direction[node / blockNodes]);
        });
        const DerivedGraph turned = reversed(graph);
        const EdgeLists outgoing(turned.graph);
        forEachNode(nodes, [&](int64_t node) {
            differentiateSource(node, operands, outgoing, turned.origins.data(), gradients);
        });
        return {left, right, byBlock.sum(0).view_as(saved[2]), {}};
    }
};

} // namespace

Attended attendFused(const at::Tensor& left, const at::Tensor& right, const at::Tensor& direction,
                     const Graph& graph) {
    const int64_t width = direction.size(1);
    const int64_t padding = (Lanes::count - width % Lanes::count) % Lanes::count;
    const auto inWholeLanes = [&](const at::Tensor& rows) {
        if (padding > 0)
            return at::constant_pad_nd(rows.unflatten(1, {-1, width}), {0, padding}).flatten(1);
        return rows.stride(1) == 1 ? rows : rows.contiguous();
    };
    const auto results = FusedAttention::apply(inWholeLanes(left), inWholeLanes(right),
                                               inWholeLanes(direction).contiguous(), graph);
    return {padding > 0 ? results[0].narrow(1, 0, width) : results[0], results[1]};
}

} // namespace stainscope::nn
