#include "output/results/trace_text.h"

#include <fmt/core.h>

#include <utility>

#include "model/print.h"
#include "output/results/premise_words.h"
#include "output/results/wording.h"
#include "run/figures/result.h"

namespace animbus {

TraceText::TraceText(Style style, bool full, Sink out)
    : style_(style),
      full_(full),
      out_(std::move(out)),
      folder_(out_,
              [style, out = out_](std::uint64_t rounds) {
                out(style.dim(fmt::format("{:>11}  {} more like these; --full shows them", "...",
                                          with_commas(rounds))) +
                    "\n");
              }),
      routines_([this](const TraceEvent& event) { show(event); },
                [this](const TraceEvent& event) {
                  add_line(event, "routine" + event.layer,
                           style_.dim("goes on as before; --full shows it"));
                }) {}

void TraceText::begin(const Study& study, std::uint64_t seed, std::uint64_t run) {
  const Premises premises = premises_of(study);
  out_(undriven_opening(premises, style_) +
       heading_text(study,
                    {cast_text(*study.scene, study.scenario->cast), fmt::format("seed {}", seed)},
                    style_, fmt::format(", run {}", run)) +
       premise_paragraphs(premises) + "\n");
}

void TraceText::add(const TraceEvent& event) {
  if (event.is_made_up) return;
  if (full_) return show(event);
  if (event.is_repeat) {
    ++repeated_looks_;
  } else {
    routines_.add(event);
  }
}

void TraceText::show(const TraceEvent& event) {
  add_line(event,
           std::string(name_of(event.kind)) + event.subject +
               (event.kind == TraceEvent::Kind::promise ? event.detail : ""),
           words(event));
}

void TraceText::add_line(const TraceEvent& event, const std::string& shape,
                         const std::string& text) {
  // A timeline can do any amount in one moment.
  constexpr std::size_t kLongestShape = 1 << 20;
  using Kind = TraceEvent::Kind;
  const bool is_step = event.kind == Kind::loop || event.kind == Kind::end;
  const bool is_landmark = event.kind == Kind::road || event.time != shown_time_;
  if (is_step || (is_landmark && open_.landmarks.contains(shape)) ||
      open_.shape.size() > kLongestShape)
    close_passage();
  const bool shows_time = event.time != shown_time_ || open_.lines.empty();
  const std::string time = shows_time ? format_fixed(event.time) + " s" : "";
  shown_time_ = event.time;
  const std::string layer =
      event.layer.empty() ? "" : style_.dim("[" + printable(event.layer) + "] ");
  open_.lines += fmt::format("{}  {}{}\n", style_.dim(fmt::format("{:>11}", time)), layer, text);
  open_.shape += shape;
  if (is_landmark) open_.landmarks.insert(shape);
}

void TraceText::finish() {
  routines_.finish();
  close_passage();
  folder_.finish();
  if (repeated_looks_ == 0) return;
  out_("\n" +
       style_.dim(fmt::format("Left out: {} that found the same as before; --full shows all.",
                              counted(repeated_looks_, "look"))) +
       "\n");
}

std::string TraceText::words(const TraceEvent& event) const {
  using Kind = TraceEvent::Kind;
  const std::string subject = printable(event.subject);
  const std::string detail = printable(event.detail);
  switch (event.kind) {
    case Kind::cell: return style_.bold(detail + " " + subject);
    case Kind::phase:
      return style_.bold("phase " + subject) + (detail.empty() ? "" : ", " + detail);
    case Kind::faded: return fmt::format("the fade into {} ends", subject);
    case Kind::pace: return fmt::format("  {} {}", subject, detail);
    case Kind::loop: return fmt::format("loop {} of {} ends", detail, subject);
    case Kind::look: return style_.dim(fmt::format("  road {} is {}", subject, detail));
    case Kind::road: return style_.cyan("takes " + subject) + (detail.empty() ? "" : ", " + detail);
    case Kind::write: return fmt::format("  {} {}", subject, detail);
    case Kind::join: return fmt::format("  {} queues to join  ({})", subject, detail);
    case Kind::leave: return fmt::format("  {} queues to leave  ({})", subject, detail);
    case Kind::cast: return "  aboard now: " + subject;
    case Kind::promise: {
      const std::string text = fmt::format("promise {} is {}", subject, detail);
      return "  " + (detail.starts_with("broken") ? style_.red(text) : text);
    }
    case Kind::wait: return fmt::format("  the timeline {} `{}`", detail, subject);
    case Kind::measure: return fmt::format("  measure {} {}", subject, detail);
    case Kind::end:
      return (subject == name_of(Outcome::arrived) ? style_.green(subject)
                                                   : style_.yellow(subject)) +
             ": " + detail;
  }
  return {};
}

void TraceText::close_passage() {
  Passage passage = std::exchange(open_, {});
  if (full_) return out_(passage.lines);
  folder_.add(std::move(passage.lines), std::hash<std::string>()(passage.shape));
}

Json to_json(const TraceEvent& event) {
  Json::Object object = {{"time", value_json(Type::number, event.time)},
                         {"event", name_of(event.kind)}};
  if (!event.layer.empty()) object.emplace_back("layer", event.layer);
  append(object, event.fields);
  return object;
}

}  // namespace animbus
