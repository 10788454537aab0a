reports = declare_dependency(dependencies: results)
