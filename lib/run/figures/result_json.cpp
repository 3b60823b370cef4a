#include "run/figures/result.h"

namespace animbus {
namespace {

Json::Object spread_members(const Spread& spread) {
  Json::Object out;
  for (const SpreadFigure& figure : kSpreadFigures)
    out.emplace_back(figure.name, spread.*figure.value);
  return out;
}

Json spread_json(const std::optional<Spread>& spread) {
  return spread ? spread_members(*spread) : Json();
}

class ResultWriter {
 public:
  explicit ResultWriter(const Result& result) : result_(result), scene_(result.scene()) {}

  Json::Object figures() const {
    Json::Object out = identity_json(result_.study);
    Json::Object method = {{"method", sampled() ? "sim" : "exact"}};
    if (sampled()) {
      method.insert(method.end(), {{"seed", result_.seed}, {"runs", result_.runs}});
    } else {
      method.emplace_back("states", result_.states);
    }
    out.insert(out.begin() + 3, method.begin(), method.end());
    out.emplace(out.begin(), "format", kResultFormat);
    out.emplace_back("outcomes", outcomes());
    if (!sampled()) out.emplace_back("never_ends", result_.never_ends);
    out.emplace_back("depots", depots());
    out.emplace_back("loops", loops());
    out.emplace_back("time", time());
    const auto key_of_layer = [&](CellId layer) { return Json(scene_.cells[layer].key); };
    if (!scene_.layers.empty())
      out.emplace_back("layers", transformed(scene_.layers, key_of_layer));
    out.emplace_back("phases", phases());
    out.emplace_back("roads", roads());
    out.emplace_back("vars", variables());
    if (!scene_.promises.empty()) out.emplace_back("promises", promises());
    if (!scene_.measures.empty()) out.emplace_back("measures", measures());
    return out;
  }

 private:
  bool sampled() const { return result_.method == Method::sim; }

  Json::Object rate(const Rate& of) const {
    if (!sampled()) return {{"rate", of.rate}};
    return {{"count", of.count}, {"rate", of.rate}, {"low", of.low}, {"high", of.high}};
  }

  Json::Object outcomes() const {
    Json::Object out;
    for (std::size_t i = 0; i < kOutcomeCount; ++i) {
      Json::Object figures = rate(result_.outcomes[i]);
      const auto& example = result_.examples[i];
      if (sampled()) figures.emplace_back("first_run", example ? Json(example->run) : Json());
      figures.emplace_back("where", result_.where[i] ? places(*result_.where[i]) : Json());
      out.emplace_back(kOutcomeNames[i], std::move(figures));
    }
    return out;
  }

  Json::Object places(const std::vector<PlaceRate>& where) const {
    Json::Object out;
    for (const auto& [place, rate, count] : where) {
      out.emplace_back(key_of(scene_, place), sampled()
                                                  ? Json::Object{{"count", count}, {"rate", rate}}
                                                  : Json::Object{{"rate", rate}});
    }
    return out;
  }

  Json::Object depots() const {
    Json::Object out;
    for (const CellId id : cells_of_kind(scene_, CellKind::depot))
      out.emplace_back(scene_.cells[id].key, rate(result_.depots[id]));
    return out;
  }

  Json::Object loops() const {
    const LoopFigures& of = result_.loops;
    Json::Array histogram;
    for (const auto& [count, amount] : of.histogram) {
      histogram.emplace_back(
          Json::Array{count, sampled() ? Json(static_cast<std::uint64_t>(amount)) : Json(amount)});
    }
    return {
        {"mean", of.mean}, {"sd", of.sd},   {"min", of.min}, {"p50", of.p50},
        {"p90", of.p90},   {"p99", of.p99}, {"max", of.max}, {"histogram", std::move(histogram)}};
  }

  Json::Object time() const {
    const TimeFigures& of = result_.time;
    Json::Object out = spread_members(of);
    if (!sampled()) out.emplace_back("sd", of.sd);
    return out;
  }

