// Stacked bars, lying or standing, and rows of dots for values that differ too much to stack.
//
// All take `series`, each {name, colour}, and `rows`, each {label, values, note, pick} with a value for each series.
// `write` puts a value into words for the tooltip. A series that is zero throughout is left out of the legend.

const stackOf = (row) => sum(row.values);

function stackLegend(figure, {series, rows}, left) {
  return figure.legend(series.filter((one, i) => one.name && rows.some((row) => row.values[i] > 0)), left);
}

/** Draws one stack, where `box(from, to)` gives the rectangle between two values. */
function drawStack(figure, {series, write = format.number}, row, box) {
  const group = figure.add('g');
  const lines = [row.label];
  let from = 0;
  row.values.forEach((value, i) => {
    if (!(value > 0)) return;
    group.append(svg('rect', {...box(from, (from += value)), fill: series[i].colour}));
    lines.push(series[i].name ? `${series[i].name}: ${write(value)}` : write(value));
  });
  if (lines.length > 2) lines.push(`In all: ${write(from)}`);
  figure.mark(group, lines, row.pick);
}

const labelsWidth = (width, rows) =>
  Math.min(width / 3, Math.max(0, largest(rows, (row) => Figure.widthOf(row.label)))) + 10;

/** A named bar for each row, with its note at its end. */
function bars(width, chart) {
  const {rows, axis, pitch = 26} = chart;
  const figure = new Figure(width);
  const left = labelsWidth(width, rows);
  const top = stackLegend(figure, chart, left);
  const bottom = top + rows.length * pitch + 2;
  const endingAt = (right) => scale(axis, rows.map(stackOf), left, right);
  const overruns = (place) => rows.some((row) => place(stackOf(row)) + 8 + Figure.widthOf(row.note ?? '') > width);
  // The ticks, and so the end of the axis, change with its length, so lengths are tried until every note fits.
  let x = endingAt(width - 16);
  for (let right = width - 32; right > left + 60 && overruns(x); right -= 16) x = endingAt(right);
  figure.xAxis(x, top, bottom);
  rows.forEach((row, i) => {
    const y = top + (i + 0.5) * pitch;
    const height = Math.min(22, pitch - 8);
    figure.text(left - 8, y, Figure.fit(row.label, left - 9), 'end');
    drawStack(figure, chart, row, (from, to) => ({x: x(from), y: y - height / 2, width: x(to) - x(from), height}));
    if (row.note) figure.text(x(stackOf(row)) + 6, y, row.note, 'start', {fill: colour('muted'), 'font-size': 11});
  });
  figure.line(left, top, left, bottom);
  return figure.finish(bottom + 42);
}

/** As `bars`, with a dot for each value, so that the axis may be logarithmic. */
function dots(width, {series, rows, axis, pitch = 26, write = format.number}) {
  const figure = new Figure(width);
  const left = labelsWidth(width, rows);
  const right = width - 16 - largest(rows, (row) => Figure.widthOf(row.note ?? ''));
  const top = stackLegend(figure, {series: series.map((one, shape) => ({...one, shape})), rows}, left);
  const bottom = top + rows.length * pitch + 2;
  const x = scale(axis, rows.flatMap((row) => row.values).flatMap((value) => [value / 1.1, value * 1.1]), left, right);
  figure.xAxis(x, top, bottom);
  rows.forEach((row, i) => {
    const y = top + (i + 0.5) * pitch;
    const shown = range(series.length).filter((k) => row.values[k] > 0);
    figure.line(left, y, right, y, 'rule');
    figure.text(left - 8, y, Figure.fit(row.label, left - 9), 'end');
    if (row.note) figure.text(width - 2, y, row.note, 'end', {fill: colour('muted'), 'font-size': 11});
    shown.forEach((k, place) => {
      // Apart, so that equal values do not hide each other.
      const lift = (place - (shown.length - 1) / 2) * Math.min(5, pitch / 2 / shown.length);
      figure.mark(figure.dot(x(row.values[k]), y + lift, series[k].colour, k, 5),
        [row.label, `${series[k].name}: ${write(row.values[k])}`], row.pick);
    });
  });
  figure.line(left, top, left, bottom);
  return figure.finish(bottom + 42);
}

/** The rows to name where columns are too close to name all: the tallest, and then whichever still have room. */
function namedRows(rows, pitch) {
  const named = [];
  for (const i of range(rows.length).sort((a, b) => stackOf(rows[b]) - stackOf(rows[a]))) {
    if (named.every((other) => Math.abs(other - i) * pitch >= 12)) named.push(i);
  }
  return named.sort((a, b) => a - b);
}

/** A named column for each row, along an axis called `along`. `figure.x(i)` is the middle of the ith. */
function columns(width, chart) {
  const {rows, axis, along} = chart;
  const figure = new Figure(width);
  const [left, right, bottom] = [56, width - 10, 200];
  const y = scale(axis, rows.map(stackOf), bottom, stackLegend(figure, chart, left));
  const pitch = (right - left) / rows.length;
  const thick = Math.min(44, pitch > 4 ? pitch * 0.8 : pitch);
  const x = (i) => left + (i + 0.5) * pitch;
  figure.yAxis(y, left, right);
  rows.forEach((row, i) => drawStack(figure, chart, row,
    (from, to) => ({x: x(i) - thick / 2, y: y(to), width: thick, height: y(from) - y(to)})));
  const font = `11px ${Figure.font}`;
  const named = namedRows(rows, pitch);
  const longest = Math.min(150, largest(named, (i) => Figure.widthOf(rows[i].label, font)));
  const isTurned = longest > pitch - 6;
  for (const i of named) {
    const name = Figure.fit(rows[i].label, 150, font);
    figure.line(x(i), bottom, x(i), bottom + 5);
    const turn = isTurned && `rotate(-90 ${x(i).toFixed(2)} ${bottom + 8})`;
    figure.text(x(i), bottom + (isTurned ? 8 : 14), name, isTurned ? 'end' : 'middle',
      {'font-size': 11, transform: turn});
  }
  const below = bottom + (isTurned ? longest + 22 : 32);
  figure.line(left, bottom, right, bottom);
  const title = named.length < rows.length ? `${along}; the tallest are named` : along;
  figure.text((left + right) / 2, below, title, 'middle');
  return Object.assign(figure, {x, y}).finish(below + 10);
}
