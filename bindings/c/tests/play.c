// `play FOLDER` makes the calls of a plan through the C API, and prints the trace. With `--time` it reads
// what a game would after each tick, and prints the seconds that all took. With `--record FILE` it records.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "adjutant.h"

static char *next, *end;
// The lists of the current call.
static void **lists;
static size_t list_count;

static void fail(const char *why) {
    fprintf(stderr, "error: %s\n", why);
    exit(1);
}

static void check(AdjResult result) {
    if (result != ADJ_OK) fail(adj_last_error());
}

static const char *word(void) {
    if (next >= end) fail("the plan ends early");
    const char *found = next;
    next += strlen(next) + 1;
    return found;
}

static uint64_t whole(void) { return strtoull(word(), NULL, 10); }
static uint32_t small(void) { return (uint32_t)whole(); }
static double number(void) { return strtod(word(), NULL); }

static void *allocate(size_t count, size_t size) {
    lists = realloc(lists, (list_count + 1) * sizeof *lists);
    if (!lists || !(lists[list_count] = calloc(count + 1, size))) fail("out of memory");
    return lists[list_count++];
}

#define READ_LIST(list, Type, read)                          \
    do {                                                     \
        size_t count = (size_t)whole();                      \
        Type *items = allocate(count, sizeof(Type));         \
        for (size_t i = 0; i < count; i++) items[i] = read(); \
        (list).items = items;                                \
        (list).count = count;                                \
    } while (0)

// C does not say in which order arguments and initializers are evaluated, so each word gets a statement.
static AdjVec3 vector(void) {
    AdjVec3 it;
    it.x = number();
    it.y = number();
    it.z = number();
    return it;
}

static AdjValue value(void) {
    AdjValue it;
    it.kind = small();
    it.number = number();
    it.vector = vector();
    it.actor = whole();
    READ_LIST(it.actors, AdjActor, whole);
    it.text = word();
    it.key = word();
    return it;
}

static AdjNamedAmount amount(void) {
    AdjNamedAmount it;
    it.name = word();
    it.amount = number();
    return it;
}

static AdjArgument argument(void) {
    AdjArgument it;
    it.name = word();
    it.value = value();
    return it;
}

static AdjOrder order(void) {
    AdjOrder it;
    READ_LIST(it.recipients, AdjActor, whole);
    it.command = word();
    it.target = value();
    it.way = small();
    it.only_best = whole();
    it.issuer = whole();
    READ_LIST(it.arguments, AdjArgument, argument);
    return it;
}

static AdjNewActor new_actor(void) {
    AdjNewActor it = {0};
    it.kind = word();
    it.position = vector();
    it.name = word();
    it.group = small();
    it.is_off_map = whole();
    it.facing = vector();
    it.route = word();
    READ_LIST(it.tags, const char *, word);
    READ_LIST(it.attributes, AdjNamedAmount, amount);
    READ_LIST(it.preferences, AdjNamedAmount, amount);
    it.weight = number();
    return it;
}

#define IS(name) (strcmp(call, name) == 0)

static AdjResult call_with_name(AdjWorld world, const char *call, AdjActor actor, const char *name) {
    if (IS("set_autocast")) return adj_set_autocast(world, actor, name, whole());
    if (IS("add_tag")) return adj_add_tag(world, actor, name);
    if (IS("add_timed_tag")) return adj_add_timed_tag(world, actor, name, number());
    if (IS("remove_tag")) return adj_remove_tag(world, actor, name);
    if (IS("set_attribute")) return adj_set_attribute(world, actor, name, number());
    if (IS("set_preference")) return adj_set_preference(world, actor, name, number());
    if (IS("send_event")) {
        AdjTreeEvent event = {.tag = name, .magnitude = number()};
        event.place = value();
        return adj_send_event(world, actor, event);
    }
    if (!IS("order_task")) fail("the plan has an unknown call");
    AdjActor object = whole();
    AdjOrderId given;
    return adj_order_task(world, actor, name, object, small(), &given);
}

