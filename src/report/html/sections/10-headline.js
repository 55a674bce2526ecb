// The headline figures, and what the search proved.
function proof({status, gap, objective, interrupted}) {
  const least = `least ${objective === 'edp' ? 'EDP' : objective.replaceAll('_', ' ')}`;
  if (result.chip) return ['Placement', 'Best found', interrupted ? 'interrupted' : `for the ${least}`];
  if (status === 'optimal') return ['Search', 'Optimal', `proven ${least}`];
  return ['Search', `Gap ${format.percent(gap)}`, interrupted ? 'interrupted' : `to the bound on the ${least}`];
}

if (result.cycles != null && result.energy_pj != null) {
  const {cycles, computes, energy_pj: energy, cycle_seconds: period, footprint: memory, request} = result;
  page.section('headline').append(stats([
    ['Cycles', format.count(cycles),
      period > 0 && `${format.si(cycles * period, 's')} at ${format.si(1 / period, 'Hz')}`],
    ['Energy', format.energy(energy), computes > 0 && `${format.energy(energy / computes)} a compute`],
    computes != null && [result.sparse ? 'Actual computes' : 'Computes', format.short(computes),
      isNetwork && format.counted(layers.length, 'layer')],
    result.utilization != null &&
      ['Utilization', format.percent(result.utilization), result.bottleneck && `bound by ${result.bottleneck}`],
    layers.length > 0 && ['Outer traffic',
      format.si(result.outer_bytes ?? sum(layers, (layer) => bytesAt(layer.levels[0])), 'B'), `at ${parts[0].name}`],
    result.area_um2 > 0 && ['Area', format.area(result.area_um2)],
    result.parameters != null && ['Parameters', format.short(result.parameters)],
    memory && ['Footprint', format.si(memory.weight_bytes + memory.cache_bytes + memory.live_bytes, 'B'),
      memory.cache_bytes > 0 && `${format.si(memory.cache_bytes, 'B')} of it KV cache`],
    request && ['First token', format.si(request.seconds_to_first_token, 's')],
    request && ['Tokens a second', format.number(request.tokens_per_second_per_user),
      `for each user; ${format.number(request.tokens_per_second)} in all`],
    request && ['Energy a request', format.si(request.joules_per_request, 'J')],
    result.complete === false && ['Totals', 'Incomplete', 'nodes without a cost are left out'],
    result.counting === 'timeloop' && ['Counting', "Timeloop's"],
    result.search && proof(result.search),
  ]));
}
