// A chart's canvas: text, legend, axes, and marks that answer the pointer and the keyboard.
class Figure {
  static font = 'Helvetica, Arial, sans-serif';
  static ruler = document.createElement('canvas').getContext('2d');

  static widthOf(text, font = `12px ${Figure.font}`) {
    Figure.ruler.font = font;
    return Figure.ruler.measureText(text).width;
  }

  /** Shortened in the middle to fit, since long names tend to differ at their ends. */
  static fit(text, room, font) {
    if (Figure.widthOf(text, font) <= room) return text;
    const letters = [...text];
    const keeping = (each) => `${letters.slice(0, each).join('')}…${letters.slice(letters.length - each).join('')}`;
    let each = Math.min(letters.length >> 1, 100);
    while (each > 1 && Figure.widthOf(keeping(each), font) > room) --each;
    return keeping(each);
  }

  /** Lines that each fit, broken at spaces where there are any. */
  static wrap(text, room, font) {
    const lines = [''];
    for (const word of text.split(/(?<= )/)) {
      for (const piece of Figure.widthOf(word, font) > room ? word : [word]) {
        if (lines.at(-1) && Figure.widthOf(lines.at(-1) + piece, font) > room) lines.push('');
        lines[lines.length - 1] += piece;
      }
    }
    return lines;
  }

  constructor(width) {
    this.width = width;
    this.marks = [];
    this.at = -1;
    this.node = svg('svg', {
      class: 'chart', role: 'img', 'font-family': Figure.font, 'font-size': 12, fill: colour('ink'),
      onkeydown: (event) => this.press(event), onblur: () => tooltip.hide(),
    });
  }

  add(tag, attributes, ...children) {
    return this.node.appendChild(svg(tag, attributes, children));
  }

  /** `y` is the middle of the line. */
  text(x, y, text, anchor = 'start', attributes = {}) {
    return this.add('text', {x, y: y + 4, 'text-anchor': anchor, ...attributes}, text);
  }

  line(x1, y1, x2, y2, name = 'muted', attributes = {}) {
    return this.add('line', {x1, y1, x2, y2, stroke: colour(name), ...attributes});
  }

