"""Measures, places and percentiles in every format; sweeps as tables; `--also`."""

import csv
import io
import json
import os
import unittest
from collections import Counter

from support import ScratchTest
from test_sim import validate

DUEL = """\
params: {window: 0.7}
vars: {dodge: trigger, hits: {start: 0, max: 4}, seed: 0}
tickets: {start: {roads: fight}}
stages:
  fight:
    ignitions: idle
    phases:
      idle: {play: 1.5, on_loop: {chance: 1%, do: integrity = 0}, roads: {to: windup, chance: 60%}}
      windup:
        {play: window, on_enter: dodge = false, roads: [{to: miss, when: dodge, priority: 1}, hit]}
      hit: {play: 0.5, on_enter: [hits += 1, integrity -= 3], roads: idle}
      miss: {play: 0.5, roads: idle}
    roads: {to: won, when: cell_loops >= 30}
depots: {won: }
measures:
  hurt: at('fight/hit')
  hits: hits
  "=a.b|<i>": hits > 9
scenarios:
  novice:
    timeline:
      repeat: forever
      action: [{wait_until: at('fight/windup')}, {wait: "randint(2, 11) / 10"}, {do: fire dodge},
               {wait_until: not at('fight/windup')}]
  idler:
"""
NOVICE = ("duel.yaml", "--scenario=novice")


class DuelTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.write("duel.yaml", DUEL)

    def json(self, *arguments, status=0):
        return json.loads(self.animbus(*arguments, "--format=json", status=status).stdout)

    def rows(self, *arguments):
        text = self.animbus(*arguments, "--format=csv").stdout
        return list(csv.DictReader(io.StringIO(text)))


class Figures(DuelTest):
    def test_they_are_those_of_the_runs(self):
        runs = self.json("sim", *NOVICE, "--runs=200", "--per-run")
        result, = self.json("sim", *NOVICE, "--runs=200")
        validate(runs, "run")
        validate([result, *self.json("solve", *NOVICE)], "result")
        crashes = Counter("fight/" + run["phase"] for run in runs if run["outcome"] == "crashed")
        self.assertEqual(len(crashes), 2)
        self.assertEqual(result["outcomes"]["crashed"]["where"],
                         {place: {"count": n, "rate": n / 200} for place, n in crashes.items()})
        self.assertEqual(result["time"]["p95"], sorted(run["time"] for run in runs)[189])
        firsts = [time for run in runs if (time := run["measures"]["hurt"]["first"]) is not None]
        self.assertEqual(result["measures"]["hurt"]["reached"], len(firsts) / 200)
        self.assertEqual(result["measures"]["hurt"]["first"]["max"], max(firsts))
        self.assertIsNone(result["measures"]["=a.b|<i>"]["first"])

    def test_a_trace_tells_of_waits_and_measures(self):
        events = self.json("trace", *NOVICE)
        validate(events, "event")
        run, = self.json("sim", *NOVICE, "--runs=1", "--per-run")
        ended = {event["measure"]: event for event in events if event.get("status") == "ended"}
        self.assertEqual(ended["hits"]["final"], run["measures"]["hits"]["final"])
        self.assertEqual([event["holds"] for event in events if event["event"] == "wait"][:2],
                         [False, True])

    def test_shards_give_the_whole(self):
        job = ("sim", *NOVICE, "--runs=301", "--measure=late=time * time", "--format=json")
        for index in (1, 2, 3):
            self.animbus(*job, "--shard", f"{index}/3", "-o", f"{index}.json")
        self.assertEqual(self.json("merge", "3.json", "1.json", "2.json"),
                         json.loads(self.animbus(*job, "--jobs=1").stdout))

    def test_csv_has_tables_of_them(self):
        result, = self.json("sim", *NOVICE)
        places = {(row["outcome"], row["place"]): float(row["rate"])
                  for row in self.rows("sim", *NOVICE, "--table=where")}
        self.assertEqual(places["crashed", "fight/hit"],
                         result["outcomes"]["crashed"]["where"]["fight/hit"]["rate"])
        figures = {(row["measure"], row["figure"]): row
                   for row in self.rows("sim", *NOVICE, "--table=measures")}
        self.assertEqual(float(figures["hurt", "first"]["p90"]),
                         result["measures"]["hurt"]["first"]["p90"])
        self.assertEqual(figures["'=a.b|<i>", "first"]["mean"], "")
        self.assertEqual(float(self.rows("sim", *NOVICE)[0]["time_p50"]), result["time"]["p50"])

    def test_the_commonest_place_comes_first(self):
        for form in ("text", "markdown"):
            text = self.animbus("sim", *NOVICE, "--format", form).stdout
            self.assertLess(text.index("fight/hit"), text.index("fight/idle"))
        self.assertIn("`=a.b\\|<i>`", text)


