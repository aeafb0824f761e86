// Tests the calls that no scenario makes. Most of what they reach is the C library, which all bindings share.

import assert from 'node:assert/strict';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { test } from 'node:test';

import { Pack, World } from '../src/index.js';

const folder = (path) => new URL(`../../../${path}`, import.meta.url);
const [cats, starter, colony, skirmish] = await Promise.all(
  ['tests/bevy/pack', 'assets/starter', 'assets/colony', 'assets/skirmish'].map((path) => Pack.load(folder(path))),
);

/** Ticks, and returns what `read` gave after each tick. */
const play = (world, ticks, read = () => []) => Array.from({ length: ticks }, () => (world.tick(), read())).flat();
const actions = (world) => world.getActions().map((it) => `${it.name} ${it.change}`);
const argumentsOf = (notice) => Object.fromEntries(notice.arguments.map((it) => [it.name, it.value]));

test('a pack tells what it holds, and a damaged one is refused', async () => {
  const move = starter.info.commands.find((it) => it.id === 'move');
  assert.deepEqual([move.target, move.icons[0], starter.info.maps], ['location', 'icons/move.normal.png', ['field']]);
  assert.ok(starter.info.tags.includes('Status.Alive'));
  assert.deepEqual(cats.info.actions, ['hunt', 'is_night']);
  const cut = async (path) => (await readFile(folder(`assets/starter/${path}`))).subarray(0, path === 'actors/soldier.ron' ? 9 : undefined);
  await assert.rejects(Pack.load(cut), { code: 'invalid_data', message: /actors\/soldier.ron/ });
});

test('a mistake is an error that names its fix', () => {
  const world = new World(starter, { map: 'field' });
  assert.throws(() => world.addActor({ kind: 'soldier', postion: { x: 1, y: 1 } }), /no field "postion"; use: kind, position/);
  assert.throws(() => world.addActor({ kind: 'soldeir' }), { code: 'unknown_name', message: /"soldier"/ });
  assert.throws(() => world.give({ recipients: 1, command: 'move' }), /not an array/);
  assert.throws(() => world.giveSmart([1], { x: 1, y: 1 }, 'later'), /use one of: issue, append/);
  assert.throws(() => world.cancel('1'), { code: 'invalid_argument' });
  world.free();
  assert.throws(() => world.tick(), { code: 'invalid_handle' });
});

test('a game that moves its own units gets each move, on ground with no edges', () => {
  const world = new World(cats, { movement: 'game' });
  const [cat, mouse] = [0, -900].map((x) => world.addActor({ kind: 'cat', position: { x, y: 0 } }));
  world.give({ recipients: [cat], command: 'prowl', target: { actor: mouse } });
  world.setCondition('is_night', true, cat);
  world.give({ recipients: [cat], command: 'prowl', target: { actor: mouse } });
  const started = play(world, 30, () =>
    world.getActions().filter((it) => it.change === 'started' && (world.finishAction(it.id, true), true)),
  );
  assert.deepEqual(started.map((it) => it.name), ['flee', 'dash', 'wander', 'follow']);
  assert.deepEqual(argumentsOf(started[1]), { direction: { direction: { x: -1, y: 0, z: 0 } }, distance: 2, speed: 4 });
  world.setPoses([{ actor: mouse, position: { x: -5, y: 7, z: 1 }, facing: { x: 0, y: 3 } }]);
  assert.deepEqual(world.getPoses(), [
    { actor: cat, position: { x: 0, y: 0, z: 0 }, facing: { x: -1, y: 0, z: 0 } },
    { actor: mouse, position: { x: -5, y: 7, z: 1 }, facing: { x: 0, y: 1, z: 0 } },
  ]);
});

test('an action of the game is stopped once, and a result that comes late is ignored', () => {
  const world = new World(cats, { width: 9, height: 9 });
  const cat = world.addActor({ kind: 'cat' });
  world.implement('use_ability');
  world.give({ recipients: [cat], command: 'yowl', target: { x: 2, y: 1 } });
  const [cast] = play(world, 3, () => world.getActions());
  assert.deepEqual(argumentsOf(cast), { ability: { tag: 'Yowl' }, target: { x: 2, y: 1, z: 0 } });
  world.cancel(cat);
  world.finishAction(cast.id, true);
  assert.deepEqual(play(world, 3, () => actions(world)), ['use_ability cancelled']);
  world.implementCommand('stop');
  world.addActor({ kind: 'cat' });
  assert.equal(play(world, 1, () => world.getActions())[0].isCommand, true);
});

test('the handler answers, and its exception comes out of the call', () => {
  const world = new World(cats, { width: 9, height: 9 });
  const cat = world.addActor({ kind: 'cat' });
  const yowl = { recipients: [cat], command: 'yowl', target: { x: 2, y: 1 } };
  world.implement('use_ability');
  world.setQuestionHandler(['can_use', 'path_length'], (it) => (it.kind === 'can_use' ? it.name !== 'Yowl' : { reply: 'yes', length: 42 }));
  assert.deepEqual([world.getAvailability(yowl).why.text, world.getPathLength({ x: 0, y: 0 }, { x: 1, y: 0 })], ['Hoarse', 42]);
  world.setQuestionHandler(['valid_target'], (it) => it.target.x > 5);
  assert.equal(world.getAvailability(yowl).reason, 'invalid_target');
  world.setQuestionHandler(['valid_target'], () => world.tick());
  assert.throws(() => world.getAvailability(yowl), { code: 'busy' });
  assert.equal(world.now(), 0);
});

