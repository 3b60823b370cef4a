#include "project/shards.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/digest.h"
#include "base/failure.h"
#include "base/file.h"
#include "model/print.h"
#include "read/yaml/decode.h"
#include "run/figures/premises.h"
#include "run/sim/tally_json.h"

namespace animbus {
namespace {

/// How a controller's layers become scenes. The jobs of release 0.1.0 have no such number.
constexpr std::uint64_t kUnityModel = 2;

bool has_controller(const Inputs& inputs) {
  return std::ranges::any_of(inputs.files, [](const InputFile& file) {
    return is_controller(file, file.bytes.value_or(""));
  });
}

/// 0 if `text` is no count.
std::uint64_t count_in(std::string_view text) {
  std::uint64_t count = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, count).ptr == end ? count : 0;
}

/// Covers what a study's runs depend on besides the job: a controller's clips are files of their
/// own.
std::string study_digest(const Study& study) {
  std::string lengths;
  for (const Clip& clip : study.scene->clips) lengths += format_fixed(clip.length) + " ";
  for (const Road& road : study.scene->roads)
    lengths += road.key + conditions_text(*study.scene, road.when);
  for (const Phase& phase : study.scene->phases) {
    if (phase.live_length != kNone) lengths += expr_text(*study.scene, phase.live_length);
  }
  return stable_digest({study.scenario->name, lengths});
}

Json source_json(const std::string& name, const std::string& text) {
  return Json::Object{{"name", name}, {"text", text}};
}

/// By name.
IncludeLog included_in(const Json& job) {
  IncludeLog files;
  const Json* texts = job.find("included");
  if (texts == nullptr) return files;
  for (const auto& [name, text] : texts->as_object())
    files[name] = std::make_shared<const IncludedFile>(name, text.as_string());
  return files;
}

IncludeLog includes_of(const Json& file, const IncludeLog& included) {
  IncludeLog log;
  const Json* paths = file.find("includes");
  if (paths == nullptr) return log;
  for (const auto& [path, name] : paths->as_object())
    log[path] = finder_in(included)(name.as_string());
  return log;
}

/// The name of the first file that `own` includes and `other` does not, or empty. Their paths may
/// differ from machine to machine.
std::string odd_include(const IncludeLog& own, const IncludeLog& other) {
  const auto odd = std::ranges::mismatch(own, other, [](const auto& a, const auto& b) {
                     return a.second->bytes == b.second->bytes;
                   }).in1;
  return odd != own.end() ? odd->second->name : "";
}

std::string checksum_of(const Json& tally, std::uint64_t index) {
  return stable_digest({tally.dump(), std::to_string(index)});
}

}  // namespace

Batch Shard::part_of(Batch whole) const {
  const auto start_of = [&, runs = whole.end](std::uint64_t part) {
    return static_cast<std::uint64_t>(UInt128{runs} * part / count);
  };
  whole.first = start_of(index - 1);
  whole.end = start_of(index);
  return whole;
}

Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const Shard shard{count_in(trim(parts.front())), count_in(trim(parts.back()))};
  if (parts.size() != 2 || shard.index < 1 || shard.index > shard.count) {
    throw Failure(fmt::format("--shard takes I/N with I from 1 to N, such as 2/8, not `{}`", text));
  }
  return shard;
}

Studies ShardJob::select(Project& project) {
  for (InputFile& file : inputs.files) {
    if (file.bytes) continue;
    try {
      file.bytes = peek_file(file.path);
      // As plain UTF-8, which JSON can hold and which is the same in every checkout.
      const Decoded decoded = decode(file.name, *file.bytes);
      if (!decoded.error) file.bytes = decoded.source->text();
    } catch (const Failure&) {
      // Selecting the studies reports it, and goes on with the other files.
    }
  }
  Studies studies = select_studies(project, inputs, selection);
  std::vector<InputFile> kept;
  for (std::size_t i = 0; i < studies.scene_files.size(); ++i) {
    InputFile& file = kept.emplace_back(std::move(inputs.files[studies.scene_files[i]]));
    if (!file.includes) file.includes = std::move(studies.includes[i]);
  }
  inputs.files = std::move(kept);
  return studies;
}

Json ShardJob::to_json() const {
  Json::Object flags;
  for (const auto& [name, values] : selection.flags.values) {
    if (contains(kSelectingFlags, name))
      flags.emplace_back(name, Json::Array(values.begin(), values.end()));
  }
  const Source* scenarios = selection.scenarios.get();
  Json::Array files;
  std::map<std::string, Json> included;
  for (const InputFile& file : inputs.files) {
    // What is not text gave no result, and would not be the same file after a trip through JSON.
    if (decode(file.name, file.bytes.value()).error) continue;
    Json::Object entry = {{"path", file.path},
                          {"name", file.name},
                          {"in_folder", file.found_in_folder},
                          {"text", file.bytes}};
    Json::Object paths;
    for (const auto& [path, one] : file.includes.value()) {
      const Decoded decoded = decode(one->name, one->bytes);
      if (decoded.error) continue;
      paths.emplace_back(path, one->name);
      included.try_emplace(one->name, decoded.source->text());
    }
    if (!paths.empty()) entry.emplace_back("includes", std::move(paths));
    files.emplace_back(std::move(entry));
  }
  Json::Object job = {
      {"seed", std::to_string(seed)},
      {"runs", runs},
      {"flags", std::move(flags)},
      {"files", std::move(files)},
      {"scenarios",
       scenarios != nullptr ? source_json(scenarios->name(), scenarios->text()) : Json()}};
  if (!included.empty())
    job.emplace_back("included", Json::Object(included.begin(), included.end()));
  if (has_controller(inputs)) job.emplace_back("unity_model", kUnityModel);
  return job;
}

