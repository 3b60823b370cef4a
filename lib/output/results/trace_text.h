#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>

#include "base/style.h"
#include "base/text.h"
#include "output/results/folder.h"
#include "output/results/routines.h"
#include "run/figures/study.h"
#include "run/sim/trace.h"

namespace animbus {

/// Writes a run as a timeline. Unless `full`, it leaves out the middle of a long stretch of loops,
/// or of a cycle of roads, in which the same things happen; also a layer's routine, and looks that
/// layers make a machine repeat.
class TraceText {
 public:
  TraceText(Style style, bool full, Sink out);
  TraceText(const TraceText&) = delete;
  TraceText& operator=(const TraceText&) = delete;

  void begin(const Study& study, std::uint64_t seed, std::uint64_t run);
  void add(const TraceEvent& event);
  void finish();

 private:
  /// The lines from the end of one loop to the end of the next, or until the run comes round.
  struct Passage {
    std::string lines;
    /// Equal for passages that differ only in their values.
    std::string shape;
    /// Of the roads taken, and of each event with which time moved on.
    std::unordered_set<std::string> landmarks;
  };

  void add_line(const TraceEvent& event, const std::string& shape, const std::string& text);
  void show(const TraceEvent& event);
  std::string words(const TraceEvent& event) const;
  void close_passage();

  Style style_;
  bool full_;
  Sink out_;
  Passage open_;
  Folder folder_;
  RoutineFilter routines_;
  std::uint64_t repeated_looks_ = 0;
  Fixed shown_time_ = -1;
};

/// The object that `trace --format jsonl` prints.
Json to_json(const TraceEvent& event);

}  // namespace animbus