static AdjResult call_with_actor(AdjWorld world, const char *call, AdjActor actor) {
    if (IS("join")) return adj_join(world, actor, whole());
    if (IS("set_leader")) return adj_set_leader(world, actor, whole());
    if (IS("cancel")) return adj_cancel(world, actor);
    if (IS("clear_queue")) return adj_clear_queue(world, actor);
    if (IS("remove_queued")) return adj_remove_queued(world, actor, whole());
    if (IS("remove_actor")) return adj_remove_actor(world, actor);
    if (IS("withdraw")) return adj_withdraw(world, actor);
    if (IS("set_object_weight")) return adj_set_object_weight(world, actor, number());
    if (IS("set_alert")) return adj_set_alert(world, actor, whole());
    if (IS("set_forbidden")) return adj_set_forbidden(world, actor, whole());
    if (IS("set_stack")) {
        uint32_t count = small();
        return adj_set_stack(world, actor, count, whole());
    }
    if (IS("move_queued")) {
        AdjOrderId queued = whole();
        return adj_move_queued(world, actor, queued, small());
    }
    return call_with_name(world, call, actor, word());
}

static AdjResult make_call(AdjWorld world, const char *call) {
    AdjGivenOrderList given;
    if (IS("add_actor")) {
        AdjActor added;
        return adj_add_actor(world, new_actor(), &added);
    }
    if (IS("give_all")) {
        AdjOrderList orders;
        READ_LIST(orders, AdjOrder, order);
        return adj_give_all(world, orders, &given);
    }
    if (IS("give_smart")) {
        AdjActorList recipients;
        READ_LIST(recipients, AdjActor, whole);
        AdjValue target = value();
        return adj_give_smart(world, recipients, target, small(), &given);
    }
    if (IS("post_task")) {
        const char *type = word();
        bool is_posted;
        return adj_post_task(world, type, whole(), &is_posted);
    }
    if (IS("designate") || IS("place")) {
        const char *name = word();
        AdjVec3 corner = vector();
        return (IS("place") ? adj_place : adj_designate)(world, name, corner, vector());
    }
    if (IS("set_wall")) {
        AdjVec3 at = vector();
        return adj_set_wall(world, at, whole());
    }
    return call_with_actor(world, call, whole());
}

static void tick(AdjWorld world, bool is_timed) {
    AdjWorldEventList events;
    AdjActorPoseList poses;
    check(adj_tick(world));
    check(adj_get_events(world, &events));
    if (is_timed) check(adj_get_poses(world, &poses));
    for (uint32_t i = 0; i < events.count && !is_timed; i++) {
        AdjEventKind kind = events.items[i].kind;
        const char *line;
        // `adjutant run` prints these only on request.
        if (kind == ADJ_EVENT_STATE_ENTERED || kind == ADJ_EVENT_STATE_EXITED || kind == ADJ_EVENT_SENT) continue;
        check(adj_get_trace_line(world, i, &line));
        puts(line);
    }
}

static char *read_plan(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) fail("cannot open the plan");
    size_t size = (size_t)ftell(file);
    char *text = calloc(size + 1, 1);
    rewind(file);
    if (!text || fread(text, 1, size, file) != size) fail("cannot read the plan");
    fclose(file);
    end = text + size;
    return next = text;
}

int main(int count, char **arguments) {
    if (count < 2) fail("usage: play FOLDER");
#ifdef _WIN32
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    char path[4096];
    AdjPack pack;
    snprintf(path, sizeof path, "%s/pack", arguments[1]);
    check(adj_pack_load(path, &pack));
    snprintf(path, sizeof path, "%s/plan", arguments[1]);
    char *plan = read_plan(path);

    AdjWorld world;
    AdjWorldOptions options = {.map = word()};
    options.seed = whole();
    options.supply = small();
    options.hauling = small();
    check(adj_world_new(pack, options, &world));
    bool is_timed = count == 3;
    if (count > 3) check(adj_record(world, arguments[3]));
    clock_t started = clock();
    while (next < end) {
        const char *call = word();
        if (IS("tick")) tick(world, is_timed);
        else check(make_call(world, call));
        while (list_count > 0) free(lists[--list_count]);
    }
    if (is_timed) printf("%f\n", (double)(clock() - started) / CLOCKS_PER_SEC);

    AdjTick now;
    uint64_t hash;
    check(adj_now(world, &now));
    check(adj_state_hash(world, &hash));
    printf("{\"tick\":%" PRIu64 ",\"event\":\"end\",\"hash\":\"%016" PRIx64 "\"}\n", now - 1, hash);
    check(adj_world_free(world));
    check(adj_pack_free(pack));
    free(lists);
    free(plan);
    return 0;
}
