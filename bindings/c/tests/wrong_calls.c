// `wrong_calls PACK` misuses the library, with the pack of the Bevy tests. Each call must fail with
// the right code, and change nothing.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "adjutant.h"

static int failures;

#define EXPECT(holds) ((holds) ? 0 : (failures++, fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #holds, adj_last_error())))
#define FAILS(call, code, words) EXPECT((call) == (code) && strstr(adj_last_error(), words))

static void wrong_handles(AdjPack pack, AdjWorld world) {
    AdjWorld other;
    FAILS(adj_tick((AdjWorld){0}), ADJ_INVALID_HANDLE, "no world");
    FAILS(adj_tick((AdjWorld){pack.id}), ADJ_INVALID_HANDLE, "no world");
    FAILS(adj_reload(world, (AdjPack){world.id}), ADJ_INVALID_HANDLE, "no pack");
    EXPECT(adj_world_new(pack, (AdjWorldOptions){.width = 4, .height = 4}, &other) == ADJ_OK);
    EXPECT(adj_world_free(other) == ADJ_OK);
    FAILS(adj_world_free(other), ADJ_INVALID_HANDLE, "freed");
    FAILS(adj_tick(other), ADJ_INVALID_HANDLE, "freed");
}

static void wrong_worlds(AdjPack pack, AdjWorld world) {
    AdjWorld other;
    AdjPack missing;
    FAILS(adj_world_new(pack, (AdjWorldOptions){0}, &other), ADJ_INVALID_ARGUMENT, "needs a map");
    FAILS(adj_world_new(pack, (AdjWorldOptions){.map = "moon"}, &other), ADJ_UNKNOWN_NAME, "no map \"moon\"");
    FAILS(adj_world_new(pack, (AdjWorldOptions){.width = 4000000000u, .height = 1}, &other), ADJ_INVALID_ARGUMENT, "4096");
    FAILS(adj_world_new(pack, (AdjWorldOptions){.movement = 7}, &other), ADJ_INVALID_ARGUMENT, "7 is no value");
    FAILS(adj_pack_load("no such folder", &missing), ADJ_INVALID_DATA, "pack.ron");
    FAILS(adj_pack_from_files((AdjPackFileList){0}, &missing), ADJ_INVALID_DATA, "pack.ron");
    FAILS(adj_world_restore(pack, NULL, &other), ADJ_INVALID_DATA, "world");

    const char *saved;
    EXPECT(adj_save(world, &saved) == ADJ_OK);
    char *half = calloc(strlen(saved), 1);
    memcpy(half, saved, strlen(saved) / 2);
    FAILS(adj_world_restore(pack, half, &other), ADJ_INVALID_DATA, "world");
    free(half);
}

static void wrong_arguments(AdjWorld world, AdjActor cat) {
    AdjActor actor;
    AdjGivenOrderList given;
    const char *line;
    FAILS(adj_add_actor(world, (AdjNewActor){.kind = "cat"}, NULL), ADJ_INVALID_ARGUMENT, "null");
    FAILS(adj_add_actor(world, (AdjNewActor){.kind = "cta"}, &actor), ADJ_UNKNOWN_NAME, "cat");
    FAILS(adj_add_actor(world, (AdjNewActor){.kind = "\xff"}, &actor), ADJ_INVALID_ARGUMENT, "UTF-8");
    FAILS(adj_add_actor(world, (AdjNewActor){.kind = NULL}, &actor), ADJ_INVALID_ARGUMENT, "needs a kind");
    FAILS(adj_add_actor(world, (AdjNewActor){.kind = "cat", .position = {.x = NAN}}, &actor), ADJ_INVALID_ARGUMENT, "finite");
    FAILS(adj_add_actor(world, (AdjNewActor){.kind = "cat", .tags = {NULL, 3}}, &actor), ADJ_INVALID_ARGUMENT, "address");
    FAILS(adj_add_tag(world, 0, "Yowl"), ADJ_INVALID_ARGUMENT, "nobody");
    FAILS(adj_set_attribute(world, cat, "mice", INFINITY), ADJ_INVALID_ARGUMENT, "finite");
    FAILS(adj_set_cost(world, (AdjVec3){0}, 300), ADJ_INVALID_ARGUMENT, "1 to 9");
    FAILS(adj_get_trace_line(world, 99, &line), ADJ_INVALID_ARGUMENT, "no event 99");
    FAILS(adj_implement(world, "hnut"), ADJ_UNKNOWN_NAME, "hunt");

    AdjOrder orders[] = {
        {.recipients = {&cat, 1}, .command = "yowl", .target = {.kind = ADJ_VALUE_LOCATION}},
        {.recipients = {&cat, 1}, .command = "yowl", .target = {.kind = ADJ_VALUE_NUMBER}},
        {.recipients = {&cat, (size_t)-1}, .command = "yowl"},
        {.recipients = {&cat, 1}, .command = "yowl", .way = 3},
    };
    FAILS(adj_give_all(world, (AdjOrderList){orders, 2}, &given), ADJ_INVALID_ARGUMENT, "no target");
    FAILS(adj_give(world, orders[2], &given), ADJ_INVALID_ARGUMENT, "address");
    FAILS(adj_give(world, orders[3], &given), ADJ_INVALID_ARGUMENT, "AdjWay");
    AdjActorPose poses[] = {{.actor = cat, .position = {.x = 3}}, {.actor = cat, .position = {.x = NAN}}};
    FAILS(adj_set_poses(world, (AdjActorPoseList){poses, 2}), ADJ_INVALID_ARGUMENT, "finite");
    FAILS(adj_record(world, "no/such/folder/game.adjrec"), ADJ_IO, "no/such/folder");
    FAILS(adj_record_last(world, NAN, 1), ADJ_INVALID_ARGUMENT, "length of time");
    FAILS(adj_take_over_recording(world, (AdjWorld){0}), ADJ_INVALID_HANDLE, "");
}

