#include "console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "output/findings/text.h"
#include "terminal.h"

namespace animbus::cli {
namespace {

std::optional<bool> forced_colour;
std::mutex terminal_mutex;
bool progress_is_shown = false;

std::string_view environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_capable_terminal(int descriptor) {
  return isatty(descriptor) == 1 && environment_value("TERM") != "dumb";
}

std::size_t stderr_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// A line that wraps could not be wiped.
std::string cut_to_columns(std::string text, std::size_t columns) {
  text.resize(std::min(text.size(), 4 * columns));
  while (display_width(text) > columns) {
    while (text.size() > 1 && is_continuation(text.back())) text.pop_back();
    text.pop_back();
  }
  return text;
}

}  // namespace

void choose_colour(std::string_view when) {
  forced_colour = when == "auto" ? std::nullopt : std::optional(when == "always");
}

Style style_for(int descriptor) {
  return {forced_colour.value_or(is_capable_terminal(descriptor) &&
                                 environment_value("NO_COLOR").empty())};
}

Style stderr_style() { return style_for(STDERR_FILENO); }

std::unique_lock<std::mutex> take_terminal() {
  std::unique_lock lock(terminal_mutex);
  if (progress_is_shown) std::fputs("\r\x1b[K", stderr);
  progress_is_shown = false;
  return lock;
}

void write_to_stderr(std::string_view text) {
  const auto lock = take_terminal();
  // Keeps results and messages in order where they share a log.
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_error(std::string_view message) {
  write_to_stderr(fmt::format("{}: {}\n", stderr_style().red("error"), printable(message)));
}

void print_warning(std::string_view message) {
  write_to_stderr(fmt::format("{}: {}\n", stderr_style().yellow("warning"), printable(message)));
}

void print_note(std::string_view message) {
  write_to_stderr(fmt::format("{}: {}\n", stderr_style().bold("note"), printable(message)));
}

void print_diagnostics(std::span<const Diagnostic> diagnostics) {
  const Style style = stderr_style();
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += render_finding(diagnostic, style) + "\n";
  write_to_stderr(text);
}

class Progress::Line {
 public:
  void update(std::string_view label, double done) {
    const Clock::time_point now = Clock::now();
    Clock::time_point due = next_draw_.load(std::memory_order_relaxed);
    if (now < due || !next_draw_.compare_exchange_strong(due, now + kRedraw)) return;

    constexpr int kBarWidth = 20;
    done = done > 0 ? std::min(done, 1.0) : 0;
    const std::string bar(static_cast<std::size_t>(done * kBarWidth), '#');
    const std::string line = fmt::format("[{:<{}}] {:3}% {}", bar, kBarWidth,
                                         static_cast<int>(done * 100), printable(label));
    const auto lock = take_terminal();
    std::fputs(cut_to_columns(line, stderr_columns() - 1).c_str(), stderr);
    progress_is_shown = true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPatience{500};
  static constexpr std::chrono::milliseconds kRedraw{100};

  std::atomic<Clock::time_point> next_draw_ = Clock::now() + kPatience;
};

Progress::Progress() : line_(is_capable_terminal(STDERR_FILENO) ? new Line : nullptr) {}

Progress::~Progress() { const auto wiped = take_terminal(); }

void Progress::update(std::string_view label, double done) {
  if (line_) line_->update(label, done);
}

}  // namespace animbus::cli
