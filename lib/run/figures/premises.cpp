#include "run/figures/premises.h"

#include "model/walk.h"
#include "run/figures/result.h"
#include "run/player/inputs.h"
#include "run/player/random_player.h"

namespace animbus {
namespace {

std::string input_name(const Scene& scene, const FreeInput& input) {
  const bool is_of_actors = input.variable >= std::ssize(scene.variables);
  return (is_of_actors ? "actor." : "") + variable_at(scene, input.variable).name;
}

Premises::Player player_of(const Scene& scene, const Scenario& scenario) {
  Premises::Player player;
  for (const FreeInput& input : free_inputs(scene, scenario)) {
    const Type type = variable_at(scene, input.variable).type;
    player.inputs.emplace_back(
        input_name(scene, input),
        transformed(input.values, [&](Fixed value) { return value_json(type, value); }));
  }
  if (const std::optional<Fixed> time = default_playing_time(scene, scenario))
    player.default_time = to_double(*time);
  return player;
}

std::vector<std::string> texts_at(const Json& object, std::string_view key) {
  const Json* list = object.find(key);
  if (list == nullptr) return {};
  return transformed(list->as_array(), [](const Json& text) { return text.as_string(); });
}

}  // namespace

Premises premises_of(const Study& study) {
  const Scene& scene = *study.scene;
  const Scenario& scenario = *study.scenario;
  Premises premises;
  if (study.remarks) premises.remarks = *study.remarks;
  for (const Phase& phase : scene.phases) {
    if (phase.play.is_assumed) premises.assumed_lengths.push_back(phase.key);
  }
  if (scenario.random_player) {
    premises.player = player_of(scene, scenario);
  } else if (!drives_anything(scene, scenario)) {
    for (const FreeInput& input : free_inputs(scene, scenario))
      premises.undriven.push_back(input_name(scene, input));
  }
  return premises;
}

Json::Object premises_json(const Premises& premises) {
  Json::Object members;
  const auto add_texts = [&](const char* key, const std::vector<std::string>& texts) {
    if (!texts.empty()) members.emplace_back(key, Json::Array(texts.begin(), texts.end()));
  };
  add_texts("undriven", premises.undriven);
  if (const auto& player = premises.player) {
    members.emplace_back("random_player", Json::Object{{"inputs", player->inputs},
                                                       {"default_max_time", player->default_time}});
  }
  add_texts("remarks", premises.remarks);
  add_texts("assumed_lengths", premises.assumed_lengths);
  return members;
}

Premises premises_in(const Json& result) {
  Premises premises{.undriven = texts_at(result, "undriven"),
                    .remarks = texts_at(result, "remarks"),
                    .assumed_lengths = texts_at(result, "assumed_lengths")};
  if (const Json* player = result.find("random_player")) {
    premises.player = Premises::Player{player->at("inputs").as_object()};
    if (const Json& time = player->at("default_max_time"); !time.is_null())
      premises.player->default_time = time.as_double();
  }
  return premises;
}

}  // namespace animbus
