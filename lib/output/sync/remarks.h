#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/sync/sync.h"

// A result of `sync` in words for people. Names in what these return are not escaped.

namespace animbus {

/// `a packet every 0.1 s, delay 0.05 s, loss 10%`.
std::string link_text(const Link& link);

/// Something that went wrong between bus and copy.
struct SyncRemark {
  /// A word or two, such as `lost pulse`.
  std::string topic;
  std::string text;
  /// A run that shows it.
  std::optional<std::uint64_t> run;
};

std::vector<SyncRemark> sync_remarks(const SyncResult& result);

/// `3% of the runs fault; in run 7, ...`.
std::string fault_text(const SyncResult& result);

}  // namespace animbus
