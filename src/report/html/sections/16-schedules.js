// A chip's schedules: where the cycles go in each, the timeline of the one chosen, and how it scales.
const splitSeries = [['compute', 'Compute', 0], ['communication', 'Communication', 1], ['waiting', 'Waiting']]
  .map(([key, name, i]) => ({key, name, colour: i === undefined ? colour('grey') : seriesColour(i)}));

function scheduleBars(width, chip) {
  const rows = chip.schedules.map((run) => ({
    label: run.schedule + (run.schedule === chip.schedule && chip.schedules.length > 1 ? ' (chosen)' : ''),
    values: splitSeries.map(({key}) => run.cycle_split[key]),
    note: `${format.short(run.cycles)} cycles, ${format.energy(run.energy_pj)}`,
  }));
  return bars(width, {rows, series: splitSeries, pitch: 32, axis: {label: 'Cycles of the mean core'}});
}

/** How the chosen schedule differs from the best of the others, by the search's objective. */
function whyChosen({schedule, schedules}) {
  const objective = result.search?.objective;
  const cost = {edp: (run) => run.cycles * run.energy_pj, energy: (run) => run.energy_pj}[objective] ??
    ((run) => run.cycles);
  const own = schedules.find((run) => run.schedule === schedule);
  const [rival] = schedules.filter((run) => run !== own).sort((a, b) => cost(a) - cost(b));
  if (!own || !rival) return null;
  // A schedule's accesses are not in the JSON, so no win is claimed for that objective.
  const hasWon = ['edp', 'energy', 'delay'].includes(objective) && cost(own) <= cost(rival);
  const change = (key, less) => (own[key] === rival[key] ? 'the same'
    : `${format.percent(Math.abs(own[key] / rival[key] - 1))} ${own[key] < rival[key] ? less : 'more'}`);
  const shifts = splitSeries.map(({key}) => [key, Math.round(own.cycle_split[key] - rival.cycle_split[key])])
    .filter(([, cycles]) => cycles).sort((a, b) => a[1] - b[1])
    .map(([key, cycles]) => `${format.count(Math.abs(cycles))} ${cycles < 0 ? 'fewer' : 'more'} on ${key}`);
  return card({title: `Why ${schedule}`}, html('p', {id: 'why'},
    hasWon && `It has the least ${objectiveName(objective)} of the ${schedules.length} schedules. `,
    `Against ${rival.schedule}, it takes ${change('cycles', 'fewer')} cycles `,
    `and ${change('energy_pj', 'less')} energy.`,
    shifts.length > 0 && ` Of its cycles, the mean core spends ${shifts.join(', ')}.`));
}

function timelineCards({timeline: tracks, schedule}) {
  const stageOf = (track) => track.name.match(/^Stage (\d+)$/)?.[1];
  const colourOf = (_, track) => (stageOf(track) ? seriesColour(+stageOf(track)) : colour('grey'));
  const pitch = Math.max(5, Math.min(22, 640 / tracks.length));
  const draw = (title, from, until, note) =>
    chartCard({title, note, size: 'full'}, (width) => gantt(width, {tracks, from, until, colourOf, pitch}));
  const isCut = tracks.some((track) => !track.complete);
  const end = isCut ? largest(tracks, (track) => track.spans.at(-1).end) : result.cycles;
  // Up to where the second segment loads its weights, or a stage has run often enough to show its rhythm.
  const until = tracks.find((track) => !stageOf(track))?.spans[1]?.start ??
    smallest(tracks, (track) => track.spans[60]?.start ?? end);
  const first = tracks.find(stageOf)?.spans[0].start ?? 0;
  const from = first > until / 4 ? first : 0;
  const note = `A bar is one run of a layer, with its communication${isCut ? '. Only the start was recorded' : ''}.`;
  return [draw(`Timeline of the ${schedule} schedule`, 0, end, note),
    until - from < end / 4 && draw('The first steps', from, until)];
}

/** A chart over the core counts, with a line where communication first takes longer than compute. */
function overCores(width, runs, y, series) {
  const overtaken = runs.find(({cycle_split: split}) => split.communication > split.compute);
  const x = {label: 'Cores', log: true, ticks: runs.map((run) => run.cores)};
  return scatter(width, {x, y, series, under(figure) {
    if (!overtaken) return;
    const [at, top] = [figure.x(overtaken.cores), figure.y(figure.y.high)];
    const side = at > width * 0.55 ? -1 : 1;
    figure.line(at, top, at, figure.y(figure.y.low), 'ink', {'stroke-dasharray': '4 3'});
    figure.text(at + 6 * side, top + 8, 'communication exceeds compute', side < 0 ? 'end' : 'start',
      {'font-size': 11, fill: colour('muted')});
  }});
}

function scalingCards(runs) {
  const [first] = runs;
  const points = (value, write) => runs.map((run) => ({x: run.cores, y: value(run),
    tip: [`${format.counted(run.cores, 'core')}, ${run.schedule}`, write(value(run)),
      format.counted(run.cycles, 'cycle')]}));
  const times = (ratio) => `${format.number(ratio)} times as fast`;
  const speeds = [
    {name: 'Ideal', colour: colour('grey'), size: 0, points: points((run) => run.cores / first.cores, times)},
    {name: 'Modelled', colour: seriesColour(2), points: points((run) => first.cycles / run.cycles, times)},
  ].map((one) => ({...one, line: 'straight'}));
  const shares = splitSeries.map((one, shape) => ({...one, shape, line: 'straight',
    points: points((run) => run.cycle_split[one.key] / run.cycles,
      (share) => `${one.name}: ${format.percent(share)}`)}));
  return [
    chartCard({title: 'Speed-up with more cores', note: 'Each count of cores is placed anew.'}, (width) =>
      overCores(width, runs, {label: `Speed-up over ${format.counted(first.cores, 'core')}`, log: true}, speeds)),
    chartCard({title: 'Where the cycles go with more cores'}, (width) =>
      overCores(width, runs, {label: 'Share of the cycles', percent: true, max: 1}, shares)),
  ];
}

if (result.chip) {
  const {chip} = result;
  const share = (key) => format.percent(chip.cycle_split[key] / result.cycles);
  const busiest = busiestLink(chip);
  furnish(page.section('schedule', 'Schedule'), null, [
    stats([
      ['Schedule', chip.schedule, chip.inputs > 1 && `figures are for ${format.counted(chip.inputs, 'input')}`],
      ['Cores', format.count(chip.core_sites.length), `on ${format.counted(chip.chips, 'chip')}`],
      ...splitSeries.map(({key, name}) => [name, share(key), 'of the cycles']),
      ['NoC traffic', format.bytes(chip.noc_bytes), `for ${format.energy(chip.noc_pj)}`],
      busiest && ['Busiest link', linkText(busiest),
        `${format.percent(busiest.utilization)} busy with ${format.bytes(busiest.bytes)}`],
      ['To fit in SRAM', format.counted(chip.cores_to_fit, 'core'), `on ${format.counted(chip.chips_to_fit, 'chip')}`],
    ]),
    whyChosen(chip),
    chip.schedules.length > 0 && chartCard({title: 'Cycles of each schedule', size: 'full',
      note: 'Communication is with other cores and with memory, where computing does not hide it. Waiting is at ' +
        'barriers, for a slower core or stage, or with no work.'}, (width) => scheduleBars(width, chip)),
    chip.timeline.length > 0 && timelineCards(chip),
    chip.scaling.length > 1 && scalingCards(chip.scaling),
  ]);
}
