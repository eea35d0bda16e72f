// A test call through the browser's microphone and speakers.

const RATE = 8000;
const FULL_SCALE = 32768;

/**
 * @typedef {object} CallOptions
 * @property {string} host The voice host's address.
 * @property {string} ticket One from the server, or the host's own key.
 * @property {string} [agent] Needed with the host's key.
 * @property {Record<string, unknown>} [variables]
 * @property {(entry: Record<string, any>) => void} [onEntry] Each entry of the record.
 * @property {(error?: string) => void} [onEnd]
 */

/**
 * Rejects if the microphone is refused. Any later trouble goes to `onEnd`.
 * @param {CallOptions} options
 */
export async function call({ host, ticket, agent, variables, onEntry, onEnd }) {
  const audio = { echoCancellation: true, noiseSuppression: true, channelCount: 1 };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const context = new AudioContext({ sampleRate: RATE });
  await context.audioWorklet.addModule(new URL("./capture.js", import.meta.url));
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  context.createMediaStreamSource(stream).connect(capture);

  const socket = new WebSocket(`${host.replace(/^http/, "ws").replace(/\/$/, "")}/browser`);
  socket.binaryType = "arraybuffer";
  /** @param {string | ArrayBuffer} message */
  const send = (message) => socket.readyState === WebSocket.OPEN && socket.send(message);
  const speaker = new Speaker(context);
  /** @type {string | undefined} */
  let error = `cannot reach ${host}`;

  socket.onopen = () => {
    error = undefined;
    send(JSON.stringify({ ticket, agent, variables }));
    capture.port.onmessage = ({ data }) => send(data);
  };
  socket.onmessage = ({ data }) => {
    if (typeof data !== "string") return speaker.play(new Int16Array(data));
    const message = JSON.parse(data);
    if ("mark" in message) speaker.afterwards(() => send(data));
    if (message.clear) speaker.clear();
    if (message.entry) onEntry?.(message.entry);
    error = message.error ?? error;
  };
  socket.onclose = () => {
    for (const track of stream.getTracks()) track.stop();
    context.close();
    onEnd?.(error);
  };
  return {
    /** @param {string} digit */
    press: (digit) => void send(JSON.stringify({ digit })),
    hangUp: () => socket.close(),
  };
}

class Speaker {
  #context;
  /** @type {Set<AudioBufferSourceNode>} */
  #queued = new Set();
  #freeAt = 0;

  /** @param {AudioContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {Int16Array} samples */
  play(samples) {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
    buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / FULL_SCALE));
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.addEventListener("ended", () => this.#queued.delete(source));
    const start = Math.max(this.#freeAt, this.#context.currentTime);
    source.start(start);
    this.#freeAt = start + buffer.duration;
    this.#queued.add(source);
  }

  /** @param {() => void} then Called once everything queued so far has played. */
  afterwards(then) {
    const last = [...this.#queued].at(-1);
    if (last) last.addEventListener("ended", then);
    else then();
  }

  clear() {
    for (const source of this.#queued) source.stop();
    this.#queued.clear();
    this.#freeAt = 0;
  }
}
