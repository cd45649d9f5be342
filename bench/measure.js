// Taking and printing measurements.

// Each round times everything once, so that a busy moment of the machine falls on no one column.
const ROUNDS = 5;

export const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];

export async function milliseconds(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** A measure: the median time of `count` runs of what times itself, as a prepared request does. */
export const sent = (count, send) => async () => {
  const times = [];
  while (times.length < count) times.push((await send()).time);
  return median(times);
};

/** A measure: the median time of `count` runs of an action. */
export const repeated = (count, action) => sent(count, async () => ({ time: await milliseconds(action) }));

/** The median of each measure over the rounds. */
export async function measure(measures, rounds = ROUNDS) {
  const times = measures.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, take] of measures.entries()) times[index].push(await take());
  }
  return times.map(median);
}

export function printTable(title, heading, rows) {
  console.log(`\n${title}\n`);
  for (const row of [heading, heading.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
}

export const ms = (time) => `${time.toFixed(1)} ms`;
export const ratio = (time, base) => (time / base).toFixed(2);
