#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "read/unity/read_layer.h"

namespace animbus::unity {

/// Where a list of transitions starts.
struct Origin {
  /// As messages name it.
  std::string words;
  /// The state machine whose Exit they may lead to.
  std::int32_t machine = 0;
  /// True for a state and for Any State.
  bool timed = false;
  bool is_any_state = false;
  /// A state of speed 0.
  bool frozen = false;
};

/// Reads the transitions of a layer whose states and machines are known, and reports their faults
/// in it.
class TransitionReader {
 public:
  /// `places` has the layer's states and machines by their ids in the file.
  TransitionReader(const LayerContext& context, Layer& layer,
                   const std::unordered_map<std::int64_t, Destination>& places)
      : context_(context), layer_(layer), places_(places) {}

  /// Without those that are muted or lead nowhere.
  std::vector<Transition> read(const YamlNode& list, const Origin& origin);

 private:
  std::vector<const Object*> unmuted(const YamlNode& list, const Origin& origin);
  std::optional<Destination> find_destination(const Object& object, const Origin& origin);
  /// It may be one of the layer's own parts that lie in another file.
  bool is_left_out(const YamlNode& reference) const;
  std::string words_for(Destination destination) const;
  void read_conditions(const Object& object, Transition& transition);
  void check_timing(const Object& object, const Origin& origin, Transition& transition);

  const LayerContext& context_;
  Layer& layer_;
  const std::unordered_map<std::int64_t, Destination>& places_;
};

}  // namespace animbus::unity
