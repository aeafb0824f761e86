import type { Actor, Answer, PackInfo, Question, QuestionKind, Reply, Result, WorldMethods, WorldOptions } from './types.js';

export type * from './types.js';

/** A place or a direction, in tiles. `x` is to the right on the editor's map, `y` is down, and `z` is the height. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** An argument, an output or a target. A text that you get always has the form with a key. */
export type Value =
  | null
  | number
  | boolean
  | string
  | { text: string; key?: string }
  | Input<Vec3>
  | { direction: Input<Vec3> }
  | { actor: Actor }
  | { actors: readonly Actor[] }
  | { tag: string }
  | { command: string }
  | { kind: string }
  | { taskType: string };

/** What you pass in: every field can be left out, and is then zero or empty. */
export type Input<T> = [T] extends [Vec3]
  ? { x: number; y: number; z?: number }
  : [T] extends [bigint]
    ? bigint | number
    : [T] extends [(infer Item)[]]
      ? readonly Input<Item>[]
      : [T] extends [object]
        ? { [Key in keyof T]?: Input<T[Key]> }
        : T;

/** A call has failed, and has changed nothing. */
export class AdjutantError extends Error {
  readonly code: Exclude<Result, 'ok'>;
}

/** Loads the WebAssembly module, by default from beside the package. `Pack.load` does so by itself. */
export function init(source?: string | URL | BufferSource | WebAssembly.Module): Promise<void>;

/** The assets that the editor exports. Any number of worlds can share one. */
export class Pack {
  /** Loads a pack from its files, by their paths from its folder. Await `init` first. */
  constructor(files: Record<string, Uint8Array | string>);
  /** Loads the pack at an address, in a folder, or through a function that reads each file. */
  static load(folder: string | URL | ((path: string) => Uint8Array | Promise<Uint8Array>)): Promise<Pack>;
  /** What the pack holds. */
  readonly info: PackInfo;
  /** Frees the pack now, and not when it is collected. The worlds that use it go on. */
  free(): void;
}

export interface World extends WorldMethods {}

/** Actors on a map, with their orders and their task board. */
export class World {
  /** Creates a world with no actors. */
  constructor(pack: Pack, options: Input<WorldOptions>);
  /** Restores what `save` returned. With a patched pack, it goes on as after a reload. */
  static restore(pack: Pack, saved: string): World;
  /**
   * Has the world ask the game these kinds of question. Most games need none. The handler must not call
   * Adjutant. If it throws, Adjutant answers for itself, and the call that asked throws when it is done.
   */
  setQuestionHandler(kinds: readonly QuestionKind[], handler: ((question: Question) => boolean | Reply | Input<Answer> | undefined) | null): void;
  /** Records as `record` does, to a function that gets each new piece of the file. It must not call Adjutant. */
  recordTo(write: (bytes: Uint8Array) => void): void;
  /** Frees the world now, and not when it is collected. */
  free(): void;
}
