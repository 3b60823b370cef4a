#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace animbus {

using Vertex = std::int32_t;

struct Arc {
  Vertex from = 0;
  Vertex to = 0;
};

/// The strongly connected components of a graph.
struct Components {
  /// For each vertex. An arc never leads to a component with a higher number.
  std::vector<std::int32_t> of;
  /// For each component: it has an arc inside it, and so a cycle.
  std::vector<bool> cyclic;
  /// For each component: no arc leaves it.
  std::vector<bool> closed;

  std::size_t size() const { return cyclic.size(); }
};

/// The shortest paths from some sources.
struct PathTree {
  /// The vertices that are reached, nearest first.
  std::vector<Vertex> order;
  /// For each vertex, the index of the last arc of its path; `kNoArc` for a source and for a vertex
  /// that is not reached.
  std::vector<std::size_t> last_arc;

  static constexpr std::size_t kNoArc = SIZE_MAX;
};

/// A directed graph that does not change. Every query takes linear time and none recurses.
class Digraph {
 public:
  Digraph(std::size_t vertex_count, std::vector<Arc> arcs);

  std::size_t size() const { return vertex_count_; }
  const std::vector<Arc>& arcs() const { return arcs_; }
  Digraph reversed() const;

  /// For each vertex: it is a source, or a path leads to it from one.
  std::vector<bool> reachable_from(std::span<const Vertex> sources) const;
  Components components() const;
  PathTree paths_from(std::span<const Vertex> sources) const;
  /// The indices of the arcs from a source of `tree` to `to`.
  std::vector<std::size_t> path_to(const PathTree& tree, Vertex to) const;
  /// The indices of the arcs of a shortest cycle from `vertex`; empty if there is none.
  std::vector<std::size_t> cycle_through(Vertex vertex) const;

 private:
  struct Storage;

  std::size_t vertex_count_;
  std::vector<Arc> arcs_;
  std::shared_ptr<const Storage> storage_;
};

}  // namespace animbus
