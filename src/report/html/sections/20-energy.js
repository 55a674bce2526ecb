// Where the energy and the cycles go: by level and tensor, and then by component or by layer.
const drawing = (layer) => layer.others.filter((other) => other.energy_pj > 0);
const otherNames = distinct(layers.flatMap(drawing).map((other) => other.name));
const otherEnergy = (layer, name) => sum(drawing(layer).filter((other) => other.name === name), (one) => one.energy_pj);

function energyByLevel(width) {
  const series = [...tensorSeries, {name: 'Compute', colour: colour('compute')},
    {name: 'Network', colour: colour('grey')}, {name: 'Leakage', colour: colour('faint')}];
  const total = sum(layers, (layer) => layer.energy_pj);
  const rows = parts.map((part) => {
    const all = layers.map((layer) => partOf(layer, part)).filter(Boolean);
    const tensors = part.compute ? [] : all.flatMap(tensorsOf);
    const values = [
      ...tensorSeries.map(({name}) => sum(tensors, (tensor) => (roleOf(tensor) === name ? tensor.energy_pj : 0))),
      part.compute ? sum(all, (one) => one.energy_pj - one.leak_pj) : 0,
      sum(all, (one) => one.wires_pj ?? 0),
      sum(all, (one) => one.leak_pj),
    ];
    return {label: part.name, values: values.map((pj) => pj * 1e-12), note: format.percent(sum(values) / total)};
  });
  for (const label of otherNames) {
    const pj = sum(layers, (layer) => otherEnergy(layer, label));
    const values = series.map(({name}) => (name === 'Leakage' ? pj * 1e-12 : 0));
    rows.push({label, values, note: format.percent(pj / total)});
  }
  return bars(width, {series, rows, pitch, axis: {label: 'Energy', unit: 'J'}, write: joules});
}

function trafficByLevel(width) {
  const rows = parts.filter((part) => !part.compute).map(({name}) => {
    const tensors = layers.flatMap((layer) => tensorsOf(levelOf(layer, name) ?? {tensors: {}}));
    const values = tensorSeries.map((one) =>
      sum(tensors.filter((tensor) => roleOf(tensor) === one.name), bytesOf));
    return {label: name, values, note: format.si(sum(values), 'B')};
  }).filter((row) => stackOf(row) > 0);
  const axis = {label: 'Reads, fills and updates', unit: 'bytes', log: true};
  return dots(width, {series: tensorSeries, rows, pitch: (pitch * parts.length) / rows.length, axis,
    write: format.bytes});
}

/** A column for each layer, with an arrow over the chosen one. */
function byLayer(width, valuesOf, chart) {
  const rows = layers.map((layer, i) =>
    ({label: layer.name, values: valuesOf(layer), pick: () => choice.set(i)}));
  const figure = columns(width, {...chart, rows, along: 'Layer, in the order of running'});
  const arrow = figure.add('path', {d: 'M0 -2l-4 -6h8z', 'data-screen-only': ''});
  choice.watch((i) => furnish(arrow, {transform: `translate(${figure.x(i)} ${figure.y(stackOf(rows[i]))})`}, []));
  return figure;
}

const pitch = Math.max(24, Math.min(40, 168 / parts.length));
const joules = (value) => format.si(value, 'J');

if (layers.length) {
  const grid = page.section('energy', isNetwork ? 'Energy and time' : 'Energy and traffic');
  grid.append(chartCard({title: 'Energy by level and tensor'}, energyByLevel));
  if (layers.some((layer) => layer.levels.some(bytesAt))) {
    grid.append(chartCard({title: 'Traffic by level and tensor'}, trafficByLevel));
  }
  if (isNetwork) {
    const size = layers.length > 40 ? 'full' : 'half';
    const series = [...parts, ...otherNames.map((name, i) => ({name, colour: colour(i % 2 ? 'faint' : 'grey')}))];
    const energies = (layer) => [...parts.map((part) => partOf(layer, part)?.energy_pj ?? 0),
      ...otherNames.map((name) => otherEnergy(layer, name))].map((pj) => pj * 1e-12);
    const cycles = (layer) => {
      const bound = limits.find(({name}) => name === layer.bottleneck) ?? parts.at(-1);
      return limits.map((limit) => (limit === bound ? layer.cycles : 0));
    };
    grid.append(
      chartCard({title: 'Energy of each layer, by level', size},
        (width) => byLayer(width, energies, {series, axis: {label: 'Energy', unit: 'J'}, write: joules})),
      chartCard({title: 'Cycles of each layer, by its bottleneck', size,
        note: result.chip?.schedule === 'pipeline' && 'Stages work at once, so these overlap.'},
        (width) => byLayer(width, cycles,
          {series: limits, axis: {label: 'Cycles'}, write: (n) => format.counted(n, 'cycle')})));
  }
}
