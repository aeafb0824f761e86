// A small game for the terminal: lead four soldiers through the pass, and defeat the raiders.
//
//     Ambush assets/skirmish
//
// Each turn, type a command of the card and a tile, such as `attack_move 28 9`, or nothing to wait.
// With `--live` after the folder, the game runs in real time and has no end, and the editor can attach.
using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Adjutant;

using var pack = Pack.Load(args.Length > 0 ? args[0] : "assets/skirmish");
using var world = new World(pack, new WorldOptions { Map = "pass" });
Actor player = AddTeam("Blue", "soldier", 4, 9), raiders = AddTeam("Red", "raider", 3, 27);
if (args.Contains("--live")) PlayLive();

while (Living(player).Any() && Living(raiders).Any())
{
    Draw();
    var words = Console.ReadLine()?.Split(' ', StringSplitOptions.RemoveEmptyEntries);
    if (words == null) return;
    if (words.Length > 0) GiveOrder(words);
    for (int tick = 0; tick < pack.Info.TicksPerSecond; tick++) Tick();
}
Console.WriteLine(Living(player).Any() ? "You have won." : "The raiders have won.");

void PlayLive()
{
    world.Listen("Ambush");
    // Every ten seconds, a straggler is told to charge. Attach, and ask why it will not.
    Actor straggler = world.AddActor(new NewActor { Kind = "soldier", Name = "Straggler", Position = new Vec3(3, 12), Team = player });
    Actor squad = world.AddActor(new NewActor { Group = GroupKind.Squad, Kind = "squad", Name = "Stragglers" });
    world.Join(straggler, squad);
    world.SetAttribute(squad, "morale", 10);
    Draw();
    var line = Task.Run(Console.ReadLine);
    for (long tick = 0; ; tick++)
    {
        if (tick % (10 * pack.Info.TicksPerSecond) == 0) world.Give(straggler, "charge", Value.Toward(new Vec3(1, 0)));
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

Actor AddTeam(string name, string kind, int size, double x)
{
    var team = world.AddTeam(name);
    for (int i = 0; i < size; i++) world.AddActor(kind, new Vec3(x, 7 + i), team);
    return team;
}

Actor[] Living(Actor team) => world.GetMembers(team).ToArray().Where(unit => world.HasTag(unit, "Status.Alive")).ToArray();

void GiveOrder(string[] words)
{
    var order = new Order { Recipients = Living(player), Command = words[0] };
    if (words.Length == 3 && int.TryParse(words[1], out int x) && int.TryParse(words[2], out int y)) order.Target = new Vec3(x, y);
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
    var ground = world.GetGround();
    var tiles = ground.Costs.Select(cost => cost == 0 ? '#' : '.').ToArray();
    foreach (var pose in world.GetPoses())
    {
        char mark = world.GetActor(pose.Actor).Team == player ? 'S' : 'r';
        tiles[(int)(Math.Round(pose.Position.Y) * ground.Width + Math.Round(pose.Position.X))] = world.HasTag(pose.Actor, "Status.Alive") ? mark : 'x';
    }
    for (int row = 0; row < ground.Height; row++) Console.WriteLine(tiles, row * (int)ground.Width, (int)ground.Width);
    var buttons = world.GetCard(new[] { player }).Buttons.Where(it => it.Availability.IsAvailable && it.Command.Target != ValueKind.Actor);
    Console.Write(string.Join("  ", buttons.Select(it => it.Command.Id)) + "\n> ");
}