  Json::Object phases() const {
    Json::Object out;
    for (std::size_t id = 0; id < scene_.phases.size(); ++id) {
      const PhaseFigures& of = result_.phases[id];
      out.emplace_back(scene_.phases[id].key, Json::Object{{"loops", of.loops},
                                                           {"share", of.share},
                                                           {"seconds", of.seconds},
                                                           {"entries", of.entries},
                                                           {"reached", of.reached}});
    }
    return out;
  }

  Json::Object roads() const {
    Json::Object out;
    for (std::size_t id = 0; id < scene_.roads.size(); ++id) {
      out.emplace_back(scene_.roads[id].key, Json::Object{{"taken", result_.roads[id]}});
    }
    return out;
  }

  Json::Object variables() const {
    Json::Object out;
    for (const VarId id : reported_variables(scene_)) {
      out.emplace_back(scene_.variables[id].name, Json::Object{{"mean", result_.variables[id]}});
    }
    return out;
  }

  Json::Object promises() const {
    Json::Object out;
    for (std::size_t id = 0; id < scene_.promises.size(); ++id) {
      const PromiseFigures& of = result_.promises[id];
      Json::Object figures = {{"broken", of.broken}};
      if (sampled()) figures.emplace_back("first_run", of.first_run);
      out.emplace_back(scene_.promises[id].name, std::move(figures));
    }
    return out;
  }

  Json::Object measures() const {
    Json::Object out;
    for (std::size_t id = 0; id < scene_.measures.size(); ++id) {
      const MeasureFigures& of = result_.measures[id];
      out.emplace_back(scene_.measures[id].name,
                       scene_.measures[id].is_condition()
                           ? Json::Object{{"reached", of.reached},
                                          {"first", spread_json(of.first)},
                                          {"seconds", of.seconds}}
                           : Json::Object{{"final", spread_json(of.final)},
                                          {"lowest", spread_json(of.lowest)},
                                          {"highest", spread_json(of.highest)}});
    }
    return out;
  }

  const Result& result_;
  const Scene& scene_;
};

}  // namespace

Json value_json(Type type, Fixed value) {
  if (type == Type::boolean) return value != 0;
  return is_whole(value) ? Json(value / kOne) : Json(to_double(value));
}

Json::Object identity_json(const Study& study) {
  const Scene& scene = *study.scene;
  Json::Array actors;
  for (const Symbol type : study.scenario->cast) actors.emplace_back(scene.symbols.text(type));
  Json::Object set;
  for (const Setting& setting : study.scenario->set) {
    const Variable& variable = scene.variables[setting.variable];
    std::erase_if(set, [&](const auto& member) { return member.first == variable.name; });
    set.emplace_back(variable.name, value_json(variable.type, setting.value));
  }
  return {{"file", scene.file},
          {"scene", scene.name},
          {"scenario", study.scenario->name},
          {"actors", std::move(actors)},
          {"set", std::move(set)}};
}

Json to_json(const CheckResult& check) {
  Json::Object out = {{"check", check.check}, {"value", check.value}, {"passed", check.passed}};
  if (check.inconclusive) {
    out.insert(out.end(), {{"inconclusive", true}, {"runs_needed", check.runs_needed}});
  }
  if (check.promise != nullptr) out.emplace_back("promise", check.promise->name);
  if (!check.passed) out.emplace_back("reason", check.evidence);
  if (!check.warning.empty()) out.emplace_back("warning", check.warning);
  return out;
}

Json to_json(const Result& result) {
  Json::Object out = ResultWriter(result).figures();
  Json::Array checks;
  for (const CheckResult& check : result.expect) checks.push_back(to_json(check));
  out.emplace_back("expect", std::move(checks));
  if (!result.notes.empty()) {
    out.emplace_back("notes", Json::Array(result.notes.begin(), result.notes.end()));
  }
  append(out, premises_json(result.premises));
  return out;
}

}  // namespace animbus
