#include "run/solve/reached.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "run/solve/equations.h"
#include "run/solve/state_elimination.h"

// A phase that cannot be entered twice is reached as often as it is entered. For any other, the
// chain is solved with the ways into that phase made final. Only the states between its entries
// take part, and many phases share the work: what half of them need is found by bypassing the rest,
// and so on down.

namespace animbus::exact {
namespace {

/// A network in which every way into a phase leads through a node of its own, a *gate*.
struct GatedNetwork {
  Network network;
  /// By node: the phase of a gate, or `kNone`.
  std::vector<PhaseId> gates;
};

/// Groups those phases of one machine that can lead back to one another into *circuits*, and each
/// state with the phase that it is in. A run goes through circuits in rising order.
class Circuits {
 public:
  Circuits(const Chain& chain, const Regions& regions, std::size_t phases, MachineId machine)
      : chain_(chain),
        machine_(machine),
        phase_of_(phases_of_states(chain)),
        order_(succession(chain, phases)),
        repeats_(phases),
        certain_(order_.size()) {
    // By circuit: the furthest one that a run can skip to from it.
    std::vector<std::uint32_t> furthest(size());
    for (NodeId state = 0; state < chain.size(); ++state) {
      std::uint32_t& far = furthest[of_state(state)];
      if (regions.closed(regions.of(state))) far = size();
      for (const Edge& edge : chain.edges_of(state)) {
        const PhaseId phase = entered(edge);
        const std::uint32_t next = phase != kNone ? of_phase(phase) : of_state(state);
        if (phase != kNone && next == of_state(state)) repeats_[phase] = true;
        far = std::max(far, next);
        if (edge.finishes()) furthest[next] = size();
      }
    }
    for (std::uint32_t circuit = 0, far = 0; circuit < size(); ++circuit) {
      certain_[circuit] = far <= circuit;
      far = std::max(far, furthest[circuit]);
    }
  }

  PhaseId entered(const Edge& edge) const { return chain_.labels[edge.label].entered_by(machine_); }
  std::uint32_t size() const { return order_.size(); }
  /// For a phase that some run enters.
  std::uint32_t of_phase(PhaseId phase) const { return order_.of(phase + 1); }
  std::uint32_t of_state(NodeId state) const { return of_phase(phase_of_[state]); }
  /// False if no run enters it twice.
  bool repeats(PhaseId phase) const { return repeats_[phase]; }
  /// Every run gets there, which a sum of rounded probabilities cannot tell.
  bool is_certain(std::uint32_t circuit) const { return certain_[circuit]; }

 private:
  /// Every state but the first has an edge from an earlier one.
  std::vector<PhaseId> phases_of_states(const Chain& chain) const {
    std::vector<PhaseId> phases(chain.size(), kNone);
    for (NodeId state = 0; state < chain.size(); ++state) {
      for (const Edge& edge : chain.edges_of(state)) {
        const PhaseId phase = entered(edge);
        if (!edge.finishes()) phases[edge.target] = phase != kNone ? phase : phases[state];
      }
    }
    return phases;
  }

  /// Which phase can follow which. Node 0 is the start.
  Network succession(const Chain& chain, std::size_t phases) const {
    std::vector<std::vector<PhaseId>> next(phases + 1);
    for (NodeId state = 0; state < chain.size(); ++state) {
      std::vector<PhaseId>& list = next[phase_of_[state] + 1];
      for (const Edge& edge : chain.edges_of(state)) {
        const PhaseId phase = entered(edge);
        if (phase != kNone && (list.empty() || list.back() != phase)) list.push_back(phase);
      }
    }
    Network network;
    for (const std::vector<PhaseId>& list : next) {
      for (const PhaseId phase : list) network.add_arc(phase + 1, 1);
      network.end_node(0);
    }
    return network;
  }

