// The chosen layer: its loop nest and tiles, how full its buffers are, and what sets its cycles.
function occupancy(width, levels) {
  const rows = levels.map((level) => {
    const [tensors, shares] = [tensorsOf(level), tileShares(level)];
    const values = tensorSeries.map(({name}) => sum(shares.filter((_, i) => roleOf(tensors[i]) === name)));
    const held = level.occupancy - sum(values);
    return {label: level.name, values: [...values, held > 1e-9 ? held : 0], note: format.percent(level.occupancy)};
  });
  const axis = {label: 'Share of the capacity', percent: true, max: 1};
  const series = [...tensorSeries, {name: 'Held beside these tiles', colour: colour('grey')}];
  return bars(width, {series, rows, axis, write: format.percent});
}

function busyCycles(width, layer) {
  const series = [{name: 'Bottleneck', colour: seriesColour(3)}, {name: 'Others', colour: colour('grey')}];
  const rows = [...layer.levels, layer.compute].filter((part) => part.cycles > 0).map(({name, cycles}) =>
    ({label: name, values: name === layer.bottleneck ? [cycles, 0] : [0, cycles], note: format.count(cycles)}));
  if (result.chip) {
    // The NoC and the dispatch are no components of a core, so only the whole layer's cycles show them.
    const isOutside = !rows.some((row) => row.label === layer.bottleneck);
    series.push({name: 'With communication', colour: colour('faint')});
    rows.push({label: isOutside ? `With ${layer.bottleneck}` : 'Whole layer', note: format.count(layer.cycles),
      values: isOutside ? [layer.cycles, 0, 0] : [0, 0, layer.cycles]});
  }
  return bars(width, {series, rows, axis: {label: 'Cycles'}, write: format.count});
}

function cardsOf(layer) {
  const sizes = Object.entries(layer.problem.dimensions).map(([name, size]) => `${name}=${size}`).join(' ');
  const runs = layer.runs > 1 ? ` It runs ${format.count(layer.runs)} times.` : '';
  const part = result.chip ? ` This is the part of one core of ${format.count(coresUsed(layer))}, for which ` +
    `${layer.levels[0].name} stands for all that lies outside it. Reads, fills and updates are those of all.` : '';
  const bounded = layer.levels.filter((level) => level.occupancy > 0);
  return [
    layer.mapping.length
      ? chartCard({title: `Loop nest and tiles of ${layer.name}`, size: 'full',
        note: `${sizes}. A tile is in words of one instance, and covers the loops beside and below it.${runs}${part}`},
      (width) => new Hierarchy(width, layer))
      : card({title: layer.name}, html('p', null, `This layer is streamed, so it has no loop nest. ${sizes}.${runs}`)),
    bounded.length > 0 && chartCard({title: 'Buffer occupancy'}, (width) => occupancy(width, bounded)),
    chartCard({title: 'Cycles that each component needs', note: 'Levels with no limit on bandwidth are left out.'},
      (width) => busyCycles(width, layer)),
  ].filter(Boolean);
}

if (layers.length) {
  const grid = page.section('mapping', 'Mapping');
  const cards = html('div', {class: 'grid'});
  const menu = html('select', {'aria-label': 'Layer', onchange: () => choice.set(menu.selectedIndex)},
    layers.map((layer, i) => html('option', null, `${i}: ${layer.name}`)));
  furnish(grid, null, [isNetwork && html('div', null, menu), cards]);
  choice.watch((index) => {
    menu.selectedIndex = index;
    cards.replaceChildren(...cardsOf(layers[index]));
  });
}
