// `Api REPOSITORY` tests what is particular to C#: errors, disposal, the handler and garbage.
using System;
using System.IO;
using System.Linq;
using Adjutant;

static class Api
{
    static string repository;

    static Pack Load(string folder) => Pack.Load(Path.Combine(repository, folder));

    static void Equal<T>(T found, T expected)
    {
        if (!Equals(found, expected)) throw new Exception($"found {found}, and expected {expected}");
    }

    static T Throws<T>(Action call) where T : Exception
    {
        try { call(); }
        catch (T exception) { return exception; }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    static void ErrorsAreExceptionsAndTextSurvives()
    {
        using var pack = Load("assets/starter");
        var world = new World(pack, new WorldOptions { Map = "field" });
        var error = Throws<AdjutantException>(() => world.AddActor("soldeir", default));
        Equal((error.Code, error.Message.Contains("\"soldier\"")), (Result.UnknownName, true));
        foreach (var name in new[] { "Żołnierz 兵 🐈", new string('é', 5000) })
        {
            Equal(world.GetActor(world.AddActor(new NewActor { Kind = "soldier", Name = name })).Name, name);
        }
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(world.Tick);
    }

    static void TheGameRunsItsOwnActionThroughASave()
    {
        using var pack = Load("tests/bevy/pack");
        using var first = new World(pack, new WorldOptions { Movement = Movement.Game });
        Actor cat = first.AddActor("cat", default), mouse = first.AddActor("cat", new Vec3(-3, 0));
        first.Implement("hunt");
        first.SetCondition("is_night", true, default);
        first.Give(cat, "prowl", mouse);
        first.Tick();
        var hunt = first.GetActions()[0];
        Equal((hunt.Name, hunt.Change, hunt["near"].Actor), ("hunt", ActionChange.Started, mouse));

        using var world = World.Restore(pack, first.Save());
        world.FinishAction(hunt.Id, true, new[] { new Argument("caught", 2) });
        world.Tick();
        Equal(world.GetAttribute(cat, "mice"), 2.0);
        Equal(string.Join(", ", world.GetActions().ToArray().Select(it => $"{it.Name} {it.Change}")), "hunt Succeeded, flee Started");
    }

    static void TheHandlerAnswersAndItsExceptionComesOutOfTheCall()
    {
        using var pack = Load("tests/bevy/pack");
        using var world = new World(pack, new WorldOptions { Width = 9, Height = 9 });
        var cat = world.AddActor("cat", default);
        world.Implement("is_night");
        world.SetQuestionHandler(new[] { QuestionKind.Condition, QuestionKind.Obeys }, (in Question question) =>
            question.Kind == QuestionKind.Condition
                ? (Answer)(question["after"].Number == 20)
                : new Answer { Reply = Reply.No, Message = new Localized { Text = "Purr." } });
        GC.Collect();
        var order = new Order { Recipients = new[] { cat }, Command = "prowl", Target = cat };
        Equal(world.GetAvailability(order).Why.Text, "Purr.");
        world.SetQuestionHandler(new[] { QuestionKind.Condition }, (in Question _) => world.HasTag(cat, "Yowl"));
        Equal(Throws<AdjutantException>(() => world.GetAvailability(order)).Code, Result.Busy);
        Equal(world.Now(), 0UL);
    }

    static void ASteadyTickMakesNoGarbage()
    {
        using var pack = Load("assets/starter");
        using var world = new World(pack, new WorldOptions { Map = "field" });
        var units = Enumerable.Range(2, 6).Select(y => world.AddActor("soldier", new Vec3(2, y))).ToArray();
        var health = units.Select(unit => new AttributeValue { Actor = unit, Value = 50 }).ToArray();
        world.Give(new Order { Recipients = units, Command = "patrol", Target = new Vec3(6, 5) });
        world.KeepJournal();
        int Play(int ticks)
        {
            int events = 0;
            for (int tick = 0; tick < ticks; tick++)
            {
                health[0].Value = 50 + tick % 2;
                world.SetAttributes("health", health);
                world.Tick();
                events += world.GetEvents().Length + world.GetActions().Length;
                world.SetPoses(world.GetPoses());
                world.HasTag(units[0], "Status.Alive");
            }
            return events;
        }
        Play(600);
        long before = GC.GetAllocatedBytesForCurrentThread();
        int seen = Play(300);
        Equal((GC.GetAllocatedBytesForCurrentThread() - before, seen > 0), (0L, true));
    }

    static void Main(string[] arguments)
    {
        repository = arguments[0];
        ErrorsAreExceptionsAndTextSurvives();
        TheGameRunsItsOwnActionThroughASave();
        TheHandlerAnswersAndItsExceptionComesOutOfTheCall();
        ASteadyTickMakesNoGarbage();
    }
}
