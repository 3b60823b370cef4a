#include "analysis/ranges/gauges.h"

#include <numeric>

#include "analysis/ranges/evaluator.h"

namespace animbus {
namespace {

constexpr Fixed kFewValues = 8;
constexpr Fixed kFewLoops = 48;

class SlotMeasurer {
 public:
  SlotMeasurer(const Program& program, const Usage& usage, const Relevance& relevance,
               Detail detail)
      : program_(program),
        scene_(*program.scene),
        usage_(usage),
        relevance_(relevance),
        space_(scene_, usage, detail) {
    for (VarId id = 0; id < std::ssize(usage.variables); ++id) by_variable_.push_back(gauge_of(id));
    note_writes();
    note_reads();
  }

  std::vector<Gauge> measure() const {
    std::vector<Gauge> gauges;
    for (const BoxSpace::Content& content :
         std::span(space_.contents()).first(space_.first_input())) {
      Gauge& gauge =
          gauges.emplace_back(content.variable != kNone ? by_variable_[content.variable]
                              : content.sum != kNone    ? gauge_of(space_.sums().all[content.sum])
                                                        : Gauge());
      if (gauge.kind == Kind::counted) gauge.grain = std::gcd(gauge.grain, gauge.window.low);
      if (gauge.kind == Kind::analogue || gauge.grain == 0)
        gauge.grain = std::gcd(gauge.grain, kOne / 4);
      gauge.window = clamped(gauge.window, content.declared);
      gauge.is_small |= gauge.kind == Kind::counted && gauge.values() <= kFewValues;
      gauge.is_crowd |= content.is_shared;
    }
    return gauges;
  }

 private:
  using Kind = Gauge::Kind;

  Gauge gauge_of(VarId id) const {
    const Variable& variable = variable_at(scene_, id);
    const auto of_actors = id - std::ssize(scene_.variables);
    const VariableUse& use =
        of_actors < 0 ? relevance_.variables[id] : relevance_.actor_variables[of_actors];
    Gauge gauge = {.variables = {id},
                   .cuts = usage_.variables[id].cuts,
                   .is_crowd = of_actors >= 0 && usage_.cast_changes(),
                   .is_read_in = std::vector<bool>(scene_.cells.size())};
    // A place tells where the bus is, but for a transition, which only a promise looks at.
    const bool is_told = variable.type == Type::text && scene_.promises.empty();
    if ((use.in_core || id == kRcActive) && !is_told) gauge.kind = Kind::counted;
    if (variable.type != Type::number) return gauge;

    gauge.window = point(variable.start);
    gauge.grain = usage_.variables[id].whole ? kOne : 0;
    for (const Fixed bound : {variable.min, variable.max}) {
      if (std::abs(bound) < kFarOff) gauge.window = hull(gauge.window, point(bound));
    }
    if (id == kActorCount || id == kJoinQueue || id == kExitQueue) add_cast_cuts(id, gauge);
    for (const Fixed stop : usage_.variables[id].thresholds)
      gauge.window = hull(gauge.window, point(stop));
    if (id == kTime || id == kPhaseTime || variable.is_clock) {
      if (use.in_core) gauge.kind = Kind::timed;
      for (const PhaseCode& phase : program_.phases)
        gauge.grain = std::gcd(gauge.grain, phase.play.seconds);
      for (const RoadCode& road : program_.roads)
        gauge.grain = std::gcd(gauge.grain, road.transition.seconds);
    }
    gauge.is_small = is_meter(id) && id != kTime && gauge.window.high <= kFewLoops * kOne;
    return gauge;
  }

  /// Who is aboard, and whether a `requires` is met, must not be left open.
  void add_cast_cuts(VarId id, Gauge& gauge) const {
    Fixed most = id == kActorCount ? space_.actors_apart() : 1;
    for (const Cell& cell : scene_.cells) {
      if (id == kActorCount && usage_.cast_changes())
        most = std::max<Fixed>(most, std::ssize(cell.required));
    }
    for (Fixed count = id == kActorCount ? 2 : 1; count <= std::min(most + 1, kFewValues); ++count)
      gauge.cuts.push_back(count * kOne);
    sort_unique(gauge.cuts);
    gauge.window = hull(gauge.window, point((most + 1) * kOne));
    gauge.is_read_in.flip();
  }

