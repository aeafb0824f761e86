// Generated from crates/adjutant-c by `cargo run -p adjutant-generator`.
/*
 * Adjutant's C library. The manual's page "C and C++" has an example.
 *
 * - Every call returns an AdjResult. After a failure, adj_last_error() has the message.
 * - A struct that is all zeros has the defaults. A null string is empty, and an empty list may be null.
 * - Strings are UTF-8. What you pass in must be valid during the call, and is not kept.
 * - A string or a list that you get is the library's. It lasts until that same function is called
 *   again with that pack or world, or until that is freed. No string that you get is null.
 * - Any thread may call. Calls on one world take turns.
 */
#ifndef ADJUTANT_H
#define ADJUTANT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Results and values ---- */

/** What a call came to. After any other result than the first, it has changed nothing. */
typedef uint32_t AdjResult;
enum {
    /** It worked. */
    ADJ_OK,
    /** A pointer is null, a number is out of range, or a value is of the wrong kind. */
    ADJ_INVALID_ARGUMENT,
    /** The pack or the world does not exist, or has been freed. */
    ADJ_INVALID_HANDLE,
    /** The pack has no command, kind, tag or other thing of that name. */
    ADJ_UNKNOWN_NAME,
    /** A pack or a saved world cannot be read. */
    ADJ_INVALID_DATA,
    /** The call was made from inside a question handler. */
    ADJ_BUSY,
    /** Adjutant itself has a fault. The world can then only be freed. */
    ADJ_INTERNAL,
    /** A file cannot be written, or the link to the editor cannot be opened. */
    ADJ_IO,
};

/** Returns the message of the last call that failed on this thread. */
const char *adj_last_error(void);

/** A unit, an object, an item, a squad or a team. Zero is nobody, and no id is used twice. */
typedef uint64_t AdjActor;

/** The number of an order, which is the one in the trace. Zero is no order. */
typedef uint64_t AdjOrderId;

/** A moment, counted in ticks from the start. */
typedef uint64_t AdjTick;

/** A place or a direction, in tiles. The center of the top left tile is 0, 0. */
typedef struct AdjVec3 {
    /** To the right on the editor's map. */
    double x;
    /** Down the editor's map. */
    double y;
    /** The height, which most games leave at zero. */
    double z;
} AdjVec3;

/** A text that players read. */
typedef struct AdjLocalized {
    /** The words as the designer wrote them. */
    const char *text;
    /** The key to look up in a translation. It is empty for a text that is in no table. */
    const char *key;
} AdjLocalized;

/** Says which field of a value holds it. */
typedef uint32_t AdjValueKind;
enum {
    /** There is no value, or no target. */
    ADJ_VALUE_NONE,
    /** It is `number`. */
    ADJ_VALUE_NUMBER,
    /** It is `number`, with zero for false. */
    ADJ_VALUE_BOOL,
    /** It is `text`, with its `key`. */
    ADJ_VALUE_TEXT,
    /** It is the place `vector`. */
    ADJ_VALUE_LOCATION,
    /** It is the direction `vector`. */
    ADJ_VALUE_DIRECTION,
    /** It is `actor`. */
    ADJ_VALUE_ACTOR,
    /** It is `actors`. */
    ADJ_VALUE_ACTORS,
    /** It is the tag that `text` names. */
    ADJ_VALUE_TAG,
    /** It is the command that `text` names. */
    ADJ_VALUE_COMMAND,
    /** It is the actor kind that `text` names. */
    ADJ_VALUE_KIND,
    /** It is the task type that `text` names. */
    ADJ_VALUE_TASK_TYPE,
};

typedef struct AdjActorList {
    AdjActor const *items;
    size_t count;
} AdjActorList;

/** An argument, an output or a target. A target is nothing, an actor, a location or a direction. */
typedef struct AdjValue {
    /** What it is. */
    AdjValueKind kind;
    /** A number, or a truth value. */
    double number;
    /** A place or a direction. */
    AdjVec3 vector;
    /** An actor. */
    AdjActor actor;
    /** Several actors. */
    AdjActorList actors;
    /** A text, or a name from the pack. */
    const char *text;
    /** The key of a text in a translation. */
    const char *key;
} AdjValue;

/** A value with the name of its parameter. */
typedef struct AdjArgument {
    /** The name. */
    const char *name;
    /** The value. */
    AdjValue value;
} AdjArgument;

/** A number with the name of its attribute or its task type. */
typedef struct AdjNamedAmount {
    /** The name. */
    const char *name;
    /** The number. */
    double amount;
} AdjNamedAmount;

/* ---- Packs ---- */

/** The assets that the editor exports. Any number of worlds can share one. */
typedef struct AdjPack {
    uint32_t id;
} AdjPack;

typedef struct AdjByteList {
    uint8_t const *items;
    size_t count;
} AdjByteList;

/** One file of a pack, in memory. */
typedef struct AdjPackFile {
    /** Its path from the pack's folder, with `/` between the parts. */
    const char *path;
    /** Its contents. */
    AdjByteList bytes;
} AdjPackFile;

/** How a command's orders get along with others. */
typedef uint32_t AdjPolicy;
enum {
    /** It takes time, and a new order cancels it. */
    ADJ_POLICY_CANCELLABLE,
    /** It takes time, and new orders wait until it ends. */
    ADJ_POLICY_UNCANCELLABLE,
    /** It finishes at once, and does not interrupt the current order. */
    ADJ_POLICY_INSTANT,
};

typedef struct AdjTextList {
    const char *const *items;
    size_t count;
} AdjTextList;

