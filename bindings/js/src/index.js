// Packs and worlds. `index.d.ts` documents them.

import { AdjutantError, bind, handlerPointer, hooks, instantiate, read, sinks, write } from './native.js';
import { functions, methods } from './schema.js';

export { AdjutantError };

const MANIFEST = 'pack.ron';
const native = Object.fromEntries(Object.keys(functions).map((name) => [name, bind(name)]));
native.wasm_record = bind('wasm_record', { parameters: ['U32', 'U32'] });
const unfreed = new FinalizationRegistry(({ free, handle }) => free(handle));
const isNode = typeof process === 'object' && Boolean(process.versions?.node);
const RECORDING_START = 'Adjutant recording';
/** Node's `fs`, once `init` has run. */
let files;
let ready, lastSink = 0;

/** In Node, anything but a web address is a file. */
async function fetchBytes(address) {
  if (isNode && !/^https?:/.test(address)) return files.promises.readFile(address);
  const response = await fetch(address);
  if (!response.ok) throw new AdjutantError('invalid_data', `cannot fetch ${address}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export function init(source = new URL('../adjutant.wasm', import.meta.url)) {
  const load = async () => {
    // A bundler must not look for this module.
    const name = 'node:fs';
    if (isNode) files = await import(/* @vite-ignore */ /* webpackIgnore: true */ name);
    return instantiate(typeof source === 'string' || source instanceof URL ? await fetchBytes(source) : source);
  };
  return (ready ??= load().catch((error) => {
    ready = undefined;
    throw error;
  }));
}

function fileSink(path) {
  if (!isNode) throw new AdjutantError('io', 'a page has no files; use recordLast or recordTo');
  let file;
  try {
    file = files.openSync(path, 'a+');
    const start = Buffer.alloc(RECORDING_START.length);
    if (files.readSync(file, start, { position: 0 }) > 0 && String(start) !== RECORDING_START) {
      throw new Error('it exists and is not a recording; choose another name');
    }
    files.truncateSync(path);
  } catch (error) {
    if (file !== undefined) files.closeSync(file);
    throw new AdjutantError('io', `cannot record to ${path}: ${error.message}`);
  }
  return { write: (bytes) => files.appendFileSync(file, bytes), close: () => files.close(file, () => {}) };
}

class Owner {
  #free;

  constructor(handle, free) {
    this.handle = handle;
    this.#free = free;
    unfreed.register(this, { free, handle }, this);
  }

  free() {
    if (this.handle !== 0) this.#free(this.handle);
    unfreed.unregister(this);
    this.handle = 0;
  }
}

export class Pack extends Owner {
  constructor(files) {
    const asBytes = (it) => (typeof it === 'string' ? new TextEncoder().encode(it) : it);
    super(native.pack_from_files(Object.entries(files).map(([path, it]) => ({ path, bytes: asBytes(it) }))), native.pack_free);
    this.info = native.pack_info(this.handle);
  }

  static async load(folder) {
    await init();
    const isAddress = !isNode || folder instanceof URL || /^https?:/.test(folder);
    const readFile = (path) => {
      if (typeof folder === 'function') return folder(path);
      const joined = `${String(folder).replace(/\/$/, '')}/${isAddress ? path.split('/').map(encodeURIComponent).join('/') : path}`;
      return fetchBytes(folder instanceof URL ? new URL(joined) : joined);
    };
    const manifest = await readFile(MANIFEST);
    const others = await Promise.all(native.pack_paths(manifest).map(async (path) => [path, await readFile(path)]));
    return new Pack({ [MANIFEST]: manifest, ...Object.fromEntries(others) });
  }
}

/** The world whose call is running. */
let asker;

export class World extends Owner {
  /** The first file of a recording, and the number of the part that is being written. */
  #file;
  #handler;
  #thrown;

  constructor(pack, options, saved) {
    super(saved === undefined ? native.world_new(pack, options) : native.world_restore(pack, saved), native.world_free);
  }

  static restore(pack, saved) {
    return new World(pack, undefined, saved ?? '');
  }

  setQuestionHandler(kinds, handler) {
    native.set_question_handler(this.handle, kinds, handler ? handlerPointer() : 0);
    this.#handler = handler;
  }

  record(path) {
    this.#recordTo(fileSink(path));
    this.#file = { path: files.realpathSync(path), part: 1 };
  }

  takeOverRecording(replaced) {
    this.#call('take_over_recording', [replaced]);
    const file = replaced.#file;
    if (!file) return;
    const { path } = file;
    this.#recordTo(fileSink(`${path.replace(/\.[^./\\]*$/, '')}-${file.part + 1}.adjrec`));
    [this.#file, replaced.#file] = [{ path, part: file.part + 1 }, undefined];
  }

  stopRecording() {
    this.#file = undefined;
    this.#call('stop_recording', []);
  }

  recordTo(write) {
    this.#recordTo({ write });
  }

  #recordTo(sink) {
    this.#file = undefined;
    sinks.set(++lastSink, sink);
    native.wasm_record(this.handle, lastSink);
  }

  #call(name, values) {
    const outer = asker;
    let result;
    try {
      asker = this;
      result = native[name](this.handle, ...values);
    } finally {
      asker = outer;
    }
    const thrown = this.#thrown;
    this.#thrown = undefined;
    if (thrown) throw thrown.error;
    return result;
  }

  static {
    for (const [method, name] of Object.entries(methods)) {
      this.prototype[method] ??= function (...values) {
        return this.#call(name, values);
      };
    }
    // An exception must not unwind through the module, which would leave its world half changed.
    hooks.answer = (_, question, answer) => {
      try {
        const reply = asker.#handler(read('Question', question >>> 0));
        const word = typeof reply === 'boolean' ? (reply ? 'yes' : 'no') : reply;
        write('Answer', answer >>> 0, typeof word === 'string' ? { reply: word } : (word ?? {}));
      } catch (error) {
        asker.#thrown ??= { error };
      }
    };
  }
}
