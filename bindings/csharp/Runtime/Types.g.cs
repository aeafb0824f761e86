// Generated from crates/adjutant-c by `cargo run -p adjutant-generator`.
#nullable enable
using System;

namespace Adjutant
{
    /// <summary>What a call came to. After any other result than the first, it has changed nothing.</summary>
    public enum Result : uint
    {
        /// <summary>It worked.</summary>
        Ok,
        /// <summary>A pointer is null, a number is out of range, or a value is of the wrong kind.</summary>
        InvalidArgument,
        /// <summary>The pack or the world does not exist, or has been freed.</summary>
        InvalidHandle,
        /// <summary>The pack has no command, kind, tag or other thing of that name.</summary>
        UnknownName,
        /// <summary>A pack or a saved world cannot be read.</summary>
        InvalidData,
        /// <summary>The call was made from inside a question handler.</summary>
        Busy,
        /// <summary>Adjutant itself has a fault. The world can then only be freed.</summary>
        Internal,
        /// <summary>A file cannot be written, or the link to the editor cannot be opened.</summary>
        Io,
    }

    /// <summary>A unit, an object, an item, a squad or a team. Zero is nobody, and no id is used twice.</summary>
    public readonly struct Actor : IEquatable<Actor>
    {
        /// <summary>Its number, which a saved game can keep.</summary>
        public readonly ulong Number;
        /// <summary>Makes one from its number.</summary>
        public Actor(ulong number) => Number = number;
        /// <inheritdoc/>
        public bool Equals(Actor other) => Number == other.Number;
        /// <inheritdoc/>
        public override bool Equals(object? other) => other is Actor it && Equals(it);
        /// <inheritdoc/>
        public override int GetHashCode() => Number.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => "Actor " + Number;
        /// <summary>Returns whether two are the same.</summary>
        public static bool operator ==(Actor a, Actor b) => a.Equals(b);
        /// <summary>Returns whether two differ.</summary>
        public static bool operator !=(Actor a, Actor b) => !a.Equals(b);
    }

    /// <summary>The number of an order, which is the one in the trace. Zero is no order.</summary>
    public readonly struct OrderId : IEquatable<OrderId>
    {
        /// <summary>Its number, which a saved game can keep.</summary>
        public readonly ulong Number;
        /// <summary>Makes one from its number.</summary>
        public OrderId(ulong number) => Number = number;
        /// <inheritdoc/>
        public bool Equals(OrderId other) => Number == other.Number;
        /// <inheritdoc/>
        public override bool Equals(object? other) => other is OrderId it && Equals(it);
        /// <inheritdoc/>
        public override int GetHashCode() => Number.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => "OrderId " + Number;
        /// <summary>Returns whether two are the same.</summary>
        public static bool operator ==(OrderId a, OrderId b) => a.Equals(b);
        /// <summary>Returns whether two differ.</summary>
        public static bool operator !=(OrderId a, OrderId b) => !a.Equals(b);
    }

    /// <summary>A place or a direction, in tiles. The center of the top left tile is 0, 0.</summary>
    public partial struct Vec3
    {
        /// <summary>To the right on the editor's map.</summary>
        public double X;
        /// <summary>Down the editor's map.</summary>
        public double Y;
        /// <summary>The height, which most games leave at zero.</summary>
        public double Z;
    }

    /// <summary>A text that players read.</summary>
    public partial struct Localized
    {
        /// <summary>The words as the designer wrote them.</summary>
        public string Text;
        /// <summary>The key to look up in a translation. It is empty for a text that is in no table.</summary>
        public string Key;
    }

