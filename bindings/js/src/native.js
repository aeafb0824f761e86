// Calls the C functions of the WebAssembly module, converting values by the schema.

import { enums, functions, structs } from './schema.js';

export class AdjutantError extends Error {
  constructor(code, message) {
    super(message);
    this.name = 'AdjutantError';
    this.code = code;
  }
}

const invalid = (message) => new AdjutantError('invalid_argument', message);
const [encoder, decoder] = [new TextEncoder(), new TextDecoder('utf-8', { ignoreBOM: true })];

let wasm, view, bytes;
/** The memory for one call's arguments. Its blocks are kept and reused. */
const scratch = { blocks: [], block: 0, used: 0 };
let isInCall = false;
/** Answers the question at one address by writing to another. The world sets it. */
export const hooks = { answer: null };

/** Where each recording goes, by its number: `{ write, close }`. */
export const sinks = new Map();

const imports = {
  answer: (user, question, answer) => hooks.answer(user, question, answer),
  // An exception must not unwind through the module.
  write_recording(sink, at, length) {
    try {
      sinks.get(sink).write(new Uint8Array(wasm.memory.buffer, at >>> 0, length >>> 0).slice());
      return true;
    } catch {
      return false;
    }
  },
  close_recording(sink) {
    sinks.get(sink).close?.();
    sinks.delete(sink);
  },
};

export async function instantiate(source) {
  const made = await WebAssembly.instantiate(source, { adjutant: imports });
  wasm = (made.instance ?? made).exports;
}

/** Growing the memory detaches its views. */
function refresh() {
  if (bytes?.buffer !== wasm.memory.buffer) {
    view = new DataView(wasm.memory.buffer);
    bytes = new Uint8Array(wasm.memory.buffer);
  }
}

/** Returns zeroed memory, which lasts until the call is over. */
function allocate(size) {
  size = Math.ceil(size / 8) * 8;
  for (; ; scratch.block++, scratch.used = 0) {
    if (scratch.block === scratch.blocks.length) {
      const room = Math.max(2 * size, 1 << 16);
      const start = room < 2 ** 31 ? wasm.adj_wasm_alloc(room) >>> 0 : 0;
      if (start === 0) throw invalid('there is no memory for arguments of this size');
      scratch.blocks.push({ start, room });
      refresh();
    }
    const { start, room } = scratch.blocks[scratch.block];
    if (scratch.used + size <= room) {
      const at = start + scratch.used;
      scratch.used += size;
      bytes.fill(0, at, at + size);
      return at;
    }
  }
}

function expect(value, type) {
  if (typeof value !== type) throw invalid(`${JSON.stringify(String(value))} is not a ${type}`);
  return value;
}

function whole(value, limit) {
  if (!Number.isInteger(value) || value < 0 || value > limit) throw invalid(`${value} is not a whole number from 0 to ${limit}`);
  return value;
}

function writeText(text) {
  if (expect(text, 'string').includes('\0')) throw invalid('a string holds a zero character');
  const at = allocate(3 * text.length + 1);
  encoder.encodeInto(text, bytes.subarray(at, at + 3 * text.length));
  return at;
}

function readText(at) {
  return bytes[at] === 0 ? '' : decoder.decode(bytes.subarray(at, bytes.indexOf(0, at)));
}

/** A type that is passed as a plain number. `lower` makes that number, and `lift` reads it. */
function scalar(size, accessor, lower, lift = (it) => it) {
  const [get, set] = [DataView.prototype[`get${accessor}`], DataView.prototype[`set${accessor}`]];
  return {
    size,
    align: size,
    lower,
    zero: accessor === 'BigUint64' ? 0n : 0,
    read: (at) => lift(get.call(view, at, true)),
    write(at, value) {
      const lowered = lower(value);
      set.call(view, at, lowered, true);
    },
  };
}

const wide = (it) => (typeof it === 'bigint' ? BigInt.asUintN(64, it) : BigInt(whole(it, Number.MAX_SAFE_INTEGER)));

const codecs = {
  Bool: scalar(1, 'Uint8', (it) => Number(expect(it, 'boolean')), Boolean),
  U32: scalar(4, 'Uint32', (it) => whole(it?.handle ?? it, 2 ** 32 - 1)),
  U64: scalar(8, 'BigUint64', wide),
  F64: scalar(8, 'Float64', (it) => expect(it, 'number')),
  Text: scalar(4, 'Uint32', writeText, readText),
  // Ids are read in every tick, and a BigInt would be slow.
  Id: { ...scalar(8, 'BigUint64', wide), read: (at) => view.getUint32(at, true) + view.getUint32(at + 4, true) * 2 ** 32 },
};

function enumCodec(name, variants) {
  const lower = (it) => {
    if (!variants.includes(it)) throw invalid(`"${it}" is no ${name}; use one of: ${variants.join(', ')}`);
    return variants.indexOf(it);
  };
  return scalar(4, 'Uint32', lower, (it) => variants[it]);
}

