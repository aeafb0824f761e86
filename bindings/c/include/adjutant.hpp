// Generated from crates/adjutant-c by `cargo run -p adjutant-generator`.
// A C++17 wrapper of adjutant.h, whose rules hold here too. It throws nothing, and needs no RTTI.
#ifndef ADJUTANT_HPP
#define ADJUTANT_HPP

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "adjutant.h"

// These let a range-based for loop go through the lists inside structs.
inline AdjActor const *begin(const AdjActorList &list) { return list.items; }
inline AdjActor const *end(const AdjActorList &list) { return list.items + list.count; }
inline uint8_t const *begin(const AdjByteList &list) { return list.items; }
inline uint8_t const *end(const AdjByteList &list) { return list.items + list.count; }
inline const char *const *begin(const AdjTextList &list) { return list.items; }
inline const char *const *end(const AdjTextList &list) { return list.items + list.count; }
inline AdjCommandInfo const *begin(const AdjCommandInfoList &list) { return list.items; }
inline AdjCommandInfo const *end(const AdjCommandInfoList &list) { return list.items + list.count; }
inline AdjKindInfo const *begin(const AdjKindInfoList &list) { return list.items; }
inline AdjKindInfo const *end(const AdjKindInfoList &list) { return list.items + list.count; }
inline AdjPackFile const *begin(const AdjPackFileList &list) { return list.items; }
inline AdjPackFile const *end(const AdjPackFileList &list) { return list.items + list.count; }
inline AdjNamedAmount const *begin(const AdjNamedAmountList &list) { return list.items; }
inline AdjNamedAmount const *end(const AdjNamedAmountList &list) { return list.items + list.count; }
inline AdjActorPose const *begin(const AdjActorPoseList &list) { return list.items; }
inline AdjActorPose const *end(const AdjActorPoseList &list) { return list.items + list.count; }
inline AdjAttributeValue const *begin(const AdjAttributeValueList &list) { return list.items; }
inline AdjAttributeValue const *end(const AdjAttributeValueList &list) { return list.items + list.count; }
inline AdjActorMemory const *begin(const AdjActorMemoryList &list) { return list.items; }
inline AdjActorMemory const *end(const AdjActorMemoryList &list) { return list.items + list.count; }
inline AdjHeldTag const *begin(const AdjHeldTagList &list) { return list.items; }
inline AdjHeldTag const *end(const AdjHeldTagList &list) { return list.items + list.count; }
inline AdjArgument const *begin(const AdjArgumentList &list) { return list.items; }
inline AdjArgument const *end(const AdjArgumentList &list) { return list.items + list.count; }
inline AdjGivenOrder const *begin(const AdjGivenOrderList &list) { return list.items; }
inline AdjGivenOrder const *end(const AdjGivenOrderList &list) { return list.items + list.count; }
inline AdjOrder const *begin(const AdjOrderList &list) { return list.items; }
inline AdjOrder const *end(const AdjOrderList &list) { return list.items + list.count; }
inline AdjHeldOrder const *begin(const AdjHeldOrderList &list) { return list.items; }
inline AdjHeldOrder const *end(const AdjHeldOrderList &list) { return list.items + list.count; }
inline AdjCardButton const *begin(const AdjCardButtonList &list) { return list.items; }
inline AdjCardButton const *end(const AdjCardButtonList &list) { return list.items + list.count; }
inline AdjSubmenu const *begin(const AdjSubmenuList &list) { return list.items; }
inline AdjSubmenu const *end(const AdjSubmenuList &list) { return list.items + list.count; }
inline AdjWorldEvent const *begin(const AdjWorldEventList &list) { return list.items; }
inline AdjWorldEvent const *end(const AdjWorldEventList &list) { return list.items + list.count; }
inline AdjActionNotice const *begin(const AdjActionNoticeList &list) { return list.items; }
inline AdjActionNotice const *end(const AdjActionNoticeList &list) { return list.items + list.count; }
inline AdjQuestionKind const *begin(const AdjQuestionKindList &list) { return list.items; }
inline AdjQuestionKind const *end(const AdjQuestionKindList &list) { return list.items + list.count; }
inline AdjVec3 const *begin(const AdjVec3List &list) { return list.items; }
inline AdjVec3 const *end(const AdjVec3List &list) { return list.items + list.count; }
inline AdjBoardTask const *begin(const AdjBoardTaskList &list) { return list.items; }
inline AdjBoardTask const *end(const AdjBoardTaskList &list) { return list.items + list.count; }
inline AdjTaskWeight const *begin(const AdjTaskWeightList &list) { return list.items; }
inline AdjTaskWeight const *end(const AdjTaskWeightList &list) { return list.items + list.count; }

