// A small game for the terminal: lead four soldiers through the pass, and defeat the raiders.
//
//     Ambush assets/skirmish
//     Ambush my_pack field rifleman bandit
//
// The names after the folder are those of a map, of your kind of unit, and of the enemy's.
// Each turn, type a command of the card and a tile, such as `attack_move 28 9`, or nothing to wait.
// With `--live` at the end, the game runs in real time and has no end, and the editor can attach.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Adjutant;

var names = args.Where(it => it != "--live").ToArray();
using var pack = Pack.Load(names.ElementAtOrDefault(0) ?? "assets/skirmish");
var kinds = pack.Info.Kinds.Where(it => !it.IsBodiless && it.StackLimit == 0 && !it.Blocks).Select(it => it.Id).ToArray();
string map = Choose(1, "map", "pass", pack.Info.Maps), ours = Choose(2, "kind", "soldier", kinds), theirs = Choose(3, "kind", "raider", kinds);
using var world = new World(pack, new WorldOptions { Map = map });
var ground = world.GetGround();
bool knowsLife = pack.Info.Tags.Contains("Status.Alive");
Actor player = AddTeam("Blue", ours, 4, 0.28), raiders = AddTeam("Red", theirs, 3, 0.84);
if (args.Contains("--live")) PlayLive();

while (Living(player).Any() && Living(raiders).Any())
{
    Draw();
    var words = Console.ReadLine()?.Split(' ', StringSplitOptions.RemoveEmptyEntries);
    if (words == null) return;
    if (words.Length > 0) GiveOrder(words);
    for (int tick = 0; tick < pack.Info.TicksPerSecond; tick++) Tick();
}
Draw();
Console.WriteLine(Living(player).Any() ? "You have won." : "The raiders have won.");

string Choose(int position, string noun, string usual, string[] known)
{
    string name = names.ElementAtOrDefault(position) ?? (known.Contains(usual) ? usual : known.FirstOrDefault() ?? usual);
    if (known.Contains(name)) return name;
    Console.Error.WriteLine($"The pack has no {noun} \"{name}\". It has: {string.Join(", ", known)}.");
    Environment.Exit(1);
    return name;
}

void PlayLive()
{
    world.Listen("Ambush");
    Actor? straggler = AddStraggler();
    Draw();
    var line = Task.Run(Console.ReadLine);
    for (ulong nextCharge = 0; ;)
    {
        if (straggler is Actor unit && world.Now() >= nextCharge)
        {
            world.Give(unit, "charge", Value.Toward(new Vec3(1, 0)));
            nextCharge = world.Now() + 10 * pack.Info.TicksPerSecond;
        }
        if (line.IsCompleted && line.Result != null)
        {
            var words = line.Result.Split(' ', StringSplitOptions.RemoveEmptyEntries);
            if (words.Length > 0) GiveOrder(words);
            Draw();
            line = Task.Run(Console.ReadLine);
        }
        Tick();
        Thread.Sleep(TimeSpan.FromSeconds(1.0 / pack.Info.TicksPerSecond));
    }
}

// In the Skirmish sample, it is told to charge every ten seconds. Attach, and ask why it will not.
Actor? AddStraggler()
{
    bool isSkirmish = pack.Info.Commands.Any(it => it.Id == "charge" && it.Target == ValueKind.Direction)
        && pack.Info.Kinds.Any(it => it.Id == "squad") && pack.Info.Attributes.Contains("morale");
    if (!isSkirmish) return null;
    Actor straggler = world.AddActor(new NewActor { Kind = ours, Name = "Straggler", Position = FreeTileNear(3, 12), Team = player });
    Actor squad = world.AddActor(new NewActor { Group = GroupKind.Squad, Kind = "squad", Name = "Stragglers" });
    world.Join(straggler, squad);
    world.SetAttribute(squad, "morale", 10);
    return straggler;
}

Actor AddTeam(string name, string kind, int size, double shareOfWidth)
{
    var team = world.AddTeam(name);
    for (int i = 0; i < size; i++) world.AddActor(kind, FreeTileNear(shareOfWidth * ground.Width, ground.Height / 2 - 2.0 + i), team);
    return team;
}

Vec3 FreeTileNear(double x, double y) => Enumerable.Range(0, ground.Costs.Length)
    .Where(tile => ground.Costs[tile] > 0)
    .Select(tile => new Vec3(tile % ground.Width, tile / ground.Width))
    .OrderBy(tile => Math.Abs(tile.X - x) + Math.Abs(tile.Y - y))
    .First(tile => ActorOn(tile) == null);

Actor? ActorOn(Vec3 tile) => world.GetPoses().ToArray()
    .Where(pose => Math.Round(pose.Position.X) == tile.X && Math.Round(pose.Position.Y) == tile.Y)
    .OrderByDescending(pose => IsAlive(pose.Actor))
    .Select(pose => (Actor?)pose.Actor)
    .FirstOrDefault();

bool IsAlive(Actor unit) => !knowsLife || world.HasTag(unit, "Status.Alive");

Actor[] Living(Actor team) => world.GetMembers(team).ToArray().Where(IsAlive).ToArray();

void GiveOrder(string[] words)
{
    var order = new Order { Recipients = Living(player), Command = words[0] };
    if (words.Length == 3 && int.TryParse(words[1], out int x) && int.TryParse(words[2], out int y))
    {
        // The card also has what an attached editor has added or changed since the pack was loaded.
        var commands = world.GetCard(new[] { player }).Buttons.Select(it => it.Command).Concat(pack.Info.Commands);
        bool aimsAtActor = commands.FirstOrDefault(it => it.Id == words[0]).Target == ValueKind.Actor;
        if (aimsAtActor && ActorOn(new Vec3(x, y)) is Actor target) order.Target = target;
        else order.Target = new Vec3(x, y);
    }
    try { world.Give(order); }
    catch (AdjutantException error) { Console.WriteLine(error.Message); }
}

void Tick()
{
    world.Tick();
    foreach (var happened in world.GetEvents())
    {
        if (happened.Kind is EventKind.Said or EventKind.OrderRejected)
        {
            Console.WriteLine($"{world.GetActor(happened.Actor).Name}: {happened.Message.Text}");
        }
    }
}

void Draw()
{
    var tiles = ground.Costs.Select(cost => cost == 0 ? '#' : '.').ToArray();
    // The living come last, so that no corpse hides them.
    foreach (var pose in world.GetPoses().ToArray().OrderBy(it => IsAlive(it.Actor)))
    {
        char mark = world.GetActor(pose.Actor).Team == player ? 'S' : 'r';
        tiles[(int)(Math.Round(pose.Position.Y) * ground.Width + Math.Round(pose.Position.X))] = IsAlive(pose.Actor) ? mark : 'x';
    }
    for (int row = 0; row < ground.Height; row++) Console.WriteLine(tiles, row * (int)ground.Width, (int)ground.Width);
    var buttons = world.GetCard(new[] { player }).Buttons.Where(it => it.Availability.IsAvailable);
    Console.Write(string.Join("  ", buttons.Select(it => it.Command.Id)) + "\n> ");
}
