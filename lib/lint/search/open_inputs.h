#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/intervals.h"
#include "engine/state.h"
#include "lint/search/script.h"

namespace animbus {

/// What is known of the bus's inputs since the world last wrote them. An input that nothing has
/// asked about costs nothing.
class OpenInputs {
 public:
  struct Knowledge {
    /// What the world may have written.
    Interval written;
    /// What effects have added since; once `pinned`, the value itself.
    Fixed offset = 0;
    bool pinned = false;
    bool known = false;

    Interval values() const {
      return pinned ? point(offset) : Interval{written.low + offset, written.high + offset};
    }
  };

  /// At most three parts of an input's values: below, inside and above some bounds.
  struct Parts {
    struct Part {
      Interval written;
      /// -1, 0 or 1.
      int side = 0;
    };

    std::array<Part, 3> list;
    std::int32_t count = 0;
  };

  explicit OpenInputs(const Scene& scene) : scene_(scene), knowledge_(scene.variables.size()) {}

  Knowledge& of(const State& state, VarId variable);
  /// Null if nothing has asked about it.
  const Knowledge* find(VarId variable) const {
    return knowledge_[variable].known ? &knowledge_[variable] : nullptr;
  }
  /// Whether the world writes only whole numbers, or booleans, to it.
  bool is_stepped(VarId variable) const;
  Parts divide(const State& state, VarId variable, Interval bounds);

  /// The world writes anew: all is forgotten but `rc_active`, which is fixed for a run.
  void forget();
  void forget_all();
  /// What the world has to have written, but for `rc_active`.
  void list_settings(std::vector<Script::Setting>& settings) const;

  void pack(std::string& key);
  void unpack(std::string_view key);

 private:
  const Scene& scene_;
  std::vector<Knowledge> knowledge_;
  std::vector<VarId> known_;
};

/// A few of `values` that stand for all: the ends, round numbers, and those around `thresholds`.
/// With `stepped`, whole numbers only.
std::vector<Fixed> sample_values(Interval values, const std::vector<Fixed>& thresholds,
                                 bool stepped);
/// Those, and even steps from the least to the greatest.
std::vector<Fixed> with_values_between(std::vector<Fixed> samples, bool stepped);

}  // namespace animbus
