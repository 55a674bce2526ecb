// The heat map of a chip's links.

const linkText = ({from, to}) => `${siteText(from)} to ${siteText(to)}`;
const busiestLink = ({links}) =>
  links.reduce((most, link) => (link.utilization > most.utilization ? link : most), links[0]);

/** Bands of utilization, each {from, to, colour}: even ones, or steps of 1, 2, 5 where a few links dwarf the rest. */
function heatBands(links) {
  const sorted = links.map((link) => link.utilization).sort((a, b) => a - b);
  const most = sorted.at(-1);
  let edges = linearTicks({percent: true}, 0, most, 9).ticks;
  if (sorted[sorted.length >> 1] < most / 10) {
    const steps = range(18).map((i) => [1, 2, 5][i % 3] * 10 ** (Math.floor(i / 3) + Math.floor(Math.log10(most)) - 4));
    const top = steps.findIndex((step) => step >= most);
    edges = [0, ...steps.slice(top - 8, top + 1)];
  }
  const last = edges.length - 2;
  return range(last + 1).map((i) =>
    ({from: edges[i], to: edges[i + 1], colour: colour(`heat${last ? Math.round((8 * i) / last) : 8}`)}));
}

function heatLegend(mesh, bands) {
  const [left, each] = [132, Math.min(42, 280 / bands.length)];
  const tick = (i, share) => mesh.text(left + i * each, 32, +(100 * share).toPrecision(2), 'middle', {'font-size': 10});
  mesh.text(left - 8, 18, 'Link utilization (%)', 'end');
  tick(0, 0);
  bands.forEach((band, i) => {
    mesh.add('rect', {x: left + i * each, y: 13, width: each, height: 10, fill: band.colour});
    tick(i + 1, band.to);
  });
  const x = left + bands.length * each + 30;
  mesh.dot(x, 18, colour('ink'), 3);
  mesh.text(x + 10, 18, 'Memory port');
}

/** The outline of an arrow that runs along `step` from `start` to `end` past a point, on the right of the way. */
function laneArrow([x, y], [dx, dy], start, end, thick) {
  const tip = Math.min(thick * 0.7, (end - start) / 2);
  const corners = [[start, 0], [end - tip, 0], [end, 0.5], [end - tip, 1], [start, 1]].map(([along, side]) => {
    const right = thick * (side + 0.08);
    return `${(x + dx * along - dy * right).toFixed(2)} ${(y + dy * along + dx * right).toFixed(2)}`;
  });
  return `M${corners.join('L')}z`;
}

/** {d, kind}: a link's outline, and what sets it apart in words. */
function linkShape(mesh, {from, to}) {
  const step = to.map((at, i) => Math.sign(at - from[i]));
  const {pitch} = mesh;
  const [clear, thick] = [pitch * 0.2, pitch * 0.19];
  if (String(mesh.chipOf(from)) !== String(mesh.chipOf(to))) {
    const middle = mesh.corner(from)
      .map((at, i) => at + mesh.boxes[i] / 2 + (step[i] * (mesh.boxes[i] + mesh.gap)) / 2);
    const reach = mesh.gap * 0.45;
    return {d: laneArrow(middle, step, -reach, reach, mesh.gap * 0.6), kind: 'All links between these two chips'};
  }
  if (Math.abs(to[0] - from[0]) + Math.abs(to[1] - from[1]) === 1) {
    return {d: laneArrow(mesh.centre(from), step, clear, pitch - clear, thick)};
  }
  const [out, edge] = [step.map((sign) => -sign), pitch / 2 + Mesh.rim];
  return {kind: 'Wraps around',
    d: laneArrow(mesh.centre(from), out, clear, edge, thick) + laneArrow(mesh.centre(to), out, -edge, -clear, thick)};
}

function linkMap(width, chip) {
  const mesh = new Mesh(width, chip);
  const bands = heatBands(chip.links);
  heatLegend(mesh, bands);
  for (const site of chip.core_sites) mesh.add('rect', {...mesh.square(site, 0.3), fill: colour('faint')});
  const busiest = busiestLink(chip);
  mesh.text(8, 49, `Busiest, outlined in green: ${linkText(busiest)}, ${format.percent(busiest.utilization)} busy`);
  // Busiest first, which is the order in which the keyboard visits them.
  for (const link of [...chip.links].sort((a, b) => b.utilization - a.utilization)) {
    const {d, kind} = linkShape(mesh, link);
    const band = bands.find(({to}) => link.utilization <= to) ?? bands.at(-1);
    const arrow = mesh.add('path', {d, fill: band.colour, stroke: link === busiest && colour('series2'),
      'stroke-width': link === busiest && 3});
    mesh.mark(arrow, [linkText(link), kind,
      `${format.percent(link.utilization)} busy with ${format.bytes(link.bytes)}`]);
  }
  mesh.drawPorts();
  return mesh;
}
