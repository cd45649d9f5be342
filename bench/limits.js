// What a server with two workers does with input past its limits: ./run bench limits [--each]
// Everything is sent together, beside 1,000 idle connections and 800 that stall in 30 KB of headers. With
// --each, every input is first sent alone.
import {
  dripOrdeals,
  endure,
  nearLimitOrdeals,
  overLimitOrdeals,
  POST,
  requestOrdeals,
  slowOrdeals,
  startCappedServer,
  watchMemory,
} from "../tests/e2e/support/ordeals.js";
import { openSocket } from "../tests/e2e/support/wire.js";
import { milliseconds, ms, printTable } from "./measure.js";

const overLimit = [...requestOrdeals(), ...overLimitOrdeals(), ...dripOrdeals()];
const nearLimit = [...nearLimitOrdeals({ allDoors: true }), ...slowOrdeals()];

async function rowFor(server, ordeal) {
  let answer;
  const time = await milliseconds(async () => {
    answer = await endure(server, ordeal);
  });
  const isRight = answer.status === ordeal.status && ordeal.says.test(answer.text);
  if (!isRight) process.exitCode = 1;
  const said = isRight ? answer.text.match(ordeal.says)[0] : `WRONG: ${answer.text.slice(0, 200)}`;
  return [ordeal.name, answer.status, said, ms(time), answer.retries];
}

async function report(title, run) {
  const server = await startCappedServer();
  const memory = watchMemory(server);
  for (let count = 0; count < 1800; count++) {
    const socket = (await openSocket(server)).on("error", () => {}).resume();
    if (count >= 1000) socket.write(`${POST}A: ${"x".repeat(30_000)}`);
  }
  printTable(title, ["Input", "Status", "Says", "Time", "503s first"], await run(server));
  console.log(`\nPeak memory of the server and its children: ${memory.stop().toFixed(0)} MiB`);
  await server.stop();
}

if (process.argv.includes("--each")) {
  await report("Each alone", async (server) => {
    const rows = [];
    for (const ordeal of [...overLimit, ...nearLimit]) rows.push(await rowFor(server, ordeal));
    return rows;
  });
}
const together = (ordeals) => (server) => Promise.all(ordeals.map((ordeal) => rowFor(server, ordeal)));
await report("Over the limits, together", together(overLimit));
await report("Over and just within the limits, together", together([...overLimit, ...nearLimit]));
