// The changes to the design that were tried, best first.
if (result.advice?.length) {
  const objective = objectiveName(result.search?.objective ?? 'objective');
  const note = 'Each change is tried alone. One that is not decided makes less difference than the searches\' gaps.';
  page.section('advice', 'What to change').append(card({note}, table([
    {name: '#', value: (_, index) => index + 1, write: String},
    {name: 'Change', value: (one) => one.change},
    {name: `Gain in ${objective}`, value: (one) => one.gain, write: format.signed, meter: true},
    {name: 'Area', value: (one) => one.more_area, write: format.signed},
    {name: 'Time', value: (one) => one.seconds, write: format.ms},
    {name: 'Energy', value: (one) => one.energy_pj, write: format.energy},
    {name: 'Decided', value: (one) => (one.decided ? 'yes' : 'no')},
  ], result.advice)));
}
