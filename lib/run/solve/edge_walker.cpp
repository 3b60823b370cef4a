#include "run/solve/edge_walker.h"

#include <bit>

#include "run/solve/allowance.h"

namespace animbus::exact {

/// Watches a `repeat: forever` that turns again and again at one moment.
class EdgeWalker::Host : public BusTimelineHost<Bus> {
 public:
  Host(Bus& bus, EdgeWalker& walker) : BusTimelineHost(bus), walker_(walker) {}

  bool begin_step(const Timeline::Step& step) {
    if (walker_.drew_in_trial_) return false;
    const bool turns = step.kind == Timeline::Step::Kind::again && step.times == Action::kForever;
    return (!turns || turn(step)) && BusTimelineHost::begin_step(step);
  }

 private:
  /// A repeat that changes a variable at every turn, and never waits, need never come full circle.
  static constexpr std::uint64_t kMostTurns = 1'000'000;

  bool turn(const Timeline::Step& step) {
    const bool drew = std::exchange(draws_, walker_.draws_) != walker_.draws_;
    const bool again = std::exchange(repeat_, &step) == &step;
    if (!again || drew) {
      turns_ = 0;
      seen_.clear();
      const Timeline& timeline = walker_.reduction_.program.timeline;
      return !again || walker_.pass_lap(static_cast<std::int32_t>(&step - timeline.steps.data()));
    }
    // Brent's way to find a cycle: compare with the state at the last power of two.
    std::string now;
    walker_.reduction_.packer().pack(walker_.state(), now);
    if (now == seen_ || ++turns_ > kMostTurns) return walker_.state().end(Ending::timeline_spin);
    if (std::has_single_bit(turns_)) seen_ = std::move(now);
    return true;
  }