/** What a game shows of a command. */
typedef struct AdjCommandInfo {
    /** Its id. */
    const char *id;
    /** Its name. */
    AdjLocalized name;
    /** Its description, with the braces not yet filled in. */
    AdjLocalized description;
    /** The key that picks it, such as `A` or `F1`. */
    const char *hotkey;
    /** What the player must pick. */
    AdjValueKind target;
    /** Its policy. */
    AdjPolicy policy;
    /** The paths of its icons in the pack's folder: normal, hovered, pressed and disabled. */
    AdjTextList icons;
} AdjCommandInfo;

/** What a game needs to know of an actor kind. */
typedef struct AdjKindInfo {
    /** Its id. */
    const char *id;
    /** Its name. */
    AdjLocalized name;
    /** The radius of its body, or zero if it has none. */
    double radius;
    /** The width of its footprint, in tiles. */
    uint32_t width;
    /** The height of its footprint, in tiles. */
    uint32_t height;
    /** The most items in one stack, or zero if it is no item. */
    uint32_t stack_limit;
    /** Whether it blocks its tiles. */
    bool blocks;
    /** Whether it has no position. */
    bool is_bodiless;
} AdjKindInfo;

typedef struct AdjCommandInfoList {
    AdjCommandInfo const *items;
    size_t count;
} AdjCommandInfoList;

typedef struct AdjKindInfoList {
    AdjKindInfo const *items;
    size_t count;
} AdjKindInfoList;

/** What a pack holds. */
typedef struct AdjPackInfo {
    /** How many ticks make a second of game time. */
    uint32_t ticks_per_second;
    /** The commands. */
    AdjCommandInfoList commands;
    /** The actor kinds. */
    AdjKindInfoList kinds;
    /** The names of the attributes. */
    AdjTextList attributes;
    /** The names of the tags. */
    AdjTextList tags;
    /** The ids of the task types. */
    AdjTextList task_types;
    /** The ids of the declared actions and conditions, which a game may implement. */
    AdjTextList actions;
    /** The ids of the maps. */
    AdjTextList maps;
} AdjPackInfo;

/** Loads the pack that `adjutant export` wrote to a folder. */
AdjResult adj_pack_load(const char *folder, AdjPack *out);

/** Lists the other files that loading needs, given the contents of `pack.ron`. The list lasts until
 *  the next such call on this thread. */
AdjResult adj_pack_paths(AdjByteList manifest, AdjTextList *out);

typedef struct AdjPackFileList {
    AdjPackFile const *items;
    size_t count;
} AdjPackFileList;

/** Loads a pack from memory: from `pack.ron`, and the files that it lists. */
AdjResult adj_pack_from_files(AdjPackFileList files, AdjPack *out);

/** Frees a pack. The worlds that use it go on. */
AdjResult adj_pack_free(AdjPack pack);

/** Lists what the pack holds. */
AdjResult adj_pack_info(AdjPack pack, AdjPackInfo *out);

/* ---- Worlds ---- */

/** Actors on a map, with their orders and their task board. */
typedef struct AdjWorld {
    uint32_t id;
} AdjWorld;

/** Who carries out moves. */
typedef uint32_t AdjMovement;
enum {
    /** Adjutant's navigator does, exactly as in the editor. The game reads the poses. */
    ADJ_MOVEMENT_NAVIGATOR,
    /** The game does. It gets each move as an action, and writes the poses. */
    ADJ_MOVEMENT_GAME,
};

/** How workers choose the material for a building site. */
typedef uint32_t AdjSupply;
enum {
    /** The project's setting decides. */
    ADJ_SUPPLY_AS_IN_PACK,
    /** A worker chooses a site first, and looks for material afterwards. */
    ADJ_SUPPLY_AT_PICKUP,
    /** A worker weighs the whole trip, by way of each of several stacks. */
    ADJ_SUPPLY_PER_SOURCE,
};

/** Which loose items workers carry to a store. */
typedef uint32_t AdjHauling;
enum {
    /** The project's setting decides. */
    ADJ_HAULING_AS_IN_PACK,
    /** They carry those that have been marked. */
    ADJ_HAULING_WHEN_MARKED,
    /** They carry all of them. */
    ADJ_HAULING_ALWAYS,
};

/** The settings of a new world. With neither a map nor a size, the ground has no tiles and no
 *  edges, and the game must move the units. */
typedef struct AdjWorldOptions {
    /** The id of one of the pack's maps. */
    const char *map;
    /** With no map, the number of columns of open tiles. */
    uint32_t width;
    /** With no map, the number of rows of open tiles. */
    uint32_t height;
    /** The seed of the random numbers. */
    uint64_t seed;
    /** Who moves the units. */
    AdjMovement movement;
    /** The supply scheme. */
    AdjSupply supply;
    /** What is hauled. */
    AdjHauling hauling;
} AdjWorldOptions;

/** Creates a world with no actors. */
AdjResult adj_world_new(AdjPack pack, AdjWorldOptions options, AdjWorld *out);

/** Restores a saved world. With the same pack, it goes on exactly as it would have. With a patched
 *  one, it goes on as after a reload. Set the question handler again, and ask for the journal again. */
AdjResult adj_world_restore(AdjPack pack, const char *saved, AdjWorld *out);

/** Frees a world, and all that its calls have returned. */
AdjResult adj_world_free(AdjWorld world);

/** Runs one tick. The events and the actions are then those of this tick and of the calls before it. */
AdjResult adj_tick(AdjWorld world);

/** Returns the tick that will run next. */
AdjResult adj_now(AdjWorld world, AdjTick *out);

/** Returns a hash of the whole state. It is the one that `adjutant run` prints, on every system. */
AdjResult adj_state_hash(AdjWorld world, uint64_t *out);

/** Returns the whole state as text. Save just after a tick, since events are no part of it. */
AdjResult adj_save(AdjWorld world, const char **out);

