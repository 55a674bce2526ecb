// Profiled GPU kernels: the hierarchical roofline, which arrives drawn, and their figures.
function adoptChart(text) {
  const drawn = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
  const figure = new Figure(+drawn.getAttribute('width'));
  figure.node.append(...drawn.children);
  for (const title of figure.node.querySelectorAll('title')) {
    figure.mark(title.parentNode, title.textContent.split('\n'));
    title.remove();
  }
  Object.assign(figure.node.style, {maxWidth: '860px', margin: '0 auto', display: 'block'});
  return figure.finish(+drawn.getAttribute('height'));
}

function kernelTable(kernels) {
  const ratio = (a, b) => (a != null && b ? a / b : null);
  const inUnit = (name, unit, value) => ({name, value, write: (figure) => format.si(figure, unit)});
  return table([
    {name: '#', value: (_, index) => index + 1, write: format.count},
    {name: 'Kernel', value: (kernel) => kernel.label},
    {name: 'Launches', value: (kernel) => kernel.launches, write: format.count},
    {...inUnit('Time', 's', (kernel) => kernel.seconds), meter: true},
    inUnit('FLOP/s', '', (kernel) => ratio(kernel.flops, kernel.seconds)),
    {name: 'On tensor cores', value: (kernel) => ratio(kernel.flops_by_unit.tensor, kernel.flops),
      write: format.percent},
    ...['l1', 'l2', 'dram'].map((level) =>
      ({name: `FLOP/B ${level.toUpperCase()}`, value: (kernel) => kernel.intensity[level], write: format.number})),
    {name: 'Bottleneck', value: (kernel) => kernel.bottleneck?.toUpperCase()},
    {name: 'Share', value: (kernel) => kernel.share, write: format.percent},
  ], kernels);
}

if (result.roofline_svg) {
  const {kernels, kernel_count: count, assumptions} = result;
  page.section('roofline', 'Roofline').append(chartCard(
    {title: 'Hierarchical roofline', size: 'full', note: assumptions.join(' ') || null},
    () => adoptChart(result.roofline_svg)));
  const note = [count > kernels.length && `These are the longest of ${format.count(count)}.`,
    kernels.some((kernel) => !kernel.flops_complete) && 'Some FLOPs were not counted, so rates are lower bounds.',
    'An empty cell was not measured.'].filter(Boolean).join(' ');
  page.section('kernels', 'Kernels').append(card({note}, kernelTable(kernels)));
}
