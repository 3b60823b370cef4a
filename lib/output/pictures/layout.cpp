#include "output/pictures/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "base/failure.h"
#include "base/filter.h"
#include "base/json.h"
#include "base/parallel.h"
#include "base/text.h"
#include "output/pictures/sketch.h"

namespace animbus {
namespace {

constexpr std::size_t kMostNodes = 2'000;
constexpr std::uint64_t kMostWorkForOne = 15'000;
constexpr std::uint64_t kMostWorkForAll = 100'000;
/// What starting `dot` costs, in the same units.
constexpr std::uint64_t kWorkToStart = 40;
/// Only a `dot` that has gone wrong takes this long over a graph within those bounds.
constexpr std::chrono::seconds kPatience{30};

/// Reads what `dot -Tjson0` made of a sketch. Throws `Failure` for anything else.
class LayoutReader {
 public:
  LayoutReader(const Diagram& diagram, const Sketch& sketch) : sketch_(sketch) {
    layout_.nodes.resize(diagram.nodes.size());
    layout_.stages.resize(diagram.stages.size());
    layout_.routes.resize(diagram.edges.size());
  }

  Layout read(const Json& graph) {
    const std::vector<double> bounds = numbers(graph.at("bb").as_string(), 4);
    origin_ = {bounds[0], bounds[3]};
    layout_.size = {bounds[2] - bounds[0], bounds[3] - bounds[1]};
    if (!layout_.nodes.empty()) {
      for (const Json& object : graph.at("objects").as_array()) read_object(object);
    }
    if (!layout_.routes.empty()) {
      for (const Json& edge : graph.at("edges").as_array()) read_edge(edge);
    }
    return std::move(layout_);
  }

 private:
  static std::vector<double> numbers(std::string_view text, std::size_t count) {
    std::vector<double> all;
    for (const std::string_view part : split(text, ',')) {
      if (const auto number = parse_double(part)) all.push_back(*number);
    }
    if (all.size() != count) throw Failure("not a position");
    return all;
  }

  static std::size_t index(std::string_view digits, std::size_t count) {
    const double number = numbers(digits, 1)[0];
    if (number < 0 || number >= static_cast<double>(count)) throw Failure("not an index");
    return static_cast<std::size_t>(number);
  }

  /// Graphviz counts upward.
  Layout::Point point(double x, double y) const { return {x - origin_.x, origin_.y - y}; }

  Layout::Point point(std::string_view text) const {
    const std::vector<double> pair = numbers(text, 2);
    return point(pair[0], pair[1]);
  }

  void read_object(const Json& object) {
    constexpr std::string_view kCluster = "cluster_";
    constexpr double kPixelsPerInch = 72;
    const std::string_view name = object.at("name").as_string();
    if (name.starts_with(kCluster)) {
      const std::vector<double> box = numbers(object.at("bb").as_string(), 4);
      layout_.stages[index(name.substr(kCluster.size()), layout_.stages.size())] = {
          point(box[0], box[3]), {box[2] - box[0], box[3] - box[1]}};
    } else if (name.starts_with('n')) {
      const Layout::Point middle = point(object.at("pos").as_string());
      const double width = numbers(object.at("width").as_string(), 1)[0] * kPixelsPerInch;
      const double height = numbers(object.at("height").as_string(), 1)[0] * kPixelsPerInch;
      layout_.nodes[index(name.substr(1), layout_.nodes.size())] = {
          {middle.x - width / 2, middle.y - height / 2}, {width, height}};
    }
  }

  void read_edge(const Json& edge) {
    const std::size_t id = index(edge.at("id").as_string(), layout_.routes.size());
    const Json* spline = edge.find("pos");
    if (spline == nullptr) return;
    Layout::Route& route = layout_.routes[id];
    std::optional<Layout::Point> tip;
    for (const std::string_view word : split(spline->as_string(), ' ')) {
      if (word.starts_with("e,") || word.starts_with("s,")) {
        tip = point(word.substr(2));
      } else {
        route.curve.push_back(point(word));
      }
    }
    if (route.curve.size() % 3 != 1) throw Failure("not a spline");
    if (sketch_.turned[id]) std::reverse(route.curve.begin(), route.curve.end());
    route.tip = tip.value_or(route.curve.back());
    if (const Json* label = edge.find("lp")) route.label = point(label->as_string());
  }

  const Sketch& sketch_;
  Layout layout_;
  Layout::Point origin_;
};

/// How much of its full size the layout keeps in a page's panel.
double legibility(const Layout& layout) {
  constexpr Layout::Point kPanel = {1100, 640};
  if (!layout.missing.empty()) return 0;
  return std::min(kPanel.x / (layout.size.x + 1), kPanel.y / (layout.size.y + 1));
}

class Graphviz {
 public:
  Layout best_layout(const Diagram& diagram, Sketch sketch) {
    constexpr double kLegible = 0.8;
    Layout across = attempt(diagram, sketch);
    if (legibility(across) >= kLegible) return across;
    if (!sketch.small && across.missing.empty()) return across;
    sketch.downward = true;
    Layout down = attempt(diagram, sketch);
    if (legibility(down) > legibility(across)) return down;
    if (across.missing.empty() || !sketch.labelled) return across;
    // Most of the graphs that `dot` gives up on have labels between clusters.
    sketch.labelled = false;
    return attempt(diagram, sketch);
  }

 private:
  Layout attempt(const Diagram& diagram, const Sketch& sketch) {
    using Status = Filtered::Status;
    Filtered result{Status::too_slow};
    if (!has_hung_)
      result = run_filter({"dot", "-Tjson0"}, sketch_text(diagram, sketch), kPatience);
    if (result.status == Status::not_found) {
      return {
          "Graphviz lays graphs out, and its `dot` program was not on PATH; install the "
          "package `graphviz` and make the page again"};
    }
    if (result.status == Status::too_slow) {
      has_hung_ = true;
      return {fmt::format("Graphviz's `dot` took more than {} s over a graph, and was stopped",
                          kPatience.count())};
    }
    try {
      if (result.status == Status::failed) throw Failure("no output");
      return LayoutReader(diagram, sketch).read(Json::parse(result.output));
    } catch (const Failure&) {
      return {"Graphviz's `dot` could not lay it out; a newer Graphviz may"};
    }
  }

  std::atomic<bool> has_hung_ = false;
};

}  // namespace

std::vector<Layout> lay_out(std::span<const Diagram> diagrams, unsigned jobs) {
  std::vector<Layout> layouts(diagrams.size());
  std::vector<Sketch> sketches;
  std::uint64_t spent = 0;
  for (std::size_t i = 0; i < diagrams.size(); ++i) {
    const std::uint64_t work = sketches.emplace_back(sketch_of(diagrams[i])).work;
    if (work > kMostWorkForOne || diagrams[i].nodes.size() > kMostNodes) {
      layouts[i].missing =
          "it is too large to lay out in good time; `animbus export` prints it for Graphviz";
    } else if (spent + work > kMostWorkForAll) {
      layouts[i].missing = "one page has room for no more graphs; make a page of fewer scenes";
    } else {
      spent += work + kWorkToStart;
    }
  }
  Graphviz graphviz;
  parallel_for(diagrams.size(), jobs, [&](std::uint64_t i, unsigned) {
    if (layouts[i].missing.empty()) layouts[i] = graphviz.best_layout(diagrams[i], sketches[i]);
  });
  return layouts;
}

}  // namespace animbus