/** Switches to another version of the pack, while the world goes on. */
AdjResult adj_reload(AdjWorld world, AdjPack pack);

/** Adds to the events every change of an attribute or a tag, and the choice of each smart order. */
AdjResult adj_keep_journal(AdjWorld world);

/* ---- Actors ---- */

/** Whether an actor is a group of others. */
typedef uint32_t AdjGroupKind;
enum {
    /** It is no group. */
    ADJ_GROUP_NONE,
    /** It is a squad. */
    ADJ_GROUP_SQUAD,
    /** It is a team. */
    ADJ_GROUP_TEAM,
};

typedef struct AdjNamedAmountList {
    AdjNamedAmount const *items;
    size_t count;
} AdjNamedAmountList;

/** What a new actor starts with, besides what its kind gives it. */
typedef struct AdjNewActor {
    /** The id of its kind. Only a group can do without one. */
    const char *kind;
    /** Its position. */
    AdjVec3 position;
    /** The team that it joins. */
    AdjActor team;
    /** The squad that it joins. */
    AdjActor squad;
    /** Its name in the trace. If this is empty, it is named after its kind. */
    const char *name;
    /** Whether it is a squad or a team, which has no position. */
    AdjGroupKind group;
    /** Whether it has no position of its own, as an item that is about to be put into a store. */
    bool is_off_map;
    /** The direction that it looks in. With zero, it looks to the right. */
    AdjVec3 facing;
    /** The route of the map that it walks. */
    const char *route;
    /** Its own tags. */
    AdjTextList tags;
    /** Its own attributes. */
    AdjNamedAmountList attributes;
    /** How much it likes each task type, as a worker. */
    AdjNamedAmountList preferences;
    /** Its weight as the object of tasks. Zero leaves the default. */
    double weight;
} AdjNewActor;

/** An actor as it is now. For one that has been removed, all but the name is zero. */
typedef struct AdjActorInfo {
    /** Whether it is in the world. */
    bool exists;
    /** Whether it takes orders. */
    bool is_unit;
    /** Whether it takes tasks from the board. */
    bool is_worker;
    /** Whether its order is waiting for it to lose a tag, such as a stun. */
    bool is_blocked;
    /** Whether its order cannot be cancelled now. */
    bool is_uncancellable;
    /** Whether it is a squad or a team. */
    AdjGroupKind group;
    /** Its name. */
    const char *name;
    /** The id of its kind. */
    const char *kind;
    /** Its position. */
    AdjVec3 position;
    /** Its team. */
    AdjActor team;
    /** Its squad. */
    AdjActor squad;
    /** The actor that holds it, if it is an item. */
    AdjActor holder;
    /** How many items it is. */
    uint32_t count;
    /** How far the work on it has come, from 0 to 1. */
    double work_done;
    /** The actor whose body is holding it up. */
    AdjActor waiting_for;
    /** Where it sends what it produces. */
    AdjValue rally_point;
} AdjActorInfo;

/** Where an actor is, and where it looks. */
typedef struct AdjActorPose {
    /** The actor. */
    AdjActor actor;
    /** Its position. That of a building is the center of its top left tile. */
    AdjVec3 position;
    /** The direction that it looks in. Writing zero leaves it as it is. */
    AdjVec3 facing;
} AdjActorPose;

/** One actor's value of an attribute. */
typedef struct AdjAttributeValue {
    /** The actor. */
    AdjActor actor;
    /** The value. */
    double value;
} AdjAttributeValue;

/** What an actor knows of another. */
typedef struct AdjActorMemory {
    /** The other actor. */
    AdjActor other;
    /** Where it was last seen or heard. */
    AdjVec3 position;
    /** When that was. */
    AdjTick sensed;
    /** Whether it is in sight now. */
    bool is_seen;
    /** Whether it has been noticed. */
    bool is_noticed;
} AdjActorMemory;

/** Adds a unit, an object, an item, a squad or a team. */
AdjResult adj_add_actor(AdjWorld world, AdjNewActor actor, AdjActor *out);

/** Ends an actor's orders, drops what it holds, and removes it. */
AdjResult adj_remove_actor(AdjWorld world, AdjActor actor);

/** Lists every actor. */
AdjResult adj_get_actors(AdjWorld world, AdjActorList *out);

/** Describes an actor. */
AdjResult adj_get_actor(AdjWorld world, AdjActor actor, AdjActorInfo *out);

typedef struct AdjActorPoseList {
    AdjActorPose const *items;
    size_t count;
} AdjActorPoseList;

/** Lists the pose of every actor that is on the map. An item that is held is not. */
AdjResult adj_get_poses(AdjWorld world, AdjActorPoseList *out);

/** Moves and turns actors. With the navigator too, this puts a unit elsewhere at once. */
AdjResult adj_set_poses(AdjWorld world, AdjActorPoseList poses);

/** Returns an actor's attribute. */
AdjResult adj_get_attribute(AdjWorld world, AdjActor actor, const char *attribute, double *out);

typedef struct AdjAttributeValueList {
    AdjAttributeValue const *items;
    size_t count;
} AdjAttributeValueList;

/** Lists one attribute of every actor. */
AdjResult adj_get_attributes(AdjWorld world, const char *attribute, AdjAttributeValueList *out);

/** Sets an actor's attribute, and runs its tag rules. */
AdjResult adj_set_attribute(AdjWorld world, AdjActor actor, const char *attribute, double value);

/** Sets one attribute of many actors. A value that is as it was costs next to nothing. */
AdjResult adj_set_attributes(AdjWorld world, const char *attribute, AdjAttributeValueList values);

/** Moves an actor into a squad or a team, out of its former one. The first to join leads. */
AdjResult adj_join(AdjWorld world, AdjActor member, AdjActor group);