test('a card has its pages, prices and states, and a queue its progress', () => {
  const world = new World(cats, { width: 9, height: 9 });
  const den = world.addActor({ kind: 'den', position: { x: 3, y: 3 } });
  for (const command of ['hush', 'breed', 'breed']) world.give({ recipients: [den], command });
  world.giveSmart([den], { x: 7, y: 7 });
  play(world, 5);
  const { buttons: [breed, hush, dig], submenus } = world.getCard([den]);
  assert.deepEqual([breed.description, breed.availability.why.text, hush.isLit], ['Costs 2 mice.', 'Needs 1 more mice', true]);
  assert.deepEqual([dig.page, dig.places, submenus[0].page, submenus[0].name.text], [1, 'den', 1, 'Build']);
  assert.deepEqual(world.getOrders(den).map((it) => [it.product, it.progress]), [['cat', 0.5], ['', 0]]);
  assert.deepEqual([world.getActor(den).rallyPoint, world.getSmartCommand(den, { x: 1, y: 1 })], [{ x: 7, y: 7, z: 0 }, 'rally']);
});

test('units sense each other, and the journal names who struck', () => {
  const world = new World(skirmish, { map: 'pass' });
  const [blue, red] = [9, 12].map((x) => world.addActor({ kind: 'soldier', position: { x, y: 8 }, team: world.addActor({ group: 'team' }) }));
  world.keepJournal();
  world.setDisabled(red, true);
  world.give({ recipients: [blue], command: 'attack', target: { actor: red } });
  const blows = play(world, 90, () => world.getEvents()).filter((it) => it.kind === 'attribute_changed' && it.name === 'health');
  assert.ok(blows.length > 0 && blows.every((it) => it.actor === red && it.other === blue && it.amount < it.previous));
  assert.equal(world.getAttributes('health').find((it) => it.actor === red).value, blows.at(-1).amount);
  assert.deepEqual(world.getMemories(blue).map((it) => [it.other, it.isSeen]), [[red, true]]);
});

test('a colony works on ground of the game, and goes on from a save as it would have', () => {
  for (const options of [{ map: 'yard' }, { movement: 'game' }]) {
    const world = new World(colony, options);
    const worker = world.addActor({ kind: 'worker', position: { x: 2, y: 2 } });
    const vent = world.addActor({ kind: 'vent', position: { x: 6, y: 2 }, attributes: [{ name: 'wear', amount: 90 }] });
    world.setStack(world.addActor({ kind: 'stone', position: { x: 4, y: 3 } }), 5, 0);
    play(world, 10);
    const supply = world.getTasks().find((it) => it.taskType === 'supply');
    assert.deepEqual([supply.object, supply.workers], [vent, [worker]]);
    assert.ok(world.getTaskWeights(worker)[0].weight > 0);
    const restored = World.restore(colony, world.save());
    [world, restored].forEach((it) => play(it, 200));
    assert.equal(restored.stateHash(), world.stateHash());
  }
});

test('a reload takes effect in the running world', () => {
  const world = new World(starter, { width: 9, height: 9 });
  const unit = world.addActor({ kind: 'soldier' });
  assert.throws(() => world.give({ recipients: [unit], command: 'charge' }), { code: 'unknown_name' });
  world.reload(skirmish);
  assert.ok(world.getCard([unit]).buttons.some((it) => it.command.id === 'charge'));
});

test('a page records to a function or to memory, and no other file is replaced', () => {
  const world = new World(starter, { map: 'field' });
  const pieces = [];
  world.recordTo((bytes) => pieces.push(bytes));
  world.recordLast(60, 10);
  world.give({ recipients: [world.addActor({ kind: 'soldier' })], command: 'move', target: { x: 5, y: 2 } });
  play(world, 10);
  assert.ok(pieces.length >= 10);
  assert.deepEqual(Buffer.concat(pieces), Buffer.from(world.getRecording()));
  assert.throws(() => world.record(folder('README.md')), { code: 'io', message: /not a recording/ });
  assert.throws(() => world.listen('Page'), { code: 'io' });
});

test('a file goes on in its next part after a saved game is loaded', async () => {
  const [first, second] = [0, 1].map(() => new World(starter, { map: 'field' }));
  const files = await mkdtemp(`${tmpdir()}/adjutant`);
  first.record(`${files}/fight.adjrec`);
  first.tick();
  second.takeOverRecording(first);
  second.tick();
  second.stopRecording();
  assert.deepEqual((await readdir(files)).sort(), ['fight-2.adjrec', 'fight.adjrec']);
  await rm(files, { recursive: true });
});

test("an engine's vector may have getters, and those may call the world", () => {
  const world = new World(starter, { map: 'field' });
  const first = world.addActor({ kind: 'soldier', position: { x: 9, y: 7 } });
  const position = new (class {
    get x() { return world.getActor(first).position.x - 3; }
    get y() { return 2; }
  })();
  assert.deepEqual(world.getActor(world.addActor({ kind: 'soldier', position })).position, { x: 6, y: 2, z: 0 });
  assert.throws(() => world.addActor({ kind: 'soldier', position: [9, 7] }), /needs x and y/);
});
