"""Entries in Python, in a contest."""

import json

from scratch import Scratch


class Contests(Scratch):
    def hold(self, libraries: list[str], status: int = 0) -> str:
        problems = [{"problem": "add", "types": ["f32", "f64"], "public": [8]}]
        limits = {"sampling_s": 0.01, "threads": 1}
        self.write(
            "c/contest.json", json.dumps({"problems": problems, "limits": limits, "libraries": libraries})
        )
        return self.podium("contest", "c", status=status)

    def verdicts(self) -> dict[str, str]:
        board = json.loads((self.folder / "c/results/leaderboard.json").read_text())
        return {
            team["team"]: team["problems"]["A"]["verdict"] for team in board["teams"] if team.get("problems")
        }

    def test_python_enters_only_where_the_rules_say_so(self) -> None:
        self.write("c/submissions/split/mine.py", "from parts import plus\nadd_f32 = add_f64 = plus\n")
        self.write("c/submissions/split/parts.py", "def plus(a, b):\n    return a + b\n")
        self.write("c/submissions/broken/mine.py", "def add_f32(a, b):\n    return a +\n")
        self.assertNotIn("in Python", self.hold([]))
        self.assertEqual(self.verdicts(), {})

        board = " ".join(self.hold(["python"]).split())
        self.assertIn("An entry runs on 1 processor. An entry may be in Python", board)
        self.assertIn("mine.py:2: SyntaxError", board)
        self.assertEqual(self.verdicts(), {"split": "passed", "broken": "compile_error"})

        self.podium("contest", "c", "--kit", "kit")
        self.assertIn("add f32, f64: passed", self.podium("judge", "--contest", "kit", "kit/starters/A.py"))

    def test_a_missing_interpreter_is_no_teams_fault(self) -> None:
        self.environment["PODIUM_PYTHON"] = "no-such-python"
        self.assertIn("no-such-python will not do", self.hold(["python"], status=3))
