// Generated from crates/adjutant-c by `cargo run -p adjutant-generator`.
import type { Input, Pack, Value, Vec3, World } from './index.js';

/** What a call came to. After any other result than the first, it has changed nothing. */
export type Result =
  /** It worked. */
  | 'ok'
  /** A pointer is null, a number is out of range, or a value is of the wrong kind. */
  | 'invalid_argument'
  /** The pack or the world does not exist, or has been freed. */
  | 'invalid_handle'
  /** The pack has no command, kind, tag or other thing of that name. */
  | 'unknown_name'
  /** A pack or a saved world cannot be read. */
  | 'invalid_data'
  /** The call was made from inside a question handler. */
  | 'busy'
  /** Adjutant itself has a fault. The world can then only be freed. */
  | 'internal'
  /** A file cannot be written, or the link to the editor cannot be opened. */
  | 'io';

/** A unit, an object, an item, a squad or a team. Zero is nobody, and no id is used twice. */
export type Actor = number;

/** The number of an order, which is the one in the trace. Zero is no order. */
export type OrderId = number;

/** A moment, counted in ticks from the start. */
export type Tick = number;

/** A text that players read. */
export interface Localized {
  /** The words as the designer wrote them. */
  text: string;
  /** The key to look up in a translation. It is empty for a text that is in no table. */
  key: string;
}

/** Says which field of a value holds it. */
export type ValueKind =
  /** There is no value, or no target. */
  | 'none'
  /** It is `number`. */
  | 'number'
  /** It is `number`, with zero for false. */
  | 'bool'
  /** It is `text`, with its `key`. */
  | 'text'
  /** It is the place `vector`. */
  | 'location'
  /** It is the direction `vector`. */
  | 'direction'
  /** It is `actor`. */
  | 'actor'
  /** It is `actors`. */
  | 'actors'
  /** It is the tag that `text` names. */
  | 'tag'
  /** It is the command that `text` names. */
  | 'command'
  /** It is the actor kind that `text` names. */
  | 'kind'
  /** It is the task type that `text` names. */
  | 'task_type';

/** A value with the name of its parameter. */
export interface Argument {
  /** The name. */
  name: string;
  /** The value. */
  value: Value;
}

/** A number with the name of its attribute or its task type. */
export interface NamedAmount {
  /** The name. */
  name: string;
  /** The number. */
  amount: number;
}

/** One file of a pack, in memory. */
export interface PackFile {
  /** Its path from the pack's folder, with `/` between the parts. */
  path: string;
  /** Its contents. */
  bytes: Uint8Array;
}

/** How a command's orders get along with others. */
export type Policy =
  /** It takes time, and a new order cancels it. */
  | 'cancellable'
  /** It takes time, and new orders wait until it ends. */
  | 'uncancellable'
  /** It finishes at once, and does not interrupt the current order. */
  | 'instant';

/** What a game shows of a command. */
export interface CommandInfo {
  /** Its id. */
  id: string;
  /** Its name. */
  name: Localized;
  /** Its description, with the braces not yet filled in. */
  description: Localized;
  /** The key that picks it, such as `A` or `F1`. */
  hotkey: string;
  /** What the player must pick. */
  target: ValueKind;
  /** Its policy. */
  policy: Policy;
  /** The paths of its icons in the pack's folder: normal, hovered, pressed and disabled. */
  icons: string[];
}

/** What a game needs to know of an actor kind. */
export interface KindInfo {
  /** Its id. */
  id: string;
  /** Its name. */
  name: Localized;
  /** The radius of its body, or zero if it has none. */
  radius: number;
  /** The width of its footprint, in tiles. */
  width: number;
  /** The height of its footprint, in tiles. */
  height: number;
  /** The most items in one stack, or zero if it is no item. */
  stackLimit: number;
  /** Whether it blocks its tiles. */
  blocks: boolean;
  /** Whether it has no position. */
  isBodiless: boolean;
}

