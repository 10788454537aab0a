// The two kinds of chart: one row for each entry, and points on two axes.

const isNarrow = () => document.querySelector('main').clientWidth < 640;
const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** The marks that a row can hold, placed by `scale`. */
function marksOn(scale) {
  const between = (from, to, style) => {
    const [left, right] = [scale.share(from), scale.share(to)].sort((a, b) => a - b);
    return html('i', { class: style, style: `left:${percent(left)};width:${percent(right - left)}` });
  };
  return { between, at: (value, style) => html('i', { class: style, style: `left:${percent(scale.share(value))}` }) };
}

/** Each row has a `name`, `marks`, a `value` and an `aside`. The line at `origin` is drawn darker. */
function rowChart({ scale, tickText, origin, rows }) {
  const { at } = marksOn(scale);
  const grid = () => scale.ticks.map((tick) => at(tick, tick === origin ? 'origin' : 'grid'));
  return html('div', { class: 'rows' },
    rows.map((row) => html('div', { class: 'row' },
      html('span', { class: 'name' }, row.name),
      html('span', { class: 'track' }, grid(), row.marks),
      html('span', { class: 'value' }, html('b', {}, row.value), ' ', html('small', {}, row.aside)))),
    html('div', { class: 'row ticks' },
      html('span', { class: 'track' }, scale.ticks.map((tick) => fill(at(tick, 'tick'), {}, [tickText(tick)])))));
}

const markerPaths = ['m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0', 'm0-5.5 5.5 5.5-5.5 5.5-5.5-5.5z', 'm-3.7-3.7h7.4v7.4h-7.4z',
  'm0-5 5 9h-10z', 'm0 5 5-9h-10z'];

/** Seven colours and five shapes: 35 series before a pair repeats. Emulated arithmetic is hollow. */
function marker(x, y, series, tip) {
  const style = `marker s${series.index % 7}${series.emulated ? ' hollow' : ''}`;
  return svg('path', { d: `M${x} ${y}${markerPaths[series.index % 5]}`, class: style }, tip && svg('title', {}, tip));
}

/** Drops the labels that would run into the one before. */
function spacedTicks(axis, place) {
  let freeFrom = -Infinity;
  return axis.scale.ticks.filter((tick) => {
    const halfWidth = 3.6 * axis.tickText(tick).length;
    if (place(tick) - halfWidth < freeFrom) return false;
    freeFrom = place(tick) + halfWidth + 6;
    return true;
  });
}

/** Axes have a `scale`, `tickText` and `title`. A series has `points`, each with `x`, `y` and `tip`. */
function plot({ x, y, series, joined = false, guides = [] }) {
  const width = clamp(document.querySelector('main').clientWidth, 280, 960);
  const height = isNarrow() ? 290 : 350;
  const [left, right, top, bottom] = [56, width - 16, 26, height - 42];
  const px = (value) => left + (right - left) * x.scale.share(value);
  const py = (value) => bottom - (bottom - top) * y.scale.share(value);
  const line = (points, style) =>
    svg('polyline', { class: style, points: points.map((p) => `${px(p.x)},${py(p.y)}`).join(' ') });

  const image = svg('svg', { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${y.title} against ${x.title}` },
    y.scale.ticks.map((tick) => [
      svg('path', { class: 'grid', d: `M${left} ${py(tick)}H${right}` }),
      svg('text', { x: left - 6, y: py(tick) + 4, 'text-anchor': 'end' }, y.tickText(tick))]),
    spacedTicks(x, px).map((tick) => [
      svg('path', { class: 'grid', d: `M${px(tick)} ${top}V${bottom + 4}` }),
      svg('text', { x: px(tick), y: bottom + 18, 'text-anchor': 'middle' }, x.tickText(tick))]),
    svg('text', { x: 0, y: 12 }, y.title),
    svg('text', { x: (left + right) / 2, y: height - 4, 'text-anchor': 'middle' }, x.title),
    guides.map((guide) => [
      line(guide.points, 'guide'),
      svg('text', { class: 'halo', x: right - 2, y: py(guide.points.at(-1).y) - 5, 'text-anchor': 'end' }, guide.name)]),
    series.slice().reverse().map((one) => [
      joined && line(one.points, `line s${one.index % 7}${one.emulated ? ' dashed' : ''}`),
      one.points.map((point) => marker(px(point.x), py(point.y), one, `${one.name}: ${point.tip}`))]));

  return [image, legend(series.map((one) => [svg('svg', { viewBox: '-7 -7 14 14' }, marker(0, 0, one)), one.name]))];
}

const legend = (items) => html('p', { class: 'legend' }, items.filter(Boolean).map((item) => html('span', {}, item)));
