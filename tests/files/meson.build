# Tests of the matrix readers.
