#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Adjutant
{
    /// <summary>Answers a question. It must not call Adjutant.</summary>
    public delegate Answer QuestionHandler(in Question question);

    /// <summary>Actors on a map, with their orders and their task board.</summary>
    /// <remarks>
    /// Use a world from one thread at a time. A span that a method returns lasts until that same method is
    /// called again, which is what keeps a tick free of garbage.
    /// </remarks>
    public sealed unsafe partial class World : IDisposable
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void NativeHandler(IntPtr user, AdjQuestion* question, AdjAnswer* answer);

        private static readonly NativeHandler ForwardDelegate = Forward;

        private readonly Marshaller _marshaller = new Marshaller();
        private readonly Marshaller _answerMarshaller = new Marshaller();
        private uint _handle;
        private GCHandle _self;
        private QuestionHandler? _handler;
        private bool _isAnswering;
        private ExceptionDispatchInfo? _thrown;

        /// <summary>Creates a world with no actors.</summary>
        public World(Pack pack, WorldOptions options)
        {
            uint handle;
            Native.Check(Native.adj_world_new(pack.Handle, _marshaller.WriteWorldOptions(options), &handle));
            GC.KeepAlive(pack);
            _handle = handle;
        }

        private World(uint handle) => _handle = handle;

        private uint Handle => _handle != 0 ? _handle : throw new ObjectDisposedException(nameof(World));

        /// <summary>Frees the world, if it has not been disposed.</summary>
        ~World() => Free();

        /// <summary>Restores what <see cref="Save"/> returned. With a patched pack, it goes on as after a reload.</summary>
        public static World Restore(Pack pack, string saved)
        {
            using var marshaller = new Marshaller();
            uint handle;
            Native.Check(Native.adj_world_restore(pack.Handle, marshaller.WriteText(saved), &handle));
            GC.KeepAlive(pack);
            return new World(handle);
        }

        /// <summary>Adds an actor of a kind.</summary>
        public Actor AddActor(string kind, Vec3 position, Actor team = default) =>
            AddActor(new NewActor { Kind = kind, Position = position, Team = team });

        /// <summary>Adds a team.</summary>
        public Actor AddTeam(string name) => AddActor(new NewActor { Name = name, Group = GroupKind.Team });

        /// <summary>Gives an order to a unit, a squad or a team.</summary>
        public Span<GivenOrder> Give(Actor recipient, string command, Value target = default, Way way = default) =>
            Give(new Order { Recipients = new[] { recipient }, Command = command, Target = target, Way = way });

        /// <summary>
        /// Has the world ask the game these kinds of question. Most games need none. If the handler throws,
        /// Adjutant answers for itself, and the call that asked throws that exception when it is done.
        /// </summary>
        public void SetQuestionHandler(ReadOnlySpan<QuestionKind> kinds, QuestionHandler? handler)
        {
            uint handle = Begin();
            if (!_self.IsAllocated) _self = GCHandle.Alloc(this, GCHandleType.Weak);
            var pointer = handler == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(ForwardDelegate);
            End(Native.adj_set_question_handler(handle, _marshaller.WriteQuestionKindList(kinds), pointer, GCHandle.ToIntPtr(_self)));
            _handler = handler;
        }

        /// <summary>Frees the world.</summary>
        public void Dispose()
        {
            if (_handle == 0) return;
            Native.Check(Native.adj_world_free(Begin()));
            _handle = 0;
            Free();
            _marshaller.Dispose();
            _answerMarshaller.Dispose();
            GC.SuppressFinalize(this);
        }

        private void Free()
        {
            if (_handle != 0) Native.adj_world_free(_handle);
            if (_self.IsAllocated) _self.Free();
            _handle = 0;
        }

        private uint Begin()
        {
            if (_handle == 0) throw new ObjectDisposedException(nameof(World));
            if (_isAnswering) throw new AdjutantException(Result.Busy, "a question handler must not call Adjutant");
            _marshaller.Reset();
            return _handle;
        }

        private void End(Result code)
        {
            var thrown = _thrown;
            _thrown = null;
            thrown?.Throw();
            Native.Check(code);
        }

        // No exception may unwind through the native frames.
        [MonoPInvokeCallback(typeof(NativeHandler))]
        private static void Forward(IntPtr user, AdjQuestion* question, AdjAnswer* answer)
        {
            if (!(GCHandle.FromIntPtr(user).Target is World world) || world._handler == null) return;
            try
            {
                world._isAnswering = true;
                var marshaller = world._answerMarshaller;
                marshaller.Reset();
                *answer = marshaller.WriteAnswer(world._handler(marshaller.ReadQuestion(*question)));
            }
            catch (Exception exception)
            {
                world._thrown ??= ExceptionDispatchInfo.Capture(exception);
            }
            finally
            {
                world._isAnswering = false;
            }
        }

        // Ahead-of-time compilers, such as Unity's IL2CPP, know this attribute by its name.
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type delegateType) { }
        }
    }
}