/** Makes a member its group's leader. */
AdjResult adj_set_leader(AdjWorld world, AdjActor group, AdjActor leader);

/** Lists the members of a squad or a team, its leader first. */
AdjResult adj_get_members(AdjWorld world, AdjActor group, AdjActorList *out);

/** Sets how many items an actor is, and who holds them. With nobody, they lie on the ground. */
AdjResult adj_set_stack(AdjWorld world, AdjActor item, uint32_t count, AdjActor holder);

/** Lists the items that an actor carries or stores. */
AdjResult adj_get_contents(AdjWorld world, AdjActor holder, AdjActorList *out);

/** Stops an actor from acting, or lets it act again. */
AdjResult adj_set_disabled(AdjWorld world, AdjActor actor, bool is_disabled);

typedef struct AdjActorMemoryList {
    AdjActorMemory const *items;
    size_t count;
} AdjActorMemoryList;

/** Lists whom an actor sees or remembers. */
AdjResult adj_get_memories(AdjWorld world, AdjActor actor, AdjActorMemoryList *out);

/** Makes a noise, which actors hear in the next tick. It carries `loudness` tiles. */
AdjResult adj_make_noise(AdjWorld world, AdjActor source, AdjVec3 position, double loudness);

/* ---- Tags, and events for trees ---- */

/** A tag that an actor has. */
typedef struct AdjHeldTag {
    /** Its name. */
    const char *tag;
    /** The seconds until it runs out, or zero if it does not. */
    double seconds_left;
} AdjHeldTag;

/** An event for an actor's trees, such as a hit. */
typedef struct AdjTreeEvent {
    /** The tag that names it. */
    const char *tag;
    /** Who caused it. */
    AdjActor source;
    /** Whom it is about. */
    AdjActor target;
    /** How strong it is. */
    double magnitude;
    /** The location at which it happened, if it has one. */
    AdjValue place;
} AdjTreeEvent;

/** Grants a tag until it is removed. Grants are counted. */
AdjResult adj_add_tag(AdjWorld world, AdjActor actor, const char *tag);

/** Grants a tag for a time. */
AdjResult adj_add_timed_tag(AdjWorld world, AdjActor actor, const char *tag, double seconds);

/** Removes one grant of exactly this tag. */
AdjResult adj_remove_tag(AdjWorld world, AdjActor actor, const char *tag);

/** Returns whether an actor has a tag, or one of its descendants. */
AdjResult adj_has_tag(AdjWorld world, AdjActor actor, const char *tag, bool *out);

typedef struct AdjHeldTagList {
    AdjHeldTag const *items;
    size_t count;
} AdjHeldTagList;

/** Lists an actor's tags. */
AdjResult adj_get_tags(AdjWorld world, AdjActor actor, AdjHeldTagList *out);

/** Sends an event to the trees of an actor, or of each member of a group. */
AdjResult adj_send_event(AdjWorld world, AdjActor actor, AdjTreeEvent tree_event);

/* ---- Orders ---- */

/** What an order does to those that a unit has. */
typedef uint32_t AdjWay;
enum {
    /** It replaces them. */
    ADJ_WAY_ISSUE,
    /** It waits behind them. */
    ADJ_WAY_APPEND,
    /** It goes in front, and the current one goes on afterwards. */
    ADJ_WAY_INSERT_FRONT,
};

typedef struct AdjArgumentList {
    AdjArgument const *items;
    size_t count;
} AdjArgumentList;

/** An order for units, squads and teams. Several units that are sent to one place form up there. */
typedef struct AdjOrder {
    /** Who gets it. */
    AdjActorList recipients;
    /** The id of the command. */
    const char *command;
    /** What it aims at. */
    AdjValue target;
    /** What it does to the orders that they have. */
    AdjWay way;
    /** Whether only the most suitable of them takes it. */
    bool only_best;
    /** Who gives it. */
    AdjActor issuer;
    /** Values for the command's parameters. */
    AdjArgumentList arguments;
} AdjOrder;

/** One unit's share of an order. The events tell what becomes of it. */
typedef struct AdjGivenOrder {
    /** The unit. */
    AdjActor unit;
    /** Its order. */
    AdjOrderId order;
} AdjGivenOrder;

/** An order that a unit holds. */
typedef struct AdjHeldOrder {
    /** Its number. */
    AdjOrderId order;
    /** The id of its command. */
    const char *command;
    /** What it aims at. */
    AdjValue target;
    /** The id of the kind that it is producing, if it is. */
    const char *product;
    /** How far that has come, from 0 to 1. */
    double progress;
    /** Why the finished unit cannot come out yet. */
    AdjLocalized delay;
} AdjHeldOrder;

/** Why an order is turned down. */
typedef uint32_t AdjReason;
enum {
    /** It is not. */
    ADJ_REASON_NONE,
    /** The actor takes no orders, or cannot run the command's tree. */
    ADJ_REASON_NO_RECEIVER,
    /** The command's tags or needs are not met. */
    ADJ_REASON_REQUIREMENTS,
    /** The unit, or its leader, refuses. */
    ADJ_REASON_REFUSED,
    /** The target is not valid. */
    ADJ_REASON_INVALID_TARGET,
    /** It cannot be paid for. */
    ADJ_REASON_COST,
    /** The building that it places does not fit. */
    ADJ_REASON_NO_ROOM,
    /** The queue was cleared. */
    ADJ_REASON_CLEARED,
    /** The queue is full. */
    ADJ_REASON_QUEUE_FULL,
    /** The order, its unit or its command was removed. */
    ADJ_REASON_REMOVED,
};

