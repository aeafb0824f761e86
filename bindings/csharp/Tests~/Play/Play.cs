// `Play FOLDER` makes the calls of a plan through the C# API, and prints the trace. With `--time` it reads
// what a game would after each tick, and prints the seconds that all took. With `--record FILE` it records.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using Adjutant;

static class Play
{
    static Queue<string> words;

    static string Word() => words.Dequeue();
    static ulong Whole() => ulong.Parse(Word());
    static bool Flag() => Whole() != 0;
    static double Number() => double.Parse(Word(), CultureInfo.InvariantCulture);
    static Actor Actor() => new Actor(Whole());
    static Way Way() => (Way)Whole();
    static Vec3 Vector() => new Vec3(Number(), Number(), Number());
    static NamedAmount Amount() => new NamedAmount(Word(), Number());
    static T[] List<T>(Func<T> item) => Enumerable.Range(0, (int)Whole()).Select(_ => item()).ToArray();

    static Value Value() => new Value
    {
        Kind = (ValueKind)Whole(), Number = Number(), Vector = Vector(), Actor = Actor(), Actors = List(Actor), Text = Word(), Key = Word(),
    };

    static Order Order() => new Order
    {
        Recipients = List(Actor), Command = Word(), Target = Value(), Way = Way(), OnlyBest = Flag(), Issuer = Actor(),
        Arguments = List(() => new Argument(Word(), Value())),
    };

    static NewActor NewActor() => new NewActor
    {
        Kind = Word(), Position = Vector(), Name = Word(), Group = (GroupKind)Whole(), IsOffMap = Flag(), Facing = Vector(),
        Route = Word(), Tags = List(Word), Attributes = List(Amount), Preferences = List(Amount), Weight = Number(),
    };

    static void Call(World world, string call)
    {
        switch (call)
        {
            case "add_actor": world.AddActor(NewActor()); break;
            case "join": world.Join(Actor(), Actor()); break;
            case "set_leader": world.SetLeader(Actor(), Actor()); break;
            case "set_stack": world.SetStack(Actor(), (uint)Whole(), Actor()); break;
            case "give_all": world.GiveAll(List(Order)); break;
            case "give_smart": world.GiveSmart(List(Actor), Value(), Way()); break;
            case "set_autocast": world.SetAutocast(Actor(), Word(), Flag()); break;
            case "cancel": world.Cancel(Actor()); break;
            case "clear_queue": world.ClearQueue(Actor()); break;
            case "remove_queued": world.RemoveQueued(Actor(), new OrderId(Whole())); break;
            case "move_queued": world.MoveQueued(Actor(), new OrderId(Whole()), (uint)Whole()); break;
            case "add_tag": world.AddTag(Actor(), Word()); break;
            case "add_timed_tag": world.AddTimedTag(Actor(), Word(), Number()); break;
            case "remove_tag": world.RemoveTag(Actor(), Word()); break;
            case "set_attribute": world.SetAttribute(Actor(), Word(), Number()); break;
            case "send_event": world.SendEvent(Actor(), new TreeEvent { Tag = Word(), Magnitude = Number(), Place = Value() }); break;
            case "remove_actor": world.RemoveActor(Actor()); break;
            case "post_task": world.PostTask(Word(), Actor()); break;
            case "designate": world.Designate(Word(), Vector(), Vector()); break;
            case "place": world.Place(Word(), Vector(), Vector()); break;
            case "withdraw": world.Withdraw(Actor()); break;
            case "set_object_weight": world.SetObjectWeight(Actor(), Number()); break;
            case "set_alert": world.SetAlert(Actor(), Flag()); break;
            case "set_forbidden": world.SetForbidden(Actor(), Flag()); break;
            case "set_preference": world.SetPreference(Actor(), Word(), Number()); break;
            case "order_task": world.OrderTask(Actor(), Word(), Actor(), Way()); break;
            case "set_wall": world.SetWall(Vector(), Flag()); break;
            default: throw new InvalidDataException($"the plan has the unknown call {call}");
        }
    }

    static void Tick(World world, TextWriter trace)
    {
        world.Tick();
        var events = world.GetEvents();
        if (trace == null) world.GetPoses();
        for (int i = 0; i < events.Length && trace != null; i++)
        {
            // `adjutant run` prints these only on request.
            if (events[i].Kind is EventKind.StateEntered or EventKind.StateExited or EventKind.Sent) continue;
            trace.WriteLine(world.GetTraceLine((uint)i));
        }
    }

    static void Main(string[] arguments)
    {
        using var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false)) { NewLine = "\n" };
        using var pack = Pack.Load(path => File.ReadAllBytes(Path.Combine(arguments[0], "pack", path)));
        words = new Queue<string>(File.ReadAllText(Path.Combine(arguments[0], "plan")).Split('\0'));
        using var world = new World(pack, new WorldOptions { Map = Word(), Seed = Whole(), Supply = (Supply)Whole(), Hauling = (Hauling)Whole() });
        if (arguments.Length > 2) world.Record(arguments[2]);
        bool isTimed = arguments.Length == 2;
        var started = Process.GetCurrentProcess().TotalProcessorTime;
        for (string call = Word(); call != ""; call = Word())
        {
            if (call == "tick") Tick(world, isTimed ? null : output);
            else Call(world, call);
        }
        if (isTimed) output.WriteLine((Process.GetCurrentProcess().TotalProcessorTime - started).TotalSeconds.ToString(CultureInfo.InvariantCulture));
        output.WriteLine($"{{\"tick\":{world.Now() - 1},\"event\":\"end\",\"hash\":\"{world.StateHash().ToString("x16")}\"}}");
    }
}
