#include <fmt/core.h>

#include <algorithm>

#include "output/results/premise_words.h"
#include "output/results/table.h"
#include "output/results/wording.h"
#include "output/sync/remarks.h"
#include "output/sync/reports.h"

namespace animbus {
namespace {

using Ways = std::span<const SyncResult>;
using Escape = std::string (*)(std::string_view);

constexpr std::string_view kNoRemoteNote =
    "the scene has no `remote`; list the variables to send there, and that way is compared too";

template <class Figure>
Row row_across(Row start, Ways ways, Figure figure) {
  for (const SyncResult& way : ways) start.push_back(figure(way));
  return start;
}

Row ways_header(Row start, Ways ways) {
  return row_across(std::move(start), ways,
                    [](const SyncResult& way) { return std::string(name_of(way.link.send)); });
}

std::vector<Row> figure_rows(Ways ways, Escape escape) {
  using Way = const SyncResult&;
  std::vector<Row> rows = {
      ways_header({"Sending"}, ways),
      row_across({"agreement"}, ways, [](Way way) { return percent_text(way.agreement()); }),
      row_across({"missed"}, ways, [](Way way) { return percent_text(way.missed()); }),
      row_across({"bytes per second"}, ways,
                 [](Way way) { return number_text(way.bytes_per_second()); }),
      row_across({"ended differently"}, ways,
                 [](Way way) { return percent_text(way.ended_differently()); }),
      row_across({"parted for good"}, ways,
                 [](Way way) { return percent_text(way.per_run(way.tally.parted.count)); }),
  };
  const Scene& scene = ways.front().scene();
  std::vector<Row> machines;
  for (MachineId id = 0; id < scene.machine_count() && !scene.layers.empty(); ++id) {
    const std::string name =
        id == kBus ? "the bus" : "layer " + escape(scene.cells[scene.layers[id - 1]].key);
    machines.push_back(row_across({"  of " + name}, ways,
                                  [&](Way way) { return percent_text(way.agreement(id)); }));
  }
  rows.insert(rows.begin() + 2, machines.begin(), machines.end());
  return rows;
}

/// The phases that some way misses; of many, those that are missed most. Empty if none is.
std::vector<Row> missed_rows(Ways ways, Escape escape) {
  constexpr std::size_t kMostPhases = 30;
  const SyncResult& first = ways.front();
  std::vector<std::pair<std::vector<std::uint64_t>, PhaseId>> missed;
  for (PhaseId id = 0; id < std::ssize(first.tally.phases); ++id) {
    std::vector<std::uint64_t> counts;
    for (const SyncResult& way : ways) counts.push_back(way.tally.phases[id].missed);
    if (*std::max_element(counts.begin(), counts.end()) > 0) missed.emplace_back(counts, id);
  }
  if (missed.empty()) return {};
  const std::size_t all = missed.size();
  if (all > kMostPhases) {
    std::ranges::stable_sort(missed,
                             [](const auto& a, const auto& b) { return a.first > b.first; });
    missed.resize(kMostPhases);
  }
  std::vector<Row> rows = {ways_header({"Missed by phase", "entries"}, ways)};
  for (const auto& phase : missed) {
    const PhaseId id = phase.second;
    rows.push_back(row_across({escape(first.scene().phases[id].key),
                               number_text(first.per_run(first.tally.phases[id].bus))},
                              ways,
                              [&](const SyncResult& way) { return percent_text(way.missed(id)); }));
  }
  if (all > kMostPhases) rows.push_back({fmt::format("and {} more", all - kMostPhases)});
  return rows;
}

std::string right_aligned(const std::vector<Row>& rows) {
  return "l" + std::string(rows.front().size() - 1, 'r');
}

std::string titled_table(std::vector<Row> rows, Style style) {
  if (rows.empty()) return "";
  for (std::string& title : rows.front()) title = style.bold(title);
  for (std::size_t i = 1; i < rows.size(); ++i) rows[i].front().insert(0, "  ");
  return "\n" + text_table(rows, right_aligned(rows), 2);
}

std::string runs_text(const SyncResult& result) {
  return fmt::format("{}, seed {}", counted(result.runs, "run"), result.seed);
}

bool lacks_remote(Ways ways) { return ways.size() > 1 && ways.front().link.send != Send::remote; }

std::string remarks_text(const SyncResult& result, Style style) {
  std::string out;
  const std::vector<SyncRemark> remarks = sync_remarks(result);
  for (std::size_t i = 0; i < remarks.size(); ++i) {
    const SyncRemark& remark = remarks[i];
    out += fmt::format("    {} {}\n", style.yellow(remark.topic + ":"), printable(remark.text));
    if (remark.run && (i + 1 == remarks.size() || remarks[i + 1].run != remark.run)) {
      out += fmt::format("      {}\n", style.cyan(printable(result.run_command(*remark.run))));
    }
  }
  if (out.empty()) return out;
  return fmt::format("\n  {}\n{}",
                     style.bold(fmt::format("With --send {}", name_of(result.link.send))), out);
}

std::string checks_text(const SyncResult& result, Style style) {
  if (result.expect.empty()) return "";
  return fmt::format("\n  {}, with --send {}\n{}", style.bold("Expect"), name_of(result.link.send),
                     checks_table(result.expect, style));
}

}  // namespace

std::string sync_text(Ways ways, Style style) {
  const SyncResult& first = ways.front();
  const Premises premises = premises_of(first.study);
  std::string out = undriven_opening(premises, style);
  out += heading_text(first.study,
                      {settings_text(first.study), runs_text(first), link_text(first.link)}, style);
  out += titled_table(figure_rows(ways, printable), style);
  out += titled_table(missed_rows(ways, printable), style);
  out += remarks_text(first, style) + checks_text(first, style);
  if (lacks_remote(ways)) out += fmt::format("\n  note: {}\n", kNoRemoteNote);
  return out + premise_paragraphs(premises);
}

std::string sync_markdown(Ways ways) {
  const SyncResult& first = ways.front();
  const std::string settings = settings_text(first.study);
  std::string out =
      fmt::format("## {}, scenario {}\n\n{}: {}, {}{}\n", markdown_text(first.scene().name),
                  markdown_text(first.study.scenario->name), markdown_code(first.scene().file),
                  runs_text(first), link_text(first.link),
                  settings.empty() ? "" : ", with " + markdown_code(settings));
  const Premises premises = premises_of(first.study);
  if (!premises.undriven.empty())
    out += fmt::format("\n{}\n", trim(undriven_opening_in_markdown(premises)));
  for (const std::vector<Row>& rows :
       {figure_rows(ways, markdown_code), missed_rows(ways, markdown_code)}) {
    if (!rows.empty()) out += "\n" + markdown_table(rows, right_aligned(rows));
  }
  std::string list;
  for (const SyncRemark& remark : sync_remarks(first)) {
    list += fmt::format("- **{}**: {}{}\n", remark.topic, markdown_text(remark.text),
                        remark.run ? ". See " + markdown_code(first.run_command(*remark.run)) : "");
  }
  for (const CheckResult& check : first.expect) {
    list +=
        fmt::format("- {0}{1}{0}: {2}, {3}\n", check.passed == false ? "**" : "",
                    verdict_text(check), markdown_code(check.check), markdown_text(check.evidence));
  }
  if (!list.empty())
    out += fmt::format("\nWith `--send {}`:\n\n{}", name_of(first.link.send), list);
  if (lacks_remote(ways)) out += fmt::format("\nNote: {}.\n", kNoRemoteNote);
  for (const std::string& note : premise_notes(premises))
    out += fmt::format("\nNote: {}.\n", markdown_text(note));
  return out;
}

}  // namespace animbus
