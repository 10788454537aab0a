# CUDA files that only tests link.