/** What a pack holds. */
export interface PackInfo {
  /** How many ticks make a second of game time. */
  ticksPerSecond: number;
  /** The commands. */
  commands: CommandInfo[];
  /** The actor kinds. */
  kinds: KindInfo[];
  /** The names of the attributes. */
  attributes: string[];
  /** The names of the tags. */
  tags: string[];
  /** The ids of the task types. */
  taskTypes: string[];
  /** The ids of the declared actions and conditions, which a game may implement. */
  actions: string[];
  /** The ids of the maps. */
  maps: string[];
}

/** Who carries out moves. */
export type Movement =
  /** Adjutant's navigator does, exactly as in the editor. The game reads the poses. */
  | 'navigator'
  /** The game does. It gets each move as an action, and writes the poses. */
  | 'game';

/** How workers choose the material for a building site. */
export type Supply =
  /** The project's setting decides. */
  | 'as_in_pack'
  /** A worker chooses a site first, and looks for material afterwards. */
  | 'at_pickup'
  /** A worker weighs the whole trip, by way of each of several stacks. */
  | 'per_source';

/** Which loose items workers carry to a store. */
export type Hauling =
  /** The project's setting decides. */
  | 'as_in_pack'
  /** They carry those that have been marked. */
  | 'when_marked'
  /** They carry all of them. */
  | 'always';

/** The settings of a new world. With neither a map nor a size, the ground has no tiles and no
 *  edges, and the game must move the units. */
export interface WorldOptions {
  /** The id of one of the pack's maps. */
  map: string;
  /** With no map, the number of columns of open tiles. */
  width: number;
  /** With no map, the number of rows of open tiles. */
  height: number;
  /** The seed of the random numbers. */
  seed: bigint;
  /** Who moves the units. */
  movement: Movement;
  /** The supply scheme. */
  supply: Supply;
  /** What is hauled. */
  hauling: Hauling;
}

/** Whether an actor is a group of others. */
export type GroupKind =
  /** It is no group. */
  | 'none'
  /** It is a squad. */
  | 'squad'
  /** It is a team. */
  | 'team';

/** What a new actor starts with, besides what its kind gives it. */
export interface NewActor {
  /** The id of its kind. Only a group can do without one. */
  kind: string;
  /** Its position. */
  position: Vec3;
  /** The team that it joins. */
  team: Actor;
  /** The squad that it joins. */
  squad: Actor;
  /** Its name in the trace. If this is empty, it is named after its kind. */
  name: string;
  /** Whether it is a squad or a team, which has no position. */
  group: GroupKind;
  /** Whether it has no position of its own, as an item that is about to be put into a store. */
  isOffMap: boolean;
  /** The direction that it looks in. With zero, it looks to the right. */
  facing: Vec3;
  /** The route of the map that it walks. */
  route: string;
  /** Its own tags. */
  tags: string[];
  /** Its own attributes. */
  attributes: NamedAmount[];
  /** How much it likes each task type, as a worker. */
  preferences: NamedAmount[];
  /** Its weight as the object of tasks. Zero leaves the default. */
  weight: number;
}

/** An actor as it is now. For one that has been removed, all but the name is zero. */
export interface ActorInfo {
  /** Whether it is in the world. */
  exists: boolean;
  /** Whether it takes orders. */
  isUnit: boolean;
  /** Whether it takes tasks from the board. */
  isWorker: boolean;
  /** Whether its order is waiting for it to lose a tag, such as a stun. */
  isBlocked: boolean;
  /** Whether its order cannot be cancelled now. */
  isUncancellable: boolean;
  /** Whether it is a squad or a team. */
  group: GroupKind;
  /** Its name. */
  name: string;
  /** The id of its kind. */
  kind: string;
  /** Its position. */
  position: Vec3;
  /** Its team. */
  team: Actor;
  /** Its squad. */
  squad: Actor;
  /** The actor that holds it, if it is an item. */
  holder: Actor;
  /** How many items it is. */
  count: number;
  /** How far the work on it has come, from 0 to 1. */
  workDone: number;
  /** The actor whose body is holding it up. */
  waitingFor: Actor;
  /** Where it sends what it produces. */
  rallyPoint: Value;
}

