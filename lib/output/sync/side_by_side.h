#pragma once

#include <string>
#include <vector>

#include "base/style.h"
#include "output/results/folder.h"
#include "run/sync/sync.h"

namespace animbus {

/// Prints one run as it is told, with the bus on the left and the copy on the right.
class SideBySide {
 public:
  SideBySide(const Study& study, const Link& link, std::uint64_t seed, std::uint64_t run,
             Style style, Sink out);

  void add(const SyncEvent& event);
  void finish(const SyncResult& result);

 private:
  std::string line(std::string_view time, std::string_view bus, std::string_view sign,
                   std::string_view copy) const;
  void print_moment();

  const Scene& scene_;
  Style style_;
  Sink out_;
  Folder folder_;
  std::size_t bus_width_ = 0;
  /// Held until there is an event, so that a run which is refused prints nothing.
  std::string heading_;

  /// The moment being gathered.
  SyncEvent last_;
  std::vector<std::string> bus_;
  std::vector<std::string> copy_;
};

/// The object that `--run K --format json` prints for an event.
Json to_json(const Scene& scene, const SyncEvent& event);

}  // namespace animbus
