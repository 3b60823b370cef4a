#include "model/digraph.h"

#include <algorithm>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>
#include <utility>

namespace animbus {
namespace {

/// An edge holds the index of its arc.
using BoostGraph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, std::uint32_t,
                                       boost::no_property, std::uint32_t, std::uint32_t>;
using BoostEdge = BoostGraph::edge_descriptor;

BoostGraph make_boost_graph(std::size_t vertex_count, const std::vector<Arc>& arcs) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ends;
  ends.reserve(arcs.size());
  for (const Arc& arc : arcs) ends.emplace_back(arc.from, arc.to);
  std::vector<std::uint32_t> indices(arcs.size());
  std::iota(indices.begin(), indices.end(), 0);
  return {boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), indices.begin(),
          static_cast<std::uint32_t>(vertex_count)};
}

struct TreeBuilder : boost::default_bfs_visitor {
  PathTree* tree = nullptr;

  void discover_vertex(std::uint32_t vertex, const BoostGraph& /*graph*/) const {
    tree->order.push_back(static_cast<Vertex>(vertex));
  }
  void tree_edge(BoostEdge edge, const BoostGraph& graph) const {
    tree->last_arc[boost::target(edge, graph)] = graph[edge];
  }
};

template <class Visitor>
std::vector<boost::default_color_type> search_breadth_first(const BoostGraph& graph,
                                                            std::span<const Vertex> sources,
                                                            Visitor visitor) {
  std::vector<boost::default_color_type> colors(boost::num_vertices(graph), boost::white_color);
  boost::queue<std::uint32_t> queue;
  boost::breadth_first_visit(graph, sources.begin(), sources.end(), queue, visitor, colors.data());
  return colors;
}

}  // namespace

struct Digraph::Storage {
  BoostGraph graph;
};

Digraph::Digraph(std::size_t vertex_count, std::vector<Arc> arcs)
    : vertex_count_(vertex_count),
      arcs_(std::move(arcs)),
      storage_(std::make_shared<const Storage>(Storage{make_boost_graph(vertex_count_, arcs_)})) {}

Digraph Digraph::reversed() const {
  std::vector<Arc> turned = arcs_;
  for (Arc& arc : turned) std::swap(arc.from, arc.to);
  return {vertex_count_, std::move(turned)};
}

std::vector<bool> Digraph::reachable_from(std::span<const Vertex> sources) const {
  const auto colors = search_breadth_first(storage_->graph, sources, boost::default_bfs_visitor());
  std::vector<bool> reached(vertex_count_);
  for (std::size_t i = 0; i < vertex_count_; ++i) reached[i] = colors[i] != boost::white_color;
  return reached;
}

Components Digraph::components() const {
  Components result;
  if (vertex_count_ == 0) return result;
  result.of.resize(vertex_count_);
  const std::size_t count = boost::strong_components(
      storage_->graph,
      boost::make_iterator_property_map(result.of.begin(), boost::identity_property_map()));
  result.cyclic.assign(count, false);
  result.closed.assign(count, true);
  for (const Arc& arc : arcs_) {
    const std::int32_t component = result.of[arc.from];
    if (component == result.of[arc.to]) {
      result.cyclic[component] = true;
    } else {
      result.closed[component] = false;
    }
  }
  return result;
}

PathTree Digraph::paths_from(std::span<const Vertex> sources) const {
  PathTree tree;
  tree.last_arc.assign(vertex_count_, PathTree::kNoArc);
  TreeBuilder builder;
  builder.tree = &tree;
  search_breadth_first(storage_->graph, sources, builder);
  return tree;
}

std::vector<std::size_t> Digraph::path_to(const PathTree& tree, Vertex to) const {
  std::vector<std::size_t> path;
  for (; tree.last_arc[to] != PathTree::kNoArc; to = arcs_[path.back()].from) {
    path.push_back(tree.last_arc[to]);
  }
  std::reverse(path.begin(), path.end());
  return path;
}

std::vector<std::size_t> Digraph::cycle_through(Vertex vertex) const {
  const PathTree tree = paths_from({&vertex, 1});
  std::vector<std::size_t> arc_back(vertex_count_, PathTree::kNoArc);
  for (std::size_t i = arcs_.size(); i-- > 0;) {
    if (arcs_[i].to == vertex) arc_back[arcs_[i].from] = i;
  }
  for (const Vertex last : tree.order) {
    if (arc_back[last] == PathTree::kNoArc) continue;
    std::vector<std::size_t> cycle = path_to(tree, last);
    cycle.push_back(arc_back[last]);
    return cycle;
  }
  return {};
}

}  // namespace animbus
