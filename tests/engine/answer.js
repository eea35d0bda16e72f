// Runs in each JavaScript host: a list of requests in, and the list of answers out, both as text.

import { call, CauceError, init, parse, stringify } from "cauce";

export { init };

export function answerAll(requests) {
  const answers = parse(requests).map(({ operation, input }) => {
    try {
      return { ok: call(operation, input) };
    } catch (error) {
      if (!(error instanceof CauceError)) throw error;
      return { error: error.message };
    }
  });
  return stringify(answers);
}