/** Whether an order could be given now. */
typedef struct AdjAvailability {
    /** Whether it could. A chance of a refusal may remain. */
    bool is_available;
    /** Why not. */
    AdjReason reason;
    /** The same in words: the designer's own, if there are any, and otherwise in English. */
    AdjLocalized why;
    /** The chance that the unit refuses, from 0 to 1. */
    double refusal_chance;
} AdjAvailability;

typedef struct AdjGivenOrderList {
    AdjGivenOrder const *items;
    size_t count;
} AdjGivenOrderList;

/** Gives an order. One that a unit turns down is no error, but an event. */
AdjResult adj_give(AdjWorld world, AdjOrder order, AdjGivenOrderList *out);

typedef struct AdjOrderList {
    AdjOrder const *items;
    size_t count;
} AdjOrderList;

/** Gives orders at the same moment, so that the seed, and not their sequence, decides who is first. */
AdjResult adj_give_all(AdjWorld world, AdjOrderList orders, AdjGivenOrderList *out);

/** Gives the smart order of a right-click: each unit takes the first of its commands that suits the target. */
AdjResult adj_give_smart(AdjWorld world, AdjActorList recipients, AdjValue target, AdjWay way, AdjGivenOrderList *out);

/** Returns the id of the command that a unit's smart order would be. It is empty if none suits. */
AdjResult adj_get_smart_command(AdjWorld world, AdjActor unit, AdjValue target, const char **out);

/** Returns whether any recipient would take an order. With no target, the checks of the target are skipped. */
AdjResult adj_get_availability(AdjWorld world, AdjOrder order, AdjAvailability *out);

typedef struct AdjHeldOrderList {
    AdjHeldOrder const *items;
    size_t count;
} AdjHeldOrderList;

/** Lists a unit's current order, and then those that wait. An idle unit has none. */
AdjResult adj_get_orders(AdjWorld world, AdjActor unit, AdjHeldOrderList *out);

/** Lists the names of the states and nodes that are active in a unit's trees, as for its animation. */
AdjResult adj_get_active_nodes(AdjWorld world, AdjActor unit, AdjTextList *out);

/** Cancels the current order of a unit, or of each member of a group. */
AdjResult adj_cancel(AdjWorld world, AdjActor unit);

/** Drops the waiting orders of a unit, or of each member of a group. */
AdjResult adj_clear_queue(AdjWorld world, AdjActor unit);

/** Drops one waiting order. Nothing happens if it is not waiting. */
AdjResult adj_remove_queued(AdjWorld world, AdjActor unit, AdjOrderId order);

/** Moves a waiting order to another place in the queue, counted from 0. */
AdjResult adj_move_queued(AdjWorld world, AdjActor unit, AdjOrderId order, uint32_t place);

/* ---- The command card ---- */

/** A command's button, as it looks for a selection. */
typedef struct AdjCardButton {
    /** The command. */
    AdjCommandInfo command;
    /** The selected units that have it on their card. Its order should go to these. */
    AdjActorList units;
    /** Its page. The top page is 0. */
    uint32_t page;
    /** The column of its slot, from 0. */
    uint32_t column;
    /** The row of its slot, from 0. */
    uint32_t row;
    /** The key that picks it on that page. No page has a key twice. */
    const char *hotkey;
    /** The description, with its braces filled in. */
    const char *description;
    /** Whether it is grey, and why. */
    AdjAvailability availability;
    /** What it costs. */
    AdjNamedAmountList price;
    /** The seconds until it is ready again. */
    double cooldown;
    /** The id of the kind of building that it places, if it does. */
    const char *places;
    /** Whether it is a switch that is on. */
    bool is_lit;
    /** Whether it can be autocast. */
    bool has_autocast;
    /** Whether autocast is on. */
    bool is_autocast_on;
} AdjCardButton;

/** A button of the top page that opens another. */
typedef struct AdjSubmenu {
    /** Its name. */
    AdjLocalized name;
    /** The page that it opens. */
    uint32_t page;
    /** The column of its slot, from 0. */
    uint32_t column;
    /** The row of its slot, from 0. */
    uint32_t row;
    /** The key that opens it. */
    const char *hotkey;
    /** The id of the command whose icon it shows. */
    const char *icon;
} AdjSubmenu;

typedef struct AdjCardButtonList {
    AdjCardButton const *items;
    size_t count;
} AdjCardButtonList;

typedef struct AdjSubmenuList {
    AdjSubmenu const *items;
    size_t count;
} AdjSubmenuList;

/** The buttons to show for a selection. */
typedef struct AdjCard {
    /** The width of the grid. */
    uint32_t columns;
    /** The commands of all pages, without those that are hidden. */
    AdjCardButtonList buttons;
    /** The submenus. */
    AdjSubmenuList submenus;
} AdjCard;

/** Returns the card for a selection of units, squads and teams. */
AdjResult adj_get_card(AdjWorld world, AdjActorList selection, AdjCard *out);

/** Fills in the braces of a translation of a command's description. */
AdjResult adj_fill_in(AdjWorld world, AdjActor unit, const char *command, const char *text, const char **out);

/** Turns a command's autocast on or off, for a unit or for each member of a group. */
AdjResult adj_set_autocast(AdjWorld world, AdjActor unit, const char *command, bool is_on);

/** Returns the target for a building whose footprint should be centered under a pointer. */
AdjResult adj_get_site_under(AdjWorld world, AdjVec3 pointer, const char *kind, AdjVec3 *out);

/* ---- Events ---- */

