// Every feature through every interface. Usage: ./run bench [FILE...]
import { cpus } from "node:os";

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}.`);
await import("./scans.js");
await import("./calls.js");
await import("./protocol.js");