/** Where an actor is, and where it looks. */
export interface ActorPose {
  /** The actor. */
  actor: Actor;
  /** Its position. That of a building is the center of its top left tile. */
  position: Vec3;
  /** The direction that it looks in. Writing zero leaves it as it is. */
  facing: Vec3;
}

/** One actor's value of an attribute. */
export interface AttributeValue {
  /** The actor. */
  actor: Actor;
  /** The value. */
  value: number;
}

/** What an actor knows of another. */
export interface ActorMemory {
  /** The other actor. */
  other: Actor;
  /** Where it was last seen or heard. */
  position: Vec3;
  /** When that was. */
  sensed: Tick;
  /** Whether it is in sight now. */
  isSeen: boolean;
  /** Whether it has been noticed. */
  isNoticed: boolean;
}

/** A tag that an actor has. */
export interface HeldTag {
  /** Its name. */
  tag: string;
  /** The seconds until it runs out, or zero if it does not. */
  secondsLeft: number;
}

/** An event for an actor's trees, such as a hit. */
export interface TreeEvent {
  /** The tag that names it. */
  tag: string;
  /** Who caused it. */
  source: Actor;
  /** Whom it is about. */
  target: Actor;
  /** How strong it is. */
  magnitude: number;
  /** The location at which it happened, if it has one. */
  place: Value;
}

/** What an order does to those that a unit has. */
export type Way =
  /** It replaces them. */
  | 'issue'
  /** It waits behind them. */
  | 'append'
  /** It goes in front, and the current one goes on afterwards. */
  | 'insert_front';

/** An order for units, squads and teams. Several units that are sent to one place form up there. */
export interface Order {
  /** Who gets it. */
  recipients: Actor[];
  /** The id of the command. */
  command: string;
  /** What it aims at. */
  target: Value;
  /** What it does to the orders that they have. */
  way: Way;
  /** Whether only the most suitable of them takes it. */
  onlyBest: boolean;
  /** Who gives it. */
  issuer: Actor;
  /** Values for the command's parameters. */
  arguments: Argument[];
}

/** One unit's share of an order. The events tell what becomes of it. */
export interface GivenOrder {
  /** The unit. */
  unit: Actor;
  /** Its order. */
  order: OrderId;
}

/** An order that a unit holds. */
export interface HeldOrder {
  /** Its number. */
  order: OrderId;
  /** The id of its command. */
  command: string;
  /** What it aims at. */
  target: Value;
  /** The id of the kind that it is producing, if it is. */
  product: string;
  /** How far that has come, from 0 to 1. */
  progress: number;
  /** Why the finished unit cannot come out yet. */
  delay: Localized;
}

/** Why an order is turned down. */
export type Reason =
  /** It is not. */
  | 'none'
  /** The actor takes no orders, or cannot run the command's tree. */
  | 'no_receiver'
  /** The command's tags or needs are not met. */
  | 'requirements'
  /** The unit, or its leader, refuses. */
  | 'refused'
  /** The target is not valid. */
  | 'invalid_target'
  /** It cannot be paid for. */
  | 'cost'
  /** The building that it places does not fit. */
  | 'no_room'
  /** The queue was cleared. */
  | 'cleared'
  /** The queue is full. */
  | 'queue_full'
  /** The order, its unit or its command was removed. */
  | 'removed';

/** Whether an order could be given now. */
export interface Availability {
  /** Whether it could. A chance of a refusal may remain. */
  isAvailable: boolean;
  /** Why not. */
  reason: Reason;
  /** The same in words: the designer's own, if there are any, and otherwise in English. */
  why: Localized;
  /** The chance that the unit refuses, from 0 to 1. */
  refusalChance: number;
}