  const Chain& chain_;
  MachineId machine_;
  std::vector<PhaseId> phase_of_;
  Regions order_;
  std::vector<bool> repeats_;
  std::vector<bool> certain_;
};

/// Makes the network of one circuit. Node 0 stands for all that comes before it.
class CircuitCutter {
 public:
  CircuitCutter(const Chain& chain, const std::vector<Wide>& visits, const Circuits& circuits)
      : chain_(chain),
        circuits_(circuits),
        states_(circuits.size()),
        inflows_(circuits.size()),
        nodes_(chain.size()) {
    for (NodeId state = 0; state < chain.size(); ++state) {
      const std::uint32_t own = circuits.of_state(state);
      states_[own].push_back(state);
      nodes_[state] = static_cast<NodeId>(states_[own].size());
      for (const Edge& edge : chain.edges_of(state)) {
        const PhaseId entered = circuits.entered(edge);
        if (entered == kNone || circuits.of_phase(entered) == own) continue;
        inflows_[circuits.of_phase(entered)].push_back({&edge, visits[state] * edge.probability});
      }
    }
  }

  /// The probability of getting to the circuit.
  Wide arriving(std::uint32_t circuit) const {
    if (circuits_.is_certain(circuit)) return 1;
    Wide sum;
    for (const Inflow& inflow : inflows_[circuit]) sum += inflow.flow;
    return sum;
  }

  GatedNetwork cut(std::uint32_t circuit) {
    circuit_ = circuit;
    gates_.clear();
    gate_ids_.clear();
    GatedNetwork result;
    Network& network = result.network;
    for (const auto& [edge, flow] : inflows_[circuit]) network.add_arc(node_for(*edge), flow);
    network.end_node(0);
    for (const NodeId state : states_[circuit]) {
      Wide exit;
      for (const Edge& edge : chain_.edges_of(state)) {
        const NodeId node = node_for(edge);
        if (node == kNoNode) exit += edge.probability;
        if (node != kNoNode) network.add_arc(node, edge.probability);
      }
      network.end_node(exit);
    }
    result.gates.resize(network.size(), kNone);
    for (const auto& [phase, node] : gates_) {
      if (node != kNoNode) network.add_arc(node, 1);
      network.end_node(node == kNoNode ? 1 : 0);
      result.gates.push_back(phase);
    }
    return result;
  }

 private:
  struct Inflow {
    const Edge* edge;
    Wide flow;
  };
  using Gate = std::pair<PhaseId, NodeId>;

  NodeId node_for(const Edge& edge) {
    const bool inside = !edge.finishes() && circuits_.of_state(edge.target) == circuit_;
    const NodeId node = inside ? nodes_[edge.target] : kNoNode;
    const PhaseId phase = circuits_.entered(edge);
    if (phase == kNone || circuits_.of_phase(phase) != circuit_) return node;
    const auto [found, is_new] = gate_ids_.try_emplace(
        std::uint64_t{node} << 32 | static_cast<std::uint32_t>(phase), gates_.size());
    if (is_new) gates_.emplace_back(phase, node);
    return static_cast<NodeId>(1 + states_[circuit_].size() + found->second);
  }

