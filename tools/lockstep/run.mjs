// Runs the WebAssembly build, and prints what it puts.
import { readFileSync } from "node:fs";

const bytes = [];
const host = { put: (byte) => bytes.push(byte) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
process.stdout.write(Buffer.from(bytes));
