// Points and lines on two axes.
//
// Each of `series` is {name, colour, shape, size, line, thickness, points}, where `line` is 'straight' or 'steps' if
// the points are joined, and each point is {x, y, tip, pick}. Unless a `legend` is given, it is of the series that have
// names. A point that a logarithmic axis cannot hold is left out. `under(figure)` draws below the points, with
// `figure.x` and `figure.y`.
function scatter(width, {x: xAxis, y: yAxis, series, legend, height = 280, under}) {
  const figure = new Figure(width);
  const holds = (axis, value) => Number.isFinite(value) && (!axis.log || value > 0);
  const shown = series
    .map((one) => ({shape: 0, ...one, points: one.points.filter((p) => holds(xAxis, p.x) && holds(yAxis, p.y))}))
    .filter((one) => one.points.length);
  const all = shown.flatMap((one) => one.points);
  const [left, right, bottom] = [56, width - 16, height - 42];
  const top = figure.legend(legend ?? shown.filter((one) => one.name), left);
  const x = (figure.x = scale(xAxis, all.map((point) => point.x), left, right));
  const y = (figure.y = scale(yAxis, all.map((point) => point.y), bottom, top));
  figure.xAxis(x, top, bottom);
  figure.yAxis(y, left, right);
  figure.line(left, bottom, right, bottom);
  under?.(figure);
  for (const one of shown.filter(({line}) => line)) {
    const places = one.points.map((point) => [x(point.x).toFixed(2), y(point.y).toFixed(2)]);
    const step = ([px, py]) => (one.line === 'steps' ? `H${px}V${py}` : `L${px} ${py}`);
    const d = `M${places[0].join(' ')}${places.slice(1).map(step).join('')}`;
    figure.add('path', {d, fill: 'none', stroke: one.colour, 'stroke-width': one.thickness ?? 1.5});
  }
  for (const one of shown.filter(({size}) => size !== 0)) {
    for (const point of one.points) {
      const dot = figure.dot(x(point.x), y(point.y), one.colour, one.shape, one.size);
      if (point.tip) figure.mark(dot, point.tip, point.pick);
    }
  }
  return figure.finish(height);
}
