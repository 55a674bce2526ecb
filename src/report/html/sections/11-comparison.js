// Designs against a baseline: their totals, and their ratios by workload and by layer.
const mostLayersDrawn = 30;
const measures = [['Time', 'time_ratio'], ['Energy', 'energy_ratio']];

const limitText = (limit) => (limit?.name ? `${limit.name}, ${format.percent(limit.share)} of the time` : null);
const ratioColumn = (name, key) => ({name, value: (row) => row[key], write: format.times});
const costColumns = [
  {name: 'Time', value: (row) => row.seconds, write: format.ms}, ratioColumn('Time ratio', 'time_ratio'),
  {name: 'Energy', value: (row) => row.energy_pj, write: format.energy}, ratioColumn('Energy ratio', 'energy_ratio'),
];

function verdictOf({decided, objective_ratio: ratio}) {
  if (!decided) return 'not decided';
  return ratio < 1 ? 'better' : 'worse';
}

function ratioCard({title, note, rows}, {baseline, designs}) {
  const series = designs.slice(1).map(({name}, i) => ({name, colour: seriesColour(i)}));
  return chartCard({title, note}, (width) => ratioBars(width, {series, rows, label: `Ratio to ${baseline}`}));
}

function totalCards({baseline, objective, designs}) {
  const summary = ({workloads}) => ['better', 'worse', 'not decided']
    .map((verdict) => [verdict, workloads.filter((one) => verdictOf(one) === verdict).length])
    .filter(([, count]) => count).map(([verdict, count]) => `${verdict} on ${format.counted(count, 'workload')}`);
  return [
    stats(designs.map((design, i) => [design.name, `${format.ms(design.seconds)}, ${format.energy(design.energy_pj)}`,
      i ? `${objectiveName(objective)}: ${summary(design).join(', ')}` : 'the baseline'])),
    card({note: `Ratios are over those of ${baseline}, so less than 1 is better.`}, table([
      {name: 'Design', value: (design) => design.name}, ...costColumns,
      {name: 'Area', value: (design) => design.area_um2 || null, write: format.area},
      ratioColumn('Area ratio', 'area_ratio'),
      {name: 'Power', value: (design) => design.power_w, write: format.watts},
      {name: 'Limited by', value: (design) => limitText(design.limit)},
    ], designs)),
  ];
}

function workloadCards(comparison) {
  const {designs} = comparison;
  const objective = objectiveName(comparison.objective);
  const rowsOf = (key) => designs[0].workloads.map(({name}, w) => {
    const others = designs.slice(1).map((design) => design.workloads[w]);
    return {label: name, ratios: others.map((one) => one[key]), faded: others.map((one) => !one.decided)};
  });
  const runs = designs[0].workloads.flatMap((_, w) =>
    designs.map((design, i) => ({...design.workloads[w], design: design.name, isBaseline: i === 0})));
  const note = `A difference is decided where that in ${objective} is larger than the searches' gaps.`;
  return [
    measures.map(([name, key]) => ratioCard({title: `${name} by workload`, rows: rowsOf(key),
      note: rowsOf(key).some((row) => row.faded.includes(true)) &&
        `A bar is pale where the difference in ${objective} is not decided.`}, comparison)),
    card({note}, table([
      {name: 'Workload', value: (run) => run.name},
      runs.some((run) => run.weight !== 1) && {name: 'Weight', value: (run) => run.weight, write: format.number},
      {name: 'Design', value: (run) => run.design}, ...costColumns,
      ratioColumn(`Ratio of ${objective}`, 'objective_ratio'),
      {name: 'Gap', value: (run) => run.gap, write: format.percent},
      {name: 'Verdict', value: (run) => (run.isBaseline ? 'baseline' : verdictOf(run))},
      {name: 'Limited by', value: (run) => limitText(run.limit)},
    ].filter(Boolean), runs)),
  ];
}

/** Of the `w`th workload. Designs may fuse or leave out different layers, so these are matched by name. */
function layerCards(comparison, w) {
  const {designs} = comparison;
  const byName = designs.map((design) => new Map(design.workloads[w].layers.map((layer) => [layer.name, layer])));
  const names = distinct(byName.flatMap((own) => [...own.keys()]));
  const longest = (name) => largest(byName, (own) => own.get(name)?.seconds ?? 0);
  const drawn = new Set([...names].sort((a, b) => longest(b) - longest(a)).slice(0, mostLayersDrawn));
  const rowsOf = (key) => names.filter((name) => drawn.has(name))
    .map((label) => ({label, ratios: byName.slice(1).map((own) => own.get(label)?.[key])}));
  const note = drawn.size < names.length && `The ${drawn.size} longest of ${format.counted(names.length, 'layer')}.`;
  const rows = names.flatMap((name) =>
    byName.flatMap((own, i) => (own.has(name) ? [{...own.get(name), design: designs[i].name}] : [])));
  return [
    ...measures.map(([name, key]) =>
      ratioCard({title: `${name} by layer of ${designs[0].workloads[w].name}`, note, rows: rowsOf(key)}, comparison)),
    card({}, table([{name: 'Layer', value: (row) => row.name}, {name: 'Design', value: (row) => row.design},
      ...costColumns, {name: 'Bottleneck', value: (row) => row.bottleneck}], rows)),
  ];
}

if (result.baseline != null) {
  furnish(page.section('comparison', 'Totals'), null, totalCards(result));
  furnish(page.section('by-workload', 'By workload'), null, workloadCards(result));
  const layered = result.designs[0].workloads.map((one, w) => ({...one, w})).filter((one) => one.layers.length);
  if (layered.length) {
    const cards = html('div', {class: 'grid'});
    const show = (i) => cards.replaceChildren(...layerCards(result, layered[i].w));
    furnish(page.section('by-layer', 'By layer'), null,
      [layered.length > 1 && html('div', null, menuOf('Workload', layered.map(({name}) => name), 0, show)), cards]);
    show(0);
  }
}
