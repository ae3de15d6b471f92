/** Prints a share, and fails the run if it is out of bounds. */
export function report(title, rows, isCounted, { least = 0, most = 1 } = {}) {
  const share = rows.filter(isCounted).length / rows.length;
  const met = share >= least && share <= most;
  if (!met) process.exitCode = 1;
  const figure = `${rows.filter(isCounted).length} of ${rows.length} (${(100 * share).toFixed(1)}%)`;
  console.log(`${title}: ${figure}${met ? "" : " MISSED"}`);
}
