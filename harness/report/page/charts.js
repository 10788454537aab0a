// Paints the charts that chart_data.cpp describes, at the width of the page. It decides nothing about them.

const pageWidth = () => document.querySelector('main').clientWidth;
const legend = (items) => items.length > 0 && html('p', { class: 'legend' }, items.map((item) => html('span', {}, item)));

/** Drops the labels that would run into the one before, on an axis of so many pixels. */
function spacedTicks(ticks, pixels) {
  let freeFrom = -Infinity;
  return ticks.filter(([place, label]) => {
    const [middle, halfWidth] = [place * pixels / 1000, 3.6 * label.length];
    if (middle - halfWidth < freeFrom) return false;
    freeFrom = middle + halfWidth + 6;
    return true;
  });
}

function rowChart({ ticks, origin, keys, rows }) {
  const at = (place, style, title, text) => html('i', { class: style, style: `left:${place / 10}%`, title: title || undefined }, text);
  const between = (places, style) =>
    html('i', { class: style, style: `left:${Math.min(...places) / 10}%;width:${Math.abs(places[1] - places[0]) / 10}%` });
  const mark = ([style, places, tip]) => (/dot|diamond/.test(style) ? places.map((place) => at(place, style, tip)) : between(places, style));
  const labelled = spacedTicks(ticks, pageWidth() - (pageWidth() < 640 ? 28 : 370));
  return [html('div', { class: 'rows' },
    rows.map(([name, value, aside, ...marks]) => html('div', { class: 'row' },
      html('span', { class: 'name' }, name),
      html('span', { class: 'track' }, ticks.map(([place]) => at(place, 'grid')), origin !== undefined && at(origin, 'origin'), marks.map(mark)),
      html('span', { class: 'value' }, html('b', {}, value), ' ', html('small', {}, aside)))),
    html('div', { class: 'row ticks' }, html('span', { class: 'track' }, labelled.map(([place, label]) => at(place, 'tick', '', label))))),
  legend(keys.map(([style, text]) => [html('i', { class: `key ${style}` }), text]))];
}

function plot({ xTitle, yTitle, xTicks, yTicks, joined, guides, series }) {
  const width = Math.max(pageWidth(), 280);
  const height = width < 640 ? 290 : 350;
  const [left, right, top, bottom] = [56, width - 16, 26, height - 42];
  const px = (place) => left + (right - left) * place / 1000;
  const py = (place) => bottom - (bottom - top) * place / 1000;
  const line = (points, style) => svg('polyline', { class: style, points: points.map(([x, y]) => `${px(x)},${py(y)}`).join(' ') });
  const marker = (x, y, one, tip) =>
    svg('path', { d: `M${x} ${y}${report.markers[one.marker]}`, class: `marker ${one.style}` }, tip && svg('title', {}, `${one.name}: ${tip}`));

  const image = svg('svg', { viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': `${yTitle} against ${xTitle}` },
    yTicks.map(([place, label]) => [
      svg('path', { class: 'grid', d: `M${left} ${py(place)}H${right}` }),
      svg('text', { x: left - 6, y: py(place) + 4, 'text-anchor': 'end' }, label)]),
    spacedTicks(xTicks, right - left).map(([place, label]) => [
      svg('path', { class: 'grid', d: `M${px(place)} ${top}V${bottom + 4}` }),
      svg('text', { x: px(place), y: bottom + 18, 'text-anchor': 'middle' }, label)]),
    svg('text', { x: 0, y: 12 }, yTitle),
    svg('text', { x: (left + right) / 2, y: height - 4, 'text-anchor': 'middle' }, xTitle),
    guides.map(({ name, points }) => [
      line(points, joined ? 'guide ideal' : 'guide'),
      svg('text', { class: 'halo', x: px(points.at(-1)[0]) - 2, y: py(points.at(-1)[1]) - 5, 'text-anchor': 'end' }, name)]),
    series.slice().reverse().map((one) => [
      joined && line(one.points, `line ${one.style}`),
      one.points.map(([x, y, tip]) => marker(px(x), py(y), one, tip))]));
  return [image, legend(series.map((one) => [svg('svg', { viewBox: '-7 -7 14 14' }, marker(0, 0, one)), one.name]))];
}

function figures({ columns, rows, caption }) {
  const line = (tag, cells) => html('tr', {}, cells.map((cell, i) => html(tag, { class: i === 0 && 'text' }, cell)));
  return [html('div', { class: 'scrolls' }, html('table', {}, line('th', columns), rows.map((row) => line('td', row)))),
    html('p', { class: 'caption' }, caption)];
}

function figure(chart, runWarnings = []) {
  const warnings = [...runWarnings, ...(chart.warnings ?? []).map((warning) => `† ${warning}`)];
  return html('figure', { id: chart.id }, html('h3', {}, chart.title), html('p', { class: 'caption' }, chart.caption),
    chart.rows ? rowChart(chart) : plot(chart),
    chart.figures && figures(chart.figures),
    warnings.length > 0 && html('ul', { class: 'doubts' }, warnings.map((warning) => html('li', {}, warning))));
}
