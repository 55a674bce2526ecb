// A sweep: its front from three sides, and its designs.
function drawSweep({axes, designs, front, statuses, total, finished}) {
  const figures = [
    {name: 'Area', unit: '', label: 'Area (mm²)', of: (d) => d.area_um2 / 1e6, write: (mm2) => format.area(mm2 * 1e6)},
    {name: 'Energy', unit: 'J', of: (d) => d.energy_pj * 1e-12, write: (joules) => format.si(joules, 'J')},
    {name: 'Latency', unit: 's', of: (d) => d.seconds, write: (seconds) => format.si(seconds, 's')},
  ];
  const [area, energy, latency] = figures;
  const hasFigures = (design) => design.workloads.length > 0;
  const columns = [
    {name: 'Design', value: (design) => design.design, write: String},
    ...axes.map(({name, values}) => ({
      name, value: (design) => design.values[name], write: values.every(Number.isFinite) ? String : undefined,
    })),
    ...figures.map((figure) => ({
      name: figure.name, write: figure.write,
      value: (d) => ((figure === area ? d.area_um2 != null : hasFigures(d)) ? figure.of(d) : null),
    })),
    {name: 'Power', value: (d) => (hasFigures(d) ? energy.of(d) / d.seconds : null), write: (w) => format.si(w, 'W')},
  ];
  const listing = table(columns, front, (index) => listing.highlight(index));

  function chart(x, y) {
    const points = (some) => some.map((design) => ({
      x: x.of(design), y: y.of(design),
      tip: [`Design ${design.design}`, ...axes.map(({name}) => `${name} = ${design.values[name]}`),
        ...figures.map((figure) => `${figure.name}: ${figure.write(figure.of(design))}`)],
      pick: design.on_front ? () => listing.highlight(front.indexOf(design)) : undefined,
    }));
    const others = (status) => points(designs.filter((d) => d.status === status && hasFigures(d) && !d.on_front));
    const axis = ({name, label, unit, of}) => {
      const values = designs.filter(hasFigures).map(of);
      const least = smallest(values);
      return {label: label ?? name, unit, zero: false, log: least > 0 && largest(values) > 20 * least};
    };
    return chartCard({title: `${y.name} against ${x.name.toLowerCase()}`, size: 'third'}, (width) => scatter(width, {
      x: axis(x), y: axis(y), height: 320,
      series: [
        {name: 'Beaten', colour: colour('grey'), size: 2.5, points: others('mapped')},
        {name: 'Over a limit', colour: seriesColour(3), shape: 2, size: 2.5, points: others('over_limit')},
        {name: 'Front', colour: seriesColour(0), shape: 3, points: points(front)},
      ],
    }));
  }

  const counts = [
    ['Mapped', statuses.mapped], ['Dropped by a bound', statuses.dropped], ['Over a limit', statuses.over_limit],
    ['With no mapping', statuses.infeasible], ['Invalid', statuses.invalid], ['Not finished', total - finished],
  ];
  page.section('headline').append(stats([['Designs', format.count(total)], ['On the front', format.count(front.length)],
    ...counts.map(([name, count]) => count > 0 && [name, format.count(count)])]));
  if (front.length) {
    page.section('front', 'Pareto front').append(chart(latency, energy), chart(area, latency), chart(area, energy),
      card({note: 'No other design is as good in area, energy and latency, and better in one.'}, listing));
  }
  const rest = designs.filter((design) => !design.on_front);
  if (!rest.length) return;
  const note = designs.length < finished && 'These, and the dots above, are a sample. sweep.csv has every design.';
  page.section('designs', 'Other designs').append(card({note}, table([...columns,
    {name: 'Status', value: (design) => design.status.replace('_', ' ')},
    {name: 'Reason', value: (design) => design.reason}], rest)));
}

if (result.designs) drawSweep(result);
