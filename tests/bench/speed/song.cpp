#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using SongCounts = Counts<11, 18, 6>;

void run_song(Run<SongCounts>& run) {
  enum { kApproach, kGreet, kTune, kVerse, kChorus, kHarmony, kSolo, kHum, kStoke, kSip, kThanks };
  std::array<int, 5> voices = {6};
  // Newcomers board at the back, so those who know the words are the first `knowing`.
  int actors = 1, knowing = 0, verses = 0, mood = 2, logs = 8, who = 2;
  const auto change_voices = [&](int by) {
    for (int i = 0; i < actors; ++i) voices[i] = std::clamp(voices[i] + by, 0, 6);
  };
  const auto weakest = [&] { return *std::min_element(voices.begin(), voices.begin() + actors); };
  const auto play = [&](int phase, Fixed length) {
    run.play(phase, length);
    const bool joins = actors < 5 && run.chance(300'000);
    if (actors > 1 && run.chance(120'000)) {
      who = actors > 2 ? 2 + static_cast<int>(run.below(actors - 1)) : 2;
      for (int i = who; i < actors; ++i) voices[i - 1] = voices[i];
      knowing -= who <= knowing ? 1 : 0;
      --actors;
    }
    if (joins) voices[actors++] = 6;
  };
  // Returns whether the singing goes on.
  const auto sing = [&](int road, int phase, Fixed length) {
    --logs;
    play(run.go(road, phase), length);
    return (verses < 4 || phase == kVerse) && logs > 0 && weakest() > 0;
  };
  // Returns whether the song is over, and not just broken off.
  const auto sing_verses = [&](int road) {
    bool goes_on = sing(road, kTune, 2 * kOne);
    for (road = 5; goes_on;) {
      ++verses;
      change_voices(-1);
      if (!sing(road, kVerse, 8 * kOne)) return false;
      if (knowing >= 3) {
        mood = std::min(mood + 3, 10);
        change_voices(-2);
        goes_on = sing(6, kHarmony, 6 * kOne);
        road = 11;
      } else if (actors >= 2) {
        mood = std::min(mood + 1, 10);
        knowing = actors;
        change_voices(-1);
        goes_on = sing(7, kChorus, 6 * kOne);
        road = goes_on && run.below(2) == 1 ? 13 : 9;
        if (road == 13) goes_on = sing(10, kHum, 4 * kOne);
      } else {
        mood = std::max(mood - 1, 0);
        goes_on = sing(8, kSolo, 5 * kOne);
        road = 12;
      }
    }
    return verses == 4;
  };
  play(run.go(0, kApproach), 1'500'000);
  play(run.go(2, kGreet), kOne);
  for (int road = 1; !sing_verses(road); road = 14) {
    logs = std::min(logs + 6, 8);
    play(run.go(4, kStoke), 3 * kOne);
    if (weakest() >= 4) continue;
    run.go(15, kSip);
    do {
      change_voices(2);
      play(kSip, 2 * kOne);
    } while (weakest() < 4);
  }
  play(run.go(3, kThanks), 2 * kOne);
  run.take(mood >= 6 ? 16 : 17);
  run.end(Outcome::arrived,
          {0, 10 * kOne * actors, verses * kOne, mood * kOne, logs * kOne, who * kOne});
}

}  // namespace

std::string song(std::uint64_t runs) { return counts_of<SongCounts, run_song>(runs); }

}  // namespace animbus::by_hand
