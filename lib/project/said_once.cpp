#include "project/said_once.h"

#include <filesystem>

namespace animbus {

SaidOnce::SaidOnce(Messages listener, std::span<const std::string> paths, std::string prefix)
    : listener_(std::move(listener)), prefix_(std::move(prefix)) {
  for (const std::filesystem::path path : paths)
    own_names_.insert(own_names_.end(), {path.filename(), path.stem()});
}

Messages SaidOnce::first() {
  return passing([this](std::string gist) {
    said_.insert(std::move(gist));
    return true;
  });
}

Messages SaidOnce::second() {
  return passing([this](const std::string& gist) { return !said_.contains(gist); });
}

Messages SaidOnce::passing(const std::function<bool(std::string)>& is_news) const {
  const auto filtered = [&](const Sink& sink) -> Sink {
    return [this, is_news, sink](std::string_view text) {
      if (is_news(gist_of(text))) sink(text);
    };
  };
  const auto findings = [this, is_news](std::span<const Diagnostic> found) {
    std::vector<Diagnostic> news(found.begin(), found.end());
    std::erase_if(news, [&](const Diagnostic& one) {
      return one.severity == Severity::warning &&
             !is_news(gist_of(one.span.place() + " " + one.message));
    });
    listener_.findings(news);
  };
  return {listener_.error, filtered(listener_.warning), filtered(listener_.note), findings};
}

std::string SaidOnce::gist_of(std::string_view text) const {
  std::string gist;
  for (std::string_view word : split(text, ' ')) {
    if (word.starts_with(prefix_)) word.remove_prefix(prefix_.size());
    word.remove_prefix(word.rfind('/') + 1);
    word = word.substr(0, word.find_first_of(":,"));
    if (!contains(own_names_, word)) gist.append(word);
    gist += ' ';
  }
  return gist;
}

}  // namespace animbus
