// A scale maps a value to its share of an axis, from 0 to 1, and knows round values to label.

const tidy = (value) => String(Number(value.toPrecision(4)));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function linearScale(from, to, steps = 5) {
  const span = clamp(to - from, 1e-30, 1e30);
  const decade = 10 ** Math.floor(Math.log10(span / steps));
  const step = decade * [1, 2, 5, 10].find((digit) => span / (decade * digit) <= steps * 1.0001);
  const first = Math.floor(from / step);
  const count = Math.max(1, Math.ceil((from + span) / step - 1e-9) - first);
  return {
    ticks: Array.from({ length: count + 1 }, (_, i) => (first + i) * step),
    share: (value) => clamp((value / step - first) / count, 0, 1),
  };
}

function logScale(values, steps = 6) {
  const [from, to] = [least(values), most(values)].map((value) => Math.log10(clamp(value, 1e-30, 1e30)));
  const padding = Math.max(0.04 * (to - from), (0.7 - (to - from)) / 2);
  const [low, high] = [from - padding, to + padding];
  const stride = Math.ceil((high - low) / steps);
  const digits = (high - low) * 3 <= steps + 1 || high - low < 1.5 ? [1, 2, 5] : [1];
  const ticks = [];
  for (let power = Math.floor(low); power <= high; ++power) {
    if (power % stride === 0) ticks.push(...digits.map((digit) => digit * 10 ** power));
  }
  return {
    ticks: ticks.filter((tick) => 10 ** low <= tick && tick <= 10 ** high),
    share: (value) => clamp((Math.log10(value) - low) / (high - low), 0, 1),
    low: 10 ** low,
    high: 10 ** high,
  };
}

function withPrefix(value, prefixes) {
  if (value === 0) return '0';
  const [size, prefix] = prefixes.find(([size]) => value >= size * 0.9999) ?? prefixes.at(-1);
  return tidy(value / size) + prefix;
}

const secondsTick = (value) => withPrefix(value, [[1, ' s'], [1e-3, ' ms'], [1e-6, ' µs'], [1e-9, ' ns']]);
const largeTick = (value) =>
  withPrefix(value, [[1e15, ' P'], [1e12, ' T'], [1e9, ' G'], [1e6, ' M'], [1e3, ' k'], [1, '']]);
