#include "Toolkit/Laplacian/Grid/TensorGrid.h"

namespace gyre::GYRE_BACKEND {
namespace {

TensorGrid::Axis AxisThrough(const std::vector<double>& planes, bool onPoints) {
  if (planes.size() == 1) {
    return {{0}, {1}, {1}};
  }
  TensorGrid::Axis axis{{}, {}, {}, {planes.front(), planes.back()}};
  for (std::size_t i = 0; i + 1 < planes.size(); ++i) {
    axis.cellWidths.push_back(planes[i + 1] - planes[i]);
    axis.positions.push_back(planes[i] + 0.5 * axis.cellWidths[i]);
  }
  axis.widths = axis.cellWidths;
  if (onPoints) {
    axis.positions = planes;
    axis.widths.assign(planes.size(), 0);
    for (std::size_t i = 0; i < axis.cellWidths.size(); ++i) {
      axis.widths[i] += 0.5 * axis.cellWidths[i];
      axis.widths[i + 1] += 0.5 * axis.cellWidths[i];
    }
  }
  return axis;
}

} // namespace

std::optional<TensorGrid> TensorGrid::Of(const DeviceMesh& mesh, Location location) {
  const MeshView view = mesh.View();
  if (Ranks().Size() > 1 || mesh.Grids().size() != 1 || !mesh.Grids()[0].isBox || view.storedCellCount > 0 ||
      view.listedPointCount > 0 || mesh.Images().exist || mesh.Boundaries().revolution.Exists() ||
      mesh.Frames().Exist()) {
    return std::nullopt;
  }
  const GridBlock& grid = mesh.Grids()[0];
  TensorGrid box;
  TensorGridView& nodes = box.view_;
  nodes.dimension = grid.dimension;
  nodes.onPoints = location == Location::Points;
  const auto keep = [&box](const std::vector<double>& table) {
    return box.tables_.emplace_back(Upload(table)).Read();
  };
  for (int a = 0; a < 3; ++a) {
    std::vector<double> planes = Download(view.axes.Slice(grid.axisStart[a], grid.points[a]));
    const double sense = planes.back() < planes.front() ? -1 : 1;
    for (double& plane : planes) {
      plane *= sense;
    }
    const Axis& axis = box.axes_[a] = AxisThrough(planes, nodes.onPoints);
    if (!std::all_of(axis.cellWidths.begin(), axis.cellWidths.end(),
                     [](double width) { return width > 0; })) {
      return std::nullopt;
    }
    nodes.size[a] = static_cast<Index>(axis.positions.size());
    nodes.cells[a] = grid.cells[a];
    nodes.directions[a] = Vec3{grid.direction[a][0], grid.direction[a][1], grid.direction[a][2]} * sense;
    nodes.positions[a] = keep(axis.positions);
    nodes.widths[a] = keep(axis.widths);
    nodes.cellWidths[a] = keep(axis.cellWidths);
  }
  return box;
}

TensorGridView TensorGrid::Read(Span<const std::uint8_t> liveCells) const {
  TensorGridView view = view_;
  view.liveCells = liveCells;
  return view;
}

} // namespace gyre::GYRE_BACKEND