/** A command's button, as it looks for a selection. */
export interface CardButton {
  /** The command. */
  command: CommandInfo;
  /** The selected units that have it on their card. Its order should go to these. */
  units: Actor[];
  /** Its page. The top page is 0. */
  page: number;
  /** The column of its slot, from 0. */
  column: number;
  /** The row of its slot, from 0. */
  row: number;
  /** The key that picks it on that page. No page has a key twice. */
  hotkey: string;
  /** The description, with its braces filled in. */
  description: string;
  /** Whether it is grey, and why. */
  availability: Availability;
  /** What it costs. */
  price: NamedAmount[];
  /** The seconds until it is ready again. */
  cooldown: number;
  /** The id of the kind of building that it places, if it does. */
  places: string;
  /** Whether it is a switch that is on. */
  isLit: boolean;
  /** Whether it can be autocast. */
  hasAutocast: boolean;
  /** Whether autocast is on. */
  isAutocastOn: boolean;
}

/** A button of the top page that opens another. */
export interface Submenu {
  /** Its name. */
  name: Localized;
  /** The page that it opens. */
  page: number;
  /** The column of its slot, from 0. */
  column: number;
  /** The row of its slot, from 0. */
  row: number;
  /** The key that opens it. */
  hotkey: string;
  /** The id of the command whose icon it shows. */
  icon: string;
}

/** The buttons to show for a selection. */
export interface Card {
  /** The width of the grid. */
  columns: number;
  /** The commands of all pages, without those that are hidden. */
  buttons: CardButton[];
  /** The submenus. */
  submenus: Submenu[];
}

/** What an event reports, and in which of its fields. */
export type EventKind =
  /** The unit has that order already. In every event of an order, `name` is the command. */
  | 'order_ignored'
  /** The order failed a check as it was given, for a `reason`. */
  | 'order_rejected'
  /** The order waits in the queue. */
  | 'order_queued'
  /** The order began, or began again. */
  | 'order_started'
  /** The order went back into the queue, since another was put in front. */
  | 'order_displaced'
  /** The order waits for its unit to lose a tag. */
  | 'order_blocked'
  /** The order was taken out of the queue, for a `reason`. */
  | 'order_dropped'
  /** The order is over, and has succeeded. */
  | 'order_succeeded'
  /** The order is over, and has failed. */
  | 'order_failed'
  /** The order was cancelled. */
  | 'order_cancelled'
  /** The order's tree entered a `state`. */
  | 'order_state_entered'
  /** The order's tree left a `state`. */
  | 'order_state_exited'
  /** The default command `name`, or with no name a brain, entered a `state`. */
  | 'state_entered'
  /** The default command `name`, or with no name a brain, left a `state`. */
  | 'state_exited'
  /** A tree sent the event `name` to `other`. */
  | 'sent'
  /** The actor said `message`. */
  | 'said'
  /** The actor's tree looped without end, at `state`. */
  | 'stalled'
  /** A tree or an order has created the actor. */
  | 'spawned'
  /** The actor has left the world. */
  | 'removed'
  /** The actor picked up `amount` of the item `other`. */
  | 'picked_up'
  /** The actor put down `amount` of the item `other`. */
  | 'put_down'
  /** The actor used up `amount` of the item `other`. */
  | 'used_up'
  /** The actor began to work on `other`. */
  | 'work_begun'
  /** The actor waits for the board to find it material. */
  | 'material_wanted'
  /** A tree asked for a task of the type `name` on the actor. */
  | 'task_wanted'
  /** The actor began to see `other`. */
  | 'saw'
  /** The actor lost sight of `other`. */
  | 'lost'
  /** The actor heard `other`. */
  | 'heard'
  /** The actor forgot `other`. */
  | 'forgot'
  /** The actor made a noise at `position`, with the loudness `amount`. */
  | 'noise'
  /** With the journal: `other`, if anyone, changed the attribute `name` from `previous` to `amount`. */
  | 'attribute_changed'
  /** With the journal: the actor gained the tag `name`. */
  | 'tag_gained'
  /** With the journal: the actor lost the tag `name`. */
  | 'tag_lost'
  /** With the journal: the unit's smart order was the command `name`. */
  | 'smart_order'
  /** The worker took the task of the type `name` on `other`, with the weight `amount`. */
  | 'task_claimed'
  /** The worker finished its task. */
  | 'task_completed'
  /** The worker's claim ended with its task not done, and `message` says why. */
  | 'task_released'
  /** The worker cannot do the task that it was ordered to, and `message` says why. */
  | 'task_denied';

