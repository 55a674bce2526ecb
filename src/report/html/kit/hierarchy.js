// A layer's loop nest, with each loop beside the level or the fan-out that it belongs to.

/** The loops of one of a level's directives, outermost first, each {dimension, trips, last, axis}. */
function loopsOf(layer, level, type) {
  const directive = layer.mapping.find((one) => one.target === level.name && one.type === type);
  let factors = directive?.factors;
  // The factors are in the permutation's order, so a name may hold any character.
  return [...(directive?.permutation ?? [])].map((dimension, i) => {
    const [whole, trips, last] = factors.slice(dimension.length).match(/^=(\d+)(?:,(\d+))? ?/);
    factors = factors.slice(dimension.length + whole.length);
    return {dimension, trips: +trips, last, axis: type === 'spatial' ? (i < directive.split ? 'X' : 'Y') : null};
  }).filter((loop) => loop.trips > 1).reverse();
}

const keywordOf = ({axis}) => (axis ? 'parallel-for' : 'for');
const remarkOf = ({axis, last}) =>
  [axis && `along ${axis}`, last && `last time [0:${last})`].filter(Boolean).join(', ');

/** "16 × 4 × 3 = 192", or only the words where the tile is not a full box. */
function tileText(layer, tensor, loopsBelow) {
  const extent = (name) => loopsBelow.reduce((all, loop) => (loop.dimension === name ? all * loop.trips : all), 1);
  const sides = (layer.problem.tensors[tensor.name]?.ranks ?? [])
    .map((rank) => 1 + sum(Object.entries(rank), ([name, step]) => Math.abs(step) * (extent(name) - 1)))
    .filter((side) => side > 1);
  const dense = tensor.sparse?.dense_tile ?? tensor.tile;
  const isBox = sides.length > 1 && sides.reduce((a, b) => a * b) === dense;
  const stored = dense === tensor.tile ? '' : `${format.count(tensor.tile)} of `;
  return `${stored}${isBox ? `${sides.join('×')} = ` : ''}${format.count(dense)}`;
}

/**
 * The share of a level's capacity that each tile takes, or of all its tiles where it is unbounded. On a chip, the
 * occupancy also counts what a core holds beside these tiles.
 */
function tileShares(level) {
  const bits = tensorsOf(level).map((tensor) => tensor.bits.tile);
  const own = result.chip && level.capacity > 0 ? sum(bits) / (level.capacity * level.word_bits) : Infinity;
  return bits.map((one) => (Math.min(level.occupancy || 1, own) * one) / sum(bits) || 0);
}

class Hierarchy extends Figure {
  static mono = 'Menlo, Consolas, "DejaVu Sans Mono", monospace';
  static lineHeight = 17;

  constructor(width, layer) {
    super(width);
    Object.assign(this, {layer, left: width * 0.45, right: width - 16, y: 0, depth: 0, wireFrom: null});
    this.middle = (this.left + this.right) / 2;
    const stages = layer.levels.map((level) =>
      ({level, temporal: loopsOf(layer, level, 'temporal'), spatial: loopsOf(layer, level, 'spatial')}));
    const loopsFrom = (i) => stages.slice(i).flatMap((stage) => [...stage.temporal, ...stage.spatial]);
    this.indent = Math.min(12, 160 / loopsFrom(0).length);
    stages.forEach(({level, temporal, spatial}, i) => {
      if (tensorsOf(level).length || temporal.length) this.level(level, temporal, loopsFrom(i));
      if (spatial.length) this.fanOut(spatial);
    });
    this.compute(layer.compute);
    this.finish(this.y);
  }

  code(y, ...spans) {
    this.text(12 + this.depth * this.indent, y, spans, 'start', {'font-family': Hierarchy.mono});
  }

  /** Starts a band of at least this height with these loops in it, and returns its middle. */
  band(height, loops, shaded) {
    const tall = Math.max(height, loops.length * Hierarchy.lineHeight + 10);
    if (shaded) this.add('rect', {y: this.y + 2, width: this.width, height: tall - 4, rx: 5, fill: colour('band')});
    const middle = this.y + tall / 2;
    loops.forEach((loop, i) => {
      const [{dimension, trips, axis}, remark] = [loop, remarkOf(loop)];
      this.code(middle + (i - (loops.length - 1) / 2) * Hierarchy.lineHeight,
        svg('tspan', {fill: colour(axis ? 'series3' : 'accent')}, keywordOf(loop)),
        ` ${Figure.fit(dimension, 90)} in [0:${trips})`, remark && svg('tspan', {fill: colour('muted')}, ` ${remark}`));
      ++this.depth;
    });
    this.y += tall;
    return middle;
  }

  wire(top, bottom) {
    if (this.wireFrom !== null) this.line(this.middle, this.wireFrom, this.middle, top, 'muted', {'stroke-width': 1.5});
    this.wireFrom = bottom;
  }

