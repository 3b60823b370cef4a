#include "project/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/file.h"

namespace animbus {
namespace {

/// The objects of one shard.
struct ReadShard {
  std::string file;
  Shard shard;
  ShardJob job;
  std::size_t results = 0;
  Json::Array objects;

  std::string label() const {
    return fmt::format("{} (shard {}/{})", file, shard.index, shard.count);
  }
};

/// From an array, or from an object a line.
Json::Array objects_in(const std::string& text) {
  if (trim(text).empty()) throw Failure("it is empty");
  if (trim(text).starts_with('[')) return Json::parse(text).as_array();
  Json::Array objects;
  for (const std::string_view line : split(text, '\n')) {
    if (!trim(line).empty()) objects.push_back(Json::parse(line));
  }
  return objects;
}

void add_object(const std::string& file, Json object, std::vector<ReadShard>& shards) {
  const Json* about = object.find("shard");
  if (about == nullptr) throw Failure("it was not made by `animbus sim --shard I/N --format json`");
  if (object.at("format").as_unsigned() > kResultFormat)
    throw Failure("a newer animbus made it; merge with that one");
  const Shard shard{about->at("index").as_unsigned(), about->at("count").as_unsigned()};
  if (shard.index < 1 || shard.index > shard.count) throw Failure("its number is out of range");
  const std::uint64_t position = about->at("result").as_unsigned();
  if (position == 1) {
    shards.push_back(
        {file, shard, ShardJob::from_json(object.at("job")), about->at("results").as_unsigned()});
  }
  if (shards.empty() || shards.back().shard.index != shard.index ||
      shards.back().objects.size() + 1 != position) {
    throw Failure(fmt::format(
        "a result of shard {} is missing or out of place; run that shard again", shard.index));
  }
  shards.back().objects.push_back(std::move(object));
}

std::vector<ReadShard> read_shards(const std::string& path) {
  constexpr std::size_t kLargestShard = 32 * kMaxFileBytes;
  const std::string file = path == "-" ? "standard input" : path;
  const std::string text = read_file(path, kLargestShard);
  Json::Array objects;
  try {
    objects = objects_in(text);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{} is cut off, or is no shard; run that shard again ({})", file,
                              failure.what()));
  }
  std::vector<ReadShard> shards;
  try {
    if (objects.empty()) throw Failure("it has no result; run that shard again");
    for (Json& object : objects) add_object(file, std::move(object), shards);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("cannot merge {}: {}", file, failure.what()));
  }
  return shards;
}

/// The shard that agrees with the most others, so that it is the odd one out that gets named.
const ReadShard& most_typical(const std::vector<ReadShard>& shards) {
  const ReadShard* leader = &shards.front();
  std::size_t lead = 0;
  for (const ReadShard& one : shards) {
    if (lead == 0) leader = &one;
    const bool agrees =
        one.shard.count == leader->shard.count && one.job.difference_from(leader->job).empty();
    lead = agrees ? lead + 1 : lead - 1;
  }
  return *leader;
}

void refuse_missing(const std::map<std::uint64_t, ReadShard*>& found, std::uint64_t count) {
  constexpr std::size_t kMostNamed = 20;
  std::vector<std::string> missing;
  for (std::uint64_t index = 1; index <= count && missing.size() < kMostNamed; ++index) {
    if (!found.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
  }
  if (missing.empty()) return;
  const std::uint64_t all = count - found.size();
  throw Failure(fmt::format("{} missing: {}{}; run `animbus sim` again with that --shard",
                            all == 1 ? "a shard is" : counted(all, "shard") + " are",
                            join(missing, ", "), all > missing.size() ? ", ..." : ""));
}

/// By index. Throws `Failure` unless they are all the shards of one job, whole and once each.
std::map<std::uint64_t, ReadShard*> complete_set(std::vector<ReadShard>& shards) {
  const ReadShard& typical = most_typical(shards);
  std::map<std::uint64_t, ReadShard*> found;
  for (ReadShard& one : shards) {
    const std::string difference = one.shard.count != typical.shard.count
                                       ? "another number of shards"
                                       : one.job.difference_from(typical.job);
    if (!difference.empty()) {
      throw Failure(fmt::format("{} does not belong with {}: it was made with {}", one.label(),
                                typical.label(), difference));
    }
    if (one.objects.size() != one.results) {
      throw Failure(fmt::format("{} is cut off: it has {} of {}; run that shard again", one.label(),
                                one.objects.size(), counted(one.results, "result")));
    }
    if (const auto [other, is_new] = found.emplace(one.shard.index, &one); !is_new) {
      throw Failure(fmt::format("{} is doubled: it is in {} too; give each shard once", one.label(),
                                other->second->file));
    }
  }
  refuse_missing(found, typical.shard.count);
  return found;
}

/// The indices of the studies that the shard has. The release that made it may have read fewer
/// documents of its files; the rest are reported.
std::vector<std::size_t> studies_in(const ReadShard& one, Studies& studies, const Sink& warn) {
  const bool has_all = one.objects.size() >= studies.all.size();
  std::vector<std::size_t> found;
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < studies.all.size(); ++index) {
    if (has_all || (found.size() < one.objects.size() &&
                    is_object_of(one.objects[found.size()], studies.all[index]))) {
      found.push_back(index);
    } else {
      missing.push_back(studies.all[index].label() + ": the shards have no runs of it");
    }
  }
  std::ranges::for_each(missing, warn);
  append(studies.gaps.passed_over, missing);
  return found;
}

Tally tally_in(const ReadShard& one, const Study& study, PlaceInJob place) {
  try {
    if (one.objects.size() != place.count) {
      throw Failure(
          "its scenes do not load here as they did there; merge with the same animbus, and "
          "for a Unity controller in the same project");
    }
    Tally tally = shard_tally(one.objects[place.position], study);
    const Batch part = one.shard.part_of({.end = one.job.runs});
    if (tally.runs() != part.end - part.first)
      throw Failure("its number of runs is wrong; run that shard again");
    return tally;
  } catch (const Failure& failure) {
    throw Failure(fmt::format("cannot merge {}: {}", one.label(), failure.what()));
  }
}

}  // namespace

Merged merge_shards(Project& project, std::span<const std::string> paths) {
  std::vector<ReadShard> shards;
  for (const std::string& path : paths) {
    for (ReadShard& one : read_shards(path)) shards.push_back(std::move(one));
  }
  const auto by_index = complete_set(shards);
  ShardJob job = by_index.at(1)->job;
  Merged merged{job.select(project), job.seed};
  const std::vector<std::size_t> indices =
      studies_in(*by_index.at(1), merged.studies, project.messages.warning);
  if (indices.empty()) {
    throw Failure(
        "the shards' scenes do not load here; merge with the same animbus, and for a Unity "
        "controller in the same project");
  }
  for (const std::size_t index : indices) {
    const Study study = merged.studies.all[index];
    const PlaceInJob place{merged.sums.size(), indices.size()};
    Tally& sum = merged.sums.emplace_back(index, *study.scene).second;
    for (const auto& [number, one] : by_index) sum.add(tally_in(*one, study, place));
  }
  return merged;
}

}  // namespace animbus
