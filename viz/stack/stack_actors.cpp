#include "viz/stack/stack_actors.h"

#include "viz/graph/edge_colours.h"
#include "viz/view/colours.h"

#include <QPainter>
#include <vtkCellArray.h>
#include <vtkImageData.h>
#include <vtkPlaneSource.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkTexture.h>

#include <cstring>
#include <ranges>

namespace stainscope {
namespace {

QImage framedAndNamed(QImage picture, const std::string& stain) {
    QPainter painter(&picture);
    const QColor colour = stainColour(stain);
    painter.setPen(QPen(colour, 6));
    painter.drawRect(picture.rect());
    QFont font = painter.font();
    font.setPixelSize(44);
    font.setBold(true);
    painter.setFont(font);
    const QString name = QString::fromStdString(stain);
    const int width = painter.fontMetrics().horizontalAdvance(name) + 36;
    const QRect label(picture.width() - width, 0, width, 60);
    painter.fillRect(label, colour);
    painter.setPen(qGray(colour.rgb()) > 150 ? Qt::black : Qt::white);
    painter.drawText(label, Qt::AlignCenter, name);
    painter.end();
    return picture.convertToFormat(QImage::Format_RGBA8888);
}

Actor actorOf(vtkPolyData* shape) {
    vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(shape);
    Actor actor = Actor::New();
    actor->SetMapper(mapper);
    actor->GetProperty()->LightingOff();
    return actor;
}

Actor marksActor(vtkPoints* points, vtkCellArray* cells, const QColor& colour, float width) {
    vtkNew<vtkPolyData> shape;
    shape->SetPoints(points);
    if (cells->GetMaxCellSize() == 1)
        shape->SetVerts(cells);
    else
        shape->SetLines(cells);
    Actor actor = actorOf(shape);
    vtkProperty* look = actor->GetProperty();
    look->SetColor(colour.redF(), colour.greenF(), colour.blueF());
    look->SetLineWidth(width);
    look->SetPointSize(width);
    return actor;
}

/// Gives the number drawn.
std::size_t addEdges(std::vector<Actor>& actors, vtkPoints* points, const ShownGraph& graph,
                     const ShownGraph::Edges& edges, float width) {
    std::array<vtkNew<vtkCellArray>, edgeTypes.size()> lines;
    const std::vector<WeightedEdge> drawn = stackEdges(graph, edges);
    for (const WeightedEdge& edge : drawn)
        lines[std::to_underlying(edge.type)]->InsertNextCell({edge.source, edge.target});
    for (const EdgeType type : edgeTypes)
        actors.push_back(
            marksActor(points, lines[std::to_underlying(type)], edgeColour(type), width));
    return drawn.size();
}

} // namespace

Actor sectionActor(const SectionStack& stack, std::size_t slide) {
    const QImage picture =
        framedAndNamed(stack.pictures[slide], stack.slides.slides[slide].entry.stain);
    vtkNew<vtkImageData> image;
    image->SetDimensions(picture.width(), picture.height(), 1);
    image->AllocateScalars(VTK_UNSIGNED_CHAR, 4);
    std::memcpy(image->GetScalarPointer(), picture.constBits(), picture.sizeInBytes());
    vtkNew<vtkTexture> texture;
    texture->SetInputData(image);
    texture->InterpolateOn();

    const auto [x, y, width, height] = stack.area;
    vtkNew<vtkPlaneSource> plane;
    plane->SetOrigin(stack.place({x, y}, slide).data());
    plane->SetPoint1(stack.place({x + width, y}, slide).data());
    plane->SetPoint2(stack.place({x, y + height}, slide).data());
    plane->Update();
    Actor actor = actorOf(plane->GetOutput());
    actor->SetTexture(texture);
    // Clear pixels are discarded all the same, and nothing needs sorting by depth.
    actor->ForceOpaqueOn();
    return actor;
}

GraphActors graphActors(const SectionStack& stack, const ShownGraph& graph) {
    vtkNew<vtkPoints> points;
    for (const StackPoint& node : stack.nodes)
        points->InsertNextPoint(node.data());

    GraphActors result;
    result.edgesDrawn = addEdges(result.actors, points, graph, graph.subject(), 1);

    vtkNew<vtkCellArray> kept;
    for (const auto& [index, node] : std::views::enumerate(graph.nodes))
        if (node.isKept)
            kept->InsertNextCell({index});
    constexpr std::size_t crowded = 5000;
    result.actors.push_back(
        marksActor(points, kept, keptPatchColour, graph.keptCount > crowded ? 2 : 4));

    if (const std::optional<std::size_t> node = graph.choice.node) {
        if (!graph.choice.stains)
            addEdges(result.actors, points, graph, graph.picked, 3);
        vtkNew<vtkCellArray> selected;
        selected->InsertNextCell({static_cast<vtkIdType>(*node)});
        result.actors.push_back(marksActor(points, selected, {255, 196, 0}, 13));
    }
    return result;
}

} // namespace stainscope
