// @ts-check
// A small game with the Skirmish sample's rules: defeat the raiders beyond the pass.

import { Pack, World } from '../src/index.js';

const PACK = new URL('../../../assets/skirmish/', import.meta.url);
const TILE = 25;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
const [card, news] = ['#card', '#news'].map((id) => /** @type {HTMLElement} */ (document.querySelector(id)));

const pack = await Pack.load(PACK);
const world = new World(pack, { map: 'pass', seed: 1 });
const player = addTeam('Blue', ['soldier', 'soldier', 'soldier', 'soldier', 'mage'], 9);
const raiders = addTeam('Red', ['raider', 'raider', 'raider'], 27);
const ground = world.getGround();

/** @type {number[]} */
let selection = [];
/** @type {import('../src/index.js').CardButton | undefined} */
let armed;
/** @type {{x: number, y: number} | undefined} */
let dragStart;
let pointer = { x: 0, y: 0 };

/** @param {string} name @param {string[]} kinds @param {number} x */
function addTeam(name, kinds, x) {
  const team = world.addActor({ name, group: 'team' });
  kinds.forEach((kind, row) => world.addActor({ kind, team, position: { x, y: 6 + row } }));
  return team;
}

/** @param {number} team */
function living(team) {
  return world.getMembers(team).filter((unit) => world.hasTag(unit, 'Status.Alive'));
}

function actorUnderPointer() {
  return world.getPoses().find(({ position }) => Math.hypot(position.x - pointer.x, position.y - pointer.y) < 0.6)?.actor;
}

/** @param {import('../src/index.js').CardButton} button @param {MouseEvent} click */
function give({ command, units }, click) {
  const actor = actorUnderPointer();
  const from = world.getActor(units[0]).position;
  const direction = { x: pointer.x - from.x, y: pointer.y - from.y };
  const target = command.target === 'actor' ? { actor: actor ?? 0 } : command.target === 'direction' ? { direction } : pointer;
  world.give({ recipients: units, command: command.id, target, way: click.shiftKey ? 'append' : 'issue' });
  armed = undefined;
}

canvas.addEventListener('contextmenu', (click) => {
  click.preventDefault();
  const actor = actorUnderPointer();
  const wanted = actor && world.getActor(actor).team === raiders ? 'attack' : 'attack_move';
  const button = world.getCard(selection).buttons.find((it) => it.command.id === wanted);
  if (button) give(button, click);
});
canvas.addEventListener('pointermove', (move) => (pointer = { x: move.offsetX / TILE - 0.5, y: move.offsetY / TILE - 0.5 }));
canvas.addEventListener('pointerdown', (press) => {
  if (press.button === 0 && armed) give(armed, press);
  else if (press.button === 0) dragStart = pointer;
});
addEventListener('pointerup', () => {
  if (!dragStart) return;
  const start = dragStart;
  /** @param {import('../src/index.js').Vec3} at @param {'x' | 'y'} axis */
  const isWithin = (at, axis) => Math.abs(2 * at[axis] - start[axis] - pointer[axis]) <= Math.abs(start[axis] - pointer[axis]) + 1;
  selection = living(player).filter((unit) => isWithin(world.getActor(unit).position, 'x') && isWithin(world.getActor(unit).position, 'y'));
  dragStart = undefined;
});

let shownCard = '';
function showCard() {
  const { buttons } = world.getCard(selection);
  const looks = JSON.stringify([selection, armed?.command.id, buttons.map((it) => it.availability.why.text)]);
  if (looks === shownCard) return;
  shownCard = looks;
  card.replaceChildren(
    ...buttons.map((button) => {
      const { command, availability, description } = button;
      const [element, icon] = [document.createElement('button'), new Image()];
      icon.src = new URL(command.icons[availability.isAvailable ? 0 : 3], PACK).href;
      icon.alt = command.name.text;
      element.append(icon);
      element.title = [command.name.text, description, availability.why.text].filter(Boolean).join('\n');
      element.disabled = !availability.isAvailable;
      element.classList.toggle('armed', armed?.command.id === command.id);
      element.onclick = (click) => (command.target === 'none' ? give(button, click) : (armed = button));
      return element;
    }),
  );
}

function draw() {
  pen.setTransform(TILE, 0, 0, TILE, TILE / 2, TILE / 2);
  ground.costs.forEach((cost, tile) => {
    pen.fillStyle = cost === 0 ? '#3b3f49' : '#1a221b';
    pen.fillRect((tile % ground.width) - 0.5, Math.floor(tile / ground.width) - 0.5, 1, 1);
  });
  const health = new Map(world.getAttributes('health').map((it) => [it.actor, it.value]));
  [pen.lineWidth, pen.strokeStyle] = [0.08, 'white'];
  // The living come last, so that no corpse hides them.
  const poses = world.getPoses().map((it) => ({ ...it, left: Math.min((health.get(it.actor) ?? 0) / 100, 1) }));
  for (const { actor, position: { x, y }, left } of poses.sort((a, b) => a.left - b.left)) {
    pen.fillStyle = left <= 0 ? '#555' : world.getActor(actor).team === player ? '#5b9dff' : '#f0647a';
    pen.beginPath();
    pen.arc(x, y, 0.38, 0, 2 * Math.PI);
    pen.fill();
    if (selection.includes(actor)) pen.stroke();
    pen.fillStyle = '#4cd68f';
    pen.fillRect(x - 0.4, y - 0.6, 0.8 * left, 0.1);
  }
  if (dragStart) pen.strokeRect(dragStart.x, dragStart.y, pointer.x - dragStart.x, pointer.y - dragStart.y);
}

function tick() {
  world.tick();
  for (const { kind, actor, message } of world.getEvents()) {
    if (kind === 'said' || kind === 'order_rejected') news.textContent = `${world.getActor(actor).name}: ${message.text}`;
  }
  const alive = living(player);
  selection = selection.filter((unit) => alive.includes(unit));
  if (living(raiders).length === 0) news.textContent = 'You have won.';
  else if (alive.length === 0) news.textContent = 'The raiders have won.';
}

let simulated = performance.now();
/** @param {number} now */
function frame(now) {
  // A tab that was hidden does not catch up.
  simulated = Math.max(simulated, now - 250);
  for (; simulated <= now; simulated += 1000 / pack.info.ticksPerSecond) tick();
  draw();
  showCard();
  requestAnimationFrame(frame);
}

news.textContent = 'Three raiders wait beyond the pass.';
requestAnimationFrame(frame);
