// Bars that grow either way from a ratio of 1. The axis is logarithmic, so that half is as long as double.
//
// `series` are each {name, colour}, and `rows` each {label, ratios, faded}, with a ratio or null for each series.
// `faded[i]` draws the ith pale.
function ratioBars(width, {series, rows, label}) {
  const figure = new Figure(width);
  const left = labelsWidth(width, rows);
  const top = figure.legend(series, left);
  const thick = 14;
  const pitch = series.length * thick + 8;
  const bottom = top + rows.length * pitch + 2;
  const known = [1, ...rows.flatMap((row) => row.ratios).filter((ratio) => ratio > 0)];
  // The margins hold the figure at each bar's end.
  const margin = Math.max(1.2, (largest(known) / smallest(known)) ** 0.22);
  const x = scale({label, log: true}, [smallest(known) / margin, largest(known) * margin], left, width - 16);
  figure.xAxis(x, top, bottom);
  rows.forEach((row, i) => {
    figure.text(left - 8, top + (i + 0.5) * pitch, Figure.fit(row.label, left - 9), 'end');
    row.ratios.forEach((ratio, k) => {
      const y = top + i * pitch + 4 + (k + 0.5) * thick;
      const small = {'font-size': 11, fill: colour('muted')};
      if (!(ratio > 0)) return void figure.text(x(1) + 5, y, 'no ratio', 'start', small);
      const bar = figure.add('rect', {x: Math.min(x(1), x(ratio)), y: y - thick / 2 + 1, height: thick - 2,
        width: Math.max(1, Math.abs(x(ratio) - x(1))), fill: series[k].colour, 'fill-opacity': row.faded?.[k] && 0.35});
      figure.mark(bar, [row.label, `${series[k].name}: ${format.times(ratio)}`]);
      figure.text(x(ratio) + (ratio < 1 ? -5 : 5), y, format.times(ratio), ratio < 1 ? 'end' : 'start', small);
    });
  });
  figure.line(x(1), top, x(1), bottom, 'ink');
  return figure.finish(bottom + 42);
}
