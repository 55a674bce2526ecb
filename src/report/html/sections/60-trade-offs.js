// The front of energy against cycles, the best mappings, and outer traffic against a buffer's capacity.
const pointOf = (name) => ({cycles, energy_pj: energy}, i) => ({x: cycles, y: energy * 1e-12,
  tip: [typeof name === 'function' ? name(i) : name, format.counted(cycles, 'cycle'), format.energy(energy)]});

function energyAgainstCycles(width, series) {
  return scatter(width, {
    x: {label: 'Cycles', zero: false},
    y: {label: 'Energy', unit: 'J', zero: false},
    series: [series, {name: 'This result',
      colour: seriesColour(3), shape: 3, size: 5, points: [result].map(pointOf('This result'))}],
  });
}

function listCard(title, name, points, proven, line) {
  const note = proven === undefined ? null : proven ? 'Proven complete.' : 'Not proven complete.';
  return chartCard({title, note}, (width) => energyAgainstCycles(width, {name, line, colour: seriesColour(0),
    size: points.length > 40 ? 2.5 : 4, points: points.map(pointOf((i) => `${name}, number ${i + 1}`))}));
}

function capacityCurve(width, {level, points}) {
  const placed = (some) => some.map(({capacity, accesses}) => ({x: capacity, y: accesses,
    tip: [`${format.counted(capacity, 'word')} of ${level}`, `${format.counted(accesses, 'word')} moved above it`]}));
  return scatter(width, {
    x: {label: `Capacity of ${level}`, unit: 'words', log: true},
    y: {label: 'Least traffic above it', unit: 'words', log: true},
    series: [
      {colour: seriesColour(0), line: 'steps', size: 0, points: placed(points)},
      {name: 'Proven', colour: seriesColour(0), points: placed(points.filter((point) => point.proven))},
      {name: 'Not proven', colour: seriesColour(1), shape: 1, points: placed(points.filter((point) => !point.proven))},
    ],
  });
}

const {pareto, top: best, capacity_curve: curve} = result.search ?? {};
const front = 'Pareto front of energy against cycles';
const cards = [
  // The corners of a network's front are those of its convex hull, and a layer's front is a staircase.
  isNetwork && result.pareto?.length > 1 &&
    listCard(front, 'Corners of the front', result.pareto, undefined, 'straight'),
  pareto?.mappings.length && listCard(front, 'Front', pareto.mappings, pareto.proven, 'steps'),
  best?.mappings.length && listCard('The best mappings', 'Best mappings', best.mappings, best.proven),
  curve?.points.length && chartCard({title: 'Traffic against capacity'}, (width) => capacityCurve(width, curve)),
].filter(Boolean);
if (cards.length) page.section('trade-offs', 'Trade-offs').append(...cards);