  /** A point of the `shape`th kind, so that series differ by more than colour. */
  dot(x, y, fill, shape = 0, r = 4) {
    const outline = [
      `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
      `m${-r + 0.5} ${-r + 0.5}h${2 * r - 1}v${2 * r - 1}h${1 - 2 * r}`,
      `m0 ${-r - 1}l${r + 1} ${2 * r + 0.5}h${-2 * r - 2}`,
      `m0 ${-r - 1}l${r + 1} ${r + 1}l${-r - 1} ${r + 1}l${-r - 1} ${-r - 1}`,
    ][shape % 4];
    const d = `M${x.toFixed(2)} ${y.toFixed(2)}${outline}z`;
    return this.add('path', {d, fill, stroke: colour('card'), 'stroke-width': 0.7});
  }

  /** Gives a node a tooltip of these lines and, with `pick`, something to do on a click or on Enter. */
  mark(node, lines, pick) {
    this.marks.push({node, lines, pick});
    furnish(node, {
      class: pick && 'pick', onclick: pick,
      onpointermove: (event) => tooltip.show(node, lines, event), onpointerleave: () => tooltip.hide(),
    }, []);
    this.node.setAttribute('tabindex', 0);
    return node;
  }

  press(event) {
    const count = this.marks.length;
    const next = {ArrowRight: this.at + 1, ArrowLeft: Math.max(this.at, 0) - 1, Home: 0, End: -1}[event.key];
    if (event.key === 'Escape') tooltip.hide();
    if (event.key === 'Enter') this.marks[this.at]?.pick?.();
    if (next === undefined) return;
    event.preventDefault();
    this.at = (next + count) % count;
    tooltip.show(this.marks[this.at].node, this.marks[this.at].lines);
  }

  /** Rows of {name, colour, shape} from the top; those with no `shape` get a swatch. Returns the y below them. */
  legend(entries, left) {
    let [x, y] = [left, 9];
    for (const entry of entries) {
      const name = Figure.fit(entry.name, 170);
      const width = Figure.widthOf(name) + 15;
      if (x > left && x + width > this.width) [x, y] = [left, y + 17];
      if (entry.shape === undefined) this.add('rect', {x, y: y - 5, width: 10, height: 10, fill: entry.colour});
      else this.dot(x + 5, y, entry.colour, entry.shape);
      this.text(x + 15, y, name);
      x += width + 14;
    }
    return entries.length ? y + 17 : 10;
  }

  /** Below a plot that runs from `top` to `bottom`. It takes 40 of height. */
  xAxis(x, top, bottom) {
    for (const tick of x.ticks) {
      this.line(x(tick), top, x(tick), bottom, 'grid');
      this.line(x(tick), bottom, x(tick), bottom + 5);
      const reach = Figure.widthOf(x.text(tick)) / 2;
      this.text(Math.min(x(tick), this.width - reach), bottom + 14, x.text(tick), 'middle', {'font-size': 11});
    }
    for (const tick of x.minor) this.line(x(tick), bottom, x(tick), bottom + 2.5, 'muted', {'stroke-width': 0.6});
    this.line(x(x.low), bottom, x(x.high), bottom);
    const middle = (x(x.low) + x(x.high)) / 2;
    this.text(middle, bottom + 32, Figure.fit(x.title, 2 * (this.width - middle)), 'middle');
  }

  /** Left of a plot that runs from `left` to `right`. It takes 56 of width. */
  yAxis(y, left, right) {
    for (const tick of y.ticks) {
      this.line(left, y(tick), right, y(tick), 'grid');
      this.line(left - 5, y(tick), left, y(tick));
      this.text(left - 8, y(tick), y.text(tick), 'end', {'font-size': 11});
    }
    for (const tick of y.minor) this.line(left - 2.5, y(tick), left, y(tick), 'muted', {'stroke-width': 0.6});
    this.line(left, y(y.low), left, y(y.high));
    const transform = `translate(${left - 48} ${(y(y.low) + y(y.high)) / 2}) rotate(-90)`;
    this.text(0, 0, Figure.fit(y.title, y(y.low) + y(y.high)), 'middle', {transform});
  }

  finish(height) {
    this.height = height;
    furnish(this.node, {viewBox: `0 0 ${this.width} ${height}`}, []);
    return this;
  }

  /** The text of a file that needs nothing of the page: light colours on white, under its title and `about`. */
  standalone(title, about) {
    const sample = document.body.appendChild(html('div', {class: 'light'}));
    const light = getComputedStyle(sample);
    const room = this.width - 16;
    const caption = [
      ...Figure.wrap(title, room, `bold 12px ${Figure.font}`).map((line) => [line, {'font-weight': 'bold'}]),
      ...Figure.wrap(about, room).map((line) => [line, {fill: colour('muted')}]),
    ];
    const above = caption.length * 16 + 14;
    const size = {width: this.width, height: this.height + above};
    const copy = furnish(this.node.cloneNode(true), {...size, viewBox: `0 ${-above} ${size.width} ${size.height}`}, []);
    copy.prepend(svg('title', null, `${title}: ${about}`), svg('rect', {y: -above, ...size, fill: colour('card')}),
      ...caption.map(([line, look], i) => svg('text', {x: 8, y: 16 * (i + 1) - above, ...look}, line)));
    for (const node of copy.querySelectorAll('[data-screen-only]')) node.remove();
    for (const node of [copy, ...copy.querySelectorAll('*')]) {
      for (const key of ['class', 'tabindex']) node.removeAttribute(key);
      for (const key of ['fill', 'stroke']) {
        const name = node.getAttribute(key)?.match(/^var\((.*)\)$/)?.[1];
        if (name) node.setAttribute(key, light.getPropertyValue(name).trim());
      }
    }
    sample.remove();
    return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(copy)}\n`;
  }
}
