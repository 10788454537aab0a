// The figures of one case. Each takes a view, and returns nothing if the case lacks the data for it.
// A view has the `report`, the `shown` case, its `run`, its `timed` entries and the index of its `yardstick`.

const nameOf = (entry) => entry.name + (entry.emulated ? '*' : '') + (entry.restricted ? ' (restricted)' : '') +
  (entry.doubts ? ' †' : '');
const colourOf = (entry) => (['cpu', 'vendor'].includes(entry.kind) ? entry.kind : 'own');
const barOf = (entry) => `bar ${colourOf(entry)}${entry.emulated ? ' hatched' : ''}`;
const key = (style, text) => [html('i', { class: `key ${style}` }), text];
const mostSeries = 35;

function doubtList(entries, runDoubts = []) {
  const names = new Map(runDoubts.map((doubt) => [doubt, new Set()]));
  for (const entry of entries) {
    for (const doubt of entry.doubts ?? []) names.set(doubt, (names.get(doubt) ?? new Set()).add(entry.name));
  }
  const items = [...names].map(([doubt, who]) => (who.size ? `† ${[...who].join(', ')}: ${doubt}` : doubt));
  if (items.length > 6) items.splice(5, Infinity, `and ${items.length - 5} more, in the table of all records`);
  return items.length > 0 && html('ul', { class: 'doubts' }, items.map((item) => html('li', {}, item)));
}

function figure(id, title, caption, ...content) {
  return html('figure', { id }, html('h3', {}, title), html('p', { class: 'caption' }, caption), content);
}

/** One series for each entry of `cases` that `pointOf` gives a point. A name keeps its marker throughout. */
function seriesOf(view, cases, pointOf) {
  const series = new Map(view.timed.map((entry, index) => [entry.name, { index, entries: [], points: [] }]));
  for (const each of cases) {
    for (const entry of each.entries) {
      const point = entry.time && pointOf(entry, each);
      if (!point) continue;
      if (!series.has(entry.name)) series.set(entry.name, { index: series.size, entries: [], points: [] });
      series.get(entry.name).points.push(point);
      series.get(entry.name).entries.push(entry);
    }
  }
  return [...series].filter(([, one]) => one.points.length).slice(0, mostSeries).map(([name, one]) => {
    const emulated = one.entries.some((entry) => entry.emulated);
    const doubts = one.entries.some((entry) => entry.doubts);
    return { ...one, emulated, name: nameOf({ name, emulated, doubts }), points: one.points.sort((a, b) => a.x - b.x) };
  });
}

const along = (series, axis) => series.flatMap((one) => one.points.map((point) => point[axis]));

const otherShapes = ({ report, shown }) =>
  report.cases.filter((each) => ['run', 'type', 'op', 'mode', 'input'].every((part) => each[part] === shown[part]));

function ladderFigure({ shown, run, timed, yardstick }) {
  if (yardstick < 0) return null;
  const baseline = timed.find((entry) => entry.name === shown.yardsticks[yardstick].name);
  const bars = timed.map((entry) => {
    const ratio = entry.ratios[yardstick];
    const range = ratio.interval?.slice(1, -1).split(',').map(Number);
    return { entry, ratio, range, moved: baseline.kind === 'cpu' && ratio.moved };
  });
  const scale = logScale(bars.flatMap((bar) => [bar.ratio.value, ...(bar.range ?? []), bar.moved?.value ?? 1]), isNarrow() ? 5 : 8);
  const { at, between } = marksOn(scale);
  const rows = bars.map(({ entry, ratio, range, moved }) => ({
    name: nameOf(entry),
    marks: [between(1, ratio.value, barOf(entry)), range && between(...range, 'whisker'),
      moved && fill(at(moved.value, 'diamond'), { title: `${moved.text} with transfers` }, [])],
    value: ratio.text,
    aside: ratio.interval,
  }));
  const kinds = { own: 'own kernel', vendor: 'vendor library', cpu: 'CPU' };
  return figure('ladder', `Speed-up over ${baseline.name}`, 'Ratios of median times, with 95% intervals, on a log scale.',
    rowChart({ scale, tickText: (tick) => `${tidy(tick)}×`, origin: 1, rows }),
    legend([...distinct(timed.filter((entry) => entry.kind).map(colourOf)).map((kind) => key(`bar ${kind}`, kinds[kind])),
      timed.some((entry) => entry.emulated) && key('bar own hatched', '* emulated arithmetic'),
      bars.some((bar) => bar.moved) && key('diamond', `with transfers, ${shown.transfersBasis}`)]),
    doubtList(timed, run.doubts));
}

