// A calibration: the model against the measurements, its errors, and the fitted values.
function drawCalibration({errors, differences, parameters, interrupted}) {
  const fitted = parameters.length > 0;
  const kinds = {
    cycles: {name: 'Cycles', write: format.count},
    energy: {name: 'Energy', unit: 'pJ', write: format.energy},
    power: {name: 'Power', unit: 'W', write: (watts) => format.si(watts, 'W')},
    area: {name: 'Area', unit: 'µm²', write: format.area},
    counts: {name: 'Counts', write: format.count},
  };
  const runsOf = (one) => (one.held_out ? 'Held out' : fitted ? 'Fitted' : 'All');
  const decimals = (value) => value.toFixed(3);

  function chart(kind, stage) {
    const {name, unit, write} = kinds[kind];
    const own = differences.filter((one) => one.kind === kind);
    // Both charts of a kind have the same axes, so that they can be compared.
    const values = own.flatMap((one) => [one.measured, one.before, one.after]).filter((value) => value > 0);
    const axis = (label) => ({label, unit, log: true, min: smallest(values), max: largest(values)});
    const series = (heldOut) => ({
      name: runsOf({held_out: heldOut}), colour: seriesColour(+heldOut), shape: heldOut ? 2 : 0,
      size: own.length > 200 ? 2.5 : 4,
      points: own.filter((one) => one.held_out === heldOut).map((one) => ({
        x: one.measured, y: one[stage],
        tip: [one.run, one.figure, `Measured: ${write(one.measured)}`,
          `Model: ${write(one[stage])} (${format.signed(one[`error_${stage}`])})`],
      })),
    });
    const zeros = own.filter((one) => !(one.measured > 0 && one[stage] > 0)).length;
    return chartCard({
      title: fitted ? `${name} ${stage} the fit` : name,
      note: `On the line the model is exact.${zeros ? ` Not drawn: ${format.counted(zeros, 'figure')} of zero.` : ''}`,
    }, (width) => scatter(width, {
      x: axis('Measured'), y: axis('Model'), height: 420, series: [series(false), series(true)],
      under: (figure) => figure.line(figure.x(figure.x.low), figure.y(figure.y.low), figure.x(figure.x.high),
        figure.y(figure.y.high)),
    }));
  }

  const lead = errors.findLast((one) => one.kind === errors[0].kind);
  const figure = (name, key, write) => lead[`${key}_after`] != null &&
    [name, write(lead[`${key}_after`]), fitted && lead[`${key}_before`] != null &&
      `${write(lead[`${key}_before`])} before the fit`];
  page.section('headline').append(stats([
    [`${kinds[lead.kind].name}${lead.held_out ? ', held out' : ''}`, format.count(lead.figures),
      interrupted ? 'figures; the fit was interrupted' : 'figures'],
    figure('Median error', 'median', format.percent), figure('90th percentile', 'p90', format.percent),
    figure('Rank correlation', 'rank_correlation', decimals), figure('Regret', 'regret', decimals),
  ]));

  const stages = fitted ? ['before', 'after'] : ['after'];
  page.section('agreement', 'Model against measurements').append(
    ...distinct(errors.map((one) => one.kind)).flatMap((kind) => stages.map((stage) => chart(kind, stage))),
    card({title: fitted ? 'Errors after the fit' : 'Errors'}, table([
      {name: 'Kind', value: (one) => kinds[one.kind].name}, {name: 'Runs', value: runsOf},
      {name: 'Figures', value: (one) => one.figures, write: format.count},
      ...[['Median', 'median'], ['90th percentile', 'p90'], ['Mean', 'mean'], ['Worst', 'worst'],
        ['Rank correlation', 'rank_correlation', decimals], ['Regret', 'regret', decimals]]
        .map(([name, key, write = format.percent]) => ({name, value: (one) => one[`${key}_after`], write})),
    ], errors)));

  if (fitted) {
    const write = (value) => (value === Infinity ? 'unlimited' : String(+value.toPrecision(6)));
    const doubt = ({combined_with: others}) => (others.length ? `Acts only with ${others.join(', ')}` : 'No effect');
    page.section('parameters', 'Parameters').append(card({}, table([
      {name: 'Parameter', value: (one) => one.name},
      {name: 'Given', value: (one) => one.given ?? Infinity, write},
      {name: 'Fitted', value: (one) => one.value ?? Infinity, write},
      {name: 'Not determined', value: (one) => (one.determined ? null : doubt(one))},
    ], parameters)));
  }

  const shown = differences.slice(0, 100);
  const note = shown.length < differences.length && 'calibration.json lists them all.';
  page.section('differences', 'Largest differences').append(card({note}, table([
    {name: 'Run', value: (one) => one.run}, {name: 'Figure', value: (one) => one.figure},
    {name: 'Held out', value: (one) => (one.held_out ? 'yes' : null)},
    {name: 'Measured', value: (one) => one.measured, write: format.number},
    {name: 'Model', value: (one) => one.after, write: format.number},
    {name: 'Error', value: (one) => one.error_after, write: format.signed},
  ], shown)));
}

if (result.differences) drawCalibration(result);