    /// <summary>Says which field of a value holds it.</summary>
    public enum ValueKind : uint
    {
        /// <summary>There is no value, or no target.</summary>
        None,
        /// <summary>It is <c>number</c>.</summary>
        Number,
        /// <summary>It is <c>number</c>, with zero for false.</summary>
        Bool,
        /// <summary>It is <c>text</c>, with its <c>key</c>.</summary>
        Text,
        /// <summary>It is the place <c>vector</c>.</summary>
        Location,
        /// <summary>It is the direction <c>vector</c>.</summary>
        Direction,
        /// <summary>It is <c>actor</c>.</summary>
        Actor,
        /// <summary>It is <c>actors</c>.</summary>
        Actors,
        /// <summary>It is the tag that <c>text</c> names.</summary>
        Tag,
        /// <summary>It is the command that <c>text</c> names.</summary>
        Command,
        /// <summary>It is the actor kind that <c>text</c> names.</summary>
        Kind,
        /// <summary>It is the task type that <c>text</c> names.</summary>
        TaskType,
    }

    /// <summary>An argument, an output or a target. A target is nothing, an actor, a location or a direction.</summary>
    public partial struct Value
    {
        /// <summary>What it is.</summary>
        public ValueKind Kind;
        /// <summary>A number, or a truth value.</summary>
        public double Number;
        /// <summary>A place or a direction.</summary>
        public Vec3 Vector;
        /// <summary>An actor.</summary>
        public Actor Actor;
        /// <summary>Several actors.</summary>
        public Actor[] Actors;
        /// <summary>A text, or a name from the pack.</summary>
        public string Text;
        /// <summary>The key of a text in a translation.</summary>
        public string Key;
    }

    /// <summary>A value with the name of its parameter.</summary>
    public partial struct Argument
    {
        /// <summary>The name.</summary>
        public string Name;
        /// <summary>The value.</summary>
        public Value Value;
    }

    /// <summary>A number with the name of its attribute or its task type.</summary>
    public partial struct NamedAmount
    {
        /// <summary>The name.</summary>
        public string Name;
        /// <summary>The number.</summary>
        public double Amount;
    }

    /// <summary>One file of a pack, in memory.</summary>
    public partial struct PackFile
    {
        /// <summary>Its path from the pack's folder, with <c>/</c> between the parts.</summary>
        public string Path;
        /// <summary>Its contents.</summary>
        public byte[] Bytes;
    }

    /// <summary>How a command's orders get along with others.</summary>
    public enum Policy : uint
    {
        /// <summary>It takes time, and a new order cancels it.</summary>
        Cancellable,
        /// <summary>It takes time, and new orders wait until it ends.</summary>
        Uncancellable,
        /// <summary>It finishes at once, and does not interrupt the current order.</summary>
        Instant,
    }

    /// <summary>What a game shows of a command.</summary>
    public partial struct CommandInfo
    {
        /// <summary>Its id.</summary>
        public string Id;
        /// <summary>Its name.</summary>
        public Localized Name;
        /// <summary>Its description, with the braces not yet filled in.</summary>
        public Localized Description;
        /// <summary>The key that picks it, such as <c>A</c> or <c>F1</c>.</summary>
        public string Hotkey;
        /// <summary>What the player must pick.</summary>
        public ValueKind Target;
        /// <summary>Its policy.</summary>
        public Policy Policy;
        /// <summary>The paths of its icons in the pack's folder: normal, hovered, pressed and disabled.</summary>
        public string[] Icons;
    }

    /// <summary>What a game needs to know of an actor kind.</summary>
    public partial struct KindInfo
    {
        /// <summary>Its id.</summary>
        public string Id;
        /// <summary>Its name.</summary>
        public Localized Name;
        /// <summary>The radius of its body, or zero if it has none.</summary>
        public double Radius;
        /// <summary>The width of its footprint, in tiles.</summary>
        public uint Width;
        /// <summary>The height of its footprint, in tiles.</summary>
        public uint Height;
        /// <summary>The most items in one stack, or zero if it is no item.</summary>
        public uint StackLimit;
        /// <summary>Whether it blocks its tiles.</summary>
        public bool Blocks;
        /// <summary>Whether it has no position.</summary>
        public bool IsBodiless;
    }