/** Something that has happened. The fields that its kind does not use are zero or empty. */
export interface WorldEvent {
  /** What happened. */
  kind: EventKind;
  /** Why an order was turned down, which `message` puts into words. */
  reason: Reason;
  /** When. */
  tick: Tick;
  /** To whom. */
  actor: Actor;
  /** Another actor that took part. */
  other: Actor;
  /** The order. */
  order: OrderId;
  /** A command, a tag, an attribute or a task type. */
  name: string;
  /** The name of a state. */
  state: string;
  /** What was said, or why something failed. */
  message: Localized;
  /** A place. */
  position: Vec3;
  /** A count, a loudness, a weight or a new value. */
  amount: number;
  /** The value before the change. */
  previous: number;
}

/** One run of an action. Keep the game's own state of it under this, also in a saved game. */
export type ActionId = number;

/** What has happened to an action. All but the first mean that it has stopped. */
export type ActionChange =
  /** It has begun. */
  | 'started'
  /** It has succeeded. */
  | 'succeeded'
  /** It has failed. */
  | 'failed'
  /** Its state has exited, or its node was halted. */
  | 'interrupted'
  /** Its order succeeded before it had finished. */
  | 'order_succeeded'
  /** Its order failed before it had finished. */
  | 'order_failed'
  /** Its order was cancelled. */
  | 'cancelled'
  /** Its order went back into the queue. */
  | 'displaced'
  /** Its unit is being removed. */
  | 'removed'
  /** Its command or its tree has changed with the pack. */
  | 'reloaded';

/** News of an action that the game carries out. Every one that starts is stopped exactly once. */
export interface ActionNotice {
  /** What has happened. */
  change: ActionChange;
  /** Whether it is the work of a command that runs no tree. */
  isCommand: boolean;
  /** This run of it. */
  id: ActionId;
  /** The unit that does it. */
  unit: Actor;
  /** The id of the action, such as `move_to`, or of the command. */
  name: string;
  /** Its arguments, when it starts. */
  arguments: Argument[];
}

/** What the game is asked, and in which fields of the question. */
export type QuestionKind =
  /** Does the implemented condition `name` hold for `unit`, with these `arguments`? */
  | 'condition'
  /** Is the ability `name` of `unit` ready, in a game that implements `use_ability`? */
  | 'can_use'
  /** Does `unit` obey the command `name` for `target`? With no, it says the answer's `message`. */
  | 'obeys'
  /** Is `target` valid for the command `name` of `unit`? */
  | 'valid_target'
  /** Is the actor `target` friendly, hostile or neutral to `unit`? */
  | 'relation'
  /** Is there a line of sight between `start` and `end`? */
  | 'clear_line'
  /** Is there a path from `start` to `end`? With yes, its length is the answer's `length`. */
  | 'path_length';

/** A question, which lasts until the handler returns. */
export interface Question {
  /** What is asked. */
  kind: QuestionKind;
  /** The unit that it is about. */
  unit: Actor;
  /** A condition, an ability or a command. */
  name: string;
  /** The target. */
  target: Value;
  /** The arguments of a condition. */
  arguments: Argument[];
  /** Where a line or a path begins. */
  start: Vec3;
  /** Where it ends. */
  end: Vec3;
}