  EdgeWalker& walker_;
  const Timeline::Step* repeat_ = nullptr;
  std::size_t draws_ = 0;
  std::uint64_t turns_ = 0;
  std::string seen_;
};

EdgeWalker::EdgeWalker(const Reduction& reduction, std::int64_t most_options,
                       ExtraLooks* extra_looks)
    : reduction_(reduction),
      most_options_(most_options),
      extra_looks_(extra_looks),
      stepper_(reduction.program, initial_state(reduction.program), *this, *this, *this),
      tallies_before_(reduction.tallies.size()) {
  begin_edge();
}

void EdgeWalker::walk(const State& origin, const Lap* lap) {
  stepper_.state = origin;
  lap_ = lap;
  draws_ = laps_ = 0;
  lap_step_ = kNone;
  assigned_ = 0;
  is_complete_ = false;
  pool_.reset();
  begin_edge();
  stepper_.step();
  if (lap_step_ == kNone) go_on_while_certain();
}

void EdgeWalker::begin_edge() {
  label_ = {};
  probability_ = 1;
  for (std::size_t i = 0; i < tallies_before_.size(); ++i) {
    tallies_before_[i] = state().slots[reduction_.tallies[i]];
  }
}

/// Steps that draw nothing need no state of their own. An edge still ends with the next loop or
/// phase, so that a label can hold it.
void EdgeWalker::go_on_while_certain() {
  constexpr int kMostSteps = 1000;
  trying_ = true;
  for (int i = 0; i < kMostSteps && !state().ended() && !is_complete_ && label_.entered == kNone;
       ++i) {
    before_trial_ = state();
    label_before_trial_ = label_;
    const Liveness::Mask assigned = assigned_;
    stepper_.step();
    if (!std::exchange(drew_in_trial_, false)) continue;
    std::swap(state(), before_trial_);
    std::swap(label_, label_before_trial_);
    assigned_ = assigned;
    break;
  }
  trying_ = false;
}

bool EdgeWalker::pass_lap(std::int32_t step) {
  const std::uint32_t replayed = lap_ != nullptr ? lap_->count : 0;
  if (++laps_ == replayed) begin_edge();
  if (laps_ > replayed) lap_step_ = step;
  return laps_ <= replayed;
}

Lap EdgeWalker::lap() const {
  Lap reached{.count = laps_};
  if (lap_ != nullptr) reached.answers = lap_->answers;
  for (const AnswerSequences::Choice& choice : answers_.choices())
    reached.answers.push_back(choice.answer);
  return reached;
}

template <class Odds>
std::int64_t EdgeWalker::draw(std::int64_t options, Site site, Odds odds) {
  if (trying_) {
    drew_in_trial_ = true;
    return 0;
  }
  const std::size_t index = draws_++;
  if (lap_ != nullptr && index < lap_->answers.size()) return lap_->answers[index];
  last_draw_ = site;
  if (options > widest_.options) widest_ = {site, options};
  if (options > most_options_) throw OverBudget(OverBudget::Kind::work);
  const std::int64_t answer = answers_.choose(options);
  const auto [part, whole] = odds(answer);
  probability_ = std::max(probability_ * (static_cast<double>(part) / static_cast<double>(whole)),
                          std::numeric_limits<double>::min());
  return answer;
}

Group EdgeWalker::candidates(Group group) {
  if (reduction_.pools_chances[group.begin]) pool_.emplace();
  return group;
}

void EdgeWalker::judged(const State& /*state*/, RoadId /*road*/, Verdict verdict, Fixed weight) {
  if (pool_ && verdict == Verdict::open)
    pool_->push_back({std::exchange(pooled_chance_, kOne), weight});
}

std::optional<std::size_t> EdgeWalker::pick_pooled(Site site) {
  if (!pool_) return std::nullopt;
  const std::vector<ChancyRoad> pool = *std::exchange(pool_, std::nullopt);
  if (pool != last_pool_ || last_odds_.empty()) last_odds_ = odds_of_taking(pool, most_options_);
  last_pool_ = pool;
  if (last_odds_.size() == 1) return 0;
  return draw(std::ssize(last_odds_), site,
              [&](std::int64_t i) { return std::pair(last_odds_[i], 1); });
}

bool EdgeWalker::chance(Fixed p, Site site) {
  if (pool_) {
    pooled_chance_ = p;
    return true;
  }
  return draw(2, site, [&](std::int64_t no) { return std::pair(no == 0 ? p : kOne - p, kOne); }) ==
         0;
}

std::size_t EdgeWalker::pick(std::span<const Fixed> sums, Site site) {
  return draw(std::ssize(sums), site, [&](std::int64_t i) {
    return std::pair(sums[i] - (i > 0 ? sums[i - 1] : 0), sums.back());
  });
}

std::int64_t EdgeWalker::range(std::int64_t n, Site site) {
  const std::vector<std::int64_t>* firsts = reduction_.core.classes_of(site);
  if (firsts == nullptr)
    return draw(n, site, [&](std::int64_t /*answer*/) { return std::pair(1, n); });
  const auto size = [&](std::size_t i) {
    return (i + 1 < firsts->size() ? (*firsts)[i + 1] : n) - (*firsts)[i];
  };
  return (*firsts)[draw(std::ssize(*firsts), site,
                        [&](std::size_t i) { return std::pair(size(i), n); })];
}

bool EdgeWalker::start(Bus& bus) {
  // With its timeline out of sight, the scenario's world only applies `set`.
  std::vector<Fixed> memory = std::exchange(bus.state.timeline, {});
  const bool goes_on = ScenarioWorld::start(bus);
  bus.state.timeline = std::move(memory);
  if (!goes_on || bus.state.timeline.empty()) return goes_on;
  Host host(bus, *this);
  return TimelinePlayer(bus.program.timeline, bus.state.timeline.data(), host).start();
}

Fixed EdgeWalker::next_stop(const Program& program, const State& state, Fixed most) {
  if (extra_looks_ != nullptr) extra_looks_->note_rest(program, state);
  return ScenarioWorld::next_stop(program, state, most);
}

bool EdgeWalker::stop(Bus& bus, Fixed seconds) {
  if (!bus.state.timeline.empty()) {
    Host host(bus, *this);
    if (!TimelinePlayer(bus.program.timeline, bus.state.timeline.data(), host).advance(seconds))
      return false;
  }
  if (extra_looks_ != nullptr && bus.state.slots[kTime] >= bus.program.limits.max_time)
    extra_looks_->note_max_time(bus.program, bus.state);
  return true;
}

Reaction EdgeWalker::react(Bus& bus) {
  Host host(bus, *this);
  return TimelinePlayer(bus.program.timeline, bus.state.timeline.data(), host).react();
}

void EdgeWalker::finished_loop(const State& state) {
  label_.mover = state.machine;
  if (state.machine != kBus) {
    label_.layer_loop = state.phase;
    return;
  }
  label_.phase = state.phase;
  label_.loops = 1;
}

void EdgeWalker::time_passed(const State& state, Fixed seconds) {
  label_.seconds += seconds;
  if (reduction_.follows_condition() && state.slots[reduction_.probe->value] != 0)
    label_.seconds_held += seconds;
  label_.layer_phases.clear();
  for (const Parked& layer : state.layers) {
    if (layer.position.rest == Rest::loop) label_.layer_phases.push_back(layer.position.phase);
  }
  if (state.rest != Rest::loop) return;
  label_.phase = state.phase;
  label_.loop_seconds += seconds;
}

void EdgeWalker::wrote(const State& /*state*/, VarId variable, Fixed before, const Effect* cause) {
  if (reduction_.follows_condition() && variable == reduction_.probe->flag && before == 0)
    label_.holds_first_at = label_.seconds;
  if (cause == nullptr || cause->kind == Effect::Kind::assign ||
      cause->kind == Effect::Kind::fire) {
    assigned_ |= reduction_.liveness().bit_of(variable);
  }
}

}  // namespace animbus::exact
