#pragma once

#include <vector>

#include "engine/program.h"

namespace animbus::tape {

/// Who has to hear of a change. At most stops, nothing that a machine reads has changed, and it
/// would only find again what it found before: no open road, and the same speed.
class Listeners {
 public:
  struct Audience {
    /// The machines that have to look again; none in a scene without layers.
    std::vector<MachineId> looks;
    /// Those that have to work out their speed and length again.
    std::vector<MachineId> paces;

    std::size_t size() const { return looks.size() + paces.size(); }
  };

  /// Whether a machine has to do so at every stop, since it draws or reads what changes untold.
  struct Restless {
    bool looks = false;
    bool paces = false;
  };

  explicit Listeners(const Program& program);

  const Audience& of_variable(VarId variable) const { return of_variables_[variable]; }
  const Audience& of_actors() const { return of_variables_[kActorCount]; }
  /// Of its entering a cell or a phase.
  const Audience& of_place(MachineId machine) const { return of_places_[machine]; }
  Restless restless(MachineId machine) const { return restless_[machine]; }
  const std::vector<RoadId>& roads_of(MachineId machine) const { return roads_[machine]; }

 private:
  enum class Reader : std::uint8_t { look, always, pace };

  void listen(MachineId machine, ExprId expr, Reader reader);

  const Program& program_;
  std::vector<Audience> of_variables_;
  std::vector<Audience> of_places_;
  std::vector<Restless> restless_;
  std::vector<std::vector<RoadId>> roads_;
};

}  // namespace animbus::tape