/** The game's reply. One that does not suit the question counts as none. */
export type Reply =
  /** Adjutant answers for itself. */
  | 'none'
  /** Yes. */
  | 'yes'
  /** No. */
  | 'no'
  /** They are on the same side. */
  | 'friendly'
  /** They are on different sides. */
  | 'hostile'
  /** They are neither. */
  | 'neutral';

/** The game's answer to a question. */
export interface Answer {
  /** The reply. */
  reply: Reply;
  /** The length of a path, in tiles. */
  length: number;
  /** What a unit says as it refuses. It must outlast the handler's return. */
  message: Localized;
}

/** The ground as it is now. */
export interface Ground {
  /** The number of columns. */
  width: number;
  /** The number of rows. */
  height: number;
  /** Each tile, row by row: 0 for a wall or a building, or else how many plain tiles it counts for. */
  costs: Uint8Array;
}

/** A task on the board. */
export interface BoardTask {
  /** The id of its type. */
  taskType: string;
  /** What it is done on. */
  object: Actor;
  /** The workers that have taken it. */
  workers: Actor[];
  /** The weight of its object. */
  objectWeight: number;
  /** Whether an alert is raised on its object. */
  isAlert: boolean;
  /** Whether its object is forbidden. */
  isForbidden: boolean;
}

/** What a task weighs for a worker. */
export interface TaskWeight {
  /** The id of its type. */
  taskType: string;
  /** What it is done on. */
  object: Actor;
  /** Its weight, or zero if the worker cannot take it. */
  weight: number;
  /** The length of the walk to it. */
  distance: number;
  /** Why the worker cannot take it, in English. */
  obstacle: string;
}