    /// <summary>What a pack holds.</summary>
    public partial struct PackInfo
    {
        /// <summary>How many ticks make a second of game time.</summary>
        public uint TicksPerSecond;
        /// <summary>The commands.</summary>
        public CommandInfo[] Commands;
        /// <summary>The actor kinds.</summary>
        public KindInfo[] Kinds;
        /// <summary>The names of the attributes.</summary>
        public string[] Attributes;
        /// <summary>The names of the tags.</summary>
        public string[] Tags;
        /// <summary>The ids of the task types.</summary>
        public string[] TaskTypes;
        /// <summary>The ids of the declared actions and conditions, which a game may implement.</summary>
        public string[] Actions;
        /// <summary>The ids of the maps.</summary>
        public string[] Maps;
    }

    /// <summary>Who carries out moves.</summary>
    public enum Movement : uint
    {
        /// <summary>Adjutant's navigator does, exactly as in the editor. The game reads the poses.</summary>
        Navigator,
        /// <summary>The game does. It gets each move as an action, and writes the poses.</summary>
        Game,
    }

    /// <summary>How workers choose the material for a building site.</summary>
    public enum Supply : uint
    {
        /// <summary>The project's setting decides.</summary>
        AsInPack,
        /// <summary>A worker chooses a site first, and looks for material afterwards.</summary>
        AtPickup,
        /// <summary>A worker weighs the whole trip, by way of each of several stacks.</summary>
        PerSource,
    }

    /// <summary>Which loose items workers carry to a store.</summary>
    public enum Hauling : uint
    {
        /// <summary>The project's setting decides.</summary>
        AsInPack,
        /// <summary>They carry those that have been marked.</summary>
        WhenMarked,
        /// <summary>They carry all of them.</summary>
        Always,
    }

    /// <summary>The settings of a new world. With neither a map nor a size, the ground has no tiles and no edges, and the game must move the units.</summary>
    public partial struct WorldOptions
    {
        /// <summary>The id of one of the pack's maps.</summary>
        public string Map;
        /// <summary>With no map, the number of columns of open tiles.</summary>
        public uint Width;
        /// <summary>With no map, the number of rows of open tiles.</summary>
        public uint Height;
        /// <summary>The seed of the random numbers.</summary>
        public ulong Seed;
        /// <summary>Who moves the units.</summary>
        public Movement Movement;
        /// <summary>The supply scheme.</summary>
        public Supply Supply;
        /// <summary>What is hauled.</summary>
        public Hauling Hauling;
    }

    /// <summary>Whether an actor is a group of others.</summary>
    public enum GroupKind : uint
    {
        /// <summary>It is no group.</summary>
        None,
        /// <summary>It is a squad.</summary>
        Squad,
        /// <summary>It is a team.</summary>
        Team,
    }

    /// <summary>What a new actor starts with, besides what its kind gives it.</summary>
    public partial struct NewActor
    {
        /// <summary>The id of its kind. Only a group can do without one.</summary>
        public string Kind;
        /// <summary>Its position.</summary>
        public Vec3 Position;
        /// <summary>The team that it joins.</summary>
        public Actor Team;
        /// <summary>The squad that it joins.</summary>
        public Actor Squad;
        /// <summary>Its name in the trace. If this is empty, it is named after its kind.</summary>
        public string Name;
        /// <summary>Whether it is a squad or a team, which has no position.</summary>
        public GroupKind Group;
        /// <summary>Whether it has no position of its own, as an item that is about to be put into a store.</summary>
        public bool IsOffMap;
        /// <summary>The direction that it looks in. With zero, it looks to the right.</summary>
        public Vec3 Facing;
        /// <summary>The route of the map that it walks.</summary>
        public string Route;
        /// <summary>Its own tags.</summary>
        public string[] Tags;
        /// <summary>Its own attributes.</summary>
        public NamedAmount[] Attributes;
        /// <summary>How much it likes each task type, as a worker.</summary>
        public NamedAmount[] Preferences;
        /// <summary>Its weight as the object of tasks. Zero leaves the default.</summary>
        public double Weight;
    }

