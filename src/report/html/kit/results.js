// What the sections share about a result: its layers, their colours, and which of them is chosen.
const isNetwork = Array.isArray(result.layers);

/** A network's layers, or the one of a single result. Empty where the JSON holds neither. */
const layers = (isNetwork ? result.layers : [{name: result.problem?.name || 'Problem', ...result}])
  .filter((layer) => layer.levels?.length && layer.compute);

const tensorsOf = (level) => Object.entries(level.tensors).map(([name, tensor]) => ({name, ...tensor}));
const levelOf = (layer, name) => layer.levels.find((level) => level.name === name);
const accessesOf = ({reads, fills, updates}) => reads + fills + updates;
const bytesOf = (tensor) =>
  (accessesOf(tensor.bits) + (tensor.sparse ? accessesOf(tensor.sparse.metadata_bits) : 0)) / 8;
const bytesAt = (level) => sum(tensorsOf(level), bytesOf);

/** The levels that keep or cost anything, outermost first, and then the compute unit: each {name, colour}. */
const parts = (() => {
  const longestFirst = [...layers].sort((a, b) => b.levels.length - a.levels.length);
  const levels = longestFirst.flatMap((layer) => layer.levels);
  const used = new Set(levels.filter((one) => one.energy_pj > 0 || tensorsOf(one).length).map((one) => one.name));
  const names = distinct(levels.map((level) => level.name)).filter((name) => used.has(name));
  const compute = layers.find((layer) => layer.compute.name)?.compute.name ?? 'Compute';
  return [...names.map((name, i) => ({name, colour: colour(`part${i % 7}`)})),
    {name: compute, colour: colour('compute'), compute: true}];
})();

const partOf = (layer, part) => (part.compute ? layer.compute : levelOf(layer, part.name));

/** The name of a tensor's series. A network's layers number their further operands, as in Inputs2. */
const roleOf = ({name}) => (isNetwork ? name.replace(/^(Weights|Inputs|Outputs)\d+$/, '$1') : name);

/** Each {name, colour}. The usual three come first, so that they have the same colours in every report. */
const tensorSeries = (() => {
  const all = distinct(layers.flatMap((layer) => layer.levels.flatMap(tensorsOf).map(roleOf)));
  const names = distinct([...['Weights', 'Inputs', 'Outputs'].filter((name) => all.includes(name)), ...all]);
  return names.map((name, i) => ({name, colour: seriesColour(i)}));
})();

/** On a chip, the cores that a layer runs on and those that there are. */
const coresUsed = (layer) => layer.placement?.cores ?? 1;
const coresBuilt = result.chip?.core_sites.length ?? 1;

const choice = {
  /** At first the mapped layer that takes the most energy. */
  index: (() => {
    const weights = layers.map((layer) => (layer.mapping.length ? layer.energy_pj : -1));
    return weights.indexOf(largest(weights));
  })(),
  watchers: [],

  set(index) {
    choice.index = index;
    for (const watcher of choice.watchers) watcher(index);
  },

  /** Calls `watcher(index)` now, and whenever another layer is chosen. */
  watch(watcher) {
    choice.watchers.push(watcher);
    watcher(choice.index);
  },
};

/** All that may bound a layer, each {name, colour}: the parts, and then such as a chip's NoC and its dispatch. */
const limits = [...parts, ...distinct(layers.map((layer) => layer.bottleneck))
  .filter((name) => name && !parts.some((part) => part.name === name))
  .map((name, i) => ({name, colour: colour(['series1', 'series2', 'grey'][i % 3])}))];

/** As in "DRAM traffic". */
const outerTraffic = `${layers[0]?.levels[0].name ?? 'Outer'} traffic`;
