#pragma once

#include "core/align/pose_fit.h"

#include <span>
#include <vector>

namespace stainscope::align {

/// Tissue that moved as one. One of its two pictures is cut down to it; the other is whole.
struct Fragment {
    Picture reference;
    Picture moving;
    PoseFit fit;
    std::vector<Tie> ties;
};

bool hasFragments(const Fragment& whole);

/// Splits the sections where their fragments do not follow `whole`, and finds where those went.
/// Gives `whole` alone if all do.
std::vector<Fragment> separateFragments(const Fragment& whole, const Progress& progress);

/// For when every fragment went its own way, and no pose suits the whole. Needs hasFragments().
PoseFit fitLargestFragment(const Fragment& whole, std::span<const double> scales,
                           const Progress& progress);

/// The ties of the fragment that has most of them.
std::vector<Tie> tiesOfOneFragment(const Fragment& whole);

/// Says which part of each slide `warp` governs.
Piece pieceOf(const Fragment& fragment, const Warp& warp, const Fragment& whole);

} // namespace stainscope::align
