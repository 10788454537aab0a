#include "harness/base/atomic_file.hpp"
#include "harness/base/error.hpp"
#include "harness/report/charts/charts.hpp"
#include "harness/report/charts/svg_image.hpp"
#include "harness/report/formats.hpp"

namespace podium {
namespace {

std::vector<Figure> all_figures(const Overview& overview) {
  std::vector<Figure> figures = figures_of(overview, Figures::all);
  if (figures.empty()) throw UsageError("there is nothing to chart: the results hold no samples");
  return figures;
}

}  // namespace

std::string svg_report(std::span<const Run> runs) {
  return svg_image(all_figures(Overview(runs)).front().chart, Theme::light);
}

void write_svg_report(std::span<const Run> runs, const std::filesystem::path& path) {
  const Overview overview(runs);
  const std::vector<Figure> figures = all_figures(overview);
  const bool is_file = path.extension() == ".svg" && !std::filesystem::is_directory(path);
  StagedFiles files;
  if (is_file) files.add(path, svg_image(figures.front().chart, Theme::light));
  for (const Figure& figure : figures) {
    const std::string name = figure.name + ".svg";
    files.add(is_file ? path.parent_path() / (path.stem().string() + '-' + name) : path / name,
              svg_image(figure.chart, Theme::light));
  }
  files.commit();
}

}  // namespace podium
