#include "analysis/ranges/sums.h"

#include "model/arithmetic.h"

namespace animbus {
namespace {

constexpr std::size_t kMostSums = 16;
constexpr std::size_t kMostTransfers = 4;
constexpr std::int64_t kLargestFactor = 1000;

bool can_be_a_term(const Usage& usage, const Expr& node) {
  const auto id = static_cast<VarId>(node.value);
  return node.op == Op::variable && node.type == Type::number &&
         !usage.variables[id].changes_outside() &&
         (id >= kBuiltinCount || is_meter(id) || id == kActorCount);
}

class SumFinder {
 public:
  SumFinder(const Scene& scene, const Usage& usage, Sums& sums)
      : scene_(scene), usage_(usage), sums_(sums) {}

  void look_at(ExprId id) {
    const Expr& node = scene_.exprs[id];
    if (node.op == Op::modulo && usage_.constant(node.b).value_or(0) > 0)
      note(id, node.a, kNone, true, *usage_.constant(node.b));
    if (!is_comparison(node.op) || scene_.exprs[node.a].type != Type::number) return;
    if (note(id, node.a, node.b)) return cut(id, node.op, 0);
    look_at_side(node.a, node.op, usage_.constant(node.b));
    look_at_side(node.b, mirror_of(node.op), usage_.constant(node.a));
  }

  void note_if_known(ExprId id) {
    const Op op = scene_.exprs[id].op;
    if (op == Op::add || op == Op::subtract) note(id, id, kNone, false);
  }

  /// What is set to a sum is compared in its place.
  void look_at(const Effect& effect) {
    if (effect.kind != Effect::Kind::assign || effect.value == kNone) return;
    const VariableRole& role =
        usage_.variables[variable_named(scene_, scene_.exprs[effect.target])];
    if (role.cuts.empty() || scene_.exprs[effect.value].type != Type::number) return;
    if (!note(effect.value, effect.value, kNone)) return;
    for (const Fixed at : role.cuts) cut(effect.value, Op::less, at);
  }

  /// What one variable loses and another gains, as in `honey -= 1, jars += 1`, leaves their sum.
  void look_for_transfers(const Effects& effects) {
    constexpr std::size_t kShortList = 8;
    const auto step_of = [&](const Effect& effect) -> Fixed {
      const bool adds = effect.kind == Effect::Kind::add;
      if ((!adds && effect.kind != Effect::Kind::subtract) ||
          !can_be_a_term(usage_, scene_.exprs[effect.target]))
        return 0;
      const bool is_compared = !usage_.variables[scene_.exprs[effect.target].value].cuts.empty();
      return is_compared ? (adds ? 1 : -1) * usage_.constant(effect.value).value_or(0) : 0;
    };
    if (effects.size() > kShortList) return;
    for (const Effect& gain : effects) {
      for (const Effect& loss : effects) {
        if (step_of(gain) <= 0 || step_of(loss) != -step_of(gain) || transfers_ == kMostTransfers)
          continue;
        Terms terms;
        for (const Effect* it : {&gain, &loss})
          add_term(terms, {variable_named(scene_, scene_.exprs[it->target]), 1});
        if (terms.size() < 2 || std::ranges::count(sums_.all, terms, &Sums::Sum::terms) > 0)
          continue;
        sums_.all.push_back({terms});
        ++transfers_;
      }
    }
  }

 private:
  void look_at_side(ExprId id, Op op, std::optional<Fixed> bound) {
    const Expr& node = scene_.exprs[id];
    if (node.op != Op::abs || !note(node.a, node.a, kNone) || !bound) return;
    cut(node.a, op, *bound);
    cut(node.a, mirror_of(op), -*bound);
  }