ShardJob ShardJob::from_json(const Json& json) {
  ShardJob job{.seed = count_in(json.at("seed").as_string()),
               .runs = json.at("runs").as_unsigned()};
  if (job.runs == 0) throw Failure("it has no runs");
  for (const std::string flag : kSelectingFlags) {
    const Json* values = json.at("flags").find(flag);
    if (values == nullptr) continue;
    for (const Json& value : values->as_array())
      job.selection.flags.values[flag].push_back(value.as_string());
  }
  const IncludeLog included = included_in(json);
  for (const Json& file : json.at("files").as_array()) {
    job.inputs.files.push_back({file.at("path").as_string(), file.at("name").as_string(),
                                file.at("in_folder").as_bool(), file.at("text").as_string(),
                                includes_of(file, included)});
  }
  if (const Json& source = json.at("scenarios"); !source.is_null()) {
    job.selection.scenarios = std::make_shared<const Source>(source.at("name").as_string(),
                                                             source.at("text").as_string());
  }
  if (const Json* model = json.find("unity_model")) {
    if (model->as_unsigned() != kUnityModel)
      throw Failure("a newer animbus made it; merge with that one");
  } else if (has_controller(job.inputs)) {
    job.selection.purpose = Purpose::earlier_shards;
  }
  return job;
}

std::string ShardJob::difference_from(const ShardJob& other) const {
  if (seed != other.seed) return fmt::format("another seed, {} and not {}", seed, other.seed);
  if (runs != other.runs)
    return fmt::format("another number of runs, {} and not {}", runs, other.runs);
  for (const std::string flag : kSelectingFlags) {
    const auto text_of = [](const Selection& of) {
      return of.scenarios ? of.scenarios->text() : "";
    };
    const bool same = flag == "--scenarios"
                          ? text_of(selection) == text_of(other.selection)
                          : selection.flags.all(flag) == other.selection.flags.all(flag);
    if (!same && flag == "--random-player") return "another choice of --random-player";
    if (!same) return "another " + flag;
  }
  const std::vector<InputFile>& own = inputs.files;
  const std::vector<InputFile>& others = other.inputs.files;
  const auto differing =
      std::mismatch(own.begin(), own.end(), others.begin(), others.end(),
                    [](const InputFile& a, const InputFile& b) { return a.bytes == b.bytes; });
  if (differing.first != own.end())
    return "another scene, or another version of " + differing.first->name;
  if (differing.second != others.end()) return "other scenes, without " + differing.second->name;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (const std::string name = odd_include(own[i].includes.value(), others[i].includes.value());
        !name.empty())
      return "another version of " + name;
  }
  return selection.purpose != other.selection.purpose ? "another release of animbus" : "";
}

Json shard_object(const ShardJob& job, Shard shard, const Study& study, PlaceInJob place,
                  const Tally& tally) {
  const Batch part = shard.part_of({.end = job.runs});
  const Json sums = to_json(tally, *study.scene);
  Json::Object object = identity_json(study);
  object.emplace(object.begin(), "format", kResultFormat);
  object.insert(object.end(),
                {{"method", "sim"},
                 {"seed", job.seed},
                 {"runs", part.end - part.first},
                 {"shard", Json::Object{{"index", shard.index},
                                        {"count", shard.count},
                                        {"first_run", part.first},
                                        {"result", place.position + 1},
                                        {"results", place.count},
                                        {"digest", study_digest(study)},
                                        {"checksum", checksum_of(sums, shard.index)}}},
                 {"sums", sums}});
  append(object, premises_json(premises_of(study)));
  if (place.position == 0) object.emplace_back("job", job.to_json());
  return object;
}

bool is_object_of(const Json& object, const Study& study) {
  return std::ranges::all_of(identity_json(study), [&](const auto& member) {
    return object.at(member.first).dump() == member.second.dump();
  });
}

Tally shard_tally(const Json& object, const Study& study) {
  const Json& shard = object.at("shard");
  if (shard.at("digest").as_string() != study_digest(study)) {
    throw Failure(
        fmt::format("{} was another scene there; for a Unity controller, merge in the same "
                    "project, where its clips are found",
                    study.label()));
  }
  if (shard.at("checksum").as_string() !=
      checksum_of(object.at("sums"), shard.at("index").as_unsigned())) {
    throw Failure("its sums have been changed; run that shard again");
  }
  return tally_from_json(object.at("sums"), *study.scene);
}

}  // namespace animbus
