#include <fmt/core.h>

#include "output/diff/reports.h"
#include "output/diff/sections.h"

namespace animbus {
namespace {

class DiffTextWriter {
 public:
  DiffTextWriter(const Diff& diff, Style style, bool in_full)
      : diff_(diff),
        style_(style),
        in_full_(in_full),
        words_(diff, printable, printable, in_full) {}

  std::string write() {
    const bool is_worse = diff_.count(CheckChange::Kind::now_fails) > 0;
    out_ = (is_worse ? style_.red(words_.verdict()) : style_.bold(words_.verdict())) + "\n\n";
    for (const CheckChange::Kind kind : kCheckChanges) write_list(words_.checks(kind));
    write_list({"Not run", transformed(diff_.not_run, [](const std::string& why) {
                  return Row{printable(why)};
                })});
    if (!diff_.edits) out_ += style_.dim(kNoEditsOfResults) + "\n\n";
    for (DiffSection& section : words_.edits()) {
      for (Row& row : section.rows) row.back() = style_.dim(row.back());
      write_list(section);
    }
    for (const ResultDiff& result : diff_.results) write_result(result);
    write_the_rest();
    write_list(words_.premises());
    return out_ + style_.bold(words_.summary()) +
           (has_folded_ ? style_.dim(" (--verbose shows every row)") : "") + "\n";
  }

 private:
  void write_list(const DiffSection& section) {
    if (section.rows.empty()) return;
    if (!section.title.empty()) out_ += style_.bold(section.title) + "\n";
    const std::size_t indent = section.title.empty() ? 0 : 2;
    out_ += text_table(section.rows, "lll", indent);
    if (!section.rest.empty()) out_ += std::string(indent, ' ') + style_.dim(section.rest) + "\n";
    has_folded_ |= !section.rest.empty();
    out_ += "\n";
  }

  void add_figures(DiffSection section, bool is_dim, std::vector<Row>& rows) {
    if (section.rows.empty()) return;
    if (!rows.empty()) rows.emplace_back();
    rows.push_back({style_.bold(section.title), style_.dim("old"), style_.dim("new")});
    for (Row& row : section.rows) {
      row.front().insert(0, "  ");
      for (std::string& cell : row) cell = is_dim ? style_.dim(cell) : cell;
      rows.push_back(std::move(row));
    }
    if (!section.rest.empty()) rows.push_back({style_.dim("  " + section.rest)});
    has_folded_ |= !section.rest.empty();
  }

  void write_result(const ResultDiff& result) {
    std::vector<Row> figures;
    add_figures(words_.real_figures(result), false, figures);
    add_figures(words_.undecided_figures(result), false, figures);
    DiffSection noise = words_.noise(result);
    const bool has_noise = !noise.rows.empty();
    has_folded_ |= has_noise && !in_full_;
    if (in_full_) add_figures(std::move(noise), true, figures);
    std::vector<Row> parts = {{style_.bold("Added"), words_.parts(result.added)},
                              {style_.bold("Removed"), words_.parts(result.removed)}};
    std::erase_if(parts, [](const Row& row) { return row.back().empty(); });
    const std::string title = words_.title(result.latest());
    if (!result.paired()) {
      unpaired_.rows.push_back(
          {style_.yellow(result.after != nullptr ? "added" : "removed"), title});
    } else if (figures.empty() && parts.empty()) {
      unmoved_.rows.push_back({style_.dim(has_noise ? "within noise" : "unmoved"), title});
    } else {
      out_ += fmt::format("{}\n{}\n\n", style_.bold(title), style_.dim(words_.sides(result)));
      if (!figures.empty()) out_ += text_table(figures, "lrrr", 2) + "\n";
      if (!parts.empty()) out_ += text_table(parts, "ll", 2) + "\n";
    }
  }

  void write_the_rest() {
    constexpr std::size_t kMostUnpaired = 40;
    constexpr std::size_t kMostUnmoved = 8;
    words_.fold(unpaired_, kMostUnpaired);
    words_.fold(unmoved_, kMostUnmoved);
    write_list(unpaired_);
    write_list(unmoved_);
  }

  const Diff& diff_;
  Style style_;
  bool in_full_;
  DiffWording words_;
  std::string out_;
  DiffSection unpaired_;
  DiffSection unmoved_;
  bool has_folded_ = false;
};

}  // namespace

std::string diff_text(const Diff& diff, Style style, bool in_full) {
  return DiffTextWriter(diff, style, in_full).write();
}

}  // namespace animbus