class Checks(DuelTest):
    def test_they_read_the_new_figures(self):
        checks = {"time.p95 < 100": True, "measures.hits.final.max == 4": True,
                  "measures.hits.lowest.min < -1": False, "measures.hurt.reached > 50%": True,
                  "outcomes.crashed.where.fight/miss.rate == 0": True,
                  "outcomes.crashed.where.fight/hit.rate < 1%": False,
                  "measures.=a.b|<i>.first.p50 > 1": None}
        for command in ("sim", "solve"):
            result, = self.json(command, *NOVICE, *(f"--expect={text}" for text in checks),
                                status=1)
            self.assertEqual({one["check"]: one["passed"] for one in result["expect"]}, checks)

    def test_a_wrong_one_is_put_right(self):
        for check, remedy in [("measures.hrut.reached", "`hurt`"),
                              ("measures.hurt.final.mean", "`first`"),
                              ("measures.hits.final", "measures.hits.final.FIGURE"),
                              ("measures.hurt.reached.mean", "write `measures.hurt.reached`"),
                              ("measures.hits.final.p75", "p"),
                              ("outcomes.crashed.where", "where.PLACE.rate"),
                              ("outcomes.crashed.where.hit.rate", "`fight/hit`")]:
            with self.subTest(check):
                said = self.animbus("sim", *NOVICE, "--expect", f"{check} < 1", status=2).stderr
                self.assertIn(remedy, said.partition("help:")[2])


class Sweeps(DuelTest):
    def test_csv_ends_with_a_column_for_each_swept_name(self):
        job = ("sim", "duel.yaml", "--runs=2")
        for more in ([], ["--table=phases"], ["--per-run"]):
            before = list(self.rows(*job, *more)[0])
            rows = self.rows(*job, *more, "--sweep=window=0.5,1", "--sweep=seed=3")
            self.assertEqual(list(rows[0]), [*before, "window", "seed" if more else "set.seed"])
            self.assertEqual({row["window"] for row in rows}, {"0.5", "1"})

    def test_all_scenarios_make_one_table(self):
        text = self.animbus("sim", "duel.yaml", "--runs=50", "--sweep=window=0.5,1").stdout
        rows = [line.split()[:2] for line in text.splitlines() if "%" in line][:4]
        self.assertEqual(rows, [["0.5", "novice"], ["0.5", "idler"],
                                ["1", "novice"], ["1", "idler"]])
        self.assertEqual(text.count("crashed"), 1)


class Also(DuelTest):
    def test_each_file_is_what_its_format_alone_gives(self):
        self.animbus("sim", *NOVICE, "--runs=20", "--shard=1/1", "--format=json", "-o", "shard")
        for job in (("sim", *NOVICE, "--runs=20"), ("solve", *NOVICE), ("merge", "shard")):
            forms = ("text", "json", "jsonl", "csv", "markdown", "junit", "html")
            shown = self.animbus(*job, *(f"--also={form}=a={form}" for form in forms),
                                 "--also=csv:where=where").stdout
            self.assertEqual(shown, (self.folder / "a=text").read_text())
            for form in forms[1:]:
                self.assertEqual((self.folder / f"a={form}").read_text(),
                                 self.animbus(*job, "--format", form).stdout)
            self.assertEqual((self.folder / "where").read_text(),
                             self.animbus(*job, "--format=csv", "--table=where").stdout)

    def test_beside_rows_it_gives_the_figures(self):
        self.animbus("sim", *NOVICE, "--runs=9", "--per-run", "--also=json=all.json")
        self.assertEqual(json.loads((self.folder / "all.json").read_text()),
                         self.json("sim", *NOVICE, "--runs=9"))

    def test_a_refusal_leaves_every_file_as_it_was(self):
        self.write("old", "old")
        self.write("other.yaml", DUEL)
        (self.folder / "link").symlink_to("old")
        (self.folder / "dangling").symlink_to("new")
        os.link(self.folder / "old", self.folder / "twin")
        before = sorted(os.listdir(self.folder))
        for flags, words in [("--also json=link", "already"), ("--also json=twin", "already"),
                             ("--also json=new --also csv=./dangling", "already"),
                             ("--also json=duel.yaml", "would replace"),
                             ("--also json=other.yaml", "give --also another name"),
                             ("--also json=nowhere/x", "cannot write"),
                             ("--also json=/dev/full", "cannot write"),
                             ("--also json", "FORMAT=FILE"), ("--also json=", "FORMAT=FILE"),
                             ("--also jason=x", "no format"), ("--also json:where=x", "no table"),
                             ("--also json=x --table where", "add --format csv"),
                             ("--also json=x --shard 1/2", "merge")]:
            with self.subTest(flags):
                result = self.animbus("sim", *NOVICE, "--runs=5", "-o", "old", *flags.split(),
                                      status=2)
                self.assertIn(words, result.stderr)
                self.assertEqual(sorted(os.listdir(self.folder)), before)
                self.assertEqual((self.folder / "old").read_text(), "old")
        self.assertEqual((self.folder / "duel.yaml").read_text(), DUEL)

    def test_standard_output_takes_one_format(self):
        self.assertIn("already", self.animbus("sim", *NOVICE, "--also=json=-", status=2).stderr)
        with open(self.folder / "out", "w", encoding="utf-8") as out:
            self.animbus("sim", *NOVICE, "--also=json=out", stdout=out, status=2)
        shown = self.animbus("sim", *NOVICE, "-o", "report", "--also=json=-").stdout
        self.assertEqual(json.loads(shown)[0]["scenario"], "novice")


if __name__ == "__main__":
    unittest.main()
