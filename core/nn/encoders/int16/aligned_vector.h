#pragma once

#include <cstddef>
#include <new>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace stainscope::nn::int16 {

/// Aligns to cache lines, and puts large blocks on huge pages: weights stream through faster than
/// the addresses of small pages can be translated.
template <class Element>
struct AlignedAllocator {
    using value_type = Element;

    static constexpr std::size_t hugePage = 2 << 20;

    static bool isLarge(std::size_t count) { return count * sizeof(Element) >= hugePage; }
    static auto alignmentFor(std::size_t count) {
        return static_cast<std::align_val_t>(isLarge(count) ? hugePage : 64);
    }

    Element* allocate(std::size_t count) {
        void* block = ::operator new(count * sizeof(Element), alignmentFor(count));
#ifdef __linux__
        if (isLarge(count))
            madvise(block, count * sizeof(Element), MADV_HUGEPAGE);
#endif
        return static_cast<Element*>(block);
    }
    void deallocate(Element* block, std::size_t count) {
        ::operator delete(block, alignmentFor(count));
    }

    friend bool operator==(AlignedAllocator, AlignedAllocator) = default;
};

template <class Element>
using AlignedVector = std::vector<Element, AlignedAllocator<Element>>;

} // namespace stainscope::nn::int16
