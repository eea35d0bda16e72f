#!/usr/bin/env node
// `cauce-server`: the Worker on plain workerd, with its data in a folder.

import { backUp, restore } from "./backup.js";
import { readOptions, USAGE, UsageError } from "./options.js";
import { serve } from "./serve.js";

try {
  const options = readOptions(process.argv.slice(2));
  if (options.command === "help") {
    console.log(USAGE);
  } else if (options.command === "backup") {
    await backUp(options.remote, options.file);
    console.log(`Backed up to ${options.file}`);
    console.log("Keep the server's CAUCE_SECRET_KEY, or the keys.json in its data folder, too.");
    console.log("Nothing can be restored without it.");
  } else if (options.command === "restore") {
    await restore(options.remote, options.file);
    console.log(`Restored into ${options.remote.url}`);
  } else {
    const server = await serve(options);
    if (server.newKey) console.log(`API key, shown only this once: ${server.newKey}`);
    console.log(`Cauce is listening on ${server.url}`);
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, server.stop);
    await server.stopped;
    process.exit();
  }
} catch (error) {
  console.error(`cauce-server: ${error instanceof Error ? error.message : error}`);
  process.exit(error instanceof UsageError ? 2 : 1);
}
