// Tables that sort by any column. Only a page of rows is in the document at a time.

const pageRows = 25;
const collator = new Intl.Collator('en', { numeric: true });

/** A column's `cell` gives a string, a figure with `value` and `text`, or nothing, which always sorts last. */
function sorted(rows, column, descending) {
  const keyed = rows.map((row) => ({ row, key: column.cell(row)?.value ?? column.cell(row) }));
  const order = (a, b) => (typeof a === 'string' ? collator.compare(a, b) : a - b);
  const missing = (item) => item.key === undefined;
  return keyed.sort((a, b) => missing(a) - missing(b) || (missing(a) ? 0 : order(a.key, b.key) * (descending ? -1 : 1)))
    .map((item) => item.row);
}

/** `state` holds the sort order and the number of rows shown, so that both outlast a redraw. */
function sortableTable(allColumns, rows, state) {
  const columns = allColumns.filter((column) => rows.some((row) => column.cell(row) !== undefined));
  const holder = html('div');
  const sortBy = (column, index) => {
    state.descending = state.title === column.title && !state.descending;
    state.title = column.title;
    const scrolled = holder.firstChild.scrollLeft;
    draw();
    holder.firstChild.scrollLeft = scrolled;
    holder.querySelectorAll('th button')[index].focus({ preventScroll: true });
  };
  const heading = (column, index) => html('th',
    { class: column.style, 'aria-sort': column.title === state.title && (state.descending ? 'descending' : 'ascending') },
    html('button', { type: 'button', click: () => sortBy(column, index) }, column.title));
  const cell = (column, row) =>
    html('td', { class: column.style }, column.show ? column.show(row) : column.cell(row)?.text ?? column.cell(row));
  const showMore = () => {
    state.shown = (state.shown ?? pageRows) * 4;
    draw();
  };

  function draw() {
    const column = columns.find((each) => each.title === state.title);
    const page = (column ? sorted(rows, column, state.descending) : rows).slice(0, state.shown ?? pageRows);
    holder.replaceChildren(
      html('div', { class: 'scrolls' }, html('table', {},
        html('thead', {}, html('tr', {}, columns.map(heading))),
        html('tbody', {}, page.map((row) => html('tr', {}, columns.map((each) => cell(each, row))))))),
      page.length === rows.length ? '' : html('p', { class: 'caption' }, `${page.length} of ${rows.length} rows. `,
        html('button', { type: 'button', class: 'link', click: showMore }, 'Show more')));
  }
  draw();
  return holder;
}

const ratioOf = (row) => row.record.ratios?.[row.baseline];
const verdictStyles = { passed: '', skipped: 'skip', unsupported: 'skip' };

/** A row has a `record`, its case `each`, and the index of that case's `baseline`. */
const recordColumns = {
  rank: { title: '#', cell: ({ record }) => record.rank && { value: record.rank, text: String(record.rank) } },
  variant: {
    title: 'variant',
    style: 'text',
    cell: ({ record }) => record.name,
    show: ({ record }) => html('span', { class: record.submitted && 'submitted' }, record.name),
  },
  time: { title: 'time', cell: ({ record }) => record.time },
  rate: { title: 'rate', cell: ({ record }) => record.rate },
  peak: { title: 'of peak', cell: ({ record }) => record.peak },
  speedup: { title: 'speed-up', cell: ratioOf },
  interval: { title: '95% interval', style: 'text', cell: (row) => ratioOf(row)?.interval && { ...ratioOf(row), text: ratioOf(row).interval } },
  moved: { title: 'with transfers', cell: (row) => ratioOf(row)?.moved },
  error: { title: 'error', cell: ({ record }) => record.error },
  trueError: { title: 'true error', cell: ({ record }) => record.trueError },
  verdict: {
    title: 'verdict',
    style: 'text',
    cell: ({ record }) => record.verdict,
    show: ({ record }) => html('span', { class: verdictStyles[record.verdict] ?? 'failure' }, record.verdict),
  },
  notes: { title: 'notes', style: 'text notes', cell: ({ record }) => record.notes },
};
