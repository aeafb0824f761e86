// Generated from crates/adjutant-c by `cargo run -p adjutant-generator`.
#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Adjutant
{
    internal struct AdjVec3
    {
        public double @x;
        public double @y;
        public double @z;
    }

    internal struct AdjLocalized
    {
        public IntPtr @text;
        public IntPtr @key;
    }

    internal struct AdjValue
    {
        public ValueKind @kind;
        public double @number;
        public AdjVec3 @vector;
        public ulong @actor;
        public AdjList @actors;
        public IntPtr @text;
        public IntPtr @key;
    }

    internal struct AdjArgument
    {
        public IntPtr @name;
        public AdjValue @value;
    }

    internal struct AdjNamedAmount
    {
        public IntPtr @name;
        public double @amount;
    }

    internal struct AdjPackFile
    {
        public IntPtr @path;
        public AdjList @bytes;
    }

    internal struct AdjCommandInfo
    {
        public IntPtr @id;
        public AdjLocalized @name;
        public AdjLocalized @description;
        public IntPtr @hotkey;
        public ValueKind @target;
        public Policy @policy;
        public AdjList @icons;
    }

    internal struct AdjKindInfo
    {
        public IntPtr @id;
        public AdjLocalized @name;
        public double @radius;
        public uint @width;
        public uint @height;
        public uint @stack_limit;
        public byte @blocks;
        public byte @is_bodiless;
    }

    internal struct AdjPackInfo
    {
        public uint @ticks_per_second;
        public AdjList @commands;
        public AdjList @kinds;
        public AdjList @attributes;
        public AdjList @tags;
        public AdjList @task_types;
        public AdjList @actions;
        public AdjList @maps;
    }

    internal struct AdjWorldOptions
    {
        public IntPtr @map;
        public uint @width;
        public uint @height;
        public ulong @seed;
        public Movement @movement;
        public Supply @supply;
        public Hauling @hauling;
    }

    internal struct AdjNewActor
    {
        public IntPtr @kind;
        public AdjVec3 @position;
        public ulong @team;
        public ulong @squad;
        public IntPtr @name;
        public GroupKind @group;
        public byte @is_off_map;
        public AdjVec3 @facing;
        public IntPtr @route;
        public AdjList @tags;
        public AdjList @attributes;
        public AdjList @preferences;
        public double @weight;
    }

    internal struct AdjActorInfo
    {
        public byte @exists;
        public byte @is_unit;
        public byte @is_worker;
        public byte @is_blocked;
        public byte @is_uncancellable;
        public GroupKind @group;
        public IntPtr @name;
        public IntPtr @kind;
        public AdjVec3 @position;
        public ulong @team;
        public ulong @squad;
        public ulong @holder;
        public uint @count;
        public double @work_done;
        public ulong @waiting_for;
        public AdjValue @rally_point;
    }

    internal struct AdjActorPose
    {
        public ulong @actor;
        public AdjVec3 @position;
        public AdjVec3 @facing;
    }

    internal struct AdjAttributeValue
    {
        public ulong @actor;
        public double @value;
    }

    internal struct AdjActorMemory
    {
        public ulong @other;
        public AdjVec3 @position;
        public ulong @sensed;
        public byte @is_seen;
        public byte @is_noticed;
    }

    internal struct AdjHeldTag
    {
        public IntPtr @tag;
        public double @seconds_left;
    }

    internal struct AdjTreeEvent
    {
        public IntPtr @tag;
        public ulong @source;
        public ulong @target;
        public double @magnitude;
        public AdjValue @place;
    }

    internal struct AdjOrder
    {
        public AdjList @recipients;
        public IntPtr @command;
        public AdjValue @target;
        public Way @way;
        public byte @only_best;
        public ulong @issuer;
        public AdjList @arguments;
    }

    internal struct AdjGivenOrder
    {
        public ulong @unit;
        public ulong @order;
    }

    internal struct AdjHeldOrder
    {
        public ulong @order;
        public IntPtr @command;
        public AdjValue @target;
        public IntPtr @product;
        public double @progress;
        public AdjLocalized @delay;
    }

    internal struct AdjAvailability
    {
        public byte @is_available;
        public Reason @reason;
        public AdjLocalized @why;
        public double @refusal_chance;
    }

    internal struct AdjCardButton
    {
        public AdjCommandInfo @command;
        public AdjList @units;
        public uint @page;
        public uint @column;
        public uint @row;
        public IntPtr @hotkey;
        public IntPtr @description;
        public AdjAvailability @availability;
        public AdjList @price;
        public double @cooldown;
        public IntPtr @places;
        public byte @is_lit;
        public byte @has_autocast;
        public byte @is_autocast_on;
    }

    internal struct AdjSubmenu
    {
        public AdjLocalized @name;
        public uint @page;
        public uint @column;
        public uint @row;
        public IntPtr @hotkey;
        public IntPtr @icon;
    }

    internal struct AdjCard
    {
        public uint @columns;
        public AdjList @buttons;
        public AdjList @submenus;
    }

    internal struct AdjWorldEvent
    {
        public EventKind @kind;
        public Reason @reason;
        public ulong @tick;
        public ulong @actor;
        public ulong @other;
        public ulong @order;
        public IntPtr @name;
        public IntPtr @state;
        public AdjLocalized @message;
        public AdjVec3 @position;
        public double @amount;
        public double @previous;
    }

    internal struct AdjActionNotice
    {
        public ActionChange @change;
        public byte @is_command;
        public ulong @id;
        public ulong @unit;
        public IntPtr @name;
        public AdjList @arguments;
    }

    internal struct AdjQuestion
    {
        public QuestionKind @kind;
        public ulong @unit;
        public IntPtr @name;
        public AdjValue @target;
        public AdjList @arguments;
        public AdjVec3 @start;
        public AdjVec3 @end;
    }

    internal struct AdjAnswer
    {
        public Reply @reply;
        public double @length;
        public AdjLocalized @message;
    }

    internal struct AdjGround
    {
        public uint @width;
        public uint @height;
        public AdjList @costs;
    }

    internal struct AdjBoardTask
    {
        public IntPtr @task_type;
        public ulong @object;
        public AdjList @workers;
        public double @object_weight;
        public byte @is_alert;
        public byte @is_forbidden;
    }

    internal struct AdjTaskWeight
    {
        public IntPtr @task_type;
        public ulong @object;
        public double @weight;
        public double @distance;
        public IntPtr @obstacle;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr adj_last_error();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_pack_load(IntPtr @folder, uint* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_pack_paths(AdjList @manifest, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_pack_from_files(AdjList @files, uint* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_pack_free(uint @pack);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_pack_info(uint @pack, AdjPackInfo* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_world_new(uint @pack, AdjWorldOptions @options, uint* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_world_restore(uint @pack, IntPtr @saved, uint* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_world_free(uint @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_tick(uint @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_now(uint @world, ulong* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_state_hash(uint @world, ulong* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_save(uint @world, IntPtr* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_reload(uint @world, uint @pack);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_keep_journal(uint @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_add_actor(uint @world, AdjNewActor @actor, ulong* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_remove_actor(uint @world, ulong @actor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_actors(uint @world, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_actor(uint @world, ulong @actor, AdjActorInfo* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_poses(uint @world, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_poses(uint @world, AdjList @poses);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_attribute(uint @world, ulong @actor, IntPtr @attribute, double* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_attributes(uint @world, IntPtr @attribute, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_attribute(uint @world, ulong @actor, IntPtr @attribute, double @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_attributes(uint @world, IntPtr @attribute, AdjList @values);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_join(uint @world, ulong @member, ulong @group);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_leader(uint @world, ulong @group, ulong @leader);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_members(uint @world, ulong @group, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_stack(uint @world, ulong @item, uint @count, ulong @holder);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_contents(uint @world, ulong @holder, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_disabled(uint @world, ulong @actor, byte @is_disabled);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_memories(uint @world, ulong @actor, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_make_noise(uint @world, ulong @source, AdjVec3 @position, double @loudness);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_add_tag(uint @world, ulong @actor, IntPtr @tag);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_add_timed_tag(uint @world, ulong @actor, IntPtr @tag, double @seconds);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_remove_tag(uint @world, ulong @actor, IntPtr @tag);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_has_tag(uint @world, ulong @actor, IntPtr @tag, byte* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_tags(uint @world, ulong @actor, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_send_event(uint @world, ulong @actor, AdjTreeEvent @tree_event);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_give(uint @world, AdjOrder @order, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_give_all(uint @world, AdjList @orders, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_give_smart(uint @world, AdjList @recipients, AdjValue @target, Way @way, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_smart_command(uint @world, ulong @unit, AdjValue @target, IntPtr* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_availability(uint @world, AdjOrder @order, AdjAvailability* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_orders(uint @world, ulong @unit, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_active_nodes(uint @world, ulong @unit, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_cancel(uint @world, ulong @unit);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_clear_queue(uint @world, ulong @unit);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_remove_queued(uint @world, ulong @unit, ulong @order);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_move_queued(uint @world, ulong @unit, ulong @order, uint @place);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_card(uint @world, AdjList @selection, AdjCard* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_fill_in(uint @world, ulong @unit, IntPtr @command, IntPtr @text, IntPtr* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_autocast(uint @world, ulong @unit, IntPtr @command, byte @is_on);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_site_under(uint @world, AdjVec3 @pointer, IntPtr @kind, AdjVec3* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_events(uint @world, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_trace_line(uint @world, uint @index, IntPtr* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_implement(uint @world, IntPtr @action);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_implement_command(uint @world, IntPtr @command);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_actions(uint @world, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_finish_action(uint @world, ulong @action, byte @has_succeeded, AdjList @outputs);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_condition(uint @world, IntPtr @condition, byte @holds, ulong @unit);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_question_handler(uint @world, AdjList @kinds, IntPtr @handler, IntPtr @user);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_ground(uint @world, AdjGround* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_wall(uint @world, AdjVec3 @position, byte @is_wall);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_cost(uint @world, AdjVec3 @position, uint @cost);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_is_line_clear(uint @world, AdjVec3 @start, AdjVec3 @end, byte* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_path_length(uint @world, AdjVec3 @start, AdjVec3 @end, double* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_path(uint @world, ulong @unit, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_route(uint @world, ulong @actor, IntPtr @route);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_post_task(uint @world, IntPtr @task_type, ulong @target, byte* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_withdraw_task(uint @world, IntPtr @task_type, ulong @target);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_withdraw(uint @world, ulong @target);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_designate(uint @world, IntPtr @task_type, AdjVec3 @corner, AdjVec3 @opposite);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_place(uint @world, IntPtr @kind, AdjVec3 @corner, AdjVec3 @opposite);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_order_task(uint @world, ulong @worker, IntPtr @task_type, ulong @target, Way @way, ulong* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_object_weight(uint @world, ulong @target, double @weight);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_alert(uint @world, ulong @target, byte @is_on);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_forbidden(uint @world, ulong @target, byte @is_on);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_set_preference(uint @world, ulong @worker, IntPtr @task_type, double @preference);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_preference(uint @world, ulong @worker, IntPtr @task_type, double* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_tasks(uint @world, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_task_weights(uint @world, ulong @worker, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_record(uint @world, IntPtr @path);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_record_last(uint @world, double @seconds, uint @megabytes);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_get_recording(uint @world, AdjList* result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_stop_recording(uint @world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_take_over_recording(uint @world, uint @replaced);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_listen(uint @world, IntPtr @name);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern Result adj_is_paused(uint @world, byte* result);
    }

    internal sealed unsafe partial class Marshaller
    {
        public AdjVec3 WriteVec3(in Vec3 it) => new AdjVec3
        {
            @x = it.X,
            @y = it.Y,
            @z = it.Z,
        };

        public Vec3 ReadVec3(in AdjVec3 it) => new Vec3
        {
            X = it.@x,
            Y = it.@y,
            Z = it.@z,
        };

        public AdjLocalized WriteLocalized(in Localized it) => new AdjLocalized
        {
            @text = WriteText(it.Text),
            @key = WriteText(it.Key),
        };

        public Localized ReadLocalized(in AdjLocalized it) => new Localized
        {
            Text = ReadText(it.@text),
            Key = ReadText(it.@key),
        };

        public AdjValue WriteValue(in Value it) => new AdjValue
        {
            @kind = it.Kind,
            @number = it.Number,
            @vector = WriteVec3(it.Vector),
            @actor = it.Actor.Number,
            @actors = WriteActorList(it.Actors),
            @text = WriteText(it.Text),
            @key = WriteText(it.Key),
        };

        public Value ReadValue(in AdjValue it) => new Value
        {
            Kind = it.@kind,
            Number = it.@number,
            Vector = ReadVec3(it.@vector),
            Actor = new Actor(it.@actor),
            Actors = ReadActorList(it.@actors),
            Text = ReadText(it.@text),
            Key = ReadText(it.@key),
        };

        public AdjArgument WriteArgument(in Argument it) => new AdjArgument
        {
            @name = WriteText(it.Name),
            @value = WriteValue(it.Value),
        };

        public Argument ReadArgument(in AdjArgument it) => new Argument
        {
            Name = ReadText(it.@name),
            Value = ReadValue(it.@value),
        };

        public AdjNamedAmount WriteNamedAmount(in NamedAmount it) => new AdjNamedAmount
        {
            @name = WriteText(it.Name),
            @amount = it.Amount,
        };

        public NamedAmount ReadNamedAmount(in AdjNamedAmount it) => new NamedAmount
        {
            Name = ReadText(it.@name),
            Amount = it.@amount,
        };

        public AdjPackFile WritePackFile(in PackFile it) => new AdjPackFile
        {
            @path = WriteText(it.Path),
            @bytes = WriteByteList(it.Bytes),
        };

        public PackFile ReadPackFile(in AdjPackFile it) => new PackFile
        {
            Path = ReadText(it.@path),
            Bytes = ReadByteList(it.@bytes),
        };

        public AdjCommandInfo WriteCommandInfo(in CommandInfo it) => new AdjCommandInfo
        {
            @id = WriteText(it.Id),
            @name = WriteLocalized(it.Name),
            @description = WriteLocalized(it.Description),
            @hotkey = WriteText(it.Hotkey),
            @target = it.Target,
            @policy = it.Policy,
            @icons = WriteTextList(it.Icons),
        };

        public CommandInfo ReadCommandInfo(in AdjCommandInfo it) => new CommandInfo
        {
            Id = ReadText(it.@id),
            Name = ReadLocalized(it.@name),
            Description = ReadLocalized(it.@description),
            Hotkey = ReadText(it.@hotkey),
            Target = it.@target,
            Policy = it.@policy,
            Icons = ReadTextList(it.@icons),
        };

        public AdjKindInfo WriteKindInfo(in KindInfo it) => new AdjKindInfo
        {
            @id = WriteText(it.Id),
            @name = WriteLocalized(it.Name),
            @radius = it.Radius,
            @width = it.Width,
            @height = it.Height,
            @stack_limit = it.StackLimit,
            @blocks = (byte)(it.Blocks ? 1 : 0),
            @is_bodiless = (byte)(it.IsBodiless ? 1 : 0),
        };

        public KindInfo ReadKindInfo(in AdjKindInfo it) => new KindInfo
        {
            Id = ReadText(it.@id),
            Name = ReadLocalized(it.@name),
            Radius = it.@radius,
            Width = it.@width,
            Height = it.@height,
            StackLimit = it.@stack_limit,
            Blocks = it.@blocks != 0,
            IsBodiless = it.@is_bodiless != 0,
        };

        public AdjPackInfo WritePackInfo(in PackInfo it) => new AdjPackInfo
        {
            @ticks_per_second = it.TicksPerSecond,
            @commands = WriteCommandInfoList(it.Commands),
            @kinds = WriteKindInfoList(it.Kinds),
            @attributes = WriteTextList(it.Attributes),
            @tags = WriteTextList(it.Tags),
            @task_types = WriteTextList(it.TaskTypes),
            @actions = WriteTextList(it.Actions),
            @maps = WriteTextList(it.Maps),
        };

        public PackInfo ReadPackInfo(in AdjPackInfo it) => new PackInfo
        {
            TicksPerSecond = it.@ticks_per_second,
            Commands = ReadCommandInfoList(it.@commands),
            Kinds = ReadKindInfoList(it.@kinds),
            Attributes = ReadTextList(it.@attributes),
            Tags = ReadTextList(it.@tags),
            TaskTypes = ReadTextList(it.@task_types),
            Actions = ReadTextList(it.@actions),
            Maps = ReadTextList(it.@maps),
        };

        public AdjWorldOptions WriteWorldOptions(in WorldOptions it) => new AdjWorldOptions
        {
            @map = WriteText(it.Map),
            @width = it.Width,
            @height = it.Height,
            @seed = it.Seed,
            @movement = it.Movement,
            @supply = it.Supply,
            @hauling = it.Hauling,
        };

        public WorldOptions ReadWorldOptions(in AdjWorldOptions it) => new WorldOptions
        {
            Map = ReadText(it.@map),
            Width = it.@width,
            Height = it.@height,
            Seed = it.@seed,
            Movement = it.@movement,
            Supply = it.@supply,
            Hauling = it.@hauling,
        };

        public AdjNewActor WriteNewActor(in NewActor it) => new AdjNewActor
        {
            @kind = WriteText(it.Kind),
            @position = WriteVec3(it.Position),
            @team = it.Team.Number,
            @squad = it.Squad.Number,
            @name = WriteText(it.Name),
            @group = it.Group,
            @is_off_map = (byte)(it.IsOffMap ? 1 : 0),
            @facing = WriteVec3(it.Facing),
            @route = WriteText(it.Route),
            @tags = WriteTextList(it.Tags),
            @attributes = WriteNamedAmountList(it.Attributes),
            @preferences = WriteNamedAmountList(it.Preferences),
            @weight = it.Weight,
        };

        public NewActor ReadNewActor(in AdjNewActor it) => new NewActor
        {
            Kind = ReadText(it.@kind),
            Position = ReadVec3(it.@position),
            Team = new Actor(it.@team),
            Squad = new Actor(it.@squad),
            Name = ReadText(it.@name),
            Group = it.@group,
            IsOffMap = it.@is_off_map != 0,
            Facing = ReadVec3(it.@facing),
            Route = ReadText(it.@route),
            Tags = ReadTextList(it.@tags),
            Attributes = ReadNamedAmountList(it.@attributes),
            Preferences = ReadNamedAmountList(it.@preferences),
            Weight = it.@weight,
        };

        public AdjActorInfo WriteActorInfo(in ActorInfo it) => new AdjActorInfo
        {
            @exists = (byte)(it.Exists ? 1 : 0),
            @is_unit = (byte)(it.IsUnit ? 1 : 0),
            @is_worker = (byte)(it.IsWorker ? 1 : 0),
            @is_blocked = (byte)(it.IsBlocked ? 1 : 0),
            @is_uncancellable = (byte)(it.IsUncancellable ? 1 : 0),
            @group = it.Group,
            @name = WriteText(it.Name),
            @kind = WriteText(it.Kind),
            @position = WriteVec3(it.Position),
            @team = it.Team.Number,
            @squad = it.Squad.Number,
            @holder = it.Holder.Number,
            @count = it.Count,
            @work_done = it.WorkDone,
            @waiting_for = it.WaitingFor.Number,
            @rally_point = WriteValue(it.RallyPoint),
        };

        public ActorInfo ReadActorInfo(in AdjActorInfo it) => new ActorInfo
        {
            Exists = it.@exists != 0,
            IsUnit = it.@is_unit != 0,
            IsWorker = it.@is_worker != 0,
            IsBlocked = it.@is_blocked != 0,
            IsUncancellable = it.@is_uncancellable != 0,
            Group = it.@group,
            Name = ReadText(it.@name),
            Kind = ReadText(it.@kind),
            Position = ReadVec3(it.@position),
            Team = new Actor(it.@team),
            Squad = new Actor(it.@squad),
            Holder = new Actor(it.@holder),
            Count = it.@count,
            WorkDone = it.@work_done,
            WaitingFor = new Actor(it.@waiting_for),
            RallyPoint = ReadValue(it.@rally_point),
        };

        public AdjActorPose WriteActorPose(in ActorPose it) => new AdjActorPose
        {
            @actor = it.Actor.Number,
            @position = WriteVec3(it.Position),
            @facing = WriteVec3(it.Facing),
        };

        public ActorPose ReadActorPose(in AdjActorPose it) => new ActorPose
        {
            Actor = new Actor(it.@actor),
            Position = ReadVec3(it.@position),
            Facing = ReadVec3(it.@facing),
        };

        public AdjAttributeValue WriteAttributeValue(in AttributeValue it) => new AdjAttributeValue
        {
            @actor = it.Actor.Number,
            @value = it.Value,
        };

        public AttributeValue ReadAttributeValue(in AdjAttributeValue it) => new AttributeValue
        {
            Actor = new Actor(it.@actor),
            Value = it.@value,
        };

        public AdjActorMemory WriteActorMemory(in ActorMemory it) => new AdjActorMemory
        {
            @other = it.Other.Number,
            @position = WriteVec3(it.Position),
            @sensed = it.Sensed,
            @is_seen = (byte)(it.IsSeen ? 1 : 0),
            @is_noticed = (byte)(it.IsNoticed ? 1 : 0),
        };

        public ActorMemory ReadActorMemory(in AdjActorMemory it) => new ActorMemory
        {
            Other = new Actor(it.@other),
            Position = ReadVec3(it.@position),
            Sensed = it.@sensed,
            IsSeen = it.@is_seen != 0,
            IsNoticed = it.@is_noticed != 0,
        };

        public AdjHeldTag WriteHeldTag(in HeldTag it) => new AdjHeldTag
        {
            @tag = WriteText(it.Tag),
            @seconds_left = it.SecondsLeft,
        };

        public HeldTag ReadHeldTag(in AdjHeldTag it) => new HeldTag
        {
            Tag = ReadText(it.@tag),
            SecondsLeft = it.@seconds_left,
        };

        public AdjTreeEvent WriteTreeEvent(in TreeEvent it) => new AdjTreeEvent
        {
            @tag = WriteText(it.Tag),
            @source = it.Source.Number,
            @target = it.Target.Number,
            @magnitude = it.Magnitude,
            @place = WriteValue(it.Place),
        };

        public TreeEvent ReadTreeEvent(in AdjTreeEvent it) => new TreeEvent
        {
            Tag = ReadText(it.@tag),
            Source = new Actor(it.@source),
            Target = new Actor(it.@target),
            Magnitude = it.@magnitude,
            Place = ReadValue(it.@place),
        };

        public AdjOrder WriteOrder(in Order it) => new AdjOrder
        {
            @recipients = WriteActorList(it.Recipients),
            @command = WriteText(it.Command),
            @target = WriteValue(it.Target),
            @way = it.Way,
            @only_best = (byte)(it.OnlyBest ? 1 : 0),
            @issuer = it.Issuer.Number,
            @arguments = WriteArgumentList(it.Arguments),
        };

        public Order ReadOrder(in AdjOrder it) => new Order
        {
            Recipients = ReadActorList(it.@recipients),
            Command = ReadText(it.@command),
            Target = ReadValue(it.@target),
            Way = it.@way,
            OnlyBest = it.@only_best != 0,
            Issuer = new Actor(it.@issuer),
            Arguments = ReadArgumentList(it.@arguments),
        };

        public AdjGivenOrder WriteGivenOrder(in GivenOrder it) => new AdjGivenOrder
        {
            @unit = it.Unit.Number,
            @order = it.Order.Number,
        };

        public GivenOrder ReadGivenOrder(in AdjGivenOrder it) => new GivenOrder
        {
            Unit = new Actor(it.@unit),
            Order = new OrderId(it.@order),
        };

        public AdjHeldOrder WriteHeldOrder(in HeldOrder it) => new AdjHeldOrder
        {
            @order = it.Order.Number,
            @command = WriteText(it.Command),
            @target = WriteValue(it.Target),
            @product = WriteText(it.Product),
            @progress = it.Progress,
            @delay = WriteLocalized(it.Delay),
        };

        public HeldOrder ReadHeldOrder(in AdjHeldOrder it) => new HeldOrder
        {
            Order = new OrderId(it.@order),
            Command = ReadText(it.@command),
            Target = ReadValue(it.@target),
            Product = ReadText(it.@product),
            Progress = it.@progress,
            Delay = ReadLocalized(it.@delay),
        };

        public AdjAvailability WriteAvailability(in Availability it) => new AdjAvailability
        {
            @is_available = (byte)(it.IsAvailable ? 1 : 0),
            @reason = it.Reason,
            @why = WriteLocalized(it.Why),
            @refusal_chance = it.RefusalChance,
        };

        public Availability ReadAvailability(in AdjAvailability it) => new Availability
        {
            IsAvailable = it.@is_available != 0,
            Reason = it.@reason,
            Why = ReadLocalized(it.@why),
            RefusalChance = it.@refusal_chance,
        };

        public AdjCardButton WriteCardButton(in CardButton it) => new AdjCardButton
        {
            @command = WriteCommandInfo(it.Command),
            @units = WriteActorList(it.Units),
            @page = it.Page,
            @column = it.Column,
            @row = it.Row,
            @hotkey = WriteText(it.Hotkey),
            @description = WriteText(it.Description),
            @availability = WriteAvailability(it.Availability),
            @price = WriteNamedAmountList(it.Price),
            @cooldown = it.Cooldown,
            @places = WriteText(it.Places),
            @is_lit = (byte)(it.IsLit ? 1 : 0),
            @has_autocast = (byte)(it.HasAutocast ? 1 : 0),
            @is_autocast_on = (byte)(it.IsAutocastOn ? 1 : 0),
        };

        public CardButton ReadCardButton(in AdjCardButton it) => new CardButton
        {
            Command = ReadCommandInfo(it.@command),
            Units = ReadActorList(it.@units),
            Page = it.@page,
            Column = it.@column,
            Row = it.@row,
            Hotkey = ReadText(it.@hotkey),
            Description = ReadText(it.@description),
            Availability = ReadAvailability(it.@availability),
            Price = ReadNamedAmountList(it.@price),
            Cooldown = it.@cooldown,
            Places = ReadText(it.@places),
            IsLit = it.@is_lit != 0,
            HasAutocast = it.@has_autocast != 0,
            IsAutocastOn = it.@is_autocast_on != 0,
        };

        public AdjSubmenu WriteSubmenu(in Submenu it) => new AdjSubmenu
        {
            @name = WriteLocalized(it.Name),
            @page = it.Page,
            @column = it.Column,
            @row = it.Row,
            @hotkey = WriteText(it.Hotkey),
            @icon = WriteText(it.Icon),
        };

        public Submenu ReadSubmenu(in AdjSubmenu it) => new Submenu
        {
            Name = ReadLocalized(it.@name),
            Page = it.@page,
            Column = it.@column,
            Row = it.@row,
            Hotkey = ReadText(it.@hotkey),
            Icon = ReadText(it.@icon),
        };

        public AdjCard WriteCard(in Card it) => new AdjCard
        {
            @columns = it.Columns,
            @buttons = WriteCardButtonList(it.Buttons),
            @submenus = WriteSubmenuList(it.Submenus),
        };

        public Card ReadCard(in AdjCard it) => new Card
        {
            Columns = it.@columns,
            Buttons = ReadCardButtonList(it.@buttons),
            Submenus = ReadSubmenuList(it.@submenus),
        };

        public AdjWorldEvent WriteWorldEvent(in WorldEvent it) => new AdjWorldEvent
        {
            @kind = it.Kind,
            @reason = it.Reason,
            @tick = it.Tick,
            @actor = it.Actor.Number,
            @other = it.Other.Number,
            @order = it.Order.Number,
            @name = WriteText(it.Name),
            @state = WriteText(it.State),
            @message = WriteLocalized(it.Message),
            @position = WriteVec3(it.Position),
            @amount = it.Amount,
            @previous = it.Previous,
        };

        public WorldEvent ReadWorldEvent(in AdjWorldEvent it) => new WorldEvent
        {
            Kind = it.@kind,
            Reason = it.@reason,
            Tick = it.@tick,
            Actor = new Actor(it.@actor),
            Other = new Actor(it.@other),
            Order = new OrderId(it.@order),
            Name = ReadText(it.@name),
            State = ReadText(it.@state),
            Message = ReadLocalized(it.@message),
            Position = ReadVec3(it.@position),
            Amount = it.@amount,
            Previous = it.@previous,
        };

        public AdjActionNotice WriteActionNotice(in ActionNotice it) => new AdjActionNotice
        {
            @change = it.Change,
            @is_command = (byte)(it.IsCommand ? 1 : 0),
            @id = it.Id.Number,
            @unit = it.Unit.Number,
            @name = WriteText(it.Name),
            @arguments = WriteArgumentList(it.Arguments),
        };

        public ActionNotice ReadActionNotice(in AdjActionNotice it) => new ActionNotice
        {
            Change = it.@change,
            IsCommand = it.@is_command != 0,
            Id = new ActionId(it.@id),
            Unit = new Actor(it.@unit),
            Name = ReadText(it.@name),
            Arguments = ReadArgumentList(it.@arguments),
        };

        public AdjQuestion WriteQuestion(in Question it) => new AdjQuestion
        {
            @kind = it.Kind,
            @unit = it.Unit.Number,
            @name = WriteText(it.Name),
            @target = WriteValue(it.Target),
            @arguments = WriteArgumentList(it.Arguments),
            @start = WriteVec3(it.Start),
            @end = WriteVec3(it.End),
        };

        public Question ReadQuestion(in AdjQuestion it) => new Question
        {
            Kind = it.@kind,
            Unit = new Actor(it.@unit),
            Name = ReadText(it.@name),
            Target = ReadValue(it.@target),
            Arguments = ReadArgumentList(it.@arguments),
            Start = ReadVec3(it.@start),
            End = ReadVec3(it.@end),
        };

        public AdjAnswer WriteAnswer(in Answer it) => new AdjAnswer
        {
            @reply = it.Reply,
            @length = it.Length,
            @message = WriteLocalized(it.Message),
        };

        public Answer ReadAnswer(in AdjAnswer it) => new Answer
        {
            Reply = it.@reply,
            Length = it.@length,
            Message = ReadLocalized(it.@message),
        };

        public AdjGround WriteGround(in Ground it) => new AdjGround
        {
            @width = it.Width,
            @height = it.Height,
            @costs = WriteByteList(it.Costs),
        };

        public Ground ReadGround(in AdjGround it) => new Ground
        {
            Width = it.@width,
            Height = it.@height,
            Costs = ReadByteList(it.@costs),
        };

        public AdjBoardTask WriteBoardTask(in BoardTask it) => new AdjBoardTask
        {
            @task_type = WriteText(it.TaskType),
            @object = it.Object.Number,
            @workers = WriteActorList(it.Workers),
            @object_weight = it.ObjectWeight,
            @is_alert = (byte)(it.IsAlert ? 1 : 0),
            @is_forbidden = (byte)(it.IsForbidden ? 1 : 0),
        };

        public BoardTask ReadBoardTask(in AdjBoardTask it) => new BoardTask
        {
            TaskType = ReadText(it.@task_type),
            Object = new Actor(it.@object),
            Workers = ReadActorList(it.@workers),
            ObjectWeight = it.@object_weight,
            IsAlert = it.@is_alert != 0,
            IsForbidden = it.@is_forbidden != 0,
        };

        public AdjTaskWeight WriteTaskWeight(in TaskWeight it) => new AdjTaskWeight
        {
            @task_type = WriteText(it.TaskType),
            @object = it.Object.Number,
            @weight = it.Weight,
            @distance = it.Distance,
            @obstacle = WriteText(it.Obstacle),
        };

        public TaskWeight ReadTaskWeight(in AdjTaskWeight it) => new TaskWeight
        {
            TaskType = ReadText(it.@task_type),
            Object = new Actor(it.@object),
            Weight = it.@weight,
            Distance = it.@distance,
            Obstacle = ReadText(it.@obstacle),
        };

        public AdjList WriteActorList(ReadOnlySpan<Actor> given)
        {
            var list = Indexable(given);
            var items = (ulong*)Allocate(checked(list.Length * sizeof(ulong)));
            for (int i = 0; i < list.Length; i++) items[i] = list[i].Number;
            return new AdjList(items, list.Length);
        }

        public Span<Actor> ReadActorList(AdjList list, ref Actor[] buffer)
        {
            var items = (ulong*)list.Items;
            if (buffer.Length < list.Count) buffer = new Actor[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = new Actor(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public Actor[] ReadActorList(AdjList list)
        {
            var array = Array.Empty<Actor>();
            ReadActorList(list, ref array);
            return array;
        }

        public AdjList WriteByteList(ReadOnlySpan<byte> given)
        {
            var list = Indexable(given);
            var items = (byte*)Allocate(checked(list.Length * sizeof(byte)));
            for (int i = 0; i < list.Length; i++) items[i] = list[i];
            return new AdjList(items, list.Length);
        }

        public Span<byte> ReadByteList(AdjList list, ref byte[] buffer)
        {
            var items = (byte*)list.Items;
            if (buffer.Length < list.Count) buffer = new byte[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = items[i];
            return buffer.AsSpan(0, list.Count);
        }

        public byte[] ReadByteList(AdjList list)
        {
            var array = Array.Empty<byte>();
            ReadByteList(list, ref array);
            return array;
        }

        public AdjList WriteTextList(ReadOnlySpan<string> given)
        {
            var list = Indexable(given);
            var items = (IntPtr*)Allocate(checked(list.Length * sizeof(IntPtr)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteText(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<string> ReadTextList(AdjList list, ref string[] buffer)
        {
            var items = (IntPtr*)list.Items;
            if (buffer.Length < list.Count) buffer = new string[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadText(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public string[] ReadTextList(AdjList list)
        {
            var array = Array.Empty<string>();
            ReadTextList(list, ref array);
            return array;
        }

        public AdjList WriteCommandInfoList(ReadOnlySpan<CommandInfo> given)
        {
            var list = Indexable(given);
            var items = (AdjCommandInfo*)Allocate(checked(list.Length * sizeof(AdjCommandInfo)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteCommandInfo(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<CommandInfo> ReadCommandInfoList(AdjList list, ref CommandInfo[] buffer)
        {
            var items = (AdjCommandInfo*)list.Items;
            if (buffer.Length < list.Count) buffer = new CommandInfo[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadCommandInfo(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public CommandInfo[] ReadCommandInfoList(AdjList list)
        {
            var array = Array.Empty<CommandInfo>();
            ReadCommandInfoList(list, ref array);
            return array;
        }

        public AdjList WriteKindInfoList(ReadOnlySpan<KindInfo> given)
        {
            var list = Indexable(given);
            var items = (AdjKindInfo*)Allocate(checked(list.Length * sizeof(AdjKindInfo)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteKindInfo(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<KindInfo> ReadKindInfoList(AdjList list, ref KindInfo[] buffer)
        {
            var items = (AdjKindInfo*)list.Items;
            if (buffer.Length < list.Count) buffer = new KindInfo[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadKindInfo(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public KindInfo[] ReadKindInfoList(AdjList list)
        {
            var array = Array.Empty<KindInfo>();
            ReadKindInfoList(list, ref array);
            return array;
        }

        public AdjList WritePackFileList(ReadOnlySpan<PackFile> given)
        {
            var list = Indexable(given);
            var items = (AdjPackFile*)Allocate(checked(list.Length * sizeof(AdjPackFile)));
            for (int i = 0; i < list.Length; i++) items[i] = WritePackFile(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<PackFile> ReadPackFileList(AdjList list, ref PackFile[] buffer)
        {
            var items = (AdjPackFile*)list.Items;
            if (buffer.Length < list.Count) buffer = new PackFile[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadPackFile(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public PackFile[] ReadPackFileList(AdjList list)
        {
            var array = Array.Empty<PackFile>();
            ReadPackFileList(list, ref array);
            return array;
        }

        public AdjList WriteNamedAmountList(ReadOnlySpan<NamedAmount> given)
        {
            var list = Indexable(given);
            var items = (AdjNamedAmount*)Allocate(checked(list.Length * sizeof(AdjNamedAmount)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteNamedAmount(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<NamedAmount> ReadNamedAmountList(AdjList list, ref NamedAmount[] buffer)
        {
            var items = (AdjNamedAmount*)list.Items;
            if (buffer.Length < list.Count) buffer = new NamedAmount[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadNamedAmount(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public NamedAmount[] ReadNamedAmountList(AdjList list)
        {
            var array = Array.Empty<NamedAmount>();
            ReadNamedAmountList(list, ref array);
            return array;
        }

        public AdjList WriteActorPoseList(ReadOnlySpan<ActorPose> given)
        {
            var list = Indexable(given);
            var items = (AdjActorPose*)Allocate(checked(list.Length * sizeof(AdjActorPose)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteActorPose(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<ActorPose> ReadActorPoseList(AdjList list, ref ActorPose[] buffer)
        {
            var items = (AdjActorPose*)list.Items;
            if (buffer.Length < list.Count) buffer = new ActorPose[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadActorPose(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public ActorPose[] ReadActorPoseList(AdjList list)
        {
            var array = Array.Empty<ActorPose>();
            ReadActorPoseList(list, ref array);
            return array;
        }

        public AdjList WriteAttributeValueList(ReadOnlySpan<AttributeValue> given)
        {
            var list = Indexable(given);
            var items = (AdjAttributeValue*)Allocate(checked(list.Length * sizeof(AdjAttributeValue)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteAttributeValue(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<AttributeValue> ReadAttributeValueList(AdjList list, ref AttributeValue[] buffer)
        {
            var items = (AdjAttributeValue*)list.Items;
            if (buffer.Length < list.Count) buffer = new AttributeValue[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadAttributeValue(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public AttributeValue[] ReadAttributeValueList(AdjList list)
        {
            var array = Array.Empty<AttributeValue>();
            ReadAttributeValueList(list, ref array);
            return array;
        }

        public AdjList WriteActorMemoryList(ReadOnlySpan<ActorMemory> given)
        {
            var list = Indexable(given);
            var items = (AdjActorMemory*)Allocate(checked(list.Length * sizeof(AdjActorMemory)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteActorMemory(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<ActorMemory> ReadActorMemoryList(AdjList list, ref ActorMemory[] buffer)
        {
            var items = (AdjActorMemory*)list.Items;
            if (buffer.Length < list.Count) buffer = new ActorMemory[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadActorMemory(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public ActorMemory[] ReadActorMemoryList(AdjList list)
        {
            var array = Array.Empty<ActorMemory>();
            ReadActorMemoryList(list, ref array);
            return array;
        }

        public AdjList WriteHeldTagList(ReadOnlySpan<HeldTag> given)
        {
            var list = Indexable(given);
            var items = (AdjHeldTag*)Allocate(checked(list.Length * sizeof(AdjHeldTag)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteHeldTag(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<HeldTag> ReadHeldTagList(AdjList list, ref HeldTag[] buffer)
        {
            var items = (AdjHeldTag*)list.Items;
            if (buffer.Length < list.Count) buffer = new HeldTag[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadHeldTag(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public HeldTag[] ReadHeldTagList(AdjList list)
        {
            var array = Array.Empty<HeldTag>();
            ReadHeldTagList(list, ref array);
            return array;
        }

        public AdjList WriteArgumentList(ReadOnlySpan<Argument> given)
        {
            var list = Indexable(given);
            var items = (AdjArgument*)Allocate(checked(list.Length * sizeof(AdjArgument)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteArgument(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<Argument> ReadArgumentList(AdjList list, ref Argument[] buffer)
        {
            var items = (AdjArgument*)list.Items;
            if (buffer.Length < list.Count) buffer = new Argument[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadArgument(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public Argument[] ReadArgumentList(AdjList list)
        {
            var array = Array.Empty<Argument>();
            ReadArgumentList(list, ref array);
            return array;
        }

        public AdjList WriteGivenOrderList(ReadOnlySpan<GivenOrder> given)
        {
            var list = Indexable(given);
            var items = (AdjGivenOrder*)Allocate(checked(list.Length * sizeof(AdjGivenOrder)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteGivenOrder(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<GivenOrder> ReadGivenOrderList(AdjList list, ref GivenOrder[] buffer)
        {
            var items = (AdjGivenOrder*)list.Items;
            if (buffer.Length < list.Count) buffer = new GivenOrder[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadGivenOrder(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public GivenOrder[] ReadGivenOrderList(AdjList list)
        {
            var array = Array.Empty<GivenOrder>();
            ReadGivenOrderList(list, ref array);
            return array;
        }

        public AdjList WriteOrderList(ReadOnlySpan<Order> given)
        {
            var list = Indexable(given);
            var items = (AdjOrder*)Allocate(checked(list.Length * sizeof(AdjOrder)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteOrder(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<Order> ReadOrderList(AdjList list, ref Order[] buffer)
        {
            var items = (AdjOrder*)list.Items;
            if (buffer.Length < list.Count) buffer = new Order[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadOrder(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public Order[] ReadOrderList(AdjList list)
        {
            var array = Array.Empty<Order>();
            ReadOrderList(list, ref array);
            return array;
        }

        public AdjList WriteHeldOrderList(ReadOnlySpan<HeldOrder> given)
        {
            var list = Indexable(given);
            var items = (AdjHeldOrder*)Allocate(checked(list.Length * sizeof(AdjHeldOrder)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteHeldOrder(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<HeldOrder> ReadHeldOrderList(AdjList list, ref HeldOrder[] buffer)
        {
            var items = (AdjHeldOrder*)list.Items;
            if (buffer.Length < list.Count) buffer = new HeldOrder[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadHeldOrder(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public HeldOrder[] ReadHeldOrderList(AdjList list)
        {
            var array = Array.Empty<HeldOrder>();
            ReadHeldOrderList(list, ref array);
            return array;
        }

        public AdjList WriteCardButtonList(ReadOnlySpan<CardButton> given)
        {
            var list = Indexable(given);
            var items = (AdjCardButton*)Allocate(checked(list.Length * sizeof(AdjCardButton)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteCardButton(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<CardButton> ReadCardButtonList(AdjList list, ref CardButton[] buffer)
        {
            var items = (AdjCardButton*)list.Items;
            if (buffer.Length < list.Count) buffer = new CardButton[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadCardButton(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public CardButton[] ReadCardButtonList(AdjList list)
        {
            var array = Array.Empty<CardButton>();
            ReadCardButtonList(list, ref array);
            return array;
        }

        public AdjList WriteSubmenuList(ReadOnlySpan<Submenu> given)
        {
            var list = Indexable(given);
            var items = (AdjSubmenu*)Allocate(checked(list.Length * sizeof(AdjSubmenu)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteSubmenu(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<Submenu> ReadSubmenuList(AdjList list, ref Submenu[] buffer)
        {
            var items = (AdjSubmenu*)list.Items;
            if (buffer.Length < list.Count) buffer = new Submenu[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadSubmenu(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public Submenu[] ReadSubmenuList(AdjList list)
        {
            var array = Array.Empty<Submenu>();
            ReadSubmenuList(list, ref array);
            return array;
        }

        public AdjList WriteWorldEventList(ReadOnlySpan<WorldEvent> given)
        {
            var list = Indexable(given);
            var items = (AdjWorldEvent*)Allocate(checked(list.Length * sizeof(AdjWorldEvent)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteWorldEvent(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<WorldEvent> ReadWorldEventList(AdjList list, ref WorldEvent[] buffer)
        {
            var items = (AdjWorldEvent*)list.Items;
            if (buffer.Length < list.Count) buffer = new WorldEvent[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadWorldEvent(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public WorldEvent[] ReadWorldEventList(AdjList list)
        {
            var array = Array.Empty<WorldEvent>();
            ReadWorldEventList(list, ref array);
            return array;
        }

        public AdjList WriteActionNoticeList(ReadOnlySpan<ActionNotice> given)
        {
            var list = Indexable(given);
            var items = (AdjActionNotice*)Allocate(checked(list.Length * sizeof(AdjActionNotice)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteActionNotice(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<ActionNotice> ReadActionNoticeList(AdjList list, ref ActionNotice[] buffer)
        {
            var items = (AdjActionNotice*)list.Items;
            if (buffer.Length < list.Count) buffer = new ActionNotice[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadActionNotice(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public ActionNotice[] ReadActionNoticeList(AdjList list)
        {
            var array = Array.Empty<ActionNotice>();
            ReadActionNoticeList(list, ref array);
            return array;
        }

        public AdjList WriteQuestionKindList(ReadOnlySpan<QuestionKind> given)
        {
            var list = Indexable(given);
            var items = (QuestionKind*)Allocate(checked(list.Length * sizeof(QuestionKind)));
            for (int i = 0; i < list.Length; i++) items[i] = list[i];
            return new AdjList(items, list.Length);
        }

        public Span<QuestionKind> ReadQuestionKindList(AdjList list, ref QuestionKind[] buffer)
        {
            var items = (QuestionKind*)list.Items;
            if (buffer.Length < list.Count) buffer = new QuestionKind[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = items[i];
            return buffer.AsSpan(0, list.Count);
        }

        public QuestionKind[] ReadQuestionKindList(AdjList list)
        {
            var array = Array.Empty<QuestionKind>();
            ReadQuestionKindList(list, ref array);
            return array;
        }

        public AdjList WriteVec3List(ReadOnlySpan<Vec3> given)
        {
            var list = Indexable(given);
            var items = (AdjVec3*)Allocate(checked(list.Length * sizeof(AdjVec3)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteVec3(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<Vec3> ReadVec3List(AdjList list, ref Vec3[] buffer)
        {
            var items = (AdjVec3*)list.Items;
            if (buffer.Length < list.Count) buffer = new Vec3[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadVec3(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public Vec3[] ReadVec3List(AdjList list)
        {
            var array = Array.Empty<Vec3>();
            ReadVec3List(list, ref array);
            return array;
        }

        public AdjList WriteBoardTaskList(ReadOnlySpan<BoardTask> given)
        {
            var list = Indexable(given);
            var items = (AdjBoardTask*)Allocate(checked(list.Length * sizeof(AdjBoardTask)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteBoardTask(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<BoardTask> ReadBoardTaskList(AdjList list, ref BoardTask[] buffer)
        {
            var items = (AdjBoardTask*)list.Items;
            if (buffer.Length < list.Count) buffer = new BoardTask[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadBoardTask(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public BoardTask[] ReadBoardTaskList(AdjList list)
        {
            var array = Array.Empty<BoardTask>();
            ReadBoardTaskList(list, ref array);
            return array;
        }

        public AdjList WriteTaskWeightList(ReadOnlySpan<TaskWeight> given)
        {
            var list = Indexable(given);
            var items = (AdjTaskWeight*)Allocate(checked(list.Length * sizeof(AdjTaskWeight)));
            for (int i = 0; i < list.Length; i++) items[i] = WriteTaskWeight(list[i]);
            return new AdjList(items, list.Length);
        }

        public Span<TaskWeight> ReadTaskWeightList(AdjList list, ref TaskWeight[] buffer)
        {
            var items = (AdjTaskWeight*)list.Items;
            if (buffer.Length < list.Count) buffer = new TaskWeight[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = ReadTaskWeight(items[i]);
            return buffer.AsSpan(0, list.Count);
        }

        public TaskWeight[] ReadTaskWeightList(AdjList list)
        {
            var array = Array.Empty<TaskWeight>();
            ReadTaskWeightList(list, ref array);
            return array;
        }
    }
}
