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
@RANGES@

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

@METHODS@
};

} // namespace adjutant

#endif