    /// <summary>An actor as it is now. For one that has been removed, all but the name is zero.</summary>
    public partial struct ActorInfo
    {
        /// <summary>Whether it is in the world.</summary>
        public bool Exists;
        /// <summary>Whether it takes orders.</summary>
        public bool IsUnit;
        /// <summary>Whether it takes tasks from the board.</summary>
        public bool IsWorker;
        /// <summary>Whether its order is waiting for it to lose a tag, such as a stun.</summary>
        public bool IsBlocked;
        /// <summary>Whether its order cannot be cancelled now.</summary>
        public bool IsUncancellable;
        /// <summary>Whether it is a squad or a team.</summary>
        public GroupKind Group;
        /// <summary>Its name.</summary>
        public string Name;
        /// <summary>The id of its kind.</summary>
        public string Kind;
        /// <summary>Its position.</summary>
        public Vec3 Position;
        /// <summary>Its team.</summary>
        public Actor Team;
        /// <summary>Its squad.</summary>
        public Actor Squad;
        /// <summary>The actor that holds it, if it is an item.</summary>
        public Actor Holder;
        /// <summary>How many items it is.</summary>
        public uint Count;
        /// <summary>How far the work on it has come, from 0 to 1.</summary>
        public double WorkDone;
        /// <summary>The actor whose body is holding it up.</summary>
        public Actor WaitingFor;
        /// <summary>Where it sends what it produces.</summary>
        public Value RallyPoint;
    }

    /// <summary>Where an actor is, and where it looks.</summary>
    public partial struct ActorPose
    {
        /// <summary>The actor.</summary>
        public Actor Actor;
        /// <summary>Its position. That of a building is the center of its top left tile.</summary>
        public Vec3 Position;
        /// <summary>The direction that it looks in. Writing zero leaves it as it is.</summary>
        public Vec3 Facing;
    }

    /// <summary>One actor's value of an attribute.</summary>
    public partial struct AttributeValue
    {
        /// <summary>The actor.</summary>
        public Actor Actor;
        /// <summary>The value.</summary>
        public double Value;
    }

    /// <summary>What an actor knows of another.</summary>
    public partial struct ActorMemory
    {
        /// <summary>The other actor.</summary>
        public Actor Other;
        /// <summary>Where it was last seen or heard.</summary>
        public Vec3 Position;
        /// <summary>When that was.</summary>
        public ulong Sensed;
        /// <summary>Whether it is in sight now.</summary>
        public bool IsSeen;
        /// <summary>Whether it has been noticed.</summary>
        public bool IsNoticed;
    }

    /// <summary>A tag that an actor has.</summary>
    public partial struct HeldTag
    {
        /// <summary>Its name.</summary>
        public string Tag;
        /// <summary>The seconds until it runs out, or zero if it does not.</summary>
        public double SecondsLeft;
    }

    /// <summary>An event for an actor's trees, such as a hit.</summary>
    public partial struct TreeEvent
    {
        /// <summary>The tag that names it.</summary>
        public string Tag;
        /// <summary>Who caused it.</summary>
        public Actor Source;
        /// <summary>Whom it is about.</summary>
        public Actor Target;
        /// <summary>How strong it is.</summary>
        public double Magnitude;
        /// <summary>The location at which it happened, if it has one.</summary>
        public Value Place;
    }

    /// <summary>What an order does to those that a unit has.</summary>
    public enum Way : uint
    {
        /// <summary>It replaces them.</summary>
        Issue,
        /// <summary>It waits behind them.</summary>
        Append,
        /// <summary>It goes in front, and the current one goes on afterwards.</summary>
        InsertFront,
    }

    /// <summary>An order for units, squads and teams. Several units that are sent to one place form up there.</summary>
    public partial struct Order
    {
        /// <summary>Who gets it.</summary>
        public Actor[] Recipients;
        /// <summary>The id of the command.</summary>
        public string Command;
        /// <summary>What it aims at.</summary>
        public Value Target;
        /// <summary>What it does to the orders that they have.</summary>
        public Way Way;
        /// <summary>Whether only the most suitable of them takes it.</summary>
        public bool OnlyBest;
        /// <summary>Who gives it.</summary>
        public Actor Issuer;
        /// <summary>Values for the command's parameters.</summary>
        public Argument[] Arguments;
    }

