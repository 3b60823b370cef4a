// Times each way to make runs, on the first scene of a file under a random player, and prints JSON.
//
//     bench_gears FILE RUNS

#include <fmt/core.h>

#include <ctime>

#include "project/project.h"
#include "run/figures/study.h"
#include "run/sim/fast_runner.h"

namespace animbus {
namespace {

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

int compare_gears(const std::string& path, std::uint64_t runs) {
  const Sink complain = [](std::string_view text) { fmt::print(stderr, "{}\n", text); };
  Project project({}, {complain, complain, complain, [](std::span<const Diagnostic>) {}});
  std::vector<Document> documents = project.open({path, path}, {.flags = {.random_player = true}});
  if (documents.empty() || !documents.front().loads) throw Failure("it has no scene that loads");
  const auto scene = std::make_shared<const Scene>(std::move(documents.front().scene));
  const Program program = Study{scene, {scene, &scene->scenarios.front()}}.compile();

  std::vector<Tally> tallies;
  std::string figures;
  for (const auto& [name, gear] :
       {std::pair("stepper", Gear::stepper), std::pair("tape", Gear::tape),
        std::pair("native", Gear::native)}) {
    const double start = cpu_seconds();
    Gearbox gearbox(program, runs, gear);
    FastRunner runner(gearbox, 0);
    // The first run is the profile for native code.
    runner.run(0, 2);
    const double ready = cpu_seconds();
    runner.run(2, runs + 2);
    figures +=
        fmt::format(R"({}"{}": {{"set_up": {}, "run": {}}})", figures.empty() ? "" : ", ", name,
                    ready - start, (cpu_seconds() - ready) / static_cast<double>(runs));
    tallies.push_back(runner.tally());
    if (tallies.back() != tallies.front()) throw Failure("the tallies differ");
  }
  fmt::print("{{{}}}\n", figures);
  return 0;
}

}  // namespace
}  // namespace animbus

int main(int argc, char** argv) try {
  if (argc != 3) throw animbus::Failure("usage: bench_gears FILE RUNS");
  return animbus::compare_gears(argv[1], std::stoull(argv[2]));
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 2;
}