  /** A component, drawn as a stack where several are in use. */
  box(part, top, height, facts) {
    const [instances, built] = [part.instances / coresUsed(this.layer), part.built / coresBuilt];
    const behind = Math.min(instances, 3) - 1;
    this.wire(top, top + height + 3 * Math.max(behind, 0));
    for (let i = Math.max(behind, 0); i >= 0; --i) {
      this.add('rect', {x: this.left + 3 * i, y: top + 3 * i, width: this.right - this.left, height, rx: 4,
        fill: colour('card'), stroke: colour(i ? 'grey' : 'muted')});
    }
    const inUse = built > 1 && `${format.count(instances)} of ${format.count(built)} in use`;
    const said = [inUse, ...facts].filter(Boolean).join(' · ');
    const room = Math.max(40, this.right - this.left - 32 - Figure.widthOf(said));
    this.text(this.left + 10, top + 14, Figure.fit(part.name, room, `bold 12px ${Figure.font}`), 'start',
      {'font-weight': 'bold'});
    this.text(this.right - 10, top + 14, said, 'end', {fill: colour('muted')});
  }

  level(level, loops, loopsBelow) {
    const room = this.right - this.left - 20;
    const shares = tileShares(level);
    let [x, row] = [0, 0];
    const tiles = tensorsOf(level).map((tensor, i) => {
      const label = Figure.fit(`${tensor.name} ${tileText(this.layer, tensor, loopsBelow)}`, room - 14);
      const width = Figure.widthOf(label) + 14;
      if (x + width > room) [x, row] = [0, row + 1];
      const fill = tensorSeries.find(({name}) => name === roleOf(tensor)).colour;
      return {tensor, label, fill, row, share: shares[i], x: (x += width + 16) - width - 16};
    });
    const height = tiles.length ? 62 + row * 16 : 28;
    const top = this.band(height + 20, loops, true) - height / 2 - (level.instances > coresUsed(this.layer) ? 2 : 0);
    this.box(level, top, height, [
      level.capacity > 0 && `${format.counted(level.capacity, 'word')} of ${level.word_bits} bits`,
      level.occupancy > 0 && `${format.percent(level.occupancy)} full`, level.capacity === null && 'unbounded']);
    if (!tiles.length) return;
    let from = this.left + 10;
    this.add('rect', {x: from, y: top + 26, width: room, height: 12, fill: colour('grid')});
    for (const {tensor, label, fill, share, ...place} of tiles) {
      const width = Math.max(1, room * Math.min(share, 1));
      this.mark(this.add('rect', {x: from, y: top + 26, width, height: 12, fill}), [
        `${tensor.name} at ${level.name}`, `Tile: ${format.counted(tensor.tile, 'word')}`,
        `Reads: ${format.count(tensor.reads)}`, `Fills: ${format.count(tensor.fills)}`,
        `Updates: ${format.count(tensor.updates)}`, `Energy: ${format.energy(tensor.energy_pj)}`]);
      from += width;
      const y = top + 50 + place.row * 16;
      this.add('rect', {x: this.left + 10 + place.x, y: y - 4.5, width: 9, height: 9, fill});
      this.text(this.left + 24 + place.x, y, label);
    }
  }

  /** A cell for each instance in use, up to 32 by 12. */
  fanOut(loops) {
    const along = (axis) => loops.reduce((all, loop) => (loop.axis === axis ? all * loop.trips : all), 1);
    const [across, down] = [Math.min(along('X'), 32), Math.min(along('Y'), 12)];
    const pitch = down > 6 || across > 24 ? 5 : 8;
    const middle = this.band(down * pitch + 14, loops, false);
    const [left, top] = [this.middle - (across * pitch) / 2, middle - (down * pitch) / 2];
    const side = pitch - 1.5;
    const cell = (i) => `M${left + (i % across) * pitch + 0.75} ${top + Math.floor(i / across) * pitch + 0.75}` +
      `h${side}v${side}h${-side}z`;
    this.wire(top - 1, top + down * pitch + 1);
    this.add('path', {d: range(across * down).map(cell).join(''), fill: colour('series3')});
    const cut = across * down < along('X') * along('Y');
    this.text(left + across * pitch + 10, middle,
      `fan-out of ${along('X')} × ${along('Y')}${cut ? ', drawn in part' : ''}`, 'start', {fill: colour('muted')});
  }

  compute(unit) {
    const font = `12px ${Hierarchy.mono}`;
    const room = this.left - 24 - this.depth * this.indent;
    const {einsum} = this.layer.problem;
    const lines = Figure.widthOf(einsum, font) > room ? einsum.split(/ (?=[+]= |[*] )/) : [einsum];
    const middle = this.band(Math.max(48, lines.length * Hierarchy.lineHeight + 12), [], true);
    lines.forEach((line, i) => this.code(middle + (i - (lines.length - 1) / 2) * Hierarchy.lineHeight,
      Figure.fit((i ? '\u00a0\u00a0' : '') + line, room, font)));
    this.box(unit, middle - 16, 28, [format.counted(this.layer.computes / coresUsed(this.layer), 'compute')]);
  }
}
