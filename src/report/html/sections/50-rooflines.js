// A roofline for each memory level, with a point for each layer that computes and moves words there.
function drawRoof(figure, peak, bytesACycle) {
  const {x, y} = figure;
  const roof = (intensity) => Math.min(peak, intensity * bytesACycle);
  const from = Math.max(x.low, y.low / bytesACycle);
  const ridge = Math.max(from, peak / bytesACycle);
  const points = [from, ridge, x.high].map((at) => `${x(at).toFixed(2)},${y(roof(at)).toFixed(2)}`).join(' ');
  figure.add('polyline', {points, fill: 'none', stroke: colour('ink'), 'stroke-width': 1.5});
  const small = {'font-size': 11, fill: colour('muted')};
  figure.text(x(x.high), y(peak) - 11, `peak ${format.count(peak)}`, 'end', small);
  const [dx, dy] = [x(ridge) - x(from), y(peak) - y(roof(from))];
  if (Math.hypot(dx, dy) < 50) return;
  const degrees = (Math.atan2(dy, dx) * 180) / Math.PI;
  const transform = `translate(${x(from) + dx / 2} ${y(peak) - dy / 2}) rotate(${degrees})`;
  figure.text(0, -10, `${format.short(bytesACycle)} B/cycle`, 'middle', {...small, transform});
}

/** On a chip the roofs and the throughput are one core's, since layers may run on different numbers of them. */
const throughput = (layer) => layer.computes / layer.cycles / coresUsed(layer);

/** Without what a pipeline loads into SRAM beforehand, since the layer's cycles leave that out too. */
function bytesWhileRunning(layer, level) {
  const loaded = (level === layer.levels[0] && layer.placement?.in_sram) || [];
  return sum(tensorsOf(level).filter(({name}) => !loaded.includes(name)), bytesOf);
}

function pointsAt(name) {
  return layers.flatMap((layer, index) => {
    const level = levelOf(layer, name);
    const bytes = level && bytesWhileRunning(layer, level);
    if (!(layer.computes > 0 && bytes > 0)) return [];
    const [x, y] = [layer.computes / bytes, throughput(layer)];
    const tip = [layer.name, `${format.number(x)} computes a byte`, `${format.number(y)} computes a cycle`,
      `Bound by ${layer.bottleneck}`];
    return [{x, y, tip, index, layer, level, pick: isNetwork ? () => choice.set(index) : null}];
  });
}

function roofline(width, points) {
  const {level, layer} = points[0];
  const peak = layer.compute.built / coresBuilt;
  const bytesACycle = level.bandwidth ? (level.bandwidth * level.built * level.word_bits) / 8 / coresBuilt : Infinity;
  const xs = [...points.map((point) => point.x), peak / bytesACycle].filter((value) => value > 0);
  const slowest = smallest(layers.filter((one) => one.computes > 0), throughput);
  const figure = scatter(width, {
    height: 270,
    x: {label: `Intensity at ${Figure.fit(level.name, 110)}`, unit: 'computes/byte',
      log: true, min: smallest(xs) / 2, max: largest(xs) * 2},
    y: {label: result.chip ? 'Throughput a core' : 'Throughput', unit: 'computes/cycle', log: true,
      min: slowest / 2, max: peak * 1.5},
    series: limits.map((part, i) => ({name: `${part.name}-bound`, colour: part.colour,
      shape: part.compute ? 0 : 1 + (i % 3),
      points: points.filter((point) => point.layer.bottleneck === part.name)})),
    under: (canvas) => drawRoof(canvas, peak, bytesACycle),
  });
  if (!isNetwork) return figure;
  const ring = figure.add('circle', {r: 0, fill: 'none', stroke: colour('ink'), 'data-screen-only': ''});
  choice.watch((index) => {
    const point = points.find((one) => one.index === index);
    furnish(ring, point ? {r: 7.5, cx: figure.x(point.x), cy: figure.y(point.y)} : {r: 0}, []);
  });
  return figure;
}

const plots = parts.filter((part) => !part.compute).map(({name}) => pointsAt(name)).filter((points) => points.length);
if (plots.length) {
  const size = [1, 2, 4].includes(plots.length) ? 'half' : 'third';
  page.section('rooflines', 'Rooflines').append(
    ...plots.map((points) =>
      chartCard({title: `Roofline of ${points[0].level.name}`, size}, (width) => roofline(width, points))),
    html('p', {class: 'note'}, 'Bytes are the reads, fills and updates of all instances. A level with no limit on ' +
      'bandwidth has a flat roof.',
    result.sparse && ' Only actual computes and accesses count, and bytes include metadata.',
    result.chip && ` Roofs and throughput are those of one core. The slope of ${parts[0].name} is what one core can ` +
      'draw, and the ports that all share may allow less. Weights loaded beforehand are left out.',
    layers.some((layer) => !layer.computes) && ' Streamed layers compute nothing, and have no point.'));
}
