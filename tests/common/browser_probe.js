// Watches a report from before its first script, and checks what holds for every page. See browser.hpp.
const probe = {
  problems: [],
  all: (selector) => [...document.querySelectorAll(selector)],
  texts: (selector) => probe.all(selector).map((node) => node.textContent),
  press: (node, key) => node.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true, cancelable: true})),

  /** Clicks a chart's button, and returns the text of the file that the browser would save. */
  saved(button) {
    const [RealBlob, click] = [Blob, HTMLAnchorElement.prototype.click];
    let [text, name] = ['', ''];
    window.Blob = class extends RealBlob {
      constructor(pieces, options) {
        super(pieces, options);
        text = pieces.join('');
      }
    };
    HTMLAnchorElement.prototype.click = function () { name = this.download; };
    button.click();
    [window.Blob, HTMLAnchorElement.prototype.click] = [RealBlob, click];
    if (!/^[^/\\<>.]+\.svg$/.test(name)) probe.problems.push(`a chart is saved as '${name}'`);
    return text;
  },

  /** The texts that reach outside their drawings. */
  overruns: (charts = probe.all('svg.chart')) => charts.flatMap((chart) => {
    const frame = chart.getBoundingClientRect();
    return [...chart.querySelectorAll('text')].filter((text) => {
      const {left, right, top, bottom} = text.getBoundingClientRect();
      return Math.max(frame.left - left, right - frame.right, frame.top - top, bottom - frame.bottom) > 1;
    }).map((text) => text.textContent);
  }),

  /** The large figures, as [value, note] by name. */
  stats: (section) => Object.fromEntries(probe.all(`${section} .stats > div`)
    .map(({children: [name, ...rest]}) => [name.textContent, rest.map((one) => one.textContent)])),

  /** Checks the page as it stands. */
  check() {
    for (const button of probe.all('button.save')) {
      const text = probe.saved(button);
      const file = new DOMParser().parseFromString(text, 'image/svg+xml');
      const sound = file.documentElement instanceof SVGSVGElement && !file.querySelector('parsererror, script, img') &&
        !/var\(--|NaN|Infinity|undefined|(fill|stroke)=""|(width|height)="-/.test(text) && file.querySelector('text');
      if (!sound) probe.problems.push(`not sound: ${button.ariaLabel}`);
    }
    const slip = document.querySelector('main').textContent.match(/.{0,30}(NaN|Infinity|undefined|\[object).{0,30}/);
    if (slip) probe.problems.push(`not a figure: ${slip[0]}`);
    for (const node of probe.all('img, iframe, [src], [onerror], [href]:not([href^="#"], [href^="data:"])')) {
      probe.problems.push(`reaches out: ${new XMLSerializer().serializeToString(node)}`);
    }
    for (const entry of performance.getEntriesByType('resource')) probe.problems.push(`requested: ${entry.name}`);
  },

  afterLoad(script) {
    addEventListener('load', () => {
      const findings = {problems: probe.problems, sections: probe.all('section').map((section) => section.id),
        charts: probe.all('svg.chart').map((chart) => chart.ariaLabel)};
      try {
        probe.check();
        findings.value = script() ?? null;
      } catch (error) {
        probe.problems.push(String(error.stack));
      }
      const holder = Object.assign(document.createElement('script'), {type: 'application/json', id: 'findings'});
      holder.textContent = JSON.stringify(findings).replaceAll('<', '\\u003c');
      document.body.append(holder);
    });
  },
};
addEventListener('error', (event) => probe.problems.push(`${event.message} at line ${event.lineno}`), true);
addEventListener('securitypolicyviolation', (event) => probe.problems.push(`blocked: ${event.blockedURI}`));