static void call_back(void *user, const AdjQuestion *question, AdjAnswer *answer) {
    AdjWorld world = *(AdjWorld *)user;
    FAILS(adj_tick(world), ADJ_BUSY, "handler");
    FAILS(adj_world_free(world), ADJ_BUSY, "handler");
    answer->reply = question->start.x > 0 ? 99 : ADJ_REPLY_NO;
}

static void wrong_handler(AdjWorld world) {
    AdjQuestionKind kind = ADJ_QUESTION_CLEAR_LINE;
    bool is_clear;
    EXPECT(adj_set_question_handler(world, (AdjQuestionKindList){&kind, 1}, call_back, &world) == ADJ_OK);
    EXPECT(adj_is_line_clear(world, (AdjVec3){0}, (AdjVec3){.x = 2}, &is_clear) == ADJ_OK && !is_clear);
    EXPECT(adj_is_line_clear(world, (AdjVec3){.x = 1}, (AdjVec3){.x = 2}, &is_clear) == ADJ_OK && is_clear);
    EXPECT(adj_set_question_handler(world, (AdjQuestionKindList){0}, NULL, NULL) == ADJ_OK);
}

// These are no errors, and must do no harm.
static void odd_calls(AdjWorld world, AdjActor cat) {
    AdjVec3 far = {1e300, -1e300, 0};
    AdjActor stranger = UINT64_MAX, lost;
    AdjActorInfo info;
    AdjGivenOrderList given;
    const char *text;
    double length;
    EXPECT(adj_record_last(world, 1e9, 1) == ADJ_OK && adj_take_over_recording(world, world) == ADJ_OK);
    EXPECT(adj_get_actor(world, stranger, &info) == ADJ_OK && !info.exists && info.kind[0] == 0);
    EXPECT(adj_add_actor(world, (AdjNewActor){.kind = "den", .position = far, .team = cat}, &lost) == ADJ_OK);
    EXPECT(adj_give(world, (AdjOrder){.recipients = {&lost, 1}, .command = "breed"}, &given) == ADJ_OK);
    EXPECT(adj_give(world, (AdjOrder){.recipients = {&stranger, 1}, .command = "stop"}, &given) == ADJ_OK);
    EXPECT(adj_give(world, (AdjOrder){.recipients = {&cat, 1}, .command = "prowl", .target = {.kind = ADJ_VALUE_ACTOR, .actor = lost}}, &given) == ADJ_OK);
    EXPECT(adj_set_wall(world, far, true) == ADJ_OK && adj_set_cost(world, far, 2) == ADJ_OK);
    EXPECT(adj_place(world, "cat", far, (AdjVec3){-1e300, 1e300, 0}) == ADJ_OK);
    EXPECT(adj_get_path_length(world, far, (AdjVec3){0}, &length) == ADJ_OK);
    EXPECT(adj_set_stack(world, cat, 0, cat) == ADJ_OK && adj_join(world, cat, cat) == ADJ_OK);
    EXPECT(adj_finish_action(world, 12345, true, (AdjArgumentList){0}) == ADJ_OK);
    EXPECT(adj_add_timed_tag(world, cat, "Yowl", 1e300) == ADJ_OK && adj_add_timed_tag(world, cat, "Yowl", -1) == ADJ_OK);
    // An argument may be the result that this very call replaces.
    EXPECT(adj_fill_in(world, lost, "breed", "{mice} mice", &text) == ADJ_OK);
    for (int i = 0; i < 3; i++) EXPECT(adj_fill_in(world, lost, "breed", text, &text) == ADJ_OK && strcmp(text, "2 mice") == 0);
    for (int i = 0; i < 30; i++) EXPECT(adj_tick(world) == ADJ_OK);
}

int main(int count, char **arguments) {
    AdjPack pack;
    AdjWorld world;
    AdjActor cat;
    uint64_t before, after;
    if (count != 2 || adj_pack_load(arguments[1], &pack) != ADJ_OK) return 2;
    EXPECT(adj_world_new(pack, (AdjWorldOptions){.width = 8, .height = 8}, &world) == ADJ_OK);
    EXPECT(adj_add_actor(world, (AdjNewActor){.kind = "cat"}, &cat) == ADJ_OK);
    EXPECT(adj_state_hash(world, &before) == ADJ_OK);
    wrong_handles(pack, world);
    wrong_worlds(pack, world);
    wrong_arguments(world, cat);
    wrong_handler(world);
    EXPECT(adj_state_hash(world, &after) == ADJ_OK && after == before);
    EXPECT(adj_pack_free(pack) == ADJ_OK);
    odd_calls(world, cat);
    EXPECT(adj_world_free(world) == ADJ_OK);
    return failures > 0;
}
