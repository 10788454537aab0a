# Reports: pure functions of records.
fs = import('fs')

page_js = ''
foreach script : ['elements', 'scales', 'charts', 'figures', 'tables', 'main']
  page_js += fs.read('page' / script + '.js')
endforeach

report_assets = configure_file(
  input: 'assets.cpp.in',
  output: 'assets.cpp',
  configuration: {
    'palette_css': fs.read('palette.css'),
    'chart_css': fs.read('svg/chart.css'),
    'page_css': fs.read('page/page.css'),
    'page_js': page_js,
  },
)

reports = declare_dependency(
  link_with: static_library(
    'reports',
    report_assets,
    'csv_report.cpp',
    'csv_text.cpp',
    'finding.cpp',
    'gbench_report.cpp',
    'markdown_report.cpp',
    'markdown_text.cpp',
    'markup.cpp',
    'overview.cpp',
    'page/html_report.cpp',
    'page/page_data.cpp',
    'provenance.cpp',
    'rivals.cpp',
    'run_reports.cpp',
    'standings_table.cpp',
    'summary.cpp',
    'svg/axis.cpp',
    'svg/canvas.cpp',
    'svg/ladder_chart.cpp',
    'svg/line_charts.cpp',
    'table.cpp',
    'terminal.cpp',
    'text.cpp',
    dependencies: results,
    kwargs: plumbing,
  ),
  dependencies: results,
)
