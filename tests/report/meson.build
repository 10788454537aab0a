# Tests of results files, reports and comparisons.