function throughputFigure(view) {
  const shapes = otherShapes(view);
  const squares = shapes.filter((each) => each.size);
  const bySize = Boolean(view.shown.size) && squares.length > 1;
  const series = seriesOf(view, bySize ? squares : shapes, (entry, each) =>
    entry.rate && { x: bySize ? each.size : each.flops, y: entry.rate.value, tip: `${entry.rate.text} at ${each.shape}` });
  const sizes = distinct(along(series, 'x')).sort((a, b) => a - b);
  if (sizes.length < 2) return null;
  const x = bySize
    ? { scale: { ...logScale(sizes), ticks: sizes }, tickText: String, title: 'order of the matrices' }
    : { scale: logScale(sizes), tickText: largeTick, title: 'operations in one call' };
  const y = { scale: linearScale(0, most(along(series, 'y')), 6), tickText: largeTick, title: view.shown.rateUnit };
  return figure('throughput', 'Throughput against size', `${view.shown.type}, ${view.shown.mode}, ${bySize ? 'square' : 'all'} shapes.`,
    plot({ x, y, series, joined: bySize }), doubtList(series.flatMap((one) => one.entries)));
}

function rooflineFigure(view) {
  const { shown, run, timed } = view;
  const limited = timed.filter((entry) => entry.share);
  const series = seriesOf(view, otherShapes(view), (entry, each) => entry.share && each.bytes > 0 &&
    { x: each.flops / each.bytes, y: each.flops / entry.time.value, tip: `${entry.share.text} of its limit at ${each.shape}` });
  if (!limited.length || !series.length || !run.bandwidth) return null;

  const ceilingOf = (entry) => `${entry.ceiling ?? 'peak'}${entry.emulated ? '*' : ''}`;
  const roofs = [...new Map(series.flatMap((one) => one.entries).map((entry) => [entry.peak.text, entry])).values()]
    .sort((a, b) => b.peak.value - a.peak.value);
  const ridges = roofs.map((roof) => roof.peak.value / run.bandwidth);
  const xScale = logScale([...along(series, 'x'), least(ridges) / 3, most(ridges) * 3, most(along(series, 'x')) * 2]);
  const yScale = logScale([...along(series, 'y'), roofs[0].peak.value * 1.3, xScale.low * run.bandwidth]);
  const crowded = (i) => i > 0 && yScale.share(roofs[i - 1].peak.value) - yScale.share(roofs[i].peak.value) < 0.06;
  const guides = roofs.map((roof, i) => ({
    name: crowded(i) ? '' : `${ceilingOf(roof)} ${roof.peak.text}`,
    points: [xScale.low, ridges[i], xScale.high].map((x) => ({ x, y: Math.min(roof.peak.value, x * run.bandwidth) })),
  }));

  const scale = linearScale(0, most([1, ...limited.map((entry) => entry.share.value)]));
  const rows = limited.map((entry) => ({
    name: nameOf(entry),
    marks: marksOn(scale).between(0, entry.share.value, barOf(entry)),
    value: entry.share.text,
    aside: `of ${run.bandwidth * shown.flops / shown.bytes < entry.peak.value ? 'memory' : ceilingOf(entry)}`,
  }));
  return [
    figure('roofline', 'Roofline', 'Every shape, under the card’s measured ceilings: the slope is its copy bandwidth, each level a unit’s peak.',
      plot({
        x: { scale: xScale, tickText: tidy, title: 'operations for each byte that must move' },
        y: { scale: yScale, tickText: largeTick, title: 'FLOP/s' },
        series, guides,
      })),
    figure('shares', 'Share of the limit', 'Each rate as a share of the ceiling above it. Operands that stay in the cache can beat the memory ceiling.',
      rowChart({ scale, tickText: (tick) => `${tidy(100 * tick)}%`, origin: 1, rows }))];
}

