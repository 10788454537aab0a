"""Runs one module of tests, and writes their counts as GoogleTest does."""

import argparse
import sys
import unittest
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("name")
    parser.add_argument("--gtest_filter", default="*")
    parser.add_argument("--gtest_output", action="append", default=[])
    options = parser.parse_args()

    loader = unittest.TestLoader()
    loader.testNamePatterns = options.gtest_filter.split(":")
    result = unittest.TextTestRunner(verbosity=2).run(loader.loadTestsFromName(options.name + "_test"))
    failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
    skipped = len(result.skipped)
    counts = f'tests="{max(result.testsRun, failed + skipped)}" failures="{failed}" skipped="{skipped}"'
    for output in options.gtest_output:
        report = f'<testsuites>\n  <testsuite name="{options.name}" {counts}/>\n</testsuites>\n'
        Path(output.removeprefix("xml:")).write_text(report)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
