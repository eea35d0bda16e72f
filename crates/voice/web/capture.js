// An audio worklet: hands the microphone's sound to the page as 16-bit samples.

const { AudioWorkletProcessor, registerProcessor } =
  /** @type {{AudioWorkletProcessor: new () => {port: MessagePort}, registerProcessor: Function}} */ (
    /** @type {unknown} */ (globalThis)
  );

class Capture extends AudioWorkletProcessor {
  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    const sound = inputs[0]?.[0] ?? [];
    const { buffer } = Int16Array.from(sound, (level) => Math.max(-1, Math.min(1, level)) * 32767);
    this.port.postMessage(buffer, [buffer]);
    return true;
  }
}

registerProcessor("capture", Capture);