/** What an event reports, and in which of its fields. */
typedef uint32_t AdjEventKind;
enum {
    /** The unit has that order already. In every event of an order, `name` is the command. */
    ADJ_EVENT_ORDER_IGNORED,
    /** The order failed a check as it was given, for a `reason`. */
    ADJ_EVENT_ORDER_REJECTED,
    /** The order waits in the queue. */
    ADJ_EVENT_ORDER_QUEUED,
    /** The order began, or began again. */
    ADJ_EVENT_ORDER_STARTED,
    /** The order went back into the queue, since another was put in front. */
    ADJ_EVENT_ORDER_DISPLACED,
    /** The order waits for its unit to lose a tag. */
    ADJ_EVENT_ORDER_BLOCKED,
    /** The order was taken out of the queue, for a `reason`. */
    ADJ_EVENT_ORDER_DROPPED,
    /** The order is over, and has succeeded. */
    ADJ_EVENT_ORDER_SUCCEEDED,
    /** The order is over, and has failed. */
    ADJ_EVENT_ORDER_FAILED,
    /** The order was cancelled. */
    ADJ_EVENT_ORDER_CANCELLED,
    /** The order's tree entered a `state`. */
    ADJ_EVENT_ORDER_STATE_ENTERED,
    /** The order's tree left a `state`. */
    ADJ_EVENT_ORDER_STATE_EXITED,
    /** The default command `name`, or with no name a brain, entered a `state`. */
    ADJ_EVENT_STATE_ENTERED,
    /** The default command `name`, or with no name a brain, left a `state`. */
    ADJ_EVENT_STATE_EXITED,
    /** A tree sent the event `name` to `other`. */
    ADJ_EVENT_SENT,
    /** The actor said `message`. */
    ADJ_EVENT_SAID,
    /** The actor's tree looped without end, at `state`. */
    ADJ_EVENT_STALLED,
    /** A tree or an order has created the actor. */
    ADJ_EVENT_SPAWNED,
    /** The actor has left the world. */
    ADJ_EVENT_REMOVED,
    /** The actor picked up `amount` of the item `other`. */
    ADJ_EVENT_PICKED_UP,
    /** The actor put down `amount` of the item `other`. */
    ADJ_EVENT_PUT_DOWN,
    /** The actor used up `amount` of the item `other`. */
    ADJ_EVENT_USED_UP,
    /** The actor began to work on `other`. */
    ADJ_EVENT_WORK_BEGUN,
    /** The actor waits for the board to find it material. */
    ADJ_EVENT_MATERIAL_WANTED,
    /** A tree asked for a task of the type `name` on the actor. */
    ADJ_EVENT_TASK_WANTED,
    /** The actor began to see `other`. */
    ADJ_EVENT_SAW,
    /** The actor lost sight of `other`. */
    ADJ_EVENT_LOST,
    /** The actor heard `other`. */
    ADJ_EVENT_HEARD,
    /** The actor forgot `other`. */
    ADJ_EVENT_FORGOT,
    /** The actor made a noise at `position`, with the loudness `amount`. */
    ADJ_EVENT_NOISE,
    /** With the journal: `other`, if anyone, changed the attribute `name` from `previous` to `amount`. */
    ADJ_EVENT_ATTRIBUTE_CHANGED,
    /** With the journal: the actor gained the tag `name`. */
    ADJ_EVENT_TAG_GAINED,
    /** With the journal: the actor lost the tag `name`. */
    ADJ_EVENT_TAG_LOST,
    /** With the journal: the unit's smart order was the command `name`. */
    ADJ_EVENT_SMART_ORDER,
    /** The worker took the task of the type `name` on `other`, with the weight `amount`. */
    ADJ_EVENT_TASK_CLAIMED,
    /** The worker finished its task. */
    ADJ_EVENT_TASK_COMPLETED,
    /** The worker's claim ended with its task not done, and `message` says why. */
    ADJ_EVENT_TASK_RELEASED,
    /** The worker cannot do the task that it was ordered to, and `message` says why. */
    ADJ_EVENT_TASK_DENIED,
};

/** Something that has happened. The fields that its kind does not use are zero or empty. */
typedef struct AdjWorldEvent {
    /** What happened. */
    AdjEventKind kind;
    /** Why an order was turned down, which `message` puts into words. */
    AdjReason reason;
    /** When. */
    AdjTick tick;
    /** To whom. */
    AdjActor actor;
    /** Another actor that took part. */
    AdjActor other;
    /** The order. */
    AdjOrderId order;
    /** A command, a tag, an attribute or a task type. */
    const char *name;
    /** The name of a state. */
    const char *state;
    /** What was said, or why something failed. */
    AdjLocalized message;
    /** A place. */
    AdjVec3 position;
    /** A count, a loudness, a weight or a new value. */
    double amount;
    /** The value before the change. */
    double previous;
} AdjWorldEvent;

typedef struct AdjWorldEventList {
    AdjWorldEvent const *items;
    size_t count;
} AdjWorldEventList;

/** Lists what happened in the last tick and in the calls before it, oldest first. */
AdjResult adj_get_events(AdjWorld world, AdjWorldEventList *out);

/** Returns all the details of the event at a position in that list, as its line of the trace, in JSON. */
AdjResult adj_get_trace_line(AdjWorld world, uint32_t index, const char **out);

/* ---- The game's own actions and conditions ---- */

/** One run of an action. Keep the game's own state of it under this, also in a saved game. */
typedef uint64_t AdjActionId;

/** What has happened to an action. All but the first mean that it has stopped. */
typedef uint32_t AdjActionChange;
enum {
    /** It has begun. */
    ADJ_ACTION_STARTED,
    /** It has succeeded. */
    ADJ_ACTION_SUCCEEDED,
    /** It has failed. */
    ADJ_ACTION_FAILED,
    /** Its state has exited, or its node was halted. */
    ADJ_ACTION_INTERRUPTED,
    /** Its order succeeded before it had finished. */
    ADJ_ACTION_ORDER_SUCCEEDED,
    /** Its order failed before it had finished. */
    ADJ_ACTION_ORDER_FAILED,
    /** Its order was cancelled. */
    ADJ_ACTION_CANCELLED,
    /** Its order went back into the queue. */
    ADJ_ACTION_DISPLACED,
    /** Its unit is being removed. */
    ADJ_ACTION_REMOVED,
    /** Its command or its tree has changed with the pack. */
    ADJ_ACTION_RELOADED,
};

