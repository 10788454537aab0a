# Readers of users' matrix files.
matrix_files = declare_dependency(include_directories: root, dependencies: fmt)
