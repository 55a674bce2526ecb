// Numbers as people read them.
const format = {
  /** The decimal prefix that suits a size, and what it stands for. */
  prefix(value) {
    const wanted = value ? Math.floor(Math.log10(Math.abs(value) * 1.0005) / 3) : 0;
    const step = Math.max(-5, Math.min(6, wanted));
    return [['f', 'p', 'n', 'µ', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'][step + 5], 1000 ** step];
  },
  /** Three significant digits, or whole and grouped from 100 on. */
  number: (value) => (Math.abs(value) >= 100 ? format.count(value) : String(+value.toPrecision(3))),
  count: (value) => Math.round(value).toLocaleString('en-US'),
  counted: (count, noun) => `${format.count(count)} ${noun}${count === 1 ? '' : 's'}`,
  /** "1.25 ms". */
  si(value, unit = '') {
    const [prefix, size] = format.prefix(value);
    return `${value ? (value / size).toPrecision(3) : 0} ${prefix}${unit}`.trim();
  },
  /** "1.25M", for a count. */
  short(value) {
    const [prefix, size] = format.prefix(Math.max(1, Math.abs(value)));
    return format.number(value / size) + prefix;
  },
  energy: (picojoules) => format.si(picojoules * 1e-12, 'J'),
  /** What is under a microsecond takes its own prefix, since it would be mostly zeros. */
  ms: (seconds) => (seconds < 0.9995e-6 ? format.si(seconds, 's') : `${format.number(seconds * 1e3)} ms`),
  watts: (watts) => `${format.number(watts)} W`,
  times: (ratio) => `${format.number(ratio)}×`,
  bytes: (bytes) => format.si(bytes, 'B'),
  area: (um2) => (um2 >= 1e5 ? `${format.number(um2 / 1e6)} mm²` : `${format.number(um2)} µm²`),
  signed: (share) => `${share < 0 ? '−' : share > 0 ? '+' : ''}${format.percent(Math.abs(share))}`
    .replace(/^[+−]</, '<'),
  /** Only none reads 0.0% and only all reads 100.0%, so that a gap is never rounded away. */
  percent(share) {
    if (share > 0 && share < 0.0005) return '<0.1%';
    return share >= 0.9995 && share < 1 - 1e-12 ? '>99.9%' : `${(100 * (share || 0)).toFixed(1)}%`;
  },
};