namespace adjutant {

/** A view of items that someone else owns. */
template <class T> class Span {
public:
    Span() = default;
    Span(const T *items, size_t count) : items_(items), count_(count) {}
    Span(const std::vector<T> &items) : Span(items.data(), items.size()) {}
    /** Use this only for an argument, since the list ends with the statement. */
    Span(const std::initializer_list<T> &items) : Span(items.begin(), items.size()) {}

    const T *begin() const { return items_; }
    const T *end() const { return items_ + count_; }
    size_t size() const { return count_; }
    bool empty() const { return count_ == 0; }
    const T &operator[](size_t index) const { return items_[index]; }

private:
    const T *items_ = nullptr;
    size_t count_ = 0;
};

/** Whether a call worked, and if not, why. */
class Status {
public:
    explicit Status(AdjResult code) : code_(code), message_(code == ADJ_OK ? "" : adj_last_error()) {}

    explicit operator bool() const { return code_ == ADJ_OK; }
    AdjResult code() const { return code_; }
    const std::string &message() const { return message_; }

    /** Ends the program with the message, unless the call worked. */
    void expect() const {
        if (code_ != ADJ_OK) {
            std::fprintf(stderr, "Adjutant: %s\n", message_.c_str());
            std::abort();
        }
    }

private:
    AdjResult code_;
    std::string message_;
};

/** A status with a value. To take the value of a call that failed ends the program. */
template <class T> class Result : public Status {
public:
    Result(Status status, T value) : Status(std::move(status)), value_(std::move(value)) {}

    T &operator*() & { return expect(), value_; }
    T operator*() && { return expect(), std::move(value_); }
    T *operator->() { return expect(), &value_; }

private:
    T value_;
};

/** Returns a place as a target or an argument. */
inline AdjValue location(double x, double y, double z = 0) {
    AdjValue value{};
    value.kind = ADJ_VALUE_LOCATION;
    value.vector = {x, y, z};
    return value;
}

/** Returns an actor as a target or an argument. */
inline AdjValue actor(AdjActor actor) {
    AdjValue value{};
    value.kind = ADJ_VALUE_ACTOR;
    value.actor = actor;
    return value;
}

/** Returns a number as an argument. */
inline AdjValue number(double number) {
    AdjValue value{};
    value.kind = ADJ_VALUE_NUMBER;
    value.number = number;
    return value;
}

/** Owns a handle, and frees it. */
template <class Handle, AdjResult (*Free)(Handle)> class Owner {
public:
    explicit Owner(Handle handle = {}) : handle_(handle) {}
    Owner(Owner &&other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    Owner &operator=(Owner &&other) noexcept { return std::swap(handle_, other.handle_), *this; }
    ~Owner() {
        if (handle_.id != 0) Free(handle_);
    }

    Handle handle() const { return handle_; }

protected:
    Handle handle_;
};

/** The assets that the editor exports. */
class Pack : public Owner<AdjPack, adj_pack_free> {
public:
    using Owner::Owner;

    /** Loads the pack that `adjutant export` wrote to a folder. */
    static Result<Pack> load(const char *folder) {
        AdjPack out{};
        Status status(adj_pack_load(folder, &out));
        return {std::move(status), Pack(out)};
    }

    /** Loads a pack from memory: from `pack.ron`, and the files that adj_pack_paths() lists. */
    static Result<Pack> from_files(Span<AdjPackFile> files) {
        AdjPack out{};
        Status status(adj_pack_from_files({files.begin(), files.size()}, &out));
        return {std::move(status), Pack(out)};
    }

    /** Lists what the pack holds. */
    Result<AdjPackInfo> info() const {
        AdjPackInfo out{};
        Status status(adj_pack_info(handle_, &out));
        return {std::move(status), out};
    }
};

/** Actors on a map, with their orders and their task board. */
class World : public Owner<AdjWorld, adj_world_free> {
public:
    using Owner::Owner;

    /** Creates a world with no actors. */
    static Result<World> create(const Pack &pack, const AdjWorldOptions &options) {
        AdjWorld out{};
        Status status(adj_world_new(pack.handle(), options, &out));
        return {std::move(status), World(out)};
    }

    /** Restores what save() returned. */
    static Result<World> restore(const Pack &pack, const char *saved) {
        AdjWorld out{};
        Status status(adj_world_restore(pack.handle(), saved, &out));
        return {std::move(status), World(out)};
    }

    /** Adds an actor of a kind. */
    Result<AdjActor> add_actor(const char *kind, const AdjVec3 &position, AdjActor team = 0) {
        AdjNewActor actor{};
        actor.kind = kind;
        actor.position = position;
        actor.team = team;
        return add_actor(actor);
    }

    /** Gives an order to units, squads and teams. */
    Result<Span<AdjGivenOrder>> give(Span<AdjActor> recipients, const char *command, const AdjValue &target = {}, AdjWay way = {}) {
        AdjOrder order{};
        order.recipients = {recipients.begin(), recipients.size()};
        order.command = command;
        order.target = target;
        order.way = way;
        return give(order);
    }

    /** Has the world call `handler(question)`, which returns an AdjAnswer, and must outlive the world. */
    template <class Handler> Status set_question_handler(Span<AdjQuestionKind> kinds, Handler &handler) {
        auto call = [](void *user, const AdjQuestion *question, AdjAnswer *answer) {
            *answer = (*static_cast<Handler *>(user))(*question);
        };
        return Status(adj_set_question_handler(handle_, {kinds.begin(), kinds.size()}, call, &handler));
    }

    /** Runs one tick. The events and the actions are then those of this tick and of the calls before it. */
    Status tick() {
        return Status(adj_tick(handle_));
    }

    /** Returns the tick that will run next. */
    Result<AdjTick> now() {
        AdjTick out{};
        Status status(adj_now(handle_, &out));
        return {std::move(status), out};
    }

    /** Returns a hash of the whole state. It is the one that `adjutant run` prints, on every system. */
    Result<uint64_t> state_hash() {
        uint64_t out{};
        Status status(adj_state_hash(handle_, &out));
        return {std::move(status), out};
    }

    /** Returns the whole state as text. Save just after a tick, since events are no part of it. */
    Result<const char *> save() {
        const char *out{};
        Status status(adj_save(handle_, &out));
        return {std::move(status), out};
    }

    /** Switches to another version of the pack, while the world goes on. */
    Status reload(const Pack &pack) {
        return Status(adj_reload(handle_, pack.handle()));
    }

    /** Adds to the events every change of an attribute or a tag, and the choice of each smart order. */
    Status keep_journal() {
        return Status(adj_keep_journal(handle_));
    }

    /** Adds a unit, an object, an item, a squad or a team. */
    Result<AdjActor> add_actor(const AdjNewActor &actor) {
        AdjActor out{};
        Status status(adj_add_actor(handle_, actor, &out));
        return {std::move(status), out};
    }

    /** Ends an actor's orders, drops what it holds, and removes it. */
    Status remove_actor(AdjActor actor) {
        return Status(adj_remove_actor(handle_, actor));
    }

    /** Lists every actor. */
    Result<Span<AdjActor>> get_actors() {
        AdjActorList out{};
        Status status(adj_get_actors(handle_, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Describes an actor. */
    Result<AdjActorInfo> get_actor(AdjActor actor) {
        AdjActorInfo out{};
        Status status(adj_get_actor(handle_, actor, &out));
        return {std::move(status), out};
    }

    /** Lists the pose of every actor that is on the map. An item that is held is not. */
    Result<Span<AdjActorPose>> get_poses() {
        AdjActorPoseList out{};
        Status status(adj_get_poses(handle_, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Moves and turns actors. With the navigator too, this puts a unit elsewhere at once. */
    Status set_poses(Span<AdjActorPose> poses) {
        return Status(adj_set_poses(handle_, {poses.begin(), poses.size()}));
    }

    /** Returns an actor's attribute. */
    Result<double> get_attribute(AdjActor actor, const char *attribute) {
        double out{};
        Status status(adj_get_attribute(handle_, actor, attribute, &out));
        return {std::move(status), out};
    }

    /** Lists one attribute of every actor. */
    Result<Span<AdjAttributeValue>> get_attributes(const char *attribute) {
        AdjAttributeValueList out{};
        Status status(adj_get_attributes(handle_, attribute, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Sets an actor's attribute, and runs its tag rules. */
    Status set_attribute(AdjActor actor, const char *attribute, double value) {
        return Status(adj_set_attribute(handle_, actor, attribute, value));
    }

    /** Sets one attribute of many actors. A value that is as it was costs next to nothing. */
    Status set_attributes(const char *attribute, Span<AdjAttributeValue> values) {
        return Status(adj_set_attributes(handle_, attribute, {values.begin(), values.size()}));
    }

    /** Moves an actor into a squad or a team, out of its former one. The first to join leads. */
    Status join(AdjActor member, AdjActor group) {
        return Status(adj_join(handle_, member, group));
    }

    /** Makes a member its group's leader. */
    Status set_leader(AdjActor group, AdjActor leader) {
        return Status(adj_set_leader(handle_, group, leader));
    }

    /** Lists the members of a squad or a team, its leader first. */
    Result<Span<AdjActor>> get_members(AdjActor group) {
        AdjActorList out{};
        Status status(adj_get_members(handle_, group, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Sets how many items an actor is, and who holds them. With nobody, they lie on the ground. */
    Status set_stack(AdjActor item, uint32_t count, AdjActor holder) {
        return Status(adj_set_stack(handle_, item, count, holder));
    }

    /** Lists the items that an actor carries or stores. */
    Result<Span<AdjActor>> get_contents(AdjActor holder) {
        AdjActorList out{};
        Status status(adj_get_contents(handle_, holder, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Stops an actor from acting, or lets it act again. */
    Status set_disabled(AdjActor actor, bool is_disabled) {
        return Status(adj_set_disabled(handle_, actor, is_disabled));
    }

    /** Lists whom an actor sees or remembers. */
    Result<Span<AdjActorMemory>> get_memories(AdjActor actor) {
        AdjActorMemoryList out{};
        Status status(adj_get_memories(handle_, actor, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Makes a noise, which actors hear in the next tick. It carries `loudness` tiles. */
    Status make_noise(AdjActor source, const AdjVec3 &position, double loudness) {
        return Status(adj_make_noise(handle_, source, position, loudness));
    }

    /** Grants a tag until it is removed. Grants are counted. */
    Status add_tag(AdjActor actor, const char *tag) {
        return Status(adj_add_tag(handle_, actor, tag));
    }

    /** Grants a tag for a time. */
    Status add_timed_tag(AdjActor actor, const char *tag, double seconds) {
        return Status(adj_add_timed_tag(handle_, actor, tag, seconds));
    }

    /** Removes one grant of exactly this tag. */
    Status remove_tag(AdjActor actor, const char *tag) {
        return Status(adj_remove_tag(handle_, actor, tag));
    }

    /** Returns whether an actor has a tag, or one of its descendants. */
    Result<bool> has_tag(AdjActor actor, const char *tag) {
        bool out{};
        Status status(adj_has_tag(handle_, actor, tag, &out));
        return {std::move(status), out};
    }

    /** Lists an actor's tags. */
    Result<Span<AdjHeldTag>> get_tags(AdjActor actor) {
        AdjHeldTagList out{};
        Status status(adj_get_tags(handle_, actor, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Sends an event to the trees of an actor, or of each member of a group. */
    Status send_event(AdjActor actor, const AdjTreeEvent &tree_event) {
        return Status(adj_send_event(handle_, actor, tree_event));
    }

    /** Gives an order. One that a unit turns down is no error, but an event. */
    Result<Span<AdjGivenOrder>> give(const AdjOrder &order) {
        AdjGivenOrderList out{};
        Status status(adj_give(handle_, order, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Gives orders at the same moment, so that the seed, and not their sequence, decides who is first. */
    Result<Span<AdjGivenOrder>> give_all(Span<AdjOrder> orders) {
        AdjGivenOrderList out{};
        Status status(adj_give_all(handle_, {orders.begin(), orders.size()}, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Gives the smart order of a right-click: each unit takes the first of its commands that suits the target. */
    Result<Span<AdjGivenOrder>> give_smart(Span<AdjActor> recipients, const AdjValue &target, AdjWay way = {}) {
        AdjGivenOrderList out{};
        Status status(adj_give_smart(handle_, {recipients.begin(), recipients.size()}, target, way, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Returns the id of the command that a unit's smart order would be. It is empty if none suits. */
    Result<const char *> get_smart_command(AdjActor unit, const AdjValue &target) {
        const char *out{};
        Status status(adj_get_smart_command(handle_, unit, target, &out));
        return {std::move(status), out};
    }

    /** Returns whether any recipient would take an order. With no target, the checks of the target are skipped. */
    Result<AdjAvailability> get_availability(const AdjOrder &order) {
        AdjAvailability out{};
        Status status(adj_get_availability(handle_, order, &out));
        return {std::move(status), out};
    }

    /** Lists a unit's current order, and then those that wait. An idle unit has none. */
    Result<Span<AdjHeldOrder>> get_orders(AdjActor unit) {
        AdjHeldOrderList out{};
        Status status(adj_get_orders(handle_, unit, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Lists the names of the states and nodes that are active in a unit's trees, as for its animation. */
    Result<Span<const char *>> get_active_nodes(AdjActor unit) {
        AdjTextList out{};
        Status status(adj_get_active_nodes(handle_, unit, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Cancels the current order of a unit, or of each member of a group. */
    Status cancel(AdjActor unit) {
        return Status(adj_cancel(handle_, unit));
    }

    /** Drops the waiting orders of a unit, or of each member of a group. */
    Status clear_queue(AdjActor unit) {
        return Status(adj_clear_queue(handle_, unit));
    }

    /** Drops one waiting order. Nothing happens if it is not waiting. */
    Status remove_queued(AdjActor unit, AdjOrderId order) {
        return Status(adj_remove_queued(handle_, unit, order));
    }

    /** Moves a waiting order to another place in the queue, counted from 0. */
    Status move_queued(AdjActor unit, AdjOrderId order, uint32_t place) {
        return Status(adj_move_queued(handle_, unit, order, place));
    }

    /** Returns the card for a selection of units, squads and teams. */
    Result<AdjCard> get_card(Span<AdjActor> selection) {
        AdjCard out{};
        Status status(adj_get_card(handle_, {selection.begin(), selection.size()}, &out));
        return {std::move(status), out};
    }

    /** Fills in the braces of a translation of a command's description. */
    Result<const char *> fill_in(AdjActor unit, const char *command, const char *text) {
        const char *out{};
        Status status(adj_fill_in(handle_, unit, command, text, &out));
        return {std::move(status), out};
    }

    /** Turns a command's autocast on or off, for a unit or for each member of a group. */
    Status set_autocast(AdjActor unit, const char *command, bool is_on) {
        return Status(adj_set_autocast(handle_, unit, command, is_on));
    }

    /** Returns the target for a building whose footprint should be centered under a pointer. */
    Result<AdjVec3> get_site_under(const AdjVec3 &pointer, const char *kind) {
        AdjVec3 out{};
        Status status(adj_get_site_under(handle_, pointer, kind, &out));
        return {std::move(status), out};
    }

    /** Lists what happened in the last tick and in the calls before it, oldest first. */
    Result<Span<AdjWorldEvent>> get_events() {
        AdjWorldEventList out{};
        Status status(adj_get_events(handle_, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Returns all the details of the event at a position in that list, as its line of the trace, in JSON. */
    Result<const char *> get_trace_line(uint32_t index) {
        const char *out{};
        Status status(adj_get_trace_line(handle_, index, &out));
        return {std::move(status), out};
    }

    /** Has the game carry out a declared action or condition, or `use_ability`, in place of its stand-in.
     *  An instant action succeeds at once. Any other runs until the game finishes it. */
    Status implement(const char *action) {
        return Status(adj_implement(handle_, action));
    }

    /** Has the game do the work of a command that runs no tree. */
    Status implement_command(const char *command) {
        return Status(adj_implement_command(handle_, command));
    }

    /** Lists the game's actions that started or stopped in the last tick and in the calls before it. */
    Result<Span<AdjActionNotice>> get_actions() {
        AdjActionNoticeList out{};
        Status status(adj_get_actions(handle_, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Reports an action's result, which its tree sees in the next tick. Nothing happens if the action
     *  has stopped meanwhile. */
    Status finish_action(AdjActionId action, bool has_succeeded, Span<AdjArgument> outputs = {}) {
        return Status(adj_finish_action(handle_, action, has_succeeded, {outputs.begin(), outputs.size()}));
    }

    /** Answers a declared condition for one unit, or with nobody for all others, until it is set again. */
    Status set_condition(const char *condition, bool holds, AdjActor unit) {
        return Status(adj_set_condition(handle_, condition, holds, unit));
    }

    /** Returns the ground as it is now. */
    Result<AdjGround> get_ground() {
        AdjGround out{};
        Status status(adj_get_ground(handle_, &out));
        return {std::move(status), out};
    }

    /** Makes the tile at a place a wall, or plain ground. Units that are on their way find new routes. */
    Status set_wall(const AdjVec3 &position, bool is_wall) {
        return Status(adj_set_wall(handle_, position, is_wall));
    }

    /** Sets how many plain tiles the tile at a place counts for, from 1 to 9. */
    Status set_cost(const AdjVec3 &position, uint32_t cost) {
        return Status(adj_set_cost(handle_, position, cost));
    }

    /** Returns whether there is a line of sight between two places. */
    Result<bool> is_line_clear(const AdjVec3 &start, const AdjVec3 &end) {
        bool out{};
        Status status(adj_is_line_clear(handle_, start, end, &out));
        return {std::move(status), out};
    }

    /** Returns the length of the walk between two places. It is infinite if there is none. */
    Result<double> get_path_length(const AdjVec3 &start, const AdjVec3 &end) {
        double out{};
        Status status(adj_get_path_length(handle_, start, end, &out));
        return {std::move(status), out};
    }

    /** Lists the places that the navigator is about to walk a unit to. */
    Result<Span<AdjVec3>> get_path(AdjActor unit) {
        AdjVec3List out{};
        Status status(adj_get_path(handle_, unit, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Sets the route of the map that an actor walks. With an empty name, it has none. */
    Status set_route(AdjActor actor, const char *route) {
        return Status(adj_set_route(handle_, actor, route));
    }

    /** Posts a task on an object, and returns whether it is on the board now. */
    Result<bool> post_task(const char *task_type, AdjActor target) {
        bool out{};
        Status status(adj_post_task(handle_, task_type, target, &out));
        return {std::move(status), out};
    }

    /** Takes one task off the board, and cancels the orders of the workers that hold it. */
    Status withdraw_task(const char *task_type, AdjActor target) {
        return Status(adj_withdraw_task(handle_, task_type, target));
    }

    /** Takes back all tasks and the alert on an object, as the editor's Cancel tool does. A blueprint is removed. */
    Status withdraw(AdjActor target) {
        return Status(adj_withdraw(handle_, target));
    }

    /** Posts a task on everything that suits it in a rectangle, tiles such as rock included. */
    Status designate(const char *task_type, const AdjVec3 &corner, const AdjVec3 &opposite) {
        return Status(adj_designate(handle_, task_type, corner, opposite));
    }

    /** Puts an object, such as a blueprint, on each tile of a rectangle that has room for it. */
    Status place(const char *kind, const AdjVec3 &corner, const AdjVec3 &opposite) {
        return Status(adj_place(handle_, kind, corner, opposite));
    }

    /** Orders a worker to do a task, which is posted if need be. Returns no order if it cannot. */
    Result<AdjOrderId> order_task(AdjActor worker, const char *task_type, AdjActor target, AdjWay way = {}) {
        AdjOrderId out{};
        Status status(adj_order_task(handle_, worker, task_type, target, way, &out));
        return {std::move(status), out};
    }

    /** Sets how attractive the tasks on an object are. It is above zero, and 5 by default. */
    Status set_object_weight(AdjActor target, double weight) {
        return Status(adj_set_object_weight(handle_, target, weight));
    }

    /** Raises or clears an alert on an object, whose tasks then interrupt other work. */
    Status set_alert(AdjActor target, bool is_on) {
        return Status(adj_set_alert(handle_, target, is_on));
    }

    /** Forbids an object to the workers, or allows it again. */
    Status set_forbidden(AdjActor target, bool is_on) {
        return Status(adj_set_forbidden(handle_, target, is_on));
    }

    /** Sets how much a worker likes a task type. It is 1 by default, and with 0 it never does that work. */
    Status set_preference(AdjActor worker, const char *task_type, double preference) {
        return Status(adj_set_preference(handle_, worker, task_type, preference));
    }

    /** Returns how much a worker likes a task type. */
    Result<double> get_preference(AdjActor worker, const char *task_type) {
        double out{};
        Status status(adj_get_preference(handle_, worker, task_type, &out));
        return {std::move(status), out};
    }

    /** Lists every task, oldest first. */
    Result<Span<AdjBoardTask>> get_tasks() {
        AdjBoardTaskList out{};
        Status status(adj_get_tasks(handle_, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Lists what each task weighs for a worker, the heaviest first. It measures every path, so call it
     *  for a panel and not in every tick. */
    Result<Span<AdjTaskWeight>> get_task_weights(AdjActor worker) {
        AdjTaskWeightList out{};
        Status status(adj_get_task_weights(handle_, worker, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Records the game to a file from now on, for the editor to open. Each tick is written as it ends,
     *  so the file survives a crash. It replaces an earlier recording, but no other file. */
    Status record(const char *path) {
        return Status(adj_record(handle_, path));
    }

    /** Keeps the last seconds of the game in memory, or as many of them as fit in `megabytes`. */
    Status record_last(double seconds, uint32_t megabytes) {
        return Status(adj_record_last(handle_, seconds, megabytes));
    }

    /** Returns the last seconds that have been kept, as the bytes of a file. Before a tick there are none. */
    Result<Span<uint8_t>> get_recording() {
        AdjByteList out{};
        Status status(adj_get_recording(handle_, &out));
        return {std::move(status), {out.items, out.count}};
    }

    /** Stops recording and listening. It fails if the file was cut short, as by a full disk. */
    Status stop_recording() {
        return Status(adj_stop_recording(handle_));
    }

    /** Goes on with the recording and the listening of the world that this one replaces, as when a
     *  saved game is loaded. */
    Status take_over_recording(const World &replaced) {
        return Status(adj_take_over_recording(handle_, replaced.handle()));
    }

    /** Lets this user's editor attach, under a name that it shows in its list of games. It listens on
     *  loopback only, and keeps the last minute. WebAssembly cannot listen. */
    Status listen(const char *name) {
        return Status(adj_listen(handle_, name));
    }

    /** Returns whether an attached editor has paused the game. Ticks then do nothing, and the game
     *  should hold its own simulation too. */
    Result<bool> is_paused() {
        bool out{};
        Status status(adj_is_paused(handle_, &out));
        return {std::move(status), out};
    }
};

} // namespace adjutant

#endif
