#include "by_hand.h"

namespace animbus::by_hand {
namespace {

using TramCounts = Counts<9, 12, 4>;

// The layers only follow the door and draw nothing, so they are brought up to date when it moves,
// by division: this twin plays none of their loops.
// Where a loop of theirs ends in that instant, the door goes first.
// At 60 s sharp the door looks only if its own loop ends. A layer's loop would make it look too,
// but for that to matter two draws must each hit one microsecond.
void run_tram(Run<TramCounts>& run) {
  enum { kShut, kOpening, kOpen, kWarning, kClosing, kDark, kLit, kQuiet, kRinging };
  constexpr Fixed kEnd = 60 * kOne, kSlide = 1'200'000, kFlash = 250'000;
  TramCounts& counts = run.counts;
  Trigger<5 * kOne, 20 * kOne> button(run);
  Obstruction obstructed{run.uniform(500'000, 3 * kOne)};
  Fixed dark_since = 0, quiet_since = 0;

  // Counts whole loops and seconds of a layer's phase.
  const auto spend = [&](int phase, Fixed seconds, Fixed length) {
    counts.seconds[phase] += seconds;
    counts.loops[phase] += seconds / length;
  };
  // The lamp, from the opening of the door until now.
  const auto flash = [&](bool shuts) {
    const Fixed seconds = run.time - dark_since, flips = (seconds - (shuts ? 1 : 0)) / kFlash;
    const Fixed lightings = (flips + 1) / 2, darkenings = flips / 2;
    const bool is_lit = lightings > darkenings;
    const Fixed lit = is_lit ? seconds - lightings * kFlash : darkenings * kFlash;
    counts.roads[8] += lightings;
    counts.entries[kLit] += lightings;
    counts.roads[9] += darkenings;
    counts.entries[kDark] += darkenings;
    run.visited |= lightings > 0 ? 1U << kLit : 0;
    spend(kLit, lit, kFlash);
    spend(kDark, lightings * kFlash, kFlash);
    dark_since = is_lit ? run.time : dark_since + flips * kFlash;
    if (is_lit && shuts) run.go(7, kDark);
  };
  // Each of these returns false if time runs out first.
  const auto play = [&](int phase, Fixed length) {
    const bool fits = run.time + length <= kEnd;
    run.stay(phase, fits ? length : kEnd - run.time);
    run.count_loops(phase, fits ? 1 : 0);
    return fits;
  };
  const auto warn = [&] {
    const Fixed start = run.time;
    spend(kQuiet, start - quiet_since, 5 * kOne);
    run.go(10, kRinging);
    const bool fits = play(run.go(3, kWarning), 2 * kOne);
    spend(kRinging, run.time - start, 500'000);
    quiet_since = run.time;
    if (fits) run.go(11, kQuiet);
    return fits;
  };
  const auto open_and_close = [&] {
    Fixed opening = kSlide;
    for (int road = 1;; road = 5) {
      if (!play(run.go(road, kOpening), opening) || !play(run.go(2, kOpen), 6 * kOne) || !warn())
        return false;
      run.go(4, kClosing);
      catch_up(run, button, obstructed);
      const Fixed played = obstructed.is_set ? 0 : obstructed.next - run.time;
      if (played >= kSlide || (played > 0 && obstructed.next >= kEnd)) {
        if (!play(kClosing, kSlide)) return false;
        if (played > kSlide) return true;
      } else {
        run.stay(kClosing, played);
      }
      const Fixed offset = kOne - (played * kOne + kSlide / 2) / kSlide;
      opening = kSlide - (offset * kSlide + kOne / 2) / kOne;
    }
  };
  const auto wait_for_button = [&] {
    const Fixed seconds = std::min(button.next, kEnd) - run.time;
    run.stay(kShut, seconds);
    run.count_loops(kShut, static_cast<int>(seconds / kOne));
    // The lamp keeps its beat in the dark.
    const Fixed dark = (run.time - dark_since - 1) / kFlash * kFlash;
    spend(kDark, dark, kFlash);
    dark_since += dark;
    catch_up(run, button, obstructed);
    return button.is_set && (run.time < kEnd || seconds % kOne == 0);
  };

  run.go(0, kShut);
  for (const int phase : {kDark, kQuiet}) {
    ++counts.entries[phase];
    run.visited |= 1U << phase;
  }
  while (button.is_set || wait_for_button()) {
    button.is_set = false;
    const bool shuts = open_and_close();
    catch_up(run, button, obstructed);
    if (shuts) run.go(6, kShut);
    // The lamp does not see a door that opens again at once.
    if (!shuts || !button.is_set) flash(shuts);
    if (!shuts) break;
  }
  spend(kDark, kEnd - dark_since, kFlash);
  spend(kQuiet, kEnd - quiet_since, 5 * kOne);
  run.end(Outcome::timeout, {0, 10 * kOne, from_bool(button.is_set), from_bool(obstructed.is_set)});
}

}  // namespace

std::string tram_by_formula(std::uint64_t runs) { return counts_of<TramCounts, run_tram>(runs); }

}  // namespace animbus::by_hand
