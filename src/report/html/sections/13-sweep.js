// A sweep: its designs from three sides, by parameter, with the front, the recommended design and the chosen one.
const {axes, designs, front} = result;
const figures = [
  {name: 'Area', unit: '', label: 'Area (mm²)', of: (d) => d.area_um2 / 1e6, write: (mm2) => format.area(mm2 * 1e6)},
  {name: 'Energy', unit: 'J', of: (d) => d.energy_pj * 1e-12, write: (joules) => format.si(joules, 'J')},
  {name: 'Latency', unit: 's', of: (d) => d.seconds, write: format.ms},
];
const [area, energy, latency] = figures;
const hasFigures = (design) => design.workloads.length > 0;
const settingsOf = (design) => axes.map(({name}) => `${name}=${design.values[name]}`);
const figuresOf = (design) => figures.map((figure) => `${figure.name}: ${figure.write(figure.of(design))}`);

/** By the rule of the summary's last line. */
const recommended = front?.reduce((best, one) =>
  (!best || one.energy_pj * one.seconds < best.energy_pj * best.seconds ? one : best), null);

/** What the reader has picked: a design, and the axes that colour the points and that the lines run along. */
const view = {design: recommended, colourBy: 0, along: axes?.length > 1 ? 1 : 0, charts: [], watchers: []};

function choose(design) {
  view.design = design;
  for (const chart of view.charts) chart.showChosen();
  for (const watcher of view.watchers) watcher(design);
}

/** Each {name, colour, holds(design)}. Beyond seven values, neighbours share a colour so that all can be told apart. */
function colourGroups({name, values}) {
  const each = Math.ceil(values.length / 7);
  return range(Math.ceil(values.length / each)).map((i) => {
    const own = values.slice(i * each, (i + 1) * each);
    return {name: own.length > 1 ? `${own[0]} to ${own.at(-1)}` : String(own[0]), colour: seriesColour(i),
      holds: (design) => own.includes(design.values[name])};
  });
}

/** The designs that differ only in this axis, in the order of its values. */
function linesAlong(axis, drawn) {
  const lines = new Map();
  const place = (design) => axis.values.indexOf(design.values[axis.name]);
  for (const design of [...drawn].sort((a, b) => place(a) - place(b))) {
    const key = JSON.stringify(axes.filter((other) => other !== axis).map(({name}) => design.values[name]));
    lines.set(key, [...(lines.get(key) ?? []), design]);
  }
  return [...lines.values()].filter((line) => line.length > 1);
}

/** The part of the front that nothing beats in these two figures alone, from the left. */
function staircase(x, y) {
  const steps = [];
  for (const design of [...front].sort((a, b) => x.of(a) - x.of(b) || y.of(a) - y.of(b))) {
    if (!steps.length || y.of(design) < y.of(steps.at(-1))) steps.push(design);
  }
  return steps;
}

function seriesOf(x, y, drawn) {
  const points = (some) => some.map((design) => ({x: x.of(design), y: y.of(design), pick: () => choose(design),
    tip: [`Design ${design.design}`, ...settingsOf(design), ...figuresOf(design)]}));
  const groups = axes.length ? colourGroups(axes[view.colourBy]) : [{colour: seriesColour(0), holds: () => true}];
  const lineColour = ([first]) =>
    (view.along === view.colourBy ? colour('grey') : groups.find((group) => group.holds(first)).colour);
  const kinds = [[(d) => d.status === 'over_limit', 2, 3], [(d) => d.status === 'mapped' && !d.on_front, 0, 3],
    [(d) => d.on_front, 3, 4.5]];
  return [
    {colour: colour('faint'), line: 'steps', thickness: 6, size: 0, points: points(staircase(x, y))},
    ...(axes[view.along] ? linesAlong(axes[view.along], drawn) : []).map((line) =>
      ({colour: lineColour(line), line: 'straight', thickness: 1, size: 0, points: points(line)})),
    ...kinds.flatMap(([isOfKind, shape, size]) => groups.map((group) =>
      ({colour: group.colour, shape, size, points: points(drawn.filter((d) => isOfKind(d) && group.holds(d)))}))),
  ];
}

function keyOf(drawn) {
  const axis = axes[view.colourBy];
  return [
    ...(axis ? [{name: `${axis.name}:`, colour: 'none'}, ...colourGroups(axis)] : []),
    {name: 'On the front', colour: colour('ink'), shape: 3},
    drawn.some((d) => d.status === 'over_limit') && {name: 'Over a limit', colour: colour('ink'), shape: 2},
    {name: 'Front of these two', colour: colour('faint')},
  ].filter(Boolean);
}