/** News of an action that the game carries out. Every one that starts is stopped exactly once. */
typedef struct AdjActionNotice {
    /** What has happened. */
    AdjActionChange change;
    /** Whether it is the work of a command that runs no tree. */
    bool is_command;
    /** This run of it. */
    AdjActionId id;
    /** The unit that does it. */
    AdjActor unit;
    /** The id of the action, such as `move_to`, or of the command. */
    const char *name;
    /** Its arguments, when it starts. */
    AdjArgumentList arguments;
} AdjActionNotice;

/** Has the game carry out a declared action or condition, or `use_ability`, in place of its stand-in.
 *  An instant action succeeds at once. Any other runs until the game finishes it. */
AdjResult adj_implement(AdjWorld world, const char *action);

/** Has the game do the work of a command that runs no tree. */
AdjResult adj_implement_command(AdjWorld world, const char *command);

typedef struct AdjActionNoticeList {
    AdjActionNotice const *items;
    size_t count;
} AdjActionNoticeList;

/** Lists the game's actions that started or stopped in the last tick and in the calls before it. */
AdjResult adj_get_actions(AdjWorld world, AdjActionNoticeList *out);

/** Reports an action's result, which its tree sees in the next tick. Nothing happens if the action
 *  has stopped meanwhile. */
AdjResult adj_finish_action(AdjWorld world, AdjActionId action, bool has_succeeded, AdjArgumentList outputs);

/** Answers a declared condition for one unit, or with nobody for all others, until it is set again. */
AdjResult adj_set_condition(AdjWorld world, const char *condition, bool holds, AdjActor unit);

/* ---- Questions that only the game can answer ---- */

/** What the game is asked, and in which fields of the question. */
typedef uint32_t AdjQuestionKind;
enum {
    /** Does the implemented condition `name` hold for `unit`, with these `arguments`? */
    ADJ_QUESTION_CONDITION,
    /** Is the ability `name` of `unit` ready, in a game that implements `use_ability`? */
    ADJ_QUESTION_CAN_USE,
    /** Does `unit` obey the command `name` for `target`? With no, it says the answer's `message`. */
    ADJ_QUESTION_OBEYS,
    /** Is `target` valid for the command `name` of `unit`? */
    ADJ_QUESTION_VALID_TARGET,
    /** Is the actor `target` friendly, hostile or neutral to `unit`? */
    ADJ_QUESTION_RELATION,
    /** Is there a line of sight between `start` and `end`? */
    ADJ_QUESTION_CLEAR_LINE,
    /** Is there a path from `start` to `end`? With yes, its length is the answer's `length`. */
    ADJ_QUESTION_PATH_LENGTH,
};

/** A question, which lasts until the handler returns. */
typedef struct AdjQuestion {
    /** What is asked. */
    AdjQuestionKind kind;
    /** The unit that it is about. */
    AdjActor unit;
    /** A condition, an ability or a command. */
    const char *name;
    /** The target. */
    AdjValue target;
    /** The arguments of a condition. */
    AdjArgumentList arguments;
    /** Where a line or a path begins. */
    AdjVec3 start;
    /** Where it ends. */
    AdjVec3 end;
} AdjQuestion;

/** The game's reply. One that does not suit the question counts as none. */
typedef uint32_t AdjReply;
enum {
    /** Adjutant answers for itself. */
    ADJ_REPLY_NONE,
    /** Yes. */
    ADJ_REPLY_YES,
    /** No. */
    ADJ_REPLY_NO,
    /** They are on the same side. */
    ADJ_REPLY_FRIENDLY,
    /** They are on different sides. */
    ADJ_REPLY_HOSTILE,
    /** They are neither. */
    ADJ_REPLY_NEUTRAL,
};

/** The game's answer to a question. */
typedef struct AdjAnswer {
    /** The reply. */
    AdjReply reply;
    /** The length of a path, in tiles. */
    double length;
    /** What a unit says as it refuses. It must outlast the handler's return. */
    AdjLocalized message;
} AdjAnswer;

/** Answers a question, on the thread of the call that asks it. It must neither call Adjutant nor throw. */
typedef void (*AdjQuestionHandler)(void *user, const AdjQuestion *question, AdjAnswer *answer);

typedef struct AdjQuestionKindList {
    AdjQuestionKind const *items;
    size_t count;
} AdjQuestionKindList;

/** Has the world call the game with these kinds of question. Most games need none. A null handler ends that. */
AdjResult adj_set_question_handler(AdjWorld world, AdjQuestionKindList kinds, AdjQuestionHandler handler, void *user);

/* ---- The map ---- */

/** The ground as it is now. */
typedef struct AdjGround {
    /** The number of columns. */
    uint32_t width;
    /** The number of rows. */
    uint32_t height;
    /** Each tile, row by row: 0 for a wall or a building, or else how many plain tiles it counts for. */
    AdjByteList costs;
} AdjGround;

/** Returns the ground as it is now. */
AdjResult adj_get_ground(AdjWorld world, AdjGround *out);

/** Makes the tile at a place a wall, or plain ground. Units that are on their way find new routes. */
AdjResult adj_set_wall(AdjWorld world, AdjVec3 position, bool is_wall);

/** Sets how many plain tiles the tile at a place counts for, from 1 to 9. */
AdjResult adj_set_cost(AdjWorld world, AdjVec3 position, uint32_t cost);

