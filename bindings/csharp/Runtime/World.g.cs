// Generated from crates/adjutant-c by `cargo run -p adjutant-generator`.
#nullable enable
using System;

namespace Adjutant
{
    public sealed unsafe partial class World
    {
        /// <summary>Runs one tick. The events and the actions are then those of this tick and of the calls before it.</summary>
        public void Tick()
        {
            End(Native.adj_tick(Begin()));
            GC.KeepAlive(this);
        }

        /// <summary>Returns the tick that will run next.</summary>
        public ulong Now()
        {
            ulong result;
            End(Native.adj_now(Begin(), &result));
            var read = result;
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Returns a hash of the whole state. It is the one that <c>adjutant run</c> prints, on every system.</summary>
        public ulong StateHash()
        {
            ulong result;
            End(Native.adj_state_hash(Begin(), &result));
            var read = result;
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Returns the whole state as text. Save just after a tick, since events are no part of it.</summary>
        public string Save()
        {
            IntPtr result;
            End(Native.adj_save(Begin(), &result));
            var read = _marshaller.ReadText(result);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Switches to another version of the pack, while the world goes on.</summary>
        public void Reload(Pack pack)
        {
            End(Native.adj_reload(Begin(), pack.Handle));
            GC.KeepAlive(pack);
            GC.KeepAlive(this);
        }

        /// <summary>Adds to the events every change of an attribute or a tag, and the choice of each smart order.</summary>
        public void KeepJournal()
        {
            End(Native.adj_keep_journal(Begin()));
            GC.KeepAlive(this);
        }

        /// <summary>Adds a unit, an object, an item, a squad or a team.</summary>
        public Actor AddActor(NewActor actor)
        {
            ulong result;
            End(Native.adj_add_actor(Begin(), _marshaller.WriteNewActor(actor), &result));
            var read = new Actor(result);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Ends an actor's orders, drops what it holds, and removes it.</summary>
        public void RemoveActor(Actor actor)
        {
            End(Native.adj_remove_actor(Begin(), actor.Number));
            GC.KeepAlive(this);
        }

        private Actor[] _getActors = Array.Empty<Actor>();

        /// <summary>Lists every actor.</summary>
        public Span<Actor> GetActors()
        {
            AdjList result;
            End(Native.adj_get_actors(Begin(), &result));
            var read = _marshaller.ReadActorList(result, ref _getActors);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Describes an actor.</summary>
        public ActorInfo GetActor(Actor actor)
        {
            AdjActorInfo result;
            End(Native.adj_get_actor(Begin(), actor.Number, &result));
            var read = _marshaller.ReadActorInfo(result);
            GC.KeepAlive(this);
            return read;
        }

        private ActorPose[] _getPoses = Array.Empty<ActorPose>();

        /// <summary>Lists the pose of every actor that is on the map. An item that is held is not.</summary>
        public Span<ActorPose> GetPoses()
        {
            AdjList result;
            End(Native.adj_get_poses(Begin(), &result));
            var read = _marshaller.ReadActorPoseList(result, ref _getPoses);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Moves and turns actors. With the navigator too, this puts a unit elsewhere at once.</summary>
        public void SetPoses(ReadOnlySpan<ActorPose> poses)
        {
            End(Native.adj_set_poses(Begin(), _marshaller.WriteActorPoseList(poses)));
            GC.KeepAlive(this);
        }

        /// <summary>Returns an actor's attribute.</summary>
        public double GetAttribute(Actor actor, string attribute)
        {
            double result;
            End(Native.adj_get_attribute(Begin(), actor.Number, _marshaller.WriteText(attribute), &result));
            var read = result;
            GC.KeepAlive(this);
            return read;
        }

        private AttributeValue[] _getAttributes = Array.Empty<AttributeValue>();

        /// <summary>Lists one attribute of every actor.</summary>
        public Span<AttributeValue> GetAttributes(string attribute)
        {
            AdjList result;
            End(Native.adj_get_attributes(Begin(), _marshaller.WriteText(attribute), &result));
            var read = _marshaller.ReadAttributeValueList(result, ref _getAttributes);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Sets an actor's attribute, and runs its tag rules.</summary>
        public void SetAttribute(Actor actor, string attribute, double value)
        {
            End(Native.adj_set_attribute(Begin(), actor.Number, _marshaller.WriteText(attribute), value));
            GC.KeepAlive(this);
        }

        /// <summary>Sets one attribute of many actors. A value that is as it was costs next to nothing.</summary>
        public void SetAttributes(string attribute, ReadOnlySpan<AttributeValue> values)
        {
            End(Native.adj_set_attributes(Begin(), _marshaller.WriteText(attribute), _marshaller.WriteAttributeValueList(values)));
            GC.KeepAlive(this);
        }

        /// <summary>Moves an actor into a squad or a team, out of its former one. The first to join leads.</summary>
        public void Join(Actor member, Actor group)
        {
            End(Native.adj_join(Begin(), member.Number, group.Number));
            GC.KeepAlive(this);
        }

        /// <summary>Makes a member its group's leader.</summary>
        public void SetLeader(Actor group, Actor leader)
        {
            End(Native.adj_set_leader(Begin(), group.Number, leader.Number));
            GC.KeepAlive(this);
        }

        private Actor[] _getMembers = Array.Empty<Actor>();

        /// <summary>Lists the members of a squad or a team, its leader first.</summary>
        public Span<Actor> GetMembers(Actor group)
        {
            AdjList result;
            End(Native.adj_get_members(Begin(), group.Number, &result));
            var read = _marshaller.ReadActorList(result, ref _getMembers);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Sets how many items an actor is, and who holds them. With nobody, they lie on the ground.</summary>
        public void SetStack(Actor item, uint count, Actor holder)
        {
            End(Native.adj_set_stack(Begin(), item.Number, count, holder.Number));
            GC.KeepAlive(this);
        }

        private Actor[] _getContents = Array.Empty<Actor>();

        /// <summary>Lists the items that an actor carries or stores.</summary>
        public Span<Actor> GetContents(Actor holder)
        {
            AdjList result;
            End(Native.adj_get_contents(Begin(), holder.Number, &result));
            var read = _marshaller.ReadActorList(result, ref _getContents);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Stops an actor from acting, or lets it act again.</summary>
        public void SetDisabled(Actor actor, bool isDisabled)
        {
            End(Native.adj_set_disabled(Begin(), actor.Number, (byte)(isDisabled ? 1 : 0)));
            GC.KeepAlive(this);
        }

        private ActorMemory[] _getMemories = Array.Empty<ActorMemory>();

        /// <summary>Lists whom an actor sees or remembers.</summary>
        public Span<ActorMemory> GetMemories(Actor actor)
        {
            AdjList result;
            End(Native.adj_get_memories(Begin(), actor.Number, &result));
            var read = _marshaller.ReadActorMemoryList(result, ref _getMemories);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Makes a noise, which actors hear in the next tick. It carries <c>loudness</c> tiles.</summary>
        public void MakeNoise(Actor source, Vec3 position, double loudness)
        {
            End(Native.adj_make_noise(Begin(), source.Number, _marshaller.WriteVec3(position), loudness));
            GC.KeepAlive(this);
        }

        /// <summary>Grants a tag until it is removed. Grants are counted.</summary>
        public void AddTag(Actor actor, string tag)
        {
            End(Native.adj_add_tag(Begin(), actor.Number, _marshaller.WriteText(tag)));
            GC.KeepAlive(this);
        }

        /// <summary>Grants a tag for a time.</summary>
        public void AddTimedTag(Actor actor, string tag, double seconds)
        {
            End(Native.adj_add_timed_tag(Begin(), actor.Number, _marshaller.WriteText(tag), seconds));
            GC.KeepAlive(this);
        }

        /// <summary>Removes one grant of exactly this tag.</summary>
        public void RemoveTag(Actor actor, string tag)
        {
            End(Native.adj_remove_tag(Begin(), actor.Number, _marshaller.WriteText(tag)));
            GC.KeepAlive(this);
        }

        /// <summary>Returns whether an actor has a tag, or one of its descendants.</summary>
        public bool HasTag(Actor actor, string tag)
        {
            byte result;
            End(Native.adj_has_tag(Begin(), actor.Number, _marshaller.WriteText(tag), &result));
            var read = result != 0;
            GC.KeepAlive(this);
            return read;
        }

        private HeldTag[] _getTags = Array.Empty<HeldTag>();

        /// <summary>Lists an actor's tags.</summary>
        public Span<HeldTag> GetTags(Actor actor)
        {
            AdjList result;
            End(Native.adj_get_tags(Begin(), actor.Number, &result));
            var read = _marshaller.ReadHeldTagList(result, ref _getTags);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Sends an event to the trees of an actor, or of each member of a group.</summary>
        public void SendEvent(Actor actor, TreeEvent treeEvent)
        {
            End(Native.adj_send_event(Begin(), actor.Number, _marshaller.WriteTreeEvent(treeEvent)));
            GC.KeepAlive(this);
        }

        private GivenOrder[] _give = Array.Empty<GivenOrder>();

        /// <summary>Gives an order. One that a unit turns down is no error, but an event.</summary>
        public Span<GivenOrder> Give(Order order)
        {
            AdjList result;
            End(Native.adj_give(Begin(), _marshaller.WriteOrder(order), &result));
            var read = _marshaller.ReadGivenOrderList(result, ref _give);
            GC.KeepAlive(this);
            return read;
        }

        private GivenOrder[] _giveAll = Array.Empty<GivenOrder>();

        /// <summary>Gives orders at the same moment, so that the seed, and not their sequence, decides who is first.</summary>
        public Span<GivenOrder> GiveAll(ReadOnlySpan<Order> orders)
        {
            AdjList result;
            End(Native.adj_give_all(Begin(), _marshaller.WriteOrderList(orders), &result));
            var read = _marshaller.ReadGivenOrderList(result, ref _giveAll);
            GC.KeepAlive(this);
            return read;
        }

        private GivenOrder[] _giveSmart = Array.Empty<GivenOrder>();

        /// <summary>Gives the smart order of a right-click: each unit takes the first of its commands that suits the target.</summary>
        public Span<GivenOrder> GiveSmart(ReadOnlySpan<Actor> recipients, Value target, Way way = default)
        {
            AdjList result;
            End(Native.adj_give_smart(Begin(), _marshaller.WriteActorList(recipients), _marshaller.WriteValue(target), way, &result));
            var read = _marshaller.ReadGivenOrderList(result, ref _giveSmart);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Returns the id of the command that a unit's smart order would be. It is empty if none suits.</summary>
        public string GetSmartCommand(Actor unit, Value target)
        {
            IntPtr result;
            End(Native.adj_get_smart_command(Begin(), unit.Number, _marshaller.WriteValue(target), &result));
            var read = _marshaller.ReadText(result);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Returns whether any recipient would take an order. With no target, the checks of the target are skipped.</summary>
        public Availability GetAvailability(Order order)
        {
            AdjAvailability result;
            End(Native.adj_get_availability(Begin(), _marshaller.WriteOrder(order), &result));
            var read = _marshaller.ReadAvailability(result);
            GC.KeepAlive(this);
            return read;
        }

        private HeldOrder[] _getOrders = Array.Empty<HeldOrder>();

        /// <summary>Lists a unit's current order, and then those that wait. An idle unit has none.</summary>
        public Span<HeldOrder> GetOrders(Actor unit)
        {
            AdjList result;
            End(Native.adj_get_orders(Begin(), unit.Number, &result));
            var read = _marshaller.ReadHeldOrderList(result, ref _getOrders);
            GC.KeepAlive(this);
            return read;
        }

        private string[] _getActiveNodes = Array.Empty<string>();

        /// <summary>Lists the names of the states and nodes that are active in a unit's trees, as for its animation.</summary>
        public Span<string> GetActiveNodes(Actor unit)
        {
            AdjList result;
            End(Native.adj_get_active_nodes(Begin(), unit.Number, &result));
            var read = _marshaller.ReadTextList(result, ref _getActiveNodes);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Cancels the current order of a unit, or of each member of a group.</summary>
        public void Cancel(Actor unit)
        {
            End(Native.adj_cancel(Begin(), unit.Number));
            GC.KeepAlive(this);
        }

        /// <summary>Drops the waiting orders of a unit, or of each member of a group.</summary>
        public void ClearQueue(Actor unit)
        {
            End(Native.adj_clear_queue(Begin(), unit.Number));
            GC.KeepAlive(this);
        }

        /// <summary>Drops one waiting order. Nothing happens if it is not waiting.</summary>
        public void RemoveQueued(Actor unit, OrderId order)
        {
            End(Native.adj_remove_queued(Begin(), unit.Number, order.Number));
            GC.KeepAlive(this);
        }

        /// <summary>Moves a waiting order to another place in the queue, counted from 0.</summary>
        public void MoveQueued(Actor unit, OrderId order, uint place)
        {
            End(Native.adj_move_queued(Begin(), unit.Number, order.Number, place));
            GC.KeepAlive(this);
        }

        /// <summary>Returns the card for a selection of units, squads and teams.</summary>
        public Card GetCard(ReadOnlySpan<Actor> selection)
        {
            AdjCard result;
            End(Native.adj_get_card(Begin(), _marshaller.WriteActorList(selection), &result));
            var read = _marshaller.ReadCard(result);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Fills in the braces of a translation of a command's description.</summary>
        public string FillIn(Actor unit, string command, string text)
        {
            IntPtr result;
            End(Native.adj_fill_in(Begin(), unit.Number, _marshaller.WriteText(command), _marshaller.WriteText(text), &result));
            var read = _marshaller.ReadText(result);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Turns a command's autocast on or off, for a unit or for each member of a group.</summary>
        public void SetAutocast(Actor unit, string command, bool isOn)
        {
            End(Native.adj_set_autocast(Begin(), unit.Number, _marshaller.WriteText(command), (byte)(isOn ? 1 : 0)));
            GC.KeepAlive(this);
        }

        /// <summary>Returns the target for a building whose footprint should be centered under a pointer.</summary>
        public Vec3 GetSiteUnder(Vec3 pointer, string kind)
        {
            AdjVec3 result;
            End(Native.adj_get_site_under(Begin(), _marshaller.WriteVec3(pointer), _marshaller.WriteText(kind), &result));
            var read = _marshaller.ReadVec3(result);
            GC.KeepAlive(this);
            return read;
        }

        private WorldEvent[] _getEvents = Array.Empty<WorldEvent>();

        /// <summary>Lists what happened in the last tick and in the calls before it, oldest first.</summary>
        public Span<WorldEvent> GetEvents()
        {
            AdjList result;
            End(Native.adj_get_events(Begin(), &result));
            var read = _marshaller.ReadWorldEventList(result, ref _getEvents);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Returns all the details of the event at a position in that list, as its line of the trace, in JSON.</summary>
        public string GetTraceLine(uint index)
        {
            IntPtr result;
            End(Native.adj_get_trace_line(Begin(), index, &result));
            var read = _marshaller.ReadText(result);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Has the game carry out a declared action or condition, or <c>use_ability</c>, in place of its stand-in. An instant action succeeds at once. Any other runs until the game finishes it.</summary>
        public void Implement(string action)
        {
            End(Native.adj_implement(Begin(), _marshaller.WriteText(action)));
            GC.KeepAlive(this);
        }

        /// <summary>Has the game do the work of a command that runs no tree.</summary>
        public void ImplementCommand(string command)
        {
            End(Native.adj_implement_command(Begin(), _marshaller.WriteText(command)));
            GC.KeepAlive(this);
        }

        private ActionNotice[] _getActions = Array.Empty<ActionNotice>();

        /// <summary>Lists the game's actions that started or stopped in the last tick and in the calls before it.</summary>
        public Span<ActionNotice> GetActions()
        {
            AdjList result;
            End(Native.adj_get_actions(Begin(), &result));
            var read = _marshaller.ReadActionNoticeList(result, ref _getActions);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Reports an action's result, which its tree sees in the next tick. Nothing happens if the action has stopped meanwhile.</summary>
        public void FinishAction(ActionId action, bool hasSucceeded, ReadOnlySpan<Argument> outputs = default)
        {
            End(Native.adj_finish_action(Begin(), action.Number, (byte)(hasSucceeded ? 1 : 0), _marshaller.WriteArgumentList(outputs)));
            GC.KeepAlive(this);
        }

        /// <summary>Answers a declared condition for one unit, or with nobody for all others, until it is set again.</summary>
        public void SetCondition(string condition, bool holds, Actor unit)
        {
            End(Native.adj_set_condition(Begin(), _marshaller.WriteText(condition), (byte)(holds ? 1 : 0), unit.Number));
            GC.KeepAlive(this);
        }

        /// <summary>Returns the ground as it is now.</summary>
        public Ground GetGround()
        {
            AdjGround result;
            End(Native.adj_get_ground(Begin(), &result));
            var read = _marshaller.ReadGround(result);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Makes the tile at a place a wall, or plain ground. Units that are on their way find new routes.</summary>
        public void SetWall(Vec3 position, bool isWall)
        {
            End(Native.adj_set_wall(Begin(), _marshaller.WriteVec3(position), (byte)(isWall ? 1 : 0)));
            GC.KeepAlive(this);
        }

        /// <summary>Sets how many plain tiles the tile at a place counts for, from 1 to 9.</summary>
        public void SetCost(Vec3 position, uint cost)
        {
            End(Native.adj_set_cost(Begin(), _marshaller.WriteVec3(position), cost));
            GC.KeepAlive(this);
        }

        /// <summary>Returns whether there is a line of sight between two places.</summary>
        public bool IsLineClear(Vec3 start, Vec3 end)
        {
            byte result;
            End(Native.adj_is_line_clear(Begin(), _marshaller.WriteVec3(start), _marshaller.WriteVec3(end), &result));
            var read = result != 0;
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Returns the length of the walk between two places. It is infinite if there is none.</summary>
        public double GetPathLength(Vec3 start, Vec3 end)
        {
            double result;
            End(Native.adj_get_path_length(Begin(), _marshaller.WriteVec3(start), _marshaller.WriteVec3(end), &result));
            var read = result;
            GC.KeepAlive(this);
            return read;
        }

        private Vec3[] _getPath = Array.Empty<Vec3>();

        /// <summary>Lists the places that the navigator is about to walk a unit to.</summary>
        public Span<Vec3> GetPath(Actor unit)
        {
            AdjList result;
            End(Native.adj_get_path(Begin(), unit.Number, &result));
            var read = _marshaller.ReadVec3List(result, ref _getPath);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Sets the route of the map that an actor walks. With an empty name, it has none.</summary>
        public void SetRoute(Actor actor, string route)
        {
            End(Native.adj_set_route(Begin(), actor.Number, _marshaller.WriteText(route)));
            GC.KeepAlive(this);
        }

        /// <summary>Posts a task on an object, and returns whether it is on the board now.</summary>
        public bool PostTask(string taskType, Actor target)
        {
            byte result;
            End(Native.adj_post_task(Begin(), _marshaller.WriteText(taskType), target.Number, &result));
            var read = result != 0;
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Takes one task off the board, and cancels the orders of the workers that hold it.</summary>
        public void WithdrawTask(string taskType, Actor target)
        {
            End(Native.adj_withdraw_task(Begin(), _marshaller.WriteText(taskType), target.Number));
            GC.KeepAlive(this);
        }

        /// <summary>Takes back all tasks and the alert on an object, as the editor's Cancel tool does. A blueprint is removed.</summary>
        public void Withdraw(Actor target)
        {
            End(Native.adj_withdraw(Begin(), target.Number));
            GC.KeepAlive(this);
        }

        /// <summary>Posts a task on everything that suits it in a rectangle, tiles such as rock included.</summary>
        public void Designate(string taskType, Vec3 corner, Vec3 opposite)
        {
            End(Native.adj_designate(Begin(), _marshaller.WriteText(taskType), _marshaller.WriteVec3(corner), _marshaller.WriteVec3(opposite)));
            GC.KeepAlive(this);
        }

        /// <summary>Puts an object, such as a blueprint, on each tile of a rectangle that has room for it.</summary>
        public void Place(string kind, Vec3 corner, Vec3 opposite)
        {
            End(Native.adj_place(Begin(), _marshaller.WriteText(kind), _marshaller.WriteVec3(corner), _marshaller.WriteVec3(opposite)));
            GC.KeepAlive(this);
        }

        /// <summary>Orders a worker to do a task, which is posted if need be. Returns no order if it cannot.</summary>
        public OrderId OrderTask(Actor worker, string taskType, Actor target, Way way = default)
        {
            ulong result;
            End(Native.adj_order_task(Begin(), worker.Number, _marshaller.WriteText(taskType), target.Number, way, &result));
            var read = new OrderId(result);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Sets how attractive the tasks on an object are. It is above zero, and 5 by default.</summary>
        public void SetObjectWeight(Actor target, double weight)
        {
            End(Native.adj_set_object_weight(Begin(), target.Number, weight));
            GC.KeepAlive(this);
        }

        /// <summary>Raises or clears an alert on an object, whose tasks then interrupt other work.</summary>
        public void SetAlert(Actor target, bool isOn)
        {
            End(Native.adj_set_alert(Begin(), target.Number, (byte)(isOn ? 1 : 0)));
            GC.KeepAlive(this);
        }

        /// <summary>Forbids an object to the workers, or allows it again.</summary>
        public void SetForbidden(Actor target, bool isOn)
        {
            End(Native.adj_set_forbidden(Begin(), target.Number, (byte)(isOn ? 1 : 0)));
            GC.KeepAlive(this);
        }

        /// <summary>Sets how much a worker likes a task type. It is 1 by default, and with 0 it never does that work.</summary>
        public void SetPreference(Actor worker, string taskType, double preference)
        {
            End(Native.adj_set_preference(Begin(), worker.Number, _marshaller.WriteText(taskType), preference));
            GC.KeepAlive(this);
        }

        /// <summary>Returns how much a worker likes a task type.</summary>
        public double GetPreference(Actor worker, string taskType)
        {
            double result;
            End(Native.adj_get_preference(Begin(), worker.Number, _marshaller.WriteText(taskType), &result));
            var read = result;
            GC.KeepAlive(this);
            return read;
        }

        private BoardTask[] _getTasks = Array.Empty<BoardTask>();

        /// <summary>Lists every task, oldest first.</summary>
        public Span<BoardTask> GetTasks()
        {
            AdjList result;
            End(Native.adj_get_tasks(Begin(), &result));
            var read = _marshaller.ReadBoardTaskList(result, ref _getTasks);
            GC.KeepAlive(this);
            return read;
        }

        private TaskWeight[] _getTaskWeights = Array.Empty<TaskWeight>();

        /// <summary>Lists what each task weighs for a worker, the heaviest first. It measures every path, so call it for a panel and not in every tick.</summary>
        public Span<TaskWeight> GetTaskWeights(Actor worker)
        {
            AdjList result;
            End(Native.adj_get_task_weights(Begin(), worker.Number, &result));
            var read = _marshaller.ReadTaskWeightList(result, ref _getTaskWeights);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Records the game to a file from now on, for the editor to open. Each tick is written as it ends, so the file survives a crash. It replaces an earlier recording, but no other file.</summary>
        public void Record(string path)
        {
            End(Native.adj_record(Begin(), _marshaller.WriteText(path)));
            GC.KeepAlive(this);
        }

        /// <summary>Keeps the last seconds of the game in memory, or as many of them as fit in <c>megabytes</c>.</summary>
        public void RecordLast(double seconds, uint megabytes)
        {
            End(Native.adj_record_last(Begin(), seconds, megabytes));
            GC.KeepAlive(this);
        }

        private byte[] _getRecording = Array.Empty<byte>();

        /// <summary>Returns the last seconds that have been kept, as the bytes of a file. Before a tick there are none.</summary>
        public Span<byte> GetRecording()
        {
            AdjList result;
            End(Native.adj_get_recording(Begin(), &result));
            var read = _marshaller.ReadByteList(result, ref _getRecording);
            GC.KeepAlive(this);
            return read;
        }

        /// <summary>Stops recording and listening. It fails if the file was cut short, as by a full disk.</summary>
        public void StopRecording()
        {
            End(Native.adj_stop_recording(Begin()));
            GC.KeepAlive(this);
        }

        /// <summary>Goes on with the recording and the listening of the world that this one replaces, as when a saved game is loaded.</summary>
        public void TakeOverRecording(World replaced)
        {
            End(Native.adj_take_over_recording(Begin(), replaced.Handle));
            GC.KeepAlive(replaced);
            GC.KeepAlive(this);
        }

        /// <summary>Lets this user's editor attach, under a name that it shows in its list of games. It listens on loopback only, and keeps the last minute. WebAssembly cannot listen.</summary>
        public void Listen(string name)
        {
            End(Native.adj_listen(Begin(), _marshaller.WriteText(name)));
            GC.KeepAlive(this);
        }

        /// <summary>Returns whether an attached editor has paused the game. Ticks then do nothing, and the game should hold its own simulation too.</summary>
        public bool IsPaused()
        {
            byte result;
            End(Native.adj_is_paused(Begin(), &result));
            var read = result != 0;
            GC.KeepAlive(this);
            return read;
        }
    }
}
