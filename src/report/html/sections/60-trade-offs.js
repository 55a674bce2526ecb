// The front of energy against cycles and the best mappings, each with the loop nest of the one chosen.
function energyAgainstCycles(width, {name, line, points, pick}) {
  const placed = (one, label, i) => ({x: one.cycles, y: one.energy_pj * 1e-12, pick: pick && i >= 0 && (() => pick(i)),
    tip: [label, format.counted(one.cycles, 'cycle'), format.energy(one.energy_pj)]});
  // This result lies under the list's points, which are the ones that can be chosen.
  return scatter(width, {
    x: {label: 'Cycles', zero: false},
    y: {label: 'Energy', unit: 'J', zero: false},
    series: [
      {name: 'This result', colour: seriesColour(3), shape: 3, size: 7, points: [placed(result, 'This result', -1)]},
      {name, line, colour: seriesColour(0), size: points.length > 40 ? 2.5 : 4,
        points: points.map((one, i) => placed(one, `${name}, number ${i + 1}`, i))}],
  });
}

/** A listed mapping has no counts, so its nest gives only the loops and what each level keeps. */
function nestOf(alternative) {
  let depth = 0;
  const line = (kind, ...words) => html('div', {class: kind, style: `padding-left: ${depth}ch`}, words);
  const lines = result.levels.flatMap((level) => {
    const kept = alternative.mapping.find((one) => one.target === level.name && one.type === 'bypass')?.keep ?? [];
    const loops = ['temporal', 'spatial'].flatMap((type) => loopsOf(alternative, level, type));
    if (!kept.length && !loops.length) return [];
    return [line('level', html('b', null, level.name), kept.length > 0 && ` keeps ${kept.join(', ')}`),
      ...loops.map((loop) => {
        const text = line('loop', html('span', {class: loop.axis ? 'spatial' : 'temporal'}, keywordOf(loop)),
          ` ${loop.dimension} in [0:${loop.trips})`, remarkOf(loop) && html('i', null, ` ${remarkOf(loop)}`));
        ++depth;
        return text;
      })];
  });
  return [...lines, line('einsum', result.problem.einsum)];
}

function listCards(title, name, {mappings, proven}, line) {
  const nest = html('div', {class: 'nest'});
  const nestCard = card({title: 'Loop nest', size: 'half'}, nest);
  const listing = table([
    {name: '#', value: (_, index) => index + 1, write: String},
    {name: 'Cycles', value: (one) => one.cycles, write: format.count},
    mappings.some((one) => one.simulated_cycles != null) &&
      {name: 'Simulated', value: (one) => one.simulated_cycles, write: format.count},
    result.cycle_seconds > 0 && {name: 'Time', value: (one) => one.cycles * result.cycle_seconds, write: format.ms},
    {name: 'Energy', value: (one) => one.energy_pj, write: format.energy},
    {name: 'pJ per MAC', value: (one) => (result.computes ? one.energy_pj / result.computes : null),
      write: format.number},
  ].filter(Boolean), mappings, pick);
  const chart = chartCard({title, note: proven ? 'Proven complete.' : 'Not proven complete.'},
    (width) => energyAgainstCycles(width, {name, line, points: mappings, pick}));
  const {figure} = chart;
  const ring = figure.add('circle',
    {class: 'chosen', r: 10, fill: 'none', stroke: colour('ink'), 'data-screen-only': ''});
  function pick(index) {
    const chosen = mappings[index];
    listing.highlight(index);
    furnish(ring, {cx: figure.x(chosen.cycles), cy: figure.y(chosen.energy_pj * 1e-12)}, []);
    nestCard.querySelector('h3').textContent = `Loop nest of number ${index + 1}`;
    nest.replaceChildren(...nestOf(chosen));
  }
  pick(0);
  return [html('div', {class: 'half pile'}, chart,
    card({note: 'Choose a row or a point to see its loop nest.'}, listing)), nestCard];
}

const {pareto, top: best} = result.search ?? {};
const front = 'Pareto front of energy against cycles';
const cards = [
  // The corners of a network's front are those of its convex hull, and a layer's front is a staircase.
  isNetwork && result.pareto?.length > 1 && chartCard({title: front},
    (width) => energyAgainstCycles(width, {name: 'Corners of the front', line: 'straight', points: result.pareto})),
  pareto?.mappings.length && listCards(front, 'Front', pareto, 'steps'),
  best?.mappings.length && listCards('The best mappings', 'Best mappings', best),
].filter(Boolean);
if (cards.length) furnish(page.section('trade-offs', 'Trade-offs'), null, cards);
