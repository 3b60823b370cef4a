#include "analysis/ranges/game.h"

#include <deque>
#include <utility>

namespace animbus {
namespace {

constexpr Fixed kNoGain = -Interval::kBeyond;
constexpr Fixed kAnyGain = Interval::kBeyond;

}  // namespace

Game::Game(std::vector<const Box*> zones, const std::vector<Rank>& ranks, Budget& budget)
    : zones_(std::move(zones)),
      ranks_(ranks),
      budget_(budget),
      won_(zones_.size()),
      ways_(zones_.size()),
      users_(zones_.size()) {}

bool Game::is_clear(const Way& way) const {
  return std::ranges::all_of(way, [&](const Landing& it) { return won_[it.zone]; });
}

void Game::add(Vertex from, Way way) {
  if (won_[from] || contains(ways_[from], way)) return;
  if (is_clear(way)) return win(from);
  for (const Landing& landing : way) {
    std::vector<Vertex>& users = users_[landing.zone];
    if (users.empty() || users.back() != from) users.push_back(from);
  }
  ways_[from].push_back(std::move(way));
}

void Game::win(Vertex first) {
  won_[first] = true;
  for (std::vector<Vertex> pending = {first}; !pending.empty();) {
    const Vertex zone = pending.back();
    pending.pop_back();
    ways_[zone].clear();
    for (const Vertex user : users_[zone]) {
      budget_.spend(1 + std::ssize(ways_[user]) / 4);
      if (won_[user] ||
          std::ranges::none_of(ways_[user], [&](const Way& way) { return is_clear(way); }))
        continue;
      won_[user] = true;
      pending.push_back(user);
    }
  }
}

void Game::solve() {
  while (win_by(&Game::gaining_zones) || win_by(&Game::zones_gaining_in_rounds)) continue;
}

bool Game::win_by(std::vector<Vertex> (Game::*find)(Rank)) {
  bool has_won = false;
  for (const Rank rank : ranks_) {
    if (!contains(won_, false) || budget_.is_spent()) break;
    for (const Vertex zone : (this->*find)(rank)) {
      has_won = true;
      if (!won_[zone]) win(zone);
    }
  }
  return has_won;
}

std::vector<Vertex> Game::zones_for(Rank rank) {
  std::vector<Vertex> set;
  bool ever_rises = false;
  budget_.spend(std::ssize(zones_) / 2);
  for (Vertex zone = 0; zone < std::ssize(zones_); ++zone) {
    if (!ways_[zone].empty() && rank.of(zones_[zone]->slots).high < kFarOff) set.push_back(zone);
    for (auto way = ways_[zone].begin(); way != ways_[zone].end() && !ever_rises; ++way) {
      for (const Landing& landing : *way) ever_rises |= rank.of(landing.moved).low > 0;
    }
  }
  return ever_rises ? set : std::vector<Vertex>();
}

// The largest set from each zone of which the bus can come back to the set, in so many steps, with
// the rank higher than it was. It may lose some on the way.
std::vector<Vertex> Game::gaining_zones(Rank rank) {
  std::vector<Vertex> set = zones_for(rank);
  while (!set.empty()) {
    const std::vector<Gain> gains = gains_within(set, rank);
    if (budget_.is_spent()) return {};
    if (std::erase_if(set, [&](Vertex zone) { return gains[zone].amount <= 0; }) == 0) break;
  }
  return set;
}

std::vector<Game::Gain> Game::gains_within(const std::vector<Vertex>& set, Rank rank) {
  // A gain that can be had again and again would be raised for ever.
  constexpr std::int32_t kMostRaises = 16;
  std::vector<Gain> gains(zones_.size());
  for (const Vertex zone : set) gains[zone] = {.amount = 0, .is_awaited = true};
  std::deque<Vertex> pending;
  for (Vertex zone = 0; zone < std::ssize(zones_); ++zone) {
    if (!ways_[zone].empty()) pending.push_back(zone);
  }
  for (std::size_t awaited = set.size(); !pending.empty() && awaited > 0 && !budget_.is_spent();
       pending.pop_front()) {
    const Vertex zone = pending.front();
    Gain& gain = gains[zone];
    gain.is_queued = false;
    const Fixed best = best_gain(zone, rank, gains);
    if (best <= gain.amount) continue;
    if (std::exchange(gain.is_awaited, false)) --awaited;
    gain.amount = best;
    if (++gain.raises > kMostRaises) continue;
    for (const Vertex user : users_[zone]) {
      if (!std::exchange(gains[user].is_queued, true)) pending.push_back(user);
    }
  }
  return gains;
}

Fixed Game::best_gain(Vertex zone, Rank rank, const std::vector<Gain>& gains) {
  Fixed best = kNoGain;
  for (const Way& way : ways_[zone]) {
    Fixed worst = kAnyGain;
    for (const Landing& landing : way) {
      if (won_[landing.zone]) continue;
      const Fixed step = rank.of(landing.moved).low;
      const Fixed later = gains[landing.zone].amount;
      const bool is_lost = later == kNoGain || step <= -kFarOff;
      worst = std::min(worst, is_lost ? kNoGain : std::clamp(step + later, kNoGain, kMaxFixed));
    }
    best = std::max(best, worst);
  }
  budget_.spend(1 + std::ssize(ways_[zone]) / 4);
  return best;
}

// The same where a round loses nothing, but has no set number of steps. To get to its next gain is
// a game of its own.
std::vector<Vertex> Game::zones_gaining_in_rounds(Rank rank) {
  std::vector<Vertex> set = zones_for(rank);
  while (!set.empty()) {
    Game round(zones_, ranks_, budget_);
    const auto is_settled = [&](const Landing& it) {
      return won_[it.zone] ||
             (rank.of(it.moved).low > 0 && std::ranges::binary_search(set, it.zone));
    };
    for (Vertex zone = 0; zone < std::ssize(zones_); ++zone) {
      for (Way way : ways_[zone]) {
        budget_.spend(1 + std::ssize(way));
        std::erase_if(way, is_settled);
        if (std::ranges::all_of(way, [&](const Landing& it) { return rank.of(it.moved).low >= 0; }))
          round.add(zone, std::move(way));
      }
    }
    while (round.win_by(&Game::gaining_zones)) continue;
    if (budget_.is_spent()) return {};
    if (std::erase_if(set, [&](Vertex zone) { return !round.is_won(zone); }) > 0) continue;
    // Those that only lead into the set are won too.
    set.clear();
    for (Vertex zone = 0; zone < std::ssize(zones_); ++zone) {
      if (round.is_won(zone)) set.push_back(zone);
    }
    break;
  }
  return set;
}

}  // namespace animbus