  /// Returns whether `left - right` is a sum and a constant.
  bool note(ExprId at, ExprId left, ExprId right, bool may_be_new = true, Fixed modulus = 0) {
    Terms terms;
    Int128 offset = 0;
    bool is_sum = true;
    const auto other = [&](ExprId part, std::int64_t factor) {
      is_sum &= usage_.constant(part).has_value();
      offset += Int128{factor} * usage_.constant(part).value_or(0);
    };
    add_expression(scene_, usage_, left, 1, terms, other);
    if (right != kNone) add_expression(scene_, usage_, right, -1, terms, other);
    if (!is_sum || terms.size() < (modulus > 0 ? 1 : 2) || !in_bounds(2 * offset)) return false;
    const std::int32_t sign = terms.front().factor > 0 ? 1 : -1;
    for (Term& term : terms) term.factor *= sign;
    const auto index = std::ranges::find_if(sums_.all,
                                            [&](const Sums::Sum& it) {
                                              return it.terms == terms && it.modulus == modulus;
                                            }) -
                       sums_.all.begin();
    if (index == std::ssize(sums_.all) && (!may_be_new || sums_.all.size() >= kMostSums))
      return false;
    if (index == std::ssize(sums_.all)) sums_.all.push_back({terms, modulus});
    sums_.uses[at] = {static_cast<std::int32_t>(index), sign, static_cast<Fixed>(offset)};
    return true;
  }

  void cut(ExprId at, Op op, Fixed bound) {
    const Sums::Use use = sums_.uses[at];
    std::vector<Fixed>& cuts = sums_.all[use.sum].cuts;
    append(cuts, cuts_of(use.sign > 0 ? op : mirror_of(op), use.sign * (bound - use.offset)));
    sort_unique(cuts);
  }

  const Scene& scene_;
  const Usage& usage_;
  Sums& sums_;
  std::size_t transfers_ = 0;
};

}  // namespace

void add_term(Terms& terms, Term more) {
  auto same = std::ranges::lower_bound(terms, more.variable, {}, &Term::variable);
  if (same == terms.end() || same->variable != more.variable)
    same = terms.insert(same, {more.variable});
  if ((same->factor += more.factor) == 0) terms.erase(same);
}

void add_expression(const Scene& scene, const Usage& usage, ExprId expr, std::int64_t factor,
                    Terms& terms, const std::function<void(ExprId, std::int64_t)>& other) {
  const Expr& node = scene.exprs[expr];
  const auto add = [&](ExprId part, std::int64_t times) {
    add_expression(scene, usage, part, factor * times, terms, other);
  };
  if (usage.constant(expr)) return other(expr, factor);
  if (can_be_a_term(usage, node)) return add_term(terms, {static_cast<VarId>(node.value), factor});
  if (node.op == Op::negate) return add(node.a, -1);
  if (node.op == Op::add || node.op == Op::subtract) {
    add(node.a, 1);
    return add(node.b, node.op == Op::add ? 1 : -1);
  }
  if (node.op != Op::multiply) return other(expr, factor);
  for (const auto& [part, by] : {std::pair(node.a, node.b), std::pair(node.b, node.a)}) {
    const Fixed times = usage.constant(by).value_or(1);
    if (is_whole(times) && std::abs(times / kOne * factor) <= kLargestFactor)
      return add(part, times / kOne);
  }
  other(expr, factor);
}

Sums::Sums(const Scene& scene, const Usage& usage) : uses(scene.exprs.size()) {
  SumFinder finder(scene, usage, *this);
  for_each_expression(scene, [&](ExprId root, Whereabouts /*where*/) {
    for_each_node(scene, root, [&](ExprId id) { finder.look_at(id); });
  });
  for_each_effect(scene, [&](const Effect& effect) { finder.look_at(effect); });
  for_each_effect(scene, [&](const Effect& effect) { finder.look_for_transfers(effect.body); });
  for_each_list(
      scene, [&](const Effects& list, Whereabouts /*where*/) { finder.look_for_transfers(list); });
  if (all.empty()) return;
  for_each_expression(scene, [&](ExprId root, Whereabouts /*where*/) {
    for_each_node(scene, root, [&](ExprId id) { finder.note_if_known(id); });
  });
}

}  // namespace animbus
