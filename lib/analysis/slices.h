#pragma once

#include <vector>

#include "analysis/usage.h"
#include "model/scene.h"

// Which machines of a scene bear on which, so that those which do not can be followed apart.

namespace animbus {

/// By `MachineId`.
using Machines = std::vector<bool>;

/// It takes a machine that is left out never to fault. A slice that holds it shows whether it does.
class Influences {
 public:
  /// For runs under that scenario, but for their last instant at `max_time`, and for a road that is
  /// open in the first instant of a fade with no `frame`: that waits for any machine's stop.
  Influences(const Scene& scene, const Scenario& scenario);
  /// For the open world, which may stop at any time and write the inputs.
  Influences(const Scene& scene, const Usage& usage);

  /// The machine, and all that can change what it does or when the run ends.
  Machines around(MachineId machine) const;
  /// The bus's, and all that can change what these conditions are at a test.
  Machines around(const Conditions& conditions) const;
  /// The bus's, and all that can change that variable.
  Machines around_variable(VarId variable) const;
  /// The bus's, and all that can change whether a run breaks it.
  Machines around_promise(const Promise& promise) const;

  /// For an influence that only following the machines has shown.
  void add_needs(MachineId machine, const std::vector<MachineId>& others);

 private:
  /// What a machine, or a question, depends on.
  struct Needs {
    std::vector<VarId> variables;
    std::vector<MachineId> machines;
  };

  void survey();
  void add_reads(Needs& needs, ExprId expr) const;
  /// Whether its value may change from one stop to the next with no machine's help.
  bool drifts(ExprId expr) const;
  /// Whether it may come to hold as a used trigger is cleared. `asker` has not used that.
  bool waits_for_clearing(ExprId condition, MachineId asker) const;
  bool reads_shared_trigger(ExprId expr, MachineId asker) const;
  void note_scenario(const Scenario& scenario);
  void note_overflows(const Scenario& scenario);
  void note_stops(const Scenario& scenario);
  Machines closure(const Needs& first) const;

  const Scene& scene_;
  std::vector<bool> inputs_;
  /// By machine.
  std::vector<Needs> needs_;
  /// By variable: the machines that write it or use it up.
  std::vector<std::vector<MachineId>> writers_;
  /// By trigger: the machines that use it up.
  std::vector<std::vector<MachineId>> users_;
  /// Those that can end a run, or change its cast.
  std::vector<MachineId> enders_;
  /// By `Symbol`.
  std::vector<MachineId> machine_named_;
  std::vector<bool> drifting_;
};

/// Some machines of a scene as a scene of their own, with the same variables and expressions.
struct Slice {
  /// Without the bus, the first layer takes its place, behind a ticket.
  Slice(const Scene& whole, const Machines& kept);

  Scene scene;
  /// By id in the slice: the id in the whole, or `kNone` for what is made up.
  std::vector<PhaseId> phases;
  std::vector<RoadId> roads;
  /// By machine of the whole: the one that it is here, or `kNone`.
  std::vector<MachineId> machines;
};

}  // namespace animbus
