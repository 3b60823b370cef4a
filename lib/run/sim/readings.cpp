#include "run/sim/readings.h"

#include <fmt/core.h>

#include "run/figures/result.h"

namespace animbus {

std::vector<std::pair<std::string_view, std::optional<Fixed>>> figures_of(const Measure& measure,
                                                                          const Reading& reading) {
  const auto given = [](bool is, Fixed value) { return is ? std::optional(value) : std::nullopt; };
  if (measure.is_condition()) {
    return {{"first", given(reading.first != kNever, reading.first)}, {"seconds", reading.seconds}};
  }
  return {{"final", reading.last},
          {"lowest", given(reading.has_extremes(), reading.lowest)},
          {"highest", given(reading.has_extremes(), reading.highest)}};
}

Json::Object reading_json(const Measure& measure, const Reading& reading) {
  Json::Object figures;
  for (const auto& [name, value] : figures_of(measure, reading))
    figures.emplace_back(name, value ? value_json(Type::number, *value) : Json());
  return figures;
}

std::string reading_text(const Measure& measure, const Reading& reading) {
  if (measure.is_condition()) {
    return reading.first == kNever
               ? "never held"
               : fmt::format("held for {} s in all", format_fixed(reading.seconds));
  }
  if (!reading.has_extremes()) return "never had a value";
  return fmt::format("ends {}; lowest {}, highest {}",
                     reading.last ? "at " + format_fixed(*reading.last) : "with no value",
                     format_fixed(reading.lowest), format_fixed(reading.highest));
}

}  // namespace animbus
