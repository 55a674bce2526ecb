// What fusion saves, and its groups.
function savings(width, unfused) {
  const rows = [
    ['Cycles', 'cycles', format.short],
    ['Energy', 'energy_pj', format.energy],
    ['Outer traffic', 'outer_bytes', format.bytes],
  ].map(([label, key, write]) => {
    const share = unfused[key] > 0 ? result[key] / unfused[key] : 1;
    return {label, values: [share, Math.max(0, 1 - share)], note: `${write(unfused[key])} to ${write(result[key])}`};
  });
  const series = [{name: 'Fused', colour: seriesColour(0)}, {name: 'Saved', colour: colour('faint')}];
  return bars(width, {series, rows, write: format.percent, axis: {label: 'Share of layer by layer', percent: true}});
}

if (result.fusion) {
  const {groups, unfused, proof} = result.fusion;
  const grid = page.section('fusion', 'Fusion');
  grid.append(chartCard({title: 'What fusion saves'}, (width) => savings(width, unfused)),
    card({title: 'What is proven', size: 'half'}, html('p', null, proof)));
  const members = (group) => group.layers.map((index) => result.layers[index]);
  const listing = table([
    {name: 'Layers', value: (group) => members(group).map((layer) => layer.name).join(', ')},
    {name: 'Kept on the chip', value: (group) => group.values.join(', ')},
    {name: 'Buffer', value: (group) => group.level},
    {name: 'Cut', value: (group) => group.cut},
    {name: 'Full', value: (group) => group.occupancy, write: format.percent, meter: true},
    {name: 'Cycles', value: (group) => sum(members(group), (layer) => layer.cycles), write: format.count},
    {name: 'Energy', value: (group) => sum(members(group), (layer) => layer.energy_pj), write: format.energy},
  ], groups);
  grid.append(card({title: 'Fused groups'}, groups.length ? listing : 'No layers are fused.'));
}
