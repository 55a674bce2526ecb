// The headline figures, and what the search proved.
function proof({status, gap, objective, interrupted}) {
  const least = `least ${objectiveName(objective)}`;
  if (result.chip) return ['Placement', 'Best found', interrupted ? 'interrupted' : `for the ${least}`];
  if (status === 'optimal') return ['Search', 'Optimal', `proven ${least}`];
  return ['Search', `Gap ${format.percent(gap)}`, interrupted ? 'interrupted' : `to the bound on the ${least}`];
}

/** Tokens a second for a language model, and inferences a second for another network. */
function rates(seconds) {
  const {request, phases, settings, chip} = result;
  if (request) {
    return [['First token', format.ms(request.seconds_to_first_token)],
      ['Tokens a second', format.number(request.tokens_per_second_per_user),
        `for each user; ${format.number(request.tokens_per_second)} in all`]];
  }
  if (phases?.length) return phases.map((one) => ['Tokens a second', format.number(one.tokens_per_second), one.name]);
  const inferences = (settings?.batch ?? 1) * (chip?.inputs ?? 1);
  return [isNetwork && seconds > 0 && ['Inferences a second', format.number(inferences / seconds),
    inferences > 1 && `${format.count(inferences)} in the run`]];
}

if (result.cycles != null && result.energy_pj != null) {
  const {cycles, computes, energy_pj: energy, cycle_seconds: period, footprint: memory, request, settings} = result;
  const seconds = cycles * period;
  page.section('headline').append(stats([
    period > 0 ? ['Time', format.ms(seconds), `${format.counted(cycles, 'cycle')} at ${format.si(1 / period, 'Hz')}`]
      : ['Cycles', format.count(cycles)],
    ...rates(seconds),
    ['Energy', format.energy(energy), computes > 0 && `${format.number(energy / computes)} pJ per MAC`],
    seconds > 0 && ['Power', format.watts((energy * 1e-12) / seconds)],
    computes > 0 && energy > 0 &&
      ['Efficiency', `${format.number((2 * computes) / energy)} TOPS/W`, 'at 2 operations a MAC'],
    computes != null && [result.sparse ? 'Actual MACs' : 'MACs', format.short(computes),
      isNetwork && format.counted(layers.length, 'layer')],
    result.utilization != null &&
      ['Utilization', format.percent(result.utilization), result.bottleneck && `bound by ${result.bottleneck}`],
    layers.length > 0 &&
      [outerTraffic, format.bytes(result.outer_bytes ?? sum(layers, (layer) => bytesAt(layer.levels[0])))],
    result.area_um2 > 0 && ['Area', format.area(result.area_um2)],
    result.parameters != null && ['Parameters', format.short(result.parameters)],
    memory && ['Footprint', format.bytes(memory.weight_bytes + memory.cache_bytes + memory.live_bytes),
      `${format.bytes(memory.weight_bytes)} of it weights`],
    memory?.cache_bytes > 0 && ['KV cache', format.bytes(memory.cache_bytes),
      settings?.kv_precision ?? settings?.precision],
    request && ['Energy a request', format.si(request.joules_per_request, 'J')],
    result.complete === false && ['Totals', 'Incomplete', 'nodes without a cost are left out'],
    result.counting === 'timeloop' && ['Counting', "Timeloop's"],
    result.search && proof(result.search),
  ]));
}
