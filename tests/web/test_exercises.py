import json
import os
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor

from browser import ROOT, desktop

SEEDS = 10


def as_webassembly(lesson):
    words = [os.environ["BLOCKSCOPE_NODE"], ROOT / "build-web/print_lesson.js", lesson, str(SEEDS)]
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


class Exercises(unittest.TestCase):
    def test_every_exercise_has_the_same_question_and_answer_as_on_linux(self):
        lessons = [lesson["id"] for lesson in json.loads(desktop("lessons", "list", "--json"))["lessons"]]
        self.assertGreater(len(lessons), 10)
        with ThreadPoolExecutor(2) as pool:
            for lesson, text in zip(lessons, pool.map(as_webassembly, lessons), strict=True):
                seeds = [desktop("lessons", "show", lesson, "--answers", "--seed", str(n + 1)) for n in range(SEEDS)]
                with self.subTest(lesson):
                    self.assertEqual(text.splitlines(), "".join(seeds).splitlines())
