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
    await backUp(options.data, options.folder);
    console.log(`Backed up to ${options.folder}`);
  } else if (options.command === "restore") {
    await restore(options.folder, options.data);
    console.log(`Restored into ${options.data}`);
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