export interface WorldMethods {
  /** Runs one tick. The events and the actions are then those of this tick and of the calls before it. */
  tick(): void;
  /** Returns the tick that will run next. */
  now(): Tick;
  /** Returns a hash of the whole state. It is the one that `adjutant run` prints, on every system. */
  stateHash(): bigint;
  /** Returns the whole state as text. Save just after a tick, since events are no part of it. */
  save(): string;
  /** Switches to another version of the pack, while the world goes on. */
  reload(pack: Pack): void;
  /** Adds to the events every change of an attribute or a tag, and the choice of each smart order. */
  keepJournal(): void;
  /** Adds a unit, an object, an item, a squad or a team. */
  addActor(actor: Input<NewActor>): Actor;
  /** Ends an actor's orders, drops what it holds, and removes it. */
  removeActor(actor: Actor): void;
  /** Lists every actor. */
  getActors(): Actor[];
  /** Describes an actor. */
  getActor(actor: Actor): ActorInfo;
  /** Lists the pose of every actor that is on the map. An item that is held is not. */
  getPoses(): ActorPose[];
  /** Moves and turns actors. With the navigator too, this puts a unit elsewhere at once. */
  setPoses(poses: readonly Input<ActorPose>[]): void;
  /** Returns an actor's attribute. */
  getAttribute(actor: Actor, attribute: string): number;
  /** Lists one attribute of every actor. */
  getAttributes(attribute: string): AttributeValue[];
  /** Sets an actor's attribute, and runs its tag rules. */
  setAttribute(actor: Actor, attribute: string, value: number): void;
  /** Sets one attribute of many actors. A value that is as it was costs next to nothing. */
  setAttributes(attribute: string, values: readonly Input<AttributeValue>[]): void;
  /** Moves an actor into a squad or a team, out of its former one. The first to join leads. */
  join(member: Actor, group: Actor): void;
  /** Makes a member its group's leader. */
  setLeader(group: Actor, leader: Actor): void;
  /** Lists the members of a squad or a team, its leader first. */
  getMembers(group: Actor): Actor[];
  /** Sets how many items an actor is, and who holds them. With nobody, they lie on the ground. */
  setStack(item: Actor, count: number, holder: Actor): void;
  /** Lists the items that an actor carries or stores. */
  getContents(holder: Actor): Actor[];
  /** Stops an actor from acting, or lets it act again. */
  setDisabled(actor: Actor, isDisabled: boolean): void;
  /** Lists whom an actor sees or remembers. */
  getMemories(actor: Actor): ActorMemory[];
  /** Makes a noise, which actors hear in the next tick. It carries `loudness` tiles. */
  makeNoise(source: Actor, position: Input<Vec3>, loudness: number): void;
  /** Grants a tag until it is removed. Grants are counted. */
  addTag(actor: Actor, tag: string): void;
  /** Grants a tag for a time. */
  addTimedTag(actor: Actor, tag: string, seconds: number): void;
  /** Removes one grant of exactly this tag. */
  removeTag(actor: Actor, tag: string): void;
  /** Returns whether an actor has a tag, or one of its descendants. */
  hasTag(actor: Actor, tag: string): boolean;
  /** Lists an actor's tags. */
  getTags(actor: Actor): HeldTag[];
  /** Sends an event to the trees of an actor, or of each member of a group. */
  sendEvent(actor: Actor, treeEvent: Input<TreeEvent>): void;
  /** Gives an order. One that a unit turns down is no error, but an event. */
  give(order: Input<Order>): GivenOrder[];
  /** Gives orders at the same moment, so that the seed, and not their sequence, decides who is first. */
  giveAll(orders: readonly Input<Order>[]): GivenOrder[];
  /** Gives the smart order of a right-click: each unit takes the first of its commands that suits the target. */
  giveSmart(recipients: readonly Actor[], target: Value, way?: Way): GivenOrder[];
  /** Returns the id of the command that a unit's smart order would be. It is empty if none suits. */
  getSmartCommand(unit: Actor, target: Value): string;
  /** Returns whether any recipient would take an order. With no target, the checks of the target are skipped. */
  getAvailability(order: Input<Order>): Availability;
  /** Lists a unit's current order, and then those that wait. An idle unit has none. */
  getOrders(unit: Actor): HeldOrder[];
  /** Lists the names of the states and nodes that are active in a unit's trees, as for its animation. */
  getActiveNodes(unit: Actor): string[];
  /** Cancels the current order of a unit, or of each member of a group. */
  cancel(unit: Actor): void;
  /** Drops the waiting orders of a unit, or of each member of a group. */
  clearQueue(unit: Actor): void;
  /** Drops one waiting order. Nothing happens if it is not waiting. */
  removeQueued(unit: Actor, order: OrderId): void;
  /** Moves a waiting order to another place in the queue, counted from 0. */
  moveQueued(unit: Actor, order: OrderId, place: number): void;
  /** Returns the card for a selection of units, squads and teams. */
  getCard(selection: readonly Actor[]): Card;
  /** Fills in the braces of a translation of a command's description. */
  fillIn(unit: Actor, command: string, text: string): string;
  /** Turns a command's autocast on or off, for a unit or for each member of a group. */
  setAutocast(unit: Actor, command: string, isOn: boolean): void;
  /** Returns the target for a building whose footprint should be centered under a pointer. */
  getSiteUnder(pointer: Input<Vec3>, kind: string): Vec3;
  /** Lists what happened in the last tick and in the calls before it, oldest first. */
  getEvents(): WorldEvent[];
  /** Returns all the details of the event at a position in that list, as its line of the trace, in JSON. */
  getTraceLine(index: number): string;
  /** Has the game carry out a declared action or condition, or `use_ability`, in place of its stand-in.
   *  An instant action succeeds at once. Any other runs until the game finishes it. */
  implement(action: string): void;
  /** Has the game do the work of a command that runs no tree. */
  implementCommand(command: string): void;
  /** Lists the game's actions that started or stopped in the last tick and in the calls before it. */
  getActions(): ActionNotice[];
  /** Reports an action's result, which its tree sees in the next tick. Nothing happens if the action
   *  has stopped meanwhile. */
  finishAction(action: ActionId, hasSucceeded: boolean, outputs?: readonly Input<Argument>[]): void;
  /** Answers a declared condition for one unit, or with nobody for all others, until it is set again. */
  setCondition(condition: string, holds: boolean, unit: Actor): void;
  /** Returns the ground as it is now. */
  getGround(): Ground;
  /** Makes the tile at a place a wall, or plain ground. Units that are on their way find new routes. */
  setWall(position: Input<Vec3>, isWall: boolean): void;
  /** Sets how many plain tiles the tile at a place counts for, from 1 to 9. */
  setCost(position: Input<Vec3>, cost: number): void;
  /** Returns whether there is a line of sight between two places. */
  isLineClear(start: Input<Vec3>, end: Input<Vec3>): boolean;
  /** Returns the length of the walk between two places. It is infinite if there is none. */
  getPathLength(start: Input<Vec3>, end: Input<Vec3>): number;
  /** Lists the places that the navigator is about to walk a unit to. */
  getPath(unit: Actor): Vec3[];
  /** Sets the route of the map that an actor walks. With an empty name, it has none. */
  setRoute(actor: Actor, route: string): void;
  /** Posts a task on an object, and returns whether it is on the board now. */
  postTask(taskType: string, target: Actor): boolean;
  /** Takes one task off the board, and cancels the orders of the workers that hold it. */
  withdrawTask(taskType: string, target: Actor): void;
  /** Takes back all tasks and the alert on an object, as the editor's Cancel tool does. A blueprint is removed. */
  withdraw(target: Actor): void;
  /** Posts a task on everything that suits it in a rectangle, tiles such as rock included. */
  designate(taskType: string, corner: Input<Vec3>, opposite: Input<Vec3>): void;
  /** Puts an object, such as a blueprint, on each tile of a rectangle that has room for it. */
  place(kind: string, corner: Input<Vec3>, opposite: Input<Vec3>): void;
  /** Orders a worker to do a task, which is posted if need be. Returns no order if it cannot. */
  orderTask(worker: Actor, taskType: string, target: Actor, way?: Way): OrderId;
  /** Sets how attractive the tasks on an object are. It is above zero, and 5 by default. */
  setObjectWeight(target: Actor, weight: number): void;
  /** Raises or clears an alert on an object, whose tasks then interrupt other work. */
  setAlert(target: Actor, isOn: boolean): void;
  /** Forbids an object to the workers, or allows it again. */
  setForbidden(target: Actor, isOn: boolean): void;
  /** Sets how much a worker likes a task type. It is 1 by default, and with 0 it never does that work. */
  setPreference(worker: Actor, taskType: string, preference: number): void;
  /** Returns how much a worker likes a task type. */
  getPreference(worker: Actor, taskType: string): number;
  /** Lists every task, oldest first. */
  getTasks(): BoardTask[];
  /** Lists what each task weighs for a worker, the heaviest first. It measures every path, so call it
   *  for a panel and not in every tick. */
  getTaskWeights(worker: Actor): TaskWeight[];
  /** Records the game to a file from now on, for the editor to open. Each tick is written as it ends,
   *  so the file survives a crash. It replaces an earlier recording, but no other file. */
  record(path: string): void;
  /** Keeps the last seconds of the game in memory, or as many of them as fit in `megabytes`. */
  recordLast(seconds: number, megabytes: number): void;
  /** Returns the last seconds that have been kept, as the bytes of a file. Before a tick there are none. */
  getRecording(): Uint8Array;
  /** Stops recording and listening. It fails if the file was cut short, as by a full disk. */
  stopRecording(): void;
  /** Goes on with the recording and the listening of the world that this one replaces, as when a
   *  saved game is loaded. */
  takeOverRecording(replaced: World): void;
  /** Lets this user's editor attach, under a name that it shows in its list of games. It listens on
   *  loopback only, and keeps the last minute. WebAssembly cannot listen. */
  listen(name: string): void;
  /** Returns whether an attached editor has paused the game. Ticks then do nothing, and the game
   *  should hold its own simulation too. */
  isPaused(): boolean;
}
