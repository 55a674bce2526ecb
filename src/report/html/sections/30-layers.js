// The table of a network's layers, which chooses the one that the next section draws.
function proofOf({search, kind}) {
  if (!search) return kind;
  return search.status === 'optimal' ? 'proven' : `gap ${format.percent(search.gap)}`;
}

const ownUtilization = (layer) => (layer.utilization * coresBuilt) / coresUsed(layer);

const placementColumns = ({schedule}) => [
  schedule === 'pipeline' && {name: 'Segment', value: (layer) => layer.placement.segment, write: String},
  schedule === 'pipeline' && {name: 'Stage', value: (layer) => layer.placement.stage, write: String},
  {name: 'Cores', value: coresUsed, write: format.count},
  {name: 'Split', value: (layer) => layer.placement.partition},
];

if (isNetwork && layers.length) {
  const listing = table([
    {name: '#', value: (_, index) => index, write: String},
    {name: 'Layer', value: (layer) => layer.name},
    {name: 'Operation', value: (layer) => layer.operation},
    layers.some((layer) => layer.phase) && {name: 'Phase', value: (layer) => layer.phase},
    layers.some((layer) => layer.runs > 1) && {name: 'Runs', value: (layer) => layer.runs, write: format.count},
    ...(result.chip ? placementColumns(result.chip) : []),
    {name: 'Computes', value: (layer) => layer.computes || null, write: format.short},
    {name: 'Cycles', value: (layer) => layer.cycles, write: format.count, meter: true},
    {name: 'Energy', value: (layer) => layer.energy_pj, write: format.energy, meter: true},
    {name: outerTraffic, value: (layer) => bytesAt(layer.levels[0]), write: format.bytes, meter: true},
    {name: 'Utilization', value: (layer) => (layer.computes ? ownUtilization(layer) : null), write: format.percent},
    {name: 'Bottleneck', value: (layer) => layer.bottleneck},
    {name: 'Mapping', value: proofOf},
  ].filter(Boolean), layers, choice.set);
  const note = ['Sort by a heading. Choose a row to draw its mapping below.',
    result.chip && ` Utilization is of the layer's own cores. `,
    result.chip?.schedule === 'pipeline' && ' Stages work at once, so their cycles overlap.' +
      ' They leave out the loading of weights.'];
  page.section('layers', 'Layers').append(card({note}, listing));
  choice.watch(listing.highlight);
}