function structCodec(name, types) {
  let [size, align] = [0, 1];
  const fields = Object.entries(types).map(([key, type]) => {
    const codec = codecOf(type);
    const offset = Math.ceil(size / codec.align) * codec.align;
    [size, align] = [offset + codec.size, Math.max(align, codec.align)];
    return { key, codec, offset };
  });
  const byKey = new Map(fields.map((field) => [field.key, field]));
  return {
    size: Math.ceil(size / align) * align,
    align,
    read(at) {
      const object = {};
      for (const { key, codec, offset } of fields) object[key] = codec.read(at + offset);
      return object;
    },
    write(at, object) {
      for (const key of Object.keys(expect(object, 'object'))) {
        const field = byKey.get(key);
        if (!field) throw invalid(`${name} has no field "${key}"; use: ${[...byKey.keys()].join(', ')}`);
        if (object[key] != null) field.codec.write(at + field.offset, object[key]);
      }
    },
  };
}

function listCodec(type) {
  const item = type === 'Byte' ? { size: 1 } : codecOf(type);
  return {
    size: 8,
    align: 4,
    read(at) {
      const [start, count] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
      if (type === 'Byte') return bytes.slice(start, start + count);
      const items = [];
      for (let i = 0; i < count; i++) items.push(item.read(start + i * item.size));
      return items;
    },
    write(at, items) {
      if (!Array.isArray(items) && !ArrayBuffer.isView(items)) throw invalid(`${items} is not an array`);
      const start = allocate(items.length * item.size);
      if (type === 'Byte') bytes.set(items, start);
      else for (let i = 0; i < items.length; i++) item.write(start + i * item.size, items[i]);
      view.setUint32(at, start, true);
      view.setUint32(at + 4, items.length, true);
    },
  };
}

/** The keys of the values that are a name from the pack, with their kinds. */
const NAMED = { tag: 'tag', command: 'command', kind: 'kind', taskType: 'task_type' };

/** Gives the struct of a value the plain forms that `index.d.ts` lists. */
function valueCodec(struct) {
  const spell = (value) => {
    if (typeof value === 'number') return { kind: 'number', number: value };
    if (typeof value === 'boolean') return { kind: 'bool', number: Number(value) };
    if (typeof value === 'string') return { kind: 'text', text: value };
    if ('x' in expect(value, 'object')) return { kind: 'location', vector: value };
    if ('text' in value) return { kind: 'text', ...value };
    if ('direction' in value) return { kind: 'direction', vector: value.direction };
    if ('actor' in value) return { kind: 'actor', actor: value.actor };
    if ('actors' in value) return { kind: 'actors', actors: value.actors };
    const key = Object.keys(NAMED).find((it) => it in value);
    if (!key) throw invalid(`${JSON.stringify(value)} is no value`);
    return { kind: NAMED[key], text: value[key] };
  };
  const unspell = ({ kind, number, vector, actor, actors, text, key }) => {
    const name = Object.keys(NAMED).find((it) => NAMED[it] === kind);
    if (name) return { [name]: text };
    const forms = { number, bool: number !== 0, text: { text, key }, location: vector };
    return { ...forms, direction: { direction: vector }, actor: { actor }, actors: { actors } }[kind] ?? null;
  };
  return { ...struct, read: (at) => unspell(struct.read(at)), write: (at, value) => struct.write(at, spell(value)) };
}

/** Every pose holds two vectors, and a literal is made far more quickly than an object that is filled by key. */
function vectorCodec(struct) {
  const read = (at) => ({ x: view.getFloat64(at, true), y: view.getFloat64(at + 8, true), z: view.getFloat64(at + 16, true) });
  // An engine's own vectors have further fields, and often keep these behind getters.
  const write = (at, vector) => {
    const { x, y, z } = expect(vector, 'object');
    if (x == null && y == null) throw invalid('a vector needs x and y');
    struct.write(at, { x, y, z });
  };
  return { ...struct, read, write };
}

function codecOf(type) {
  if (Array.isArray(type)) return listCodec(type[0]);
  if (type in enums) return (codecs[type] ??= enumCodec(type, enums[type]));
  if (type === 'Vec3') return (codecs.Vec3 ??= vectorCodec(structCodec(type, structs.Vec3)));
  if (type === 'Value') return (codecs.Value ??= valueCodec(structCodec(type, structs.Value)));
  return (codecs[type] ??= structCodec(type, structs[type]));
}

export function read(type, at) {
  refresh();
  return codecOf(type).read(at);
}

export function write(type, at, value) {
  codecOf(type).write(at, value);
}

export const handlerPointer = () => wasm.adj_wasm_handler();

/** Returns a function that calls a C function. An argument that is left out is zero. */
export function bind(name, signature = functions[name]) {
  const parameters = signature.parameters.map(codecOf);
  const result = signature.result && codecOf(signature.result);
  const pass = (codec, value) => {
    if (codec.lower) return value == null ? codec.zero : codec.lower(value);
    const at = allocate(codec.size);
    if (value != null) codec.write(at, value);
    return at;
  };
  return (...values) => {
    if (!wasm) throw new AdjutantError('invalid_handle', 'await init() before this call');
    if (isInCall) throw new AdjutantError('busy', 'a question handler must not call Adjutant');
    // A getter of an argument may make a call of its own, so the scratch memory is a stack.
    const { block, used } = scratch;
    let code, passed;
    try {
      refresh();
      passed = parameters.map((codec, index) => pass(codec, values[index]));
      if (result) passed.push(allocate(result.size));
      isInCall = true;
      code = wasm[`adj_${name}`](...passed);
    } finally {
      isInCall = false;
      [scratch.block, scratch.used] = [block, used];
    }
    refresh();
    if (code !== 0) throw new AdjutantError(enums.Result[code], readText(wasm.adj_last_error() >>> 0));
    return result?.read(passed.at(-1));
  };
}
