// `node play.js FOLDER` makes the calls of a plan through the JavaScript API, and prints the trace.
// With `--time` it reads what a game would after each tick, and prints the seconds that all took. With `--record FILE` it records.

import { readFileSync } from 'node:fs';

import { Pack, World } from '../src/index.js';

const [folder, option, recording] = process.argv.slice(2);
const isTimed = option === '--time';
const words = readFileSync(`${folder}/plan`, 'utf8').split('\0').slice(0, -1).values();

const word = () => words.next().value;
const number = () => Number(word());
const choice = (...all) => all[number()];
const flag = () => choice(false, true);
const way = () => choice('issue', 'append', 'insert_front');
const list = (item) => Array.from({ length: number() }, item);
const vector = () => ({ x: number(), y: number(), z: number() });
const amount = () => ({ name: word(), amount: number() });

function value() {
  const [kind, plain, place, actor, actors, text, key] = [number(), number(), vector(), number(), list(number), word(), word()];
  const named = [{ tag: text }, { command: text }, { kind: text }, { taskType: text }];
  return [null, plain, plain !== 0, { text, key }, place, { direction: place }, { actor }, { actors }, ...named][kind];
}

const order = () => ({
  recipients: list(number),
  command: word(),
  target: value(),
  way: way(),
  onlyBest: flag(),
  issuer: number(),
  arguments: list(() => ({ name: word(), value: value() })),
});

const newActor = () => ({
  kind: word(),
  position: vector(),
  name: word(),
  group: choice('none', 'squad', 'team'),
  isOffMap: flag(),
  facing: vector(),
  route: word(),
  tags: list(word),
  attributes: list(amount),
  preferences: list(amount),
  weight: number(),
});

const world = new World(await Pack.load(`${folder}/pack`), {
  map: word(),
  seed: BigInt(word()),
  supply: choice('as_in_pack', 'at_pickup', 'per_source'),
  hauling: choice('as_in_pack', 'when_marked', 'always'),
});

if (recording) world.record(recording);

const lines = [];
const calls = {
  add_actor: () => world.addActor(newActor()),
  join: () => world.join(number(), number()),
  set_leader: () => world.setLeader(number(), number()),
  set_stack: () => world.setStack(number(), number(), number()),
  give_all: () => world.giveAll(list(order)),
  give_smart: () => world.giveSmart(list(number), value(), way()),
  set_autocast: () => world.setAutocast(number(), word(), flag()),
  cancel: () => world.cancel(number()),
  clear_queue: () => world.clearQueue(number()),
  remove_queued: () => world.removeQueued(number(), number()),
  move_queued: () => world.moveQueued(number(), number(), number()),
  add_tag: () => world.addTag(number(), word()),
  add_timed_tag: () => world.addTimedTag(number(), word(), number()),
  remove_tag: () => world.removeTag(number(), word()),
  set_attribute: () => world.setAttribute(number(), word(), number()),
  send_event: () => world.sendEvent(number(), { tag: word(), magnitude: number(), place: value() }),
  remove_actor: () => world.removeActor(number()),
  post_task: () => world.postTask(word(), number()),
  designate: () => world.designate(word(), vector(), vector()),
  place: () => world.place(word(), vector(), vector()),
  withdraw: () => world.withdraw(number()),
  set_object_weight: () => world.setObjectWeight(number(), number()),
  set_alert: () => world.setAlert(number(), flag()),
  set_forbidden: () => world.setForbidden(number(), flag()),
  set_preference: () => world.setPreference(number(), word(), number()),
  order_task: () => world.orderTask(number(), word(), number(), way()),
  set_wall: () => world.setWall(vector(), flag()),
  tick() {
    world.tick();
    const events = world.getEvents();
    if (isTimed) return world.getPoses();
    events.forEach(({ kind }, index) => {
      // `adjutant run` prints these only on request.
      if (!['state_entered', 'state_exited', 'sent'].includes(kind)) lines.push(world.getTraceLine(index));
    });
  },
};

const started = process.cpuUsage();
for (let call = word(); call !== undefined; call = word()) calls[call]();
const { user, system } = process.cpuUsage(started);
if (isTimed) lines.push((user + system) / 1e6);
lines.push(JSON.stringify({ tick: world.now() - 1, event: 'end', hash: world.stateHash().toString(16).padStart(16, '0') }));
console.log(lines.join('\n'));
