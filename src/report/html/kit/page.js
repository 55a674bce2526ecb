// The page's frame: its heading and theme, and the sections and cards that the scripts in sections/ add.
const page = {
  nav: html('nav', {'aria-label': 'Sections'}),
  main: html('main'),
  /** Of a chart, by the size of its card. */
  widths: {full: 1160, half: 556, third: 356},

  /** Adds a section, and returns the grid to append its cards to. One with no title is left out of the contents. */
  section(id, title) {
    const grid = html('div', {class: 'grid'});
    if (title) this.nav.append(html('a', {href: `#${id}`}, title));
    this.main.append(html('section', {id}, title && html('h2', null, title), grid));
    return grid;
  },
};

/** A card around any element. `size` is 'full', 'half' or 'third'. */
function card({title, note, size = 'full', button}, content) {
  return html('article', {class: `card ${size}`},
    title && html('header', null, html('h3', null, title), button),
    html('div', {class: 'scroll'}, content),
    note && html('p', {class: 'note'}, note));
}

/** A card around the Figure that `draw(width)` returns, with a button that saves it. The card has that `figure`. */
function chartCard({title, note, size = 'half'}, draw) {
  const figure = draw(page.widths[size]);
  furnish(figure.node, {'aria-label': title}, []);
  function save() {
    const href = URL.createObjectURL(new Blob([figure.standalone(title, aboutRun())], {type: 'image/svg+xml'}));
    const words = `${document.title} ${title}`.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['chart'];
    html('a', {href, download: `${words.join('-').slice(0, 120)}.svg`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
  const button = html('button', {class: 'button save', 'aria-label': `Save SVG: ${title}`, onclick: save}, 'Save SVG');
  return Object.assign(card({title, note, size, button}, figure.node), {figure});
}

/** A labelled list of names, which calls `pick(index)` when another is chosen. */
function menuOf(label, names, chosen, pick) {
  const list = html('select', {onchange: () => pick(list.selectedIndex)},
    names.map((name) => html('option', null, name)));
  list.selectedIndex = chosen;
  return html('label', null, `${label} `, list);
}

/** A row of large figures, each [name, value, note]. Entries that are not lists are left out. */
function stats(entries) {
  return html('dl', {class: 'stats'}, entries.filter(Array.isArray).map(([name, value, note]) => html('div', null,
    html('dt', null, name), html('dd', {class: 'value'}, value), note && html('dd', {class: 'note'}, note))));
}

{
  const preference = matchMedia('(prefers-color-scheme: dark)');
  const root = document.documentElement;
  const toggle = html('button', {id: 'theme', class: 'button', onclick: () => setDark(root.dataset.theme !== 'dark')});
  function setDark(dark) {
    root.dataset.theme = dark ? 'dark' : 'light';
    toggle.textContent = dark ? 'Light theme' : 'Dark theme';
  }
  setDark(preference.matches);
  preference.addEventListener('change', () => setDark(preference.matches));
  document.title ||= 'Tilebound report';
  const about = aboutRun() !== document.title && html('p', {id: 'about'}, aboutRun());
  document.body.append(
    html('header', null, html('div', null, html('h1', null, document.title), about, page.nav), toggle), page.main);
}
