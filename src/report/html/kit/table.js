// A table that sorts by any column.
//
// Each column is {name, value, write, meter}. `value(row, index)` gives what is sorted by, or null for an empty cell.
// A column with `write`, which puts a value into words, holds numbers; `meter` draws a bar behind them.
// With `pick(index)`, a row is chosen by a click or the arrow keys, and the table's `highlight(index)` shows which,
// or none for -1.
function table(specs, rows, pick) {
  const values = specs.map((column) => rows.map(column.value));
  const most = values.map((all) => largest(all, (value) => value ?? 0));
  // Only a long word may break, so that the table fits its card and short words stay whole.
  const breaking = (text) => /\S{15}/.test(text ?? '') && 'long';
  const cell = ({write, meter}, value, i) => html('td', {
    class: write ? (meter ? 'number meter' : 'number') : breaking(value),
    style: meter && `--share: ${value > 0 ? (100 * value) / most[i] : 0}%`,
  }, value == null ? '' : (write ?? String)(value));

  function press(event, index) {
    const line = lines[index];
    const next = {
      ArrowDown: line.nextSibling, ArrowUp: line.previousSibling,
      Home: body.firstChild, End: body.lastChild, Enter: line,
    }[event.key];
    if (!next) return;
    event.preventDefault();
    next.click();
    next.focus();
  }

  const lines = rows.map((_, index) => html('tr',
    pick && {class: 'pick', tabindex: index ? -1 : 0, onclick: () => pick(index), onkeydown: (e) => press(e, index)},
    specs.map((column, i) => cell(column, values[i][index], i))));
  const body = html('tbody', null, lines);

  function sortBy(i) {
    const before = heads[i].getAttribute('aria-sort');
    const falling = before ? before === 'ascending' : Boolean(specs[i].write);
    for (const head of heads) head.removeAttribute('aria-sort');
    heads[i].setAttribute('aria-sort', falling ? 'descending' : 'ascending');
    const compare = specs[i].write ? (a, b) => a - b : new Intl.Collator('en', {numeric: true}).compare;
    const order = (a, b) => (a == null || b == null ? (a == null) - (b == null) : (falling ? -1 : 1) * compare(a, b));
    for (const index of range(rows.length).sort((a, b) => order(values[i][a], values[i][b]))) body.append(lines[index]);
    body.closest('.scroll').scrollTop = 0;
  }

  const heads = specs.map((column, i) => html('th', {scope: 'col', class: column.write && 'number'},
    html('button', {type: 'button', class: breaking(column.name), onclick: () => sortBy(i)}, column.name)));

  function highlight(chosen) {
    lines.forEach((line, i) =>
      furnish(line, {'aria-current': String(i === chosen), tabindex: i === Math.max(chosen, 0) ? 0 : -1}, []));
    if (chosen < 0) return;
    // Only the table scrolls, since the choice may come from a chart elsewhere on the page.
    const [frame, {offsetTop: top, offsetHeight: height}] = [body.closest('.scroll'), lines[chosen]];
    if (frame) frame.scrollTop = Math.min(top - 32, Math.max(frame.scrollTop, top + height - frame.clientHeight));
  }

  return Object.assign(html('table', null, html('thead', null, html('tr', null, heads)), body), {highlight});
}
