#include "viz/view/patch_picture.h"

#include "viz/view/pane_raster.h"
#include "viz/view/tile_sampler.h"

#include <cmath>

namespace stainscope {
namespace {

/// The quarter turn, with or without mirroring, that is nearest to a rigid transform's.
Affine<SlideSpace, SlideSpace> nearestQuarterTurn(const Affine<CaseSpace, SlideSpace>& rigid) {
    const auto sign = [](double value) { return std::copysign(1., value); };
    if (std::abs(rigid.xx) >= std::abs(rigid.xy))
        return {sign(rigid.xx), 0, 0, 0, sign(rigid.yy), 0};
    return {0, sign(rigid.xy), 0, sign(rigid.yx), 0, 0};
}

} // namespace

QImage patchPicture(const CaseSlides& slides, const CasePatches& patches, std::size_t node,
                    int side) {
    return samePlacePicture(slides, patches, node, patches.placeOf(node).slide, side);
}

QImage samePlacePicture(const CaseSlides& slides, const CasePatches& patches, std::size_t node,
                        std::size_t slide, int side) {
    const auto [own, index] = patches.placeOf(node);
    if (!slides.slides[slide].slide || (slide != own && !slides.slides[own].slide))
        return {};
    const SlideRect patch = patches.grids[own].patch(index);
    const CasePoint centre = slides.slides[own].alignment.toCase(patch.centre());
    const auto ownToCase = slides.slides[own].alignment.rigidNear(centre);
    const auto ownToShown =
        ownToCase.then(slides.slides[slide].alignment.rigidNear(centre).inverse());
    const auto turn = nearestQuarterTurn(ownToCase.inverse());

    const double scale = patch.width / side;
    const PixelMesh mesh({side, side}, PixelMesh::largestBlock, scale * ownToShown.scale(),
                         [&](QPointF pixel) {
                             const SlidePoint offset{pixel.x() - side / 2., pixel.y() - side / 2.};
                             return ownToShown(patch.centre() + turn(offset * scale));
                         });
    return sampleTiles(waitingTileSupply(slides)(slide, mesh), mesh, qRgb(255, 255, 255));
}

} // namespace stainscope
