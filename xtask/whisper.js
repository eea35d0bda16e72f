// Downloads OpenAI's Whisper and writes it in whisper.cpp's format: node whisper.js SIZE FILE

import { renameSync, writeFileSync } from "node:fs";

const [size = "small", path = `whisper-${size}.bin`] = process.argv.slice(2);
const MAGIC = 0x67676d6c;
const [FLOAT32, FLOAT16] = [0, 1];

/** From Hugging Face's names for the weights to whisper.cpp's, in order. */
const RENAMED = [
  ["model.", ""],
  ["layers", "blocks"],
  ["self_attn_layer_norm", "attn_ln"],
  ["encoder_attn_layer_norm", "cross_attn_ln"],
  ["final_layer_norm", "mlp_ln"],
  ["encoder.layer_norm", "encoder.ln_post"],
  ["decoder.layer_norm", "decoder.ln"],
  ["self_attn", "attn"],
  ["encoder_attn", "cross_attn"],
  ["q_proj", "query"],
  ["k_proj", "key"],
  ["v_proj", "value"],
  ["out_proj", "out"],
  ["fc1", "mlp.0"],
  ["fc2", "mlp.2"],
  ["embed_positions.weight", "positional_embedding"],
  ["embed_tokens", "token_embedding"],
];

/** @param {string} file */
async function download(file) {
  const url = `https://huggingface.co/openai/whisper-${size}/resolve/main/${file}`;
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** @param {string} file */
const downloadJson = async (file) => JSON.parse(String(await download(file)));

/** @param {number[]} numbers */
const integers = (...numbers) => Buffer.from(Int32Array.from(numbers).buffer);

/** The vocabulary spells each byte that is not printable as a character from U+0100 on. */
function tokens(/** @type {Record<string, number>} */ vocabulary) {
  const isPrintable = (/** @type {number} */ byte) =>
    (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const unprintable = [...Array(256).keys()].filter((byte) => !isPrintable(byte));
  const sorted = Object.entries(vocabulary).sort(([, one], [, other]) => one - other);
  const spelled = sorted.flatMap(([token]) => {
    const codes = [...token].map((letter) => letter.charCodeAt(0));
    return [integers(codes.length), Buffer.from(codes.map((n) => unprintable[n - 256] ?? n))];
  });
  return [integers(sorted.length), ...spelled];
}

/** Exact for these weights, which were trained at half precision. */
function halve(/** @type {number} */ value) {
  const [sign, magnitude] = [value < 0 ? 0x8000 : 0, Math.abs(value)];
  const exponent = Math.max(-14, Math.floor(Math.log2(magnitude)));
  return sign | (((exponent + 14) << 10) + Math.round(magnitude * 2 ** (10 - exponent)));
}

function tensors(/** @type {Buffer} */ file) {
  const start = 8 + Number(file.readBigUInt64LE());
  /** @type {Record<string, {shape?: number[], data_offsets: [number, number]}>} */
  const index = JSON.parse(String(file.subarray(8, start)));
  return Object.entries(index).flatMap(([original, { shape, data_offsets: offsets }]) => {
    if (!shape) return [];
    const name = RENAMED.reduce((name, [from = "", to = ""]) => name.replace(from, to), original);
    const bytes = new Uint8Array(file.subarray(start + offsets[0], start + offsets[1]));
    const isHalved = shape.length > 1 && !name.includes("positional");
    const data = isHalved ? Uint16Array.from(new Float32Array(bytes.buffer), halve) : bytes;
    const sides = /conv\d\.bias/.test(name) ? [1, ...shape] : shape.toReversed();
    const head = integers(sides.length, name.length, isHalved ? FLOAT16 : FLOAT32, ...sides);
    return [head, Buffer.from(name), Buffer.from(data.buffer)];
  });
}

console.error(`Downloading openai/whisper-${size}`);
const config = await downloadJson("config.json");
/** @type {number[][]} */
const filters = (await downloadJson("preprocessor_config.json")).mel_filters;
const dimensions = [
  ...["vocab_size", "max_source_positions", "d_model", "encoder_attention_heads", "encoder_layers"],
  ...["max_target_positions", "d_model", "decoder_attention_heads", "decoder_layers"],
  "num_mel_bins",
];
const parts = [
  integers(MAGIC, ...dimensions.map((name) => config[name]), FLOAT16),
  integers(filters.length, filters.flat().length / filters.length),
  Buffer.from(Float32Array.from(filters.flat()).buffer),
  ...tokens(await downloadJson("vocab.json")),
  ...tensors(await download("model.safetensors")),
];
writeFileSync(`${path}.part`, Buffer.concat(parts));
renameSync(`${path}.part`, path);
