// What fusion saves, and its groups.
function savings(width, unfused) {
  const rows = [
    ['Cycles', 'cycles', format.short],
    ['Energy', 'energy_pj', format.energy],
    [outerTraffic, 'outer_bytes', format.bytes],
  ].map(([label, key, write]) => {
    const share = unfused[key] > 0 ? result[key] / unfused[key] : 1;
    return {label, values: [share, Math.max(0, 1 - share)], note: `${write(unfused[key])} to ${write(result[key])}`};
  });
  const series = [{name: 'Fused', colour: seriesColour(0)}, {name: 'Saved', colour: colour('faint')}];
  return bars(width, {series, rows, write: format.percent, axis: {label: 'Share of layer by layer', percent: true}});
}

/** The lines from `start` on that are at least as deep as the first. Each loop is a box around its body. */
function treeBody(lines, start) {
  const nodes = [];
  let next = start;
  while (next < lines.length && lines[next].depth >= lines[start].depth) {
    const {kind, name, detail, bytes} = lines[next++];
    const head = html('div', {class: `line ${kind}`}, html('b', null, {loop: 'for', value: 'hold', layer: 'run'}[kind]),
      html('span', null, name), kind === 'value' && html('span', {class: 'room'}, format.bytes(bytes)),
      html('span', {class: 'note'}, detail));
    const body = kind === 'loop' && treeBody(lines, next);
    nodes.push(body ? html('div', {class: 'body'}, head, body.nodes) : head);
    if (body) next = body.next;
  }
  return {nodes, next};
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
  for (const group of groups.filter(({tree}) => tree?.length)) {
    const names = members(group).map((layer) => layer.name);
    grid.append(card({title: `${names[0]} to ${names.at(-1)}, in ${group.level}`, size: 'half'},
      html('div', {class: 'tree'}, treeBody(group.tree, 0).nodes)));
  }
}