    /// <summary>One unit's share of an order. The events tell what becomes of it.</summary>
    public partial struct GivenOrder
    {
        /// <summary>The unit.</summary>
        public Actor Unit;
        /// <summary>Its order.</summary>
        public OrderId Order;
    }

    /// <summary>An order that a unit holds.</summary>
    public partial struct HeldOrder
    {
        /// <summary>Its number.</summary>
        public OrderId Order;
        /// <summary>The id of its command.</summary>
        public string Command;
        /// <summary>What it aims at.</summary>
        public Value Target;
        /// <summary>The id of the kind that it is producing, if it is.</summary>
        public string Product;
        /// <summary>How far that has come, from 0 to 1.</summary>
        public double Progress;
        /// <summary>Why the finished unit cannot come out yet.</summary>
        public Localized Delay;
    }

    /// <summary>Why an order is turned down.</summary>
    public enum Reason : uint
    {
        /// <summary>It is not.</summary>
        None,
        /// <summary>The actor takes no orders, or cannot run the command's tree.</summary>
        NoReceiver,
        /// <summary>The command's tags or needs are not met.</summary>
        Requirements,
        /// <summary>The unit, or its leader, refuses.</summary>
        Refused,
        /// <summary>The target is not valid.</summary>
        InvalidTarget,
        /// <summary>It cannot be paid for.</summary>
        Cost,
        /// <summary>The building that it places does not fit.</summary>
        NoRoom,
        /// <summary>The queue was cleared.</summary>
        Cleared,
        /// <summary>The queue is full.</summary>
        QueueFull,
        /// <summary>The order, its unit or its command was removed.</summary>
        Removed,
    }

    /// <summary>Whether an order could be given now.</summary>
    public partial struct Availability
    {
        /// <summary>Whether it could. A chance of a refusal may remain.</summary>
        public bool IsAvailable;
        /// <summary>Why not.</summary>
        public Reason Reason;
        /// <summary>The same in words: the designer's own, if there are any, and otherwise in English.</summary>
        public Localized Why;
        /// <summary>The chance that the unit refuses, from 0 to 1.</summary>
        public double RefusalChance;
    }

    /// <summary>A command's button, as it looks for a selection.</summary>
    public partial struct CardButton
    {
        /// <summary>The command.</summary>
        public CommandInfo Command;
        /// <summary>The selected units that have it on their card. Its order should go to these.</summary>
        public Actor[] Units;
        /// <summary>Its page. The top page is 0.</summary>
        public uint Page;
        /// <summary>The column of its slot, from 0.</summary>
        public uint Column;
        /// <summary>The row of its slot, from 0.</summary>
        public uint Row;
        /// <summary>The key that picks it on that page. No page has a key twice.</summary>
        public string Hotkey;
        /// <summary>The description, with its braces filled in.</summary>
        public string Description;
        /// <summary>Whether it is grey, and why.</summary>
        public Availability Availability;
        /// <summary>What it costs.</summary>
        public NamedAmount[] Price;
        /// <summary>The seconds until it is ready again.</summary>
        public double Cooldown;
        /// <summary>The id of the kind of building that it places, if it does.</summary>
        public string Places;
        /// <summary>Whether it is a switch that is on.</summary>
        public bool IsLit;
        /// <summary>Whether it can be autocast.</summary>
        public bool HasAutocast;
        /// <summary>Whether autocast is on.</summary>
        public bool IsAutocastOn;
    }

    /// <summary>A button of the top page that opens another.</summary>
    public partial struct Submenu
    {
        /// <summary>Its name.</summary>
        public Localized Name;
        /// <summary>The page that it opens.</summary>
        public uint Page;
        /// <summary>The column of its slot, from 0.</summary>
        public uint Column;
        /// <summary>The row of its slot, from 0.</summary>
        public uint Row;
        /// <summary>The key that opens it.</summary>
        public string Hotkey;
        /// <summary>The id of the command whose icon it shows.</summary>
        public string Icon;
    }