function sideOf(x, y) {
  const drawn = designs.filter(hasFigures);
  const axis = ({name, label, unit, of}) => {
    const least = smallest(drawn, of);
    return {label: label ?? name, unit, zero: false, log: least > 0 && largest(drawn, of) > 20 * least};
  };
  const shown = chartCard({title: `${y.name} against ${x.name.toLowerCase()}`}, (width) =>
    scatter(width, {x: axis(x), y: axis(y), height: 340, series: seriesOf(x, y, drawn), legend: keyOf(drawn)}));
  const {figure} = shown;
  const place = (design) => ({cx: figure.x(x.of(design)), cy: figure.y(y.of(design))});
  const best = place(recommended);
  figure.add('circle', {...best, r: 8, fill: 'none', stroke: colour('ink'), 'stroke-width': 1.5});
  // Below and to the left of the front there are no points to hide.
  const side = best.cx > 160 ? -1 : 1;
  const below = Math.min(best.cy + 16, figure.y(figure.y.low) - 7);
  figure.text(best.cx + 11 * side, below, 'Recommended', side < 0 ? 'end' : 'start',
    {'font-weight': 'bold', stroke: colour('card'), 'stroke-width': 3, 'paint-order': 'stroke',
      'pointer-events': 'none'});
  const ring = figure.add('circle', {class: 'chosen', fill: 'none', stroke: colour('accent'), 'stroke-width': 2.5,
    'data-screen-only': ''});
  const showChosen = () => furnish(ring, hasFigures(view.design) ? {...place(view.design), r: 11} : {r: 0}, []);
  showChosen();
  return Object.assign(shown, {showChosen});
}

function chosenCard() {
  const body = html('div', {class: 'prose'});
  const against = (design) => figures.filter(({of}) => of(recommended) > 0)
    .map(({name, of}) => `${name.toLowerCase()} ${format.times(of(design) / of(recommended))}`).join(', ');
  view.watchers.push((design) => body.replaceChildren(...[
    html('b', null, `Design ${design.design}`),
    settingsOf(design).map((one) => `-D ${one}`.replace(/^-D design file=/, '')).join(' '),
    ...(hasFigures(design) ? figuresOf(design) : []), design.reason,
    design.design === recommended.design ? 'Recommended: it has the least energy times latency.'
      : hasFigures(design) && `Against the recommended design: ${against(design)}.`,
  ].filter(Boolean).map((line) => html('p', null, line))));
  return card({title: 'The chosen design', size: 'half',
    note: 'Choose a point or a row. The charts ring it in blue.'}, body);
}

function chartCards() {
  const cards = html('div', {class: 'grid'});
  const chosen = chosenCard();
  function draw() {
    view.charts = [sideOf(latency, energy), sideOf(area, latency), sideOf(area, energy)];
    cards.replaceChildren(...view.charts, chosen);
  }
  const setting = (key) => (index) => {
    view[key] = index;
    draw();
  };
  const names = axes.map(({name}) => name);
  // Lines through more designs than this hide the points.
  if (designs.length > 300) view.along = axes.length;
  draw();
  return [axes.length > 0 && html('div', {class: 'menus'}, menuOf('Colour by', names, 0, setting('colourBy')),
    menuOf('Lines along', [...names, 'nothing'], view.along, setting('along'))), cards];
}

function designTable(rows, more) {
  const listing = table([
    {name: 'Design', value: (design) => design.design, write: String},
    ...axes.map(({name, values}) => ({
      name, value: (design) => design.values[name], write: values.every(Number.isFinite) ? String : undefined,
    })),
    ...figures.map((figure) => ({
      name: figure.name, write: figure.write,
      value: (d) => ((figure === area ? d.area_um2 != null : hasFigures(d)) ? figure.of(d) : null),
    })),
    {name: 'Power', value: (d) => (hasFigures(d) ? energy.of(d) / d.seconds : null), write: format.watts},
    ...more,
  ], rows, recommended && ((index) => choose(rows[index])));
  view.watchers.push(({design}) => listing.highlight(rows.findIndex((row) => row.design === design)));
  return listing;
}

if (designs && result.baseline == null) {
  const {statuses, total, finished} = result;
  const counts = [
    ['Mapped', statuses.mapped], ['Dropped by a bound', statuses.dropped], ['Over a limit', statuses.over_limit],
    ['With no mapping', statuses.infeasible], ['Invalid', statuses.invalid], ['Not finished', total - finished],
  ];
  page.section('headline').append(stats([
    recommended && ['Recommended', `Design ${recommended.design}`, settingsOf(recommended).join(', ')],
    ['Designs', format.count(total)], ['On the front', format.count(front.length)],
    ...counts.map(([name, count]) => count > 0 && [name, format.count(count)])]));
  if (recommended) {
    furnish(page.section('front', 'Pareto front'), null, [chartCards(),
      card({note: 'No other design is as good in area, energy and latency, and better in one. A search usually ' +
        'stops within 1%, so a smaller difference may be the mapper\'s.'},
        designTable(front, [{name: 'Remark', value: (design) => (design === recommended ? 'recommended' : null)}]))]);
  }
  const rest = designs.filter((design) => !design.on_front);
  if (rest.length) {
    const note = designs.length < finished && 'These, and the dots above, are a sample. sweep.csv has every design.';
    page.section('designs', 'Other designs').append(card({note}, designTable(rest, [
      {name: 'Status', value: (design) => design.status.replace('_', ' ')},
      {name: 'Reason', value: (design) => design.reason}])));
  }
  if (recommended) choose(recommended);
}
