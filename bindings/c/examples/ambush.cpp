// A small game for the terminal: lead four soldiers through the pass, and defeat the raiders.
//
//     ambush assets/skirmish
//
// Each turn, type a command of the card and a tile, such as `attack_move 28 9`, or nothing to wait.
#include <cmath>
#include <iostream>
#include <sstream>

#include "adjutant.hpp"

using adjutant::World;

static AdjActor add_team(World &world, const char *name, const char *kind, int size, double x) {
    AdjNewActor group{};
    group.name = name;
    group.group = ADJ_GROUP_TEAM;
    AdjActor team = *world.add_actor(group);
    for (int i = 0; i < size; i++) world.add_actor(kind, {x, 7.0 + i, 0}, team).expect();
    return team;
}

static std::vector<AdjActor> living(World &world, AdjActor team) {
    std::vector<AdjActor> found;
    for (AdjActor unit : *world.get_members(team)) {
        if (*world.has_tag(unit, "Status.Alive")) found.push_back(unit);
    }
    return found;
}

static void draw(World &world, AdjActor player) {
    AdjGround ground = *world.get_ground();
    std::string tiles;
    for (uint8_t cost : ground.costs) tiles += cost == 0 ? '#' : '.';
    for (const AdjActorPose &pose : *world.get_poses()) {
        char mark = world.get_actor(pose.actor)->team == player ? 'S' : 'r';
        size_t tile = std::lround(pose.position.y) * ground.width + std::lround(pose.position.x);
        if (*world.has_tag(pose.actor, "Status.Alive")) tiles.at(tile) = mark;
        else if (tiles.at(tile) == '.') tiles.at(tile) = 'x';
    }
    for (size_t row = 0; row < ground.height; row++) std::cout << tiles.substr(row * ground.width, ground.width) << '\n';
    for (const AdjCardButton &button : world.get_card({player})->buttons) {
        if (button.availability.is_available && button.command.target != ADJ_VALUE_ACTOR) std::cout << button.command.id << "  ";
    }
    std::cout << "\n> " << std::flush;
}

static void play_a_second(World &world, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        world.tick().expect();
        for (const AdjWorldEvent &event : *world.get_events()) {
            if (event.kind == ADJ_EVENT_SAID || event.kind == ADJ_EVENT_ORDER_REJECTED) {
                std::cout << world.get_actor(event.actor)->name << ": " << event.message.text << '\n';
            }
        }
    }
}

int main(int count, char **arguments) {
    adjutant::Pack pack = *adjutant::Pack::load(count > 1 ? arguments[1] : "assets/skirmish");
    AdjWorldOptions options{};
    options.map = "pass";
    World world = *World::create(pack, options);
    AdjActor player = add_team(world, "Blue", "soldier", 4, 9), raiders = add_team(world, "Red", "raider", 3, 27);

    std::string line, command;
    while (!living(world, player).empty() && !living(world, raiders).empty()) {
        draw(world, player);
        if (!std::getline(std::cin, line)) return 0;
        std::istringstream words(line);
        double x, y;
        if (words >> command) {
            AdjValue target = words >> x >> y ? adjutant::location(x, y) : AdjValue{};
            auto given = world.give(living(world, player), command.c_str(), target);
            if (!given) std::cout << given.message() << '\n';
        }
        play_a_second(world, pack.info()->ticks_per_second);
    }
    draw(world, player);
    std::cout << (living(world, player).empty() ? "The raiders have won.\n" : "You have won.\n");
}