function errorFigure(view) {
  const { shown, timed } = view;
  const series = seriesOf(view, [shown], (entry) =>
    entry.error && { x: entry.time.value, y: entry.error.value, tip: `error ${entry.error.text} in ${entry.time.text}` });
  if (series.length < 2) return null;
  const errors = along(series, 'y');
  const bound = least(timed.map((entry) => entry.errorBound ?? Infinity));
  const xScale = logScale(along(series, 'x'), isNarrow() ? 4 : 8);
  const heights = Number.isFinite(bound) ? [...errors, bound * 1.15] : errors;
  const yScale = least(errors) > 0 ? logScale(heights) : linearScale(0, most(heights) || 1);
  const guides = Number.isFinite(bound)
    ? [{ name: `allowed: ${tidy(bound)}`, points: [xScale.low, xScale.high].map((x) => ({ x, y: bound })) }] : [];
  return figure('errors', 'Error against speed',
    `Lower left is better.${series.some((one) => one.emulated) ? ' Hollow marks (*) are emulated arithmetic.' : ''}` +
      (shown.errorUnit ? ` Error unit: ${shown.errorUnit}.` : ''),
    plot({
      x: { scale: xScale, tickText: secondsTick, title: 'time' },
      y: { scale: yScale, tickText: tidy, title: 'largest error' },
      series, guides,
    }));
}

function transfersFigure({ shown, timed }) {
  if (!timed.some((entry) => entry.moved)) return null;
  const scale = logScale(timed.flatMap((entry) => [entry.time.value, (entry.moved ?? entry.time).value]), isNarrow() ? 4 : 7);
  const { at, between } = marksOn(scale);
  const rows = timed.map((entry) => ({
    name: nameOf(entry),
    marks: [entry.moved && [between(entry.time.value, entry.moved.value, `link ${colourOf(entry)}`), at(entry.moved.value, 'diamond')],
      at(entry.time.value, `dot ${colourOf(entry)}`)],
    value: entry.time.text,
    aside: entry.moved && `→ ${entry.moved.text}`,
  }));
  return figure('transfers', 'Time with and without transfers', 'What a caller whose matrices are in host memory would wait, on a log scale.',
    rowChart({ scale, tickText: secondsTick, rows }),
    legend([key('dot cpu', 'operands in place'), key('diamond', `with transfers, ${shown.transfersBasis}`)]));
}

function spreadFigure({ timed }) {
  const sampled = timed.filter((entry) => entry.spread);
  if (!sampled.length) return null;
  const percents = (entry) => entry.spread.map((hundredths) => hundredths / 100);
  const all = sampled.flatMap(percents);
  const scale = linearScale(Math.min(least(all), -0.1), clamp(most(all), 0.1, 100), isNarrow() ? 4 : 8);
  const signed = (value) => `${value > 0 ? '+' : ''}${tidy(value)}%`;
  const rows = sampled.map((entry) => ({
    name: nameOf(entry),
    marks: percents(entry).map((value) => marksOn(scale).at(value, `dot faint ${colourOf(entry)}`)),
    value: entry.time.text,
    aside: `${entry.samples} sample${entry.samples === 1 ? '' : 's'}`,
  }));
  return figure('spread', 'Spread of the samples',
    `Each sample’s distance from its median.${most(all) > 100 ? ' Those beyond the axis lie at its end.' : ''}`,
    rowChart({ scale, tickText: signed, origin: 0, rows }), doubtList(sampled));
}

function historyFigure(view) {
  const { report, shown } = view;
  const cases = report.cases.filter((each) => each.title === shown.title);
  const runs = cases.map((each) => report.runs[each.run]);
  const first = new Map();
  const series = seriesOf(view, cases, ({ name, time }, each) => {
    if (!first.has(name)) first.set(name, time.value);
    return { x: cases.indexOf(each), y: time.value / first.get(name), tip: `${time.text} in run ${report.runs[each.run].name}` };
  });
  if (cases.length < 2 || !series.length) return null;
  const times = [0.95, 1.05, ...along(series, 'y')];
  const moved = runs.filter((run) => run.machine !== view.run.machine).map((run) => `run ${run.name} was on ${run.machine}`);
  return figure('history', 'Time, run by run', 'Relative to each variant’s first run. Lower is faster.',
    plot({
      x: { scale: { ticks: runs.map((_, i) => i), share: (i) => (i + 0.5) / runs.length }, tickText: (i) => runs[i].name.slice(0, 22), title: 'run' },
      y: { scale: linearScale(least(times), most(times)), tickText: (tick) => `${tidy(tick)}×`, title: 'relative time' },
      series, joined: true,
    }),
    doubtList(series.flatMap((one) => one.entries), moved));
}

const figures = [historyFigure, throughputFigure, rooflineFigure, errorFigure, transfersFigure, spreadFigure];
