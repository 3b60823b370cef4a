// Prints the counts of a scene's twin as JSON.
//
//     bench_by_hand SCENE RUNS

#include "by_hand.h"

#include <fmt/core.h>

#include <cstdlib>
#include <string_view>
#include <utility>

std::string animbus::by_hand::json_member(const char* name, std::span<const std::int64_t> numbers) {
  std::string list;
  for (const auto number : numbers) list += fmt::format("{}{}", list.empty() ? "" : ",", number);
  return fmt::format(R"("{}":[{}])", name, list);
}

int main(int argc, char** argv) {
  using namespace animbus::by_hand;
  const std::pair<std::string_view, std::string (*)(std::uint64_t)> twins[] = {
      {"boss", boss},       {"dance", dance},     {"door", door},
      {"fishing", fishing}, {"grapple", grapple}, {"market", market},
      {"song", song},       {"tram", tram},       {"tram_by_formula", tram_by_formula},
      {"watched", watched}, {"wrestle", wrestle}};
  for (const auto& [scene, twin] : twins) {
    if (argc != 3 || scene != argv[1]) continue;
    fmt::print("{{{}}}\n", twin(std::strtoull(argv[2], nullptr, 10)));
    return 0;
  }
  std::fputs("usage: bench_by_hand SCENE RUNS, for a scene of tests/bench/speed\n", stderr);
  return 2;
}
