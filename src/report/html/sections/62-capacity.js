// The least outer traffic against a buffer's capacity.
function capacityCard({level: name, points, bytes_per_word: bytes}) {
  const level = layers.map((layer) => levelOf(layer, name)).find(Boolean);
  const [unit, perWord] = bytes > 0 ? ['KiB', bytes / 1024] : ['words', 1];
  const size = (words) => `${format.number(words * perWord)} ${unit}`;
  const present = level?.capacity > 0 ? level.capacity : null;
  const fewest = smallest(points, (point) => point.accesses);
  const least = points.find((point) => point.accesses === fewest);
  const placed = (some) => some.map(({capacity, accesses}) => ({x: capacity * perWord, y: accesses,
    tip: [`${size(capacity)} of ${name}`, `${format.counted(accesses, 'word')} moved above it`]}));

  function marks(figure) {
    const {x, y} = figure;
    const [dashed, small] = [{'stroke-dasharray': '4 3'}, {'font-size': 11}];
    if (fewest > 0) {
      figure.line(x(x.low), y(fewest), x(x.high), y(fewest), 'series2', dashed);
      figure.text(x(x.low) + 6, y(fewest) + 10, `Least traffic${points.at(-1).proven ? '' : ' found'}: ` +
        `${format.short(fewest)} words, from ${size(least.capacity)}`, 'start', small);
    }
    if (!present) return;
    const at = x(present * perWord);
    const side = at > figure.width / 2 ? -1 : 1;
    figure.line(at, y(y.low), at, y(y.high), 'ink', dashed);
    figure.text(at + 6 * side, y(y.high) + 9, `Present size: ${size(present)}`, side < 0 ? 'end' : 'start', small);
  }

  // The curve is a staircase, and the axis leaves room under its last step for the label.
  const floor = fewest / Math.max(1.5, (largest(points, (point) => point.accesses) / fewest) ** 0.1);
  const note = 'The size is that of one instance, with all its buffers.';
  return chartCard({title: 'Traffic against capacity', size: 'full', note},
    (width) => scatter(width, {
      height: 340, under: marks,
      x: {label: `Capacity of ${name}`, unit, log: true, max: present && present * perWord},
      y: {label: 'Least traffic above it', unit: 'words', log: true, min: floor},
      series: [
        {colour: seriesColour(0), line: 'steps', size: 0, points: placed(points)},
        {name: 'Proven', colour: seriesColour(0), points: placed(points.filter((point) => point.proven))},
        {name: 'Not proven', colour: seriesColour(1), shape: 1, points: placed(points.filter((one) => !one.proven))},
      ],
    }));
}

const curve = result.search?.capacity_curve;
if (curve?.points.length) page.section('capacity', 'Capacity').append(capacityCard(curve));
