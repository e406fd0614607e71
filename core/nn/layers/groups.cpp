#include "core/nn/layers/groups.h"

#include "core/nn/tensors.h"

#include <ATen/ATen.h>

namespace stainscope::nn {

Groups::Groups(const std::vector<std::int32_t>& keyOfRow, at::Device device)
    : isSorted_(std::ranges::is_sorted(keyOfRow)) {
    std::vector<std::int64_t> counts(std::ranges::max(keyOfRow) + 1);
    for (const std::int32_t key : keyOfRow)
        ++counts[key];
    std::vector<std::int64_t> groupOfKey(counts.size());
    std::vector<std::int64_t> next;
    std::int64_t rows = 0;
    for (std::int32_t key = 0; key < std::ssize(counts); ++key) {
        if (counts[key] == 0)
            continue;
        groupOfKey[key] = std::ssize(keys_);
        keys_.push_back(key);
        sizes_.push_back(counts[key]);
        next.push_back(std::exchange(rows, rows + counts[key]));
    }
    starts_ = toTensor(next, device);

    std::vector<std::int64_t> sortedRows(rows);
    std::vector<std::int64_t> placeOfRow(rows);
    const at::Tensor membership = at::zeros({std::ssize(keys_), rows}, at::kFloat);
    const auto isMember = elementsOf<float>(membership);
    for (std::int64_t row = 0; row < rows; ++row) {
        const std::int64_t group = groupOfKey[keyOfRow[row]];
        placeOfRow[row] = next[group]++;
        sortedRows[placeOfRow[row]] = row;
        isMember[group * rows + row] = 1;
    }
    sortedRows_ = toTensor(sortedRows, device);
    placeOfRow_ = toTensor(placeOfRow, device);
    membership_ = membership.to(device);
}

at::Tensor Groups::sum(const at::Tensor& rows) const {
    return membership_.mm(rows);
}

at::Tensor Groups::mean(const at::Tensor& rows) const {
    return sum(rows) / toTensor(sizes_).to(rows.options()).unsqueeze(1);
}

at::Tensor Groups::max(const at::Tensor& rows, bool relevance) const {
    constexpr std::int64_t maxMode = 2;
    const at::Tensor winners = std::get<3>(
        at::_embedding_bag(rows.detach().contiguous(), sortedRows_, starts_, false, maxMode));
    if (!relevance)
        return rows.gather(0, winners);
    const at::Tensor highest = rows.detach().gather(0, winners);
    const at::Tensor total = sum(rows.abs());
    return withGradientOf(total * (highest / (total.detach() + 1e-12)), highest);
}

at::Tensor Groups::spread(const at::Tensor& byGroup) const {
    return membership_.t().mm(byGroup);
}

std::vector<at::Tensor> Groups::split(const at::Tensor& rows) const {
    return (isSorted_ ? rows : rows.index_select(0, sortedRows_)).split_with_sizes(sizes_);
}

at::Tensor Groups::join(at::TensorList parts) const {
    return isSorted_ ? at::cat(parts) : at::cat(parts).index_select(0, placeOfRow_);
}

} // namespace stainscope::nn