    /// <summary>The buttons to show for a selection.</summary>
    public partial struct Card
    {
        /// <summary>The width of the grid.</summary>
        public uint Columns;
        /// <summary>The commands of all pages, without those that are hidden.</summary>
        public CardButton[] Buttons;
        /// <summary>The submenus.</summary>
        public Submenu[] Submenus;
    }

    /// <summary>What an event reports, and in which of its fields.</summary>
    public enum EventKind : uint
    {
        /// <summary>The unit has that order already. In every event of an order, <c>name</c> is the command.</summary>
        OrderIgnored,
        /// <summary>The order failed a check as it was given, for a <c>reason</c>.</summary>
        OrderRejected,
        /// <summary>The order waits in the queue.</summary>
        OrderQueued,
        /// <summary>The order began, or began again.</summary>
        OrderStarted,
        /// <summary>The order went back into the queue, since another was put in front.</summary>
        OrderDisplaced,
        /// <summary>The order waits for its unit to lose a tag.</summary>
        OrderBlocked,
        /// <summary>The order was taken out of the queue, for a <c>reason</c>.</summary>
        OrderDropped,
        /// <summary>The order is over, and has succeeded.</summary>
        OrderSucceeded,
        /// <summary>The order is over, and has failed.</summary>
        OrderFailed,
        /// <summary>The order was cancelled.</summary>
        OrderCancelled,
        /// <summary>The order's tree entered a <c>state</c>.</summary>
        OrderStateEntered,
        /// <summary>The order's tree left a <c>state</c>.</summary>
        OrderStateExited,
        /// <summary>The default command <c>name</c>, or with no name a brain, entered a <c>state</c>.</summary>
        StateEntered,
        /// <summary>The default command <c>name</c>, or with no name a brain, left a <c>state</c>.</summary>
        StateExited,
        /// <summary>A tree sent the event <c>name</c> to <c>other</c>.</summary>
        Sent,
        /// <summary>The actor said <c>message</c>.</summary>
        Said,
        /// <summary>The actor's tree looped without end, at <c>state</c>.</summary>
        Stalled,
        /// <summary>A tree or an order has created the actor.</summary>
        Spawned,
        /// <summary>The actor has left the world.</summary>
        Removed,
        /// <summary>The actor picked up <c>amount</c> of the item <c>other</c>.</summary>
        PickedUp,
        /// <summary>The actor put down <c>amount</c> of the item <c>other</c>.</summary>
        PutDown,
        /// <summary>The actor used up <c>amount</c> of the item <c>other</c>.</summary>
        UsedUp,
        /// <summary>The actor began to work on <c>other</c>.</summary>
        WorkBegun,
        /// <summary>The actor waits for the board to find it material.</summary>
        MaterialWanted,
        /// <summary>A tree asked for a task of the type <c>name</c> on the actor.</summary>
        TaskWanted,
        /// <summary>The actor began to see <c>other</c>.</summary>
        Saw,
        /// <summary>The actor lost sight of <c>other</c>.</summary>
        Lost,
        /// <summary>The actor heard <c>other</c>.</summary>
        Heard,
        /// <summary>The actor forgot <c>other</c>.</summary>
        Forgot,
        /// <summary>The actor made a noise at <c>position</c>, with the loudness <c>amount</c>.</summary>
        Noise,
        /// <summary>With the journal: <c>other</c>, if anyone, changed the attribute <c>name</c> from <c>previous</c> to <c>amount</c>.</summary>
        AttributeChanged,
        /// <summary>With the journal: the actor gained the tag <c>name</c>.</summary>
        TagGained,
        /// <summary>With the journal: the actor lost the tag <c>name</c>.</summary>
        TagLost,
        /// <summary>With the journal: the unit's smart order was the command <c>name</c>.</summary>
        SmartOrder,
        /// <summary>The worker took the task of the type <c>name</c> on <c>other</c>, with the weight <c>amount</c>.</summary>
        TaskClaimed,
        /// <summary>The worker finished its task.</summary>
        TaskCompleted,
        /// <summary>The worker's claim ended with its task not done, and <c>message</c> says why.</summary>
        TaskReleased,
        /// <summary>The worker cannot do the task that it was ordered to, and <c>message</c> says why.</summary>
        TaskDenied,
    }

