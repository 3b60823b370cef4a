#include "read/unity/build_length.h"

#include <algorithm>

#include "read/unity/controller.h"

namespace animbus::unity {
namespace {

class LengthBuilder {
 public:
  explicit LengthBuilder(Terms& terms) : terms_(terms) {}

  /// As `Motion::playing_time`.
  ExprId playing_time(const Motion& motion) {
    if (!motion.varies) return terms_.number(motion.playing_time());
    const ExprId length = length_of(motion);
    if (!may_be_empty(motion)) return length;
    const ExprId is_not_0 = terms_.times(terms_.clamped(length_of(motion), 0, 1), kOne * kOne);
    const ExprId fallback = terms_.apply(Op::subtract, terms_.number(kOne), is_not_0);
    const ExprId least = terms_.apply(Op::max, fallback, terms_.number(kShortestMotion));
    return terms_.apply(Op::max, length, least);
  }

 private:
  using Child = Motion::Child;

  static bool may_be_empty(const Motion& blend) {
    if (blend.kind == Motion::Kind::mix) return false;
    return blend.kind == Motion::Kind::direct ||
           std::ranges::any_of(blend.children, [](const Child& child) {
             return child.motion && child.motion->varies
                        ? may_be_empty(*child.motion)
                        : child.seconds() < to_double(kShortestMotion);
           });
  }

  ExprId value_of(std::optional<std::size_t> parameter) {
    return parameter ? terms_.parameter(*parameter) : terms_.number(0);
  }

  ExprId length_of(const Motion& blend) {
    switch (blend.kind) {
      case Motion::Kind::line: return along_line(blend);
      case Motion::Kind::mix: return mixed(blend);
      default: return weighted_mean(blend);
    }
  }

  /// Adds the child's length times `weight()`, unless it has none.
  template <class Weight>
  void add_share(const Child& child, Weight weight, std::vector<ExprId>& shares) {
    if (child.motion && child.motion->varies) {
      const ExprId length = terms_.over(length_of(*child.motion), nearest_fixed(child.time_scale));
      shares.push_back(terms_.apply(Op::multiply, weight(), length));
    } else if (const Fixed seconds = nearest_fixed(child.seconds()); seconds > 0) {
      shares.push_back(terms_.times(weight(), seconds));
    }
  }

  /// From 0 at the threshold of the child before `index` to 1 at its own.
  ExprId rise_to(const Motion& blend, std::size_t index) {
    const Fixed high = blend.children[index].x;
    const Fixed low = std::min(blend.children[index - 1].x, high - 1);
    const ExprId within = terms_.clamped(value_of(blend.x_parameter), low, high);
    return terms_.over(terms_.plus(within, -low), high - low);
  }

  ExprId along_line(const Motion& blend) {
    std::vector<ExprId> shares;
    for (std::size_t i = 0; i < blend.children.size(); ++i) {
      const auto weight = [&] {
        const ExprId rise = i > 0 ? rise_to(blend, i) : terms_.number(kOne);
        if (i + 1 == blend.children.size()) return rise;
        return terms_.apply(Op::subtract, rise, rise_to(blend, i + 1));
      };
      add_share(blend.children[i], weight, shares);
    }
    return terms_.joined(Op::add, shares);
  }

  /// A gradient band: it falls from 1 at `own` to 0 at whichever other child is passed first.
  ExprId band_of(const Motion& blend, const Child& own) {
    std::vector<ExprId> falls;
    for (const Child& other : blend.children) {
      const Fixed across = other.x - own.x;
      const Fixed up = other.y - own.y;
      const auto square = static_cast<Fixed>(multiply(across, across) + multiply(up, up));
      if (square == 0) continue;
      std::vector<ExprId> parts;
      const auto add_axis = [&](std::optional<std::size_t> parameter, Fixed end, Fixed step) {
        if (step != 0) parts.push_back(terms_.times(terms_.plus(value_of(parameter), -end), -step));
      };
      add_axis(blend.x_parameter, other.x, across);
      add_axis(blend.y_parameter, other.y, up);
      falls.push_back(terms_.over(terms_.joined(Op::add, parts), square));
    }
    if (falls.empty()) return terms_.number(kOne);
    return terms_.clamped(terms_.joined(Op::min, falls), 0, kOne);
  }

  ExprId weighted_mean(const Motion& blend) {
    const bool is_direct = blend.kind == Motion::Kind::direct;
    std::vector<ExprId> shares;
    std::vector<ExprId> weights;
    for (const Child& child : blend.children) {
      const auto weight = [&] {
        if (!is_direct) return band_of(blend, child);
        const ExprId value = value_of(child.parameter);
        return terms_.apply(Op::max, value, terms_.number(0));
      };
      add_share(child, weight, shares);
      weights.push_back(weight());
    }
    const ExprId total = terms_.joined(Op::add, weights);
    const ExprId divisor = is_direct && !blend.is_normalised
                               ? terms_.clamped(total, 1, kOne)
                               : terms_.apply(Op::max, total, terms_.number(1));
    return terms_.apply(Op::divide, terms_.joined(Op::add, shares), divisor);
  }

  ExprId mixed(const Motion& blend) {
    const Fixed weight = blend.children[1].x;
    const ExprId own = terms_.times(playing_time(*blend.children[0].motion), kOne - weight);
    return terms_.apply(Op::add, own,
                        terms_.times(playing_time(*blend.children[1].motion), weight));
  }

  Terms& terms_;
};

}  // namespace

ExprId build_length(const Motion& motion, Terms& terms) {
  return LengthBuilder(terms).playing_time(motion);
}

}  // namespace animbus::unity
