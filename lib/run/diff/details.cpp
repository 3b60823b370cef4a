#include "run/diff/details.h"

#include <algorithm>
#include <cmath>

#include "run/diff/noise.h"

namespace animbus {
namespace {

class DetailJudge {
 public:
  using Figure = Snapshot::Figure;
  using Kind = Difference::Kind;

  DetailJudge(const Snapshot& before, const Snapshot& after, std::size_t& unchanged)
      : before_(before), after_(after), unchanged_(unchanged) {}

  std::vector<Difference> judge() {
    compare_percentiles({.kind = Kind::percentile}, before_.times, after_.times);
    for_each_key(before_.endings, after_.endings, [&](const auto* old, const auto* now) {
      if (old != nullptr && now != nullptr) compare_places(*old, *now);
    });
    for_each_key(before_.measures, after_.measures, [&](const auto* old, const auto* now) {
      if (old != nullptr && now != nullptr) compare_measure(*old, *now);
    });
    for_each_key(before_.variables, after_.variables, [&](const Figure* old, const Figure* now) {
      if (old != nullptr && now != nullptr) compare_mean({Kind::variable, now->key}, *old, *now);
    });
    for_each_figure(before_.roads, after_.roads, [&](const Figure& old, const Figure& now) {
      compare_mean({Kind::road, now.key}, old, now);
    });
    return std::move(differences_);
  }

 private:
  void compare_places(const Snapshot::Endings& old, const Snapshot::Endings& now) {
    // The depots say that.
    if (now.key == kOutcomeNames[index_of(Outcome::arrived)]) return;
    for_each_figure(old.places, now.places, [&](const Figure& was, const Figure& is) {
      compare_rate({.kind = Kind::place, .key = is.key, .figure = now.key}, was.value, is.value);
    });
  }

  void compare_measure(const Snapshot::MeasureShot& old, const Snapshot::MeasureShot& now) {
    const auto named = [&](std::string figure) {
      return Difference{.kind = Kind::measure, .key = now.key, .figure = std::move(figure)};
    };
    compare_rate(named("reached"), old.reached, now.reached);
    compare_mean(named("seconds"), old.seconds, now.seconds);
    for_each_key(old.spreads, now.spreads, [&](const auto* was, const auto* is) {
      if (was == nullptr || is == nullptr) return;
      compare_spread_mean(named(is->key + ".mean"), was->values, is->values);
      compare_percentiles(named(is->key + "."), was->values, is->values);
    });
  }

  /// The difference, if there is one and it has yet to be tested.
  Difference* add(Difference named, double old, double now) {
    // What is left of a sum that should be 0.
    constexpr double kDust = 1e-12;
    if (!std::isfinite(old) || !std::isfinite(now)) return nullptr;
    const bool noiseless = before_.exact() && after_.exact();
    if (same_figure(old, now) || std::abs(old - now) < kDust) {
      unchanged_ += !noiseless && old != 0 && old != 1 ? 1 : 0;
      return nullptr;
    }
    named.before = old;
    named.after = now;
    differences_.push_back(std::move(named));
    return noiseless ? nullptr : &differences_.back();
  }

  void compare_rate(Difference named, double old, double now) {
    if (Difference* one = add(std::move(named), old, now)) {
      one->p_value = rate_p_value({old, static_cast<double>(before_.runs)},
                                  {now, static_cast<double>(after_.runs)});
    }
  }

  /// One side's spread cannot vouch for the other, which may have had a rare and extreme run.
  void compare_mean(Difference named, const Figure& old, const Figure& now) {
    Difference* one = add(std::move(named), old.value, now.value);
    if (one == nullptr) return;
    one->is_undecided = !before_.is_batched || !after_.is_batched;
    if (!before_.is_batched && !after_.is_batched && one->kind != Kind::road) return;
    const auto side = [&](const Snapshot& of, const Figure& figure) {
      SpreadMean mean = of.batched(figure);
      // A count varies at least between the whole numbers around its mean.
      const double part = figure.value - std::floor(figure.value);
      if (one->kind == Kind::road && !of.is_batched) mean.deviation = std::sqrt(part * (1 - part));
      return mean;
    };
    one->p_value = wider_spread_p_value(side(before_, old), side(after_, now),
                                        std::abs(old.value - now.value));
  }

  void compare_spread_mean(Difference named, const Distribution& old, const Distribution& now) {
    Difference* one = add(std::move(named), old.spread().mean, now.spread().mean);
    if (one == nullptr) return;
    one->is_undecided = std::isnan(old.deviation() + now.deviation());
    const auto side = [](const Distribution& of) {
      return SpreadMean{of.spread().mean, of.runs(), std::fmax(of.deviation(), 0),
                        std::max(of.runs() - 1, 1.0)};
    };
    // An exact result knows of runs too rare for the sample.
    const Spread& known = (before_.exact() ? old : now).spread();
    const double odd_run = before_.exact() || after_.exact() ? known.max - known.min : 0;
    one->p_value = wider_spread_p_value(side(old), side(now),
                                        std::fmax(std::abs(one->after - one->before), odd_run));
  }

  void compare_percentiles(const Difference& prefix, const Distribution& old,
                           const Distribution& now) {
    for (const SpreadFigure& figure : kSpreadFigures) {
      if (figure.percent == 0) continue;
      Difference named = prefix;
      named.figure += figure.name;
      if (Difference* one = add(named, old.spread().*figure.value, now.spread().*figure.value))
        one->p_value = percentile_p_value(old, now, figure);
    }
  }

  const Snapshot& before_;
  const Snapshot& after_;
  std::size_t& unchanged_;
  std::vector<Difference> differences_;
};

}  // namespace

std::vector<Difference> compare_details(const Snapshot& before, const Snapshot& after,
                                        std::size_t& unchanged) {
  return DetailJudge(before, after, unchanged).judge();
}

}  // namespace animbus