  const Chain& chain_;
  const Circuits& circuits_;
  // By circuit.
  std::vector<std::vector<NodeId>> states_;
  std::vector<std::vector<Inflow>> inflows_;
  /// By state: its node in its circuit's network.
  std::vector<NodeId> nodes_;
  std::uint32_t circuit_ = 0;
  std::vector<Gate> gates_;
  std::unordered_map<std::uint64_t, std::size_t> gate_ids_;
};

/// The probability of getting from node 0 to a gate of the phase.
Wide first_passage(const GatedNetwork& gated, PhaseId phase, Allowance& budget) {
  const Network& whole = gated.network;
  Network network;
  std::vector<NodeId> order = {0};
  std::vector<NodeId> ids(whole.size(), kNoNode);
  ids[0] = 0;
  bool can_miss = false;
  for (NodeId id = 0; id < order.size(); ++id) {
    const NodeId node = order[id];
    const bool is_goal = gated.gates[node] == phase;
    for (std::uint32_t arc = whole.first[node]; arc < whole.first[node + 1] && !is_goal; ++arc) {
      NodeId& target = ids[whole.targets[arc]];
      if (target == kNoNode) {
        target = static_cast<NodeId>(order.size());
        order.push_back(whole.targets[arc]);
      }
      network.add_arc(target, whole.weights[arc]);
    }
    network.end_node(is_goal ? 1 : whole.exits[node]);
    can_miss |= !is_goal && !whole.exits[node].is_zero();
  }
  budget.spend(kArcCost * static_cast<double>(order.size() + 4 * network.targets.size()));
  Allowance passing = budget;
  Equations equations(std::move(network), passing);
  const Regions& regions = equations.regions();
  for (std::uint32_t region = 0; region < regions.size(); ++region)
    can_miss |= regions.closed(region);
  if (!can_miss) return 1;
  const std::vector<Wide> visits = equations.visits();
  budget.operations = passing.operations;
  Wide sum;
  for (NodeId id = 0; id < order.size(); ++id) {
    if (gated.gates[order[id]] == phase) sum += visits[id];
  }
  return sum;
}

/// `phases` are rising.
GatedNetwork narrowed(const GatedNetwork& gated, std::span<const PhaseId> phases,
                      Allowance& budget) {
  constexpr std::uint64_t kMostArcs = 1 << 16;
  EliminationOptions options;
  std::size_t kept = 0;
  for (const PhaseId gate : gated.gates) {
    options.kept.push_back(gate >= phases.front() && gate <= phases.back());
    kept += options.kept.back() ? 1 : 0;
  }
  options.kept[0] = true;
  // With many gates to a phase, bypassing everything else would join each to all the others.
  if (kept <= 4 * phases.size()) options.most_arcs = kMostArcs;
  Remainder rest = eliminate_states(gated.network, options, budget);
  GatedNetwork result{std::move(rest.network)};
  for (const NodeId node : rest.nodes) result.gates.push_back(gated.gates[node]);
  return result;
}

/// It calls itself for each half of `phases`, so never deeply.
void reach_phases(const GatedNetwork& gated, std::span<const PhaseId> phases, Wide arriving,
                  Allowance& budget, Result& result) {
  constexpr std::size_t kFewPhases = 4;
  const std::uint64_t held = budget.memory_held;
  budget.hold(gated.network.memory_bytes());
  if (phases.size() <= kFewPhases) {
    for (const PhaseId phase : phases) {
      const Wide part = first_passage(gated, phase, budget);
      result.phases[phase].reached = std::min(1.0, (arriving * part).to_double());
    }
  } else {
    for (const auto half : {phases.first(phases.size() / 2), phases.subspan(phases.size() / 2)}) {
      reach_phases(narrowed(gated, half, budget), half, arriving, budget, result);
    }
  }
  budget.memory_held = held;
}

void fill_reached_by(MachineId machine, const Chain& chain, const Regions& regions,
                     const std::vector<Wide>& visits, Allowance budget, Result& result) {
  const Scene& scene = result.scene();
  const Circuits circuits(chain, regions, result.phases.size(), machine);
  std::map<std::uint32_t, std::vector<PhaseId>> repeating;
  for (PhaseId id = 0; id < std::ssize(result.phases); ++id) {
    if (scene.machine_of(scene.phases[id]) != machine) continue;
    PhaseFigures& phase = result.phases[id];
    if (circuits.repeats(id)) {
      phase.reached = kUnknown;
      repeating[circuits.of_phase(id)].push_back(id);
    } else if (phase.entries > 0) {
      const bool certain = circuits.is_certain(circuits.of_phase(id));
      phase.reached = phase.entries = certain ? 1 : std::min(1.0, phase.entries);
    }
  }
  if (repeating.empty()) return;
  CircuitCutter cutter(chain, visits, circuits);
  try {
    for (const auto& [circuit, phases] : repeating) {
      const Wide arriving = cutter.arriving(circuit);
      if (phases.size() == 1) {
        result.phases[phases[0]].reached = std::min(1.0, arriving.to_double());
      } else {
        reach_phases(cutter.cut(circuit), phases, arriving, budget, result);
      }
    }
  } catch (const OverBudget&) {
    // Those that remain are unknown.
  }
}

}  // namespace

void fill_reached(const Chain& chain, const Regions& regions, const std::vector<Wide>& visits,
                  Allowance budget, Result& result) {
  for (MachineId machine = 0; machine < result.scene().machine_count(); ++machine)
    fill_reached_by(machine, chain, regions, visits, budget, result);
}

}  // namespace animbus::exact