/** Returns whether there is a line of sight between two places. */
AdjResult adj_is_line_clear(AdjWorld world, AdjVec3 start, AdjVec3 end, bool *out);

/** Returns the length of the walk between two places. It is infinite if there is none. */
AdjResult adj_get_path_length(AdjWorld world, AdjVec3 start, AdjVec3 end, double *out);

typedef struct AdjVec3List {
    AdjVec3 const *items;
    size_t count;
} AdjVec3List;

/** Lists the places that the navigator is about to walk a unit to. */
AdjResult adj_get_path(AdjWorld world, AdjActor unit, AdjVec3List *out);

/** Sets the route of the map that an actor walks. With an empty name, it has none. */
AdjResult adj_set_route(AdjWorld world, AdjActor actor, const char *route);

/* ---- The task board ---- */

/** A task on the board. */
typedef struct AdjBoardTask {
    /** The id of its type. */
    const char *task_type;
    /** What it is done on. */
    AdjActor object;
    /** The workers that have taken it. */
    AdjActorList workers;
    /** The weight of its object. */
    double object_weight;
    /** Whether an alert is raised on its object. */
    bool is_alert;
    /** Whether its object is forbidden. */
    bool is_forbidden;
} AdjBoardTask;

/** What a task weighs for a worker. */
typedef struct AdjTaskWeight {
    /** The id of its type. */
    const char *task_type;
    /** What it is done on. */
    AdjActor object;
    /** Its weight, or zero if the worker cannot take it. */
    double weight;
    /** The length of the walk to it. */
    double distance;
    /** Why the worker cannot take it, in English. */
    const char *obstacle;
} AdjTaskWeight;

/** Posts a task on an object, and returns whether it is on the board now. */
AdjResult adj_post_task(AdjWorld world, const char *task_type, AdjActor target, bool *out);

/** Takes one task off the board, and cancels the orders of the workers that hold it. */
AdjResult adj_withdraw_task(AdjWorld world, const char *task_type, AdjActor target);

/** Takes back all tasks and the alert on an object, as the editor's Cancel tool does. A blueprint is removed. */
AdjResult adj_withdraw(AdjWorld world, AdjActor target);

/** Posts a task on everything that suits it in a rectangle, tiles such as rock included. */
AdjResult adj_designate(AdjWorld world, const char *task_type, AdjVec3 corner, AdjVec3 opposite);

/** Puts an object, such as a blueprint, on each tile of a rectangle that has room for it. */
AdjResult adj_place(AdjWorld world, const char *kind, AdjVec3 corner, AdjVec3 opposite);

/** Orders a worker to do a task, which is posted if need be. Returns no order if it cannot. */
AdjResult adj_order_task(AdjWorld world, AdjActor worker, const char *task_type, AdjActor target, AdjWay way, AdjOrderId *out);

/** Sets how attractive the tasks on an object are. It is above zero, and 5 by default. */
AdjResult adj_set_object_weight(AdjWorld world, AdjActor target, double weight);

/** Raises or clears an alert on an object, whose tasks then interrupt other work. */
AdjResult adj_set_alert(AdjWorld world, AdjActor target, bool is_on);

/** Forbids an object to the workers, or allows it again. */
AdjResult adj_set_forbidden(AdjWorld world, AdjActor target, bool is_on);

/** Sets how much a worker likes a task type. It is 1 by default, and with 0 it never does that work. */
AdjResult adj_set_preference(AdjWorld world, AdjActor worker, const char *task_type, double preference);

/** Returns how much a worker likes a task type. */
AdjResult adj_get_preference(AdjWorld world, AdjActor worker, const char *task_type, double *out);

typedef struct AdjBoardTaskList {
    AdjBoardTask const *items;
    size_t count;
} AdjBoardTaskList;

/** Lists every task, oldest first. */
AdjResult adj_get_tasks(AdjWorld world, AdjBoardTaskList *out);

typedef struct AdjTaskWeightList {
    AdjTaskWeight const *items;
    size_t count;
} AdjTaskWeightList;

/** Lists what each task weighs for a worker, the heaviest first. It measures every path, so call it
 *  for a panel and not in every tick. */
AdjResult adj_get_task_weights(AdjWorld world, AdjActor worker, AdjTaskWeightList *out);

/* ---- Recording, and attaching the editor ---- */

/** Records the game to a file from now on, for the editor to open. Each tick is written as it ends,
 *  so the file survives a crash. It replaces an earlier recording, but no other file. */
AdjResult adj_record(AdjWorld world, const char *path);

/** Keeps the last seconds of the game in memory, or as many of them as fit in `megabytes`. */
AdjResult adj_record_last(AdjWorld world, double seconds, uint32_t megabytes);

/** Returns the last seconds that have been kept, as the bytes of a file. Before a tick there are none. */
AdjResult adj_get_recording(AdjWorld world, AdjByteList *out);

/** Stops recording and listening. It fails if the file was cut short, as by a full disk. */
AdjResult adj_stop_recording(AdjWorld world);

/** Goes on with the recording and the listening of the world that this one replaces, as when a
 *  saved game is loaded. */
AdjResult adj_take_over_recording(AdjWorld world, AdjWorld replaced);

/** Lets this user's editor attach, under a name that it shows in its list of games. It listens on
 *  loopback only, and keeps the last minute. WebAssembly cannot listen. */
AdjResult adj_listen(AdjWorld world, const char *name);

/** Returns whether an attached editor has paused the game. Ticks then do nothing, and the game
 *  should hold its own simulation too. */
AdjResult adj_is_paused(AdjWorld world, bool *out);

#ifdef __cplusplus
}
#endif

#endif
