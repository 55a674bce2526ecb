// What a page is of, in words: the workload, the design and the settings of the run.
function aboutRun() {
  const {design, batch, context, generate, precision, weight_precision: weights, weight_bits: bits,
    kv_precision: cache, defines} = result.settings ?? {};
  const compared = result.baseline == null ? null : result.designs;
  const workloads = compared?.[0].workloads.map(({name}) => name) ?? result.workloads;
  // A compared design or workload may have commas in its name.
  const between = compared ? '; ' : ', ';
  const workload = workloads?.join(between) || result.name || result.problem?.name || document.title;
  const devices = compared?.map(({name}) => name) ?? distinct(result.gpu_runs?.map(({device}) => device) ?? []);
  const hardware = devices.join(between) || design || result.device;
  const weightFormat = [weights, bits != null && `${+bits.toFixed(3)} bits each`].filter(Boolean).join(', ');
  return [
    hardware ? `${workload} on ${hardware}` : workload,
    batch != null && `batch ${format.count(batch)}`,
    context != null && `context ${format.count(context)}`,
    generate != null && `${format.counted(generate, 'token')} generated`,
    precision && `precision ${precision}`,
    weightFormat && `weights ${weightFormat}`,
    cache && `KV cache ${cache}`,
    ...Object.entries(defines ?? {}).map((pair) => pair.join('=')),
  ].filter(Boolean).join(' · ');
}

/** A search's objective as it stands in a sentence. */
const objectiveName = (objective) => (objective === 'edp' ? 'EDP' : objective.replaceAll('_', ' '));