  Gauge gauge_of(const Sums::Sum& sum) const {
    Gauge gauge = {.cuts = sum.cuts, .is_read_in = std::vector<bool>(scene_.cells.size(), true)};
    // A strict comparison cuts a millionth past its number.
    for (const Fixed cut : sum.cuts)
      gauge.window = hull(gauge.window, point(cut - modulo(cut, 10)));
    for (const Term& term : sum.terms) {
      const Gauge& part = by_variable_[term.variable];
      gauge.variables.push_back(term.variable);
      gauge.kind = std::max(gauge.kind, part.kind);
      gauge.grain = std::gcd(gauge.grain, part.grain);
      for (std::size_t cell = 0; cell < scene_.cells.size(); ++cell)
        gauge.is_read_in[cell] = gauge.is_read_in[cell] && part.is_read_in[cell];
    }
    const auto is_bounded = [&](Term term) {
      return size_of(space_.declared(term.variable)) < kFarOff;
    };
    if (std::ranges::all_of(sum.terms, is_bounded))
      gauge.window = space_.bounds_of(space_.anywhere(), sum.terms);
    if (sum.cuts.empty() && sum.modulus == 0) gauge.kind = Kind::idle;
    gauge.is_small = gauge.goes_round = sum.modulus > 0;
    if (gauge.goes_round) gauge.window = {0, sum.modulus};
    return gauge;
  }

  void note_writes() {
    Budget unlimited(kMaxFixed);
    const Partition whole(space_, unlimited, {});
    BoxEvaluator evaluator(scene_, usage_, space_, whole, unlimited);
    const Box anywhere = space_.anywhere();
    for_each_effect(scene_, [&](const Effect& effect) {
      if (effect.target == kNone || effect.value == kNone ||
          scene_.exprs[effect.value].type != Type::number)
        return;
      const VarId id = variable_named(scene_, scene_.exprs[effect.target]);
      Gauge& gauge = by_variable_[id];
      const Interval amount = evaluator.value(anywhere, effect.value);
      const bool scales = effect.kind == Effect::Kind::multiply;
      if (gauge.kind == Kind::counted && !usage_.variables[id].whole &&
          (scales || !is_point(amount)))
        gauge.kind = Kind::analogue;
      // Such as the time of the last shot, of which only a sum tells anything.
      if (gauge.kind != Kind::idle && gauge.cuts.empty() &&
          contains(variables_in(scene_, {effect.value}), kTime)) {
        gauge.kind = Kind::timed;
        gauge.window = point(0);
      }
      for (const Fixed end : {amount.low, amount.high}) {
        if (scales || std::abs(end) >= kFarOff || gauge.kind == Kind::timed) continue;
        gauge.grain = std::gcd(gauge.grain, end);
        if (effect.kind == Effect::Kind::assign) gauge.window = hull(gauge.window, point(end));
      }
    });
  }

  void note_reads() {
    std::vector<bool> is_everywhere(by_variable_.size());
    for_each_expression(scene_, [&](ExprId root, Whereabouts where) {
      for (const VarId id : variables_in(scene_, {root})) {
        if (where.cell != kNone) by_variable_[id].is_read_in[where.cell] = true;
        if (where.cell == kNone) is_everywhere[id] = true;
      }
    });
    for (std::size_t id = 0; id < by_variable_.size(); ++id) {
      if (is_everywhere[id]) by_variable_[id].is_read_in.assign(scene_.cells.size(), true);
    }
  }

  const Program& program_;
  const Scene& scene_;
  const Usage& usage_;
  const Relevance& relevance_;
  BoxSpace space_;
  std::vector<Gauge> by_variable_;
};

}  // namespace

std::vector<Fixed> Gauge::cuts_into(std::int32_t bands) const {
  if (kind == Kind::idle) return {};
  std::vector<Fixed> all = cuts;
  if (bands == 0 || is_point(window)) return all;
  const Fixed width = grain * ((values() + bands - 1) / bands);
  for (Fixed cut = window.low; cut <= window.high + grain; cut += width) all.push_back(cut);
  sort_unique(all);
  return all;
}

std::vector<Gauge> measure_slots(const Program& program, const Usage& usage,
                                 const Relevance& relevance, Detail detail) {
  return SlotMeasurer(program, usage, relevance, detail).measure();
}

}  // namespace animbus