    /// <summary>Something that has happened. The fields that its kind does not use are zero or empty.</summary>
    public partial struct WorldEvent
    {
        /// <summary>What happened.</summary>
        public EventKind Kind;
        /// <summary>Why an order was turned down, which <c>message</c> puts into words.</summary>
        public Reason Reason;
        /// <summary>When.</summary>
        public ulong Tick;
        /// <summary>To whom.</summary>
        public Actor Actor;
        /// <summary>Another actor that took part.</summary>
        public Actor Other;
        /// <summary>The order.</summary>
        public OrderId Order;
        /// <summary>A command, a tag, an attribute or a task type.</summary>
        public string Name;
        /// <summary>The name of a state.</summary>
        public string State;
        /// <summary>What was said, or why something failed.</summary>
        public Localized Message;
        /// <summary>A place.</summary>
        public Vec3 Position;
        /// <summary>A count, a loudness, a weight or a new value.</summary>
        public double Amount;
        /// <summary>The value before the change.</summary>
        public double Previous;
    }

    /// <summary>One run of an action. Keep the game's own state of it under this, also in a saved game.</summary>
    public readonly struct ActionId : IEquatable<ActionId>
    {
        /// <summary>Its number, which a saved game can keep.</summary>
        public readonly ulong Number;
        /// <summary>Makes one from its number.</summary>
        public ActionId(ulong number) => Number = number;
        /// <inheritdoc/>
        public bool Equals(ActionId other) => Number == other.Number;
        /// <inheritdoc/>
        public override bool Equals(object? other) => other is ActionId it && Equals(it);
        /// <inheritdoc/>
        public override int GetHashCode() => Number.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => "ActionId " + Number;
        /// <summary>Returns whether two are the same.</summary>
        public static bool operator ==(ActionId a, ActionId b) => a.Equals(b);
        /// <summary>Returns whether two differ.</summary>
        public static bool operator !=(ActionId a, ActionId b) => !a.Equals(b);
    }

    /// <summary>What has happened to an action. All but the first mean that it has stopped.</summary>
    public enum ActionChange : uint
    {
        /// <summary>It has begun.</summary>
        Started,
        /// <summary>It has succeeded.</summary>
        Succeeded,
        /// <summary>It has failed.</summary>
        Failed,
        /// <summary>Its state has exited, or its node was halted.</summary>
        Interrupted,
        /// <summary>Its order succeeded before it had finished.</summary>
        OrderSucceeded,
        /// <summary>Its order failed before it had finished.</summary>
        OrderFailed,
        /// <summary>Its order was cancelled.</summary>
        Cancelled,
        /// <summary>Its order went back into the queue.</summary>
        Displaced,
        /// <summary>Its unit is being removed.</summary>
        Removed,
        /// <summary>Its command or its tree has changed with the pack.</summary>
        Reloaded,
    }

    /// <summary>News of an action that the game carries out. Every one that starts is stopped exactly once.</summary>
    public partial struct ActionNotice
    {
        /// <summary>What has happened.</summary>
        public ActionChange Change;
        /// <summary>Whether it is the work of a command that runs no tree.</summary>
        public bool IsCommand;
        /// <summary>This run of it.</summary>
        public ActionId Id;
        /// <summary>The unit that does it.</summary>
        public Actor Unit;
        /// <summary>The id of the action, such as <c>move_to</c>, or of the command.</summary>
        public string Name;
        /// <summary>Its arguments, when it starts.</summary>
        public Argument[] Arguments;
    }

