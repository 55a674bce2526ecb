// A chip's routers from above: where its layers are placed, and how busy its links are.
const siteText = ([x, y]) => `(${x}, ${y})`;

/** Draws the chips' borders. Sites count on across the chips, which are drawn with a gap between them. */
class Mesh extends Figure {
  /** The routers across and down, over all chips. */
  static extent(chip) {
    const sites = [...chip.core_sites, ...chip.port_sites, ...chip.links.map((link) => link.to)];
    return [chip.columns, chip.rows].map((each, i) => Math.ceil((largest(sites, (site) => site[i]) + 1) / each) * each);
  }

  constructor(width, chip) {
    super(width);
    Object.assign(this, {chip, sides: [chip.columns, chip.rows], top: 60,
      withCore: new Set(chip.core_sites.map(String))});
    const extent = Mesh.extent(chip);
    const chips = extent.map((routers, i) => routers / this.sides[i]);
    this.gap = Math.min(24, width / 8 / chips[0]);
    const room = [width - 40, 900].map((all, i) => all - chips[i] * Mesh.rim * 2 - (chips[i] - 1) * this.gap);
    this.pitch = Math.min(40, room[0] / extent[0], room[1] / extent[1]);
    this.boxes = this.sides.map((routers) => routers * this.pitch + Mesh.rim * 2);
    const [across, down] = chips.map((count, i) => count * (this.boxes[i] + this.gap) - this.gap);
    this.origin = [(width - across) / 2 + 10, this.top + 16];
    const present = new Map([...chip.core_sites, ...chip.port_sites].map((site) => [String(this.chipOf(site)), site]));
    for (const site of present.values()) {
      const [x, y] = this.corner(site);
      this.add('rect', {x, y, width: this.boxes[0], height: this.boxes[1], rx: 4, fill: 'none',
        stroke: colour('grey')});
      this.drawRouters(site);
    }
    this.numberSites(extent);
    this.finish(this.origin[1] + down + 4);
  }

  /** Between a chip's routers and its border, for the links that wrap around. */
  static rim = 4;

  chipOf(site) {
    return site.map((at, i) => Math.floor(at / this.sides[i]));
  }

  /** Of the chip that holds this site. */
  corner(site) {
    return this.chipOf(site).map((at, i) => this.origin[i] + at * (this.boxes[i] + this.gap));
  }

  centre(site) {
    return this.corner(site).map((at, i) => at + Mesh.rim + ((site[i] % this.sides[i]) + 0.5) * this.pitch);
  }

  /** The attributes of a square around a site, whose side is this share of the pitch. */
  square(site, share) {
    const [[x, y], side] = [this.centre(site), this.pitch * share];
    return {x: x - side / 2, y: y - side / 2, width: side, height: side, rx: side / 8};
  }

  /** A dot for each router with no core in use, on the chip that holds this site. */
  drawRouters(site) {
    const [columns, rows] = this.sides;
    const [left, top] = this.chipOf(site).map((at, i) => at * this.sides[i]);
    const bare = range(columns * rows).map((i) => [left + (i % columns), top + Math.floor(i / columns)])
      .filter((one) => !this.withCore.has(String(one)));
    this.add('path', {d: bare.map((one) => `M${this.centre(one).map((at) => at.toFixed(1)).join(' ')}h0.01`).join(''),
      stroke: colour('faint'), 'stroke-width': this.pitch / 8, 'stroke-linecap': 'round'});
  }

  numberSites([columns, rows]) {
    const every = [1, 2, 5, 10, 20, 50].find((step) => step * this.pitch >= 24) ?? 100;
    const small = {'font-size': 10, fill: colour('muted')};
    const shown = (count) => range(count).filter((at) => at % every === 0);
    for (const x of shown(columns)) this.text(this.centre([x, 0])[0], this.origin[1] - 9, x, 'middle', small);
    for (const y of shown(rows)) this.text(this.origin[0] - 5, this.centre([0, y])[1], y, 'end', small);
  }

  /** A diamond for each port: on its router or, where it would hide what a core shows, at the corner. */
  drawPorts(taken = new Set()) {
    for (const site of this.chip.port_sites) {
      const [x, y] = this.centre(site).map((at) => at - (taken.has(String(site)) ? this.pitch * 0.34 : 0));
      const size = Math.max(2.5, Math.min(6, this.pitch * 0.2));
      this.mark(this.dot(x, y, colour('ink'), 3, size), [`Memory port at ${siteText(site)}`]);
    }
  }
}

/** The places in `chip.core_sites` of a layer's cores. */
const coresOf = (chip, {placement}) =>
  chip.core_sets[placement.core_set].flatMap(([from, to]) => range(to - from).map((i) => from + i));

/** The stages of the `chosen`th layer's segment, with that layer's cores outlined. */
function placementMap(width, chip, chosen) {
  const mesh = new Mesh(width, chip);
  const {segment, stage: chosenStage} = layers[chosen].placement;
  const held = chip.core_sites.map(() => []);
  layers.forEach((layer, index) => {
    if (layer.placement.segment === segment) for (const core of coresOf(chip, layer)) held[core].push(index);
  });
  const stageOf = (core) => layers[held[core][0]]?.placement.stage;
  const stages = distinct(held.map((_, core) => stageOf(core)));
  const isStaged = stages.some((stage) => stage > 0);
  const own = new Set(coresOf(chip, layers[chosen]));
  const labelled = new Set();
  const isRoomy = mesh.pitch >= 17;
  chip.core_sites.forEach((site, core) => {
    const stage = own.has(core) ? chosenStage : stageOf(core);
    const cell = mesh.add('rect', {...mesh.square(site, 0.84), 'fill-opacity': 0.6,
      fill: stage === undefined ? colour('faint') : seriesColour(stage),
      stroke: own.has(core) && colour('ink'), 'stroke-width': own.has(core) && Math.min(2, mesh.pitch / 11)});
    const names = held[core].map((index) => layers[index].name);
    mesh.mark(cell, [`Core ${siteText(site)}${stage === undefined ? '' : `, stage ${stage}`}`, ...names.slice(0, 4),
      names.length > 4 && `and ${names.length - 4} more`], names.length ? () => choice.set(held[core][0]) : null);
  });
  chip.core_sites.forEach((site, core) => {
    const stage = stageOf(core);
    if (!isStaged || stage === undefined || (!isRoomy && labelled.has(stage))) return;
    labelled.add(stage);
    const [x, y] = mesh.centre(site);
    mesh.text(x, y - 0.5, stage, 'middle', {'font-size': mesh.pitch > 26 ? 12 : 9, 'pointer-events': 'none'});
  });
  mesh.drawPorts(mesh.withCore);
  const swatches = range(isStaged ? 3 : 1).map((i) => ({fill: seriesColour(i), 'fill-opacity': 0.6}));
  let x = 20;
  const key = (name, boxes) => {
    for (const box of boxes) mesh.add('rect', {x: (x += 12) - 12, y: 13, width: 10, height: 10, rx: 1, ...box});
    mesh.text(x + 3, 18, name);
    x += Figure.widthOf(name) + 20;
  };
  key(isStaged ? 'Stages, by number' : 'In use', swatches);
  key('Chosen layer', [{fill: 'none', stroke: colour('ink'), 'stroke-width': 1.5}]);
  if (stages.includes(undefined)) key('Other cores', [{fill: colour('faint'), 'fill-opacity': 0.6}]);
  mesh.dot(x + 5, 18, colour('ink'), 3);
  mesh.text(x + 15, 18, 'Memory port');
  return mesh;
}