    /// <summary>What the game is asked, and in which fields of the question.</summary>
    public enum QuestionKind : uint
    {
        /// <summary>Does the implemented condition <c>name</c> hold for <c>unit</c>, with these <c>arguments</c>?</summary>
        Condition,
        /// <summary>Is the ability <c>name</c> of <c>unit</c> ready, in a game that implements <c>use_ability</c>?</summary>
        CanUse,
        /// <summary>Does <c>unit</c> obey the command <c>name</c> for <c>target</c>? With no, it says the answer's <c>message</c>.</summary>
        Obeys,
        /// <summary>Is <c>target</c> valid for the command <c>name</c> of <c>unit</c>?</summary>
        ValidTarget,
        /// <summary>Is the actor <c>target</c> friendly, hostile or neutral to <c>unit</c>?</summary>
        Relation,
        /// <summary>Is there a line of sight between <c>start</c> and <c>end</c>?</summary>
        ClearLine,
        /// <summary>Is there a path from <c>start</c> to <c>end</c>? With yes, its length is the answer's <c>length</c>.</summary>
        PathLength,
    }

    /// <summary>A question, which lasts until the handler returns.</summary>
    public partial struct Question
    {
        /// <summary>What is asked.</summary>
        public QuestionKind Kind;
        /// <summary>The unit that it is about.</summary>
        public Actor Unit;
        /// <summary>A condition, an ability or a command.</summary>
        public string Name;
        /// <summary>The target.</summary>
        public Value Target;
        /// <summary>The arguments of a condition.</summary>
        public Argument[] Arguments;
        /// <summary>Where a line or a path begins.</summary>
        public Vec3 Start;
        /// <summary>Where it ends.</summary>
        public Vec3 End;
    }

    /// <summary>The game's reply. One that does not suit the question counts as none.</summary>
    public enum Reply : uint
    {
        /// <summary>Adjutant answers for itself.</summary>
        None,
        /// <summary>Yes.</summary>
        Yes,
        /// <summary>No.</summary>
        No,
        /// <summary>They are on the same side.</summary>
        Friendly,
        /// <summary>They are on different sides.</summary>
        Hostile,
        /// <summary>They are neither.</summary>
        Neutral,
    }

    /// <summary>The game's answer to a question.</summary>
    public partial struct Answer
    {
        /// <summary>The reply.</summary>
        public Reply Reply;
        /// <summary>The length of a path, in tiles.</summary>
        public double Length;
        /// <summary>What a unit says as it refuses. It must outlast the handler's return.</summary>
        public Localized Message;
    }

    /// <summary>The ground as it is now.</summary>
    public partial struct Ground
    {
        /// <summary>The number of columns.</summary>
        public uint Width;
        /// <summary>The number of rows.</summary>
        public uint Height;
        /// <summary>Each tile, row by row: 0 for a wall or a building, or else how many plain tiles it counts for.</summary>
        public byte[] Costs;
    }

    /// <summary>A task on the board.</summary>
    public partial struct BoardTask
    {
        /// <summary>The id of its type.</summary>
        public string TaskType;
        /// <summary>What it is done on.</summary>
        public Actor Object;
        /// <summary>The workers that have taken it.</summary>
        public Actor[] Workers;
        /// <summary>The weight of its object.</summary>
        public double ObjectWeight;
        /// <summary>Whether an alert is raised on its object.</summary>
        public bool IsAlert;
        /// <summary>Whether its object is forbidden.</summary>
        public bool IsForbidden;
    }

    /// <summary>What a task weighs for a worker.</summary>
    public partial struct TaskWeight
    {
        /// <summary>The id of its type.</summary>
        public string TaskType;
        /// <summary>What it is done on.</summary>
        public Actor Object;
        /// <summary>Its weight, or zero if the worker cannot take it.</summary>
        public double Weight;
        /// <summary>The length of the walk to it.</summary>
        public double Distance;
        /// <summary>Why the worker cannot take it, in English.</summary>
        public string Obstacle;
    }
}
