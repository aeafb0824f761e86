#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Adjutant
{
    /// <summary>Converts the arguments and results of calls, reusing its memory and its strings.</summary>
    internal sealed unsafe partial class Marshaller : IDisposable
    {
        private const int LongestCachedText = 128;
        private const int MostCachedTexts = 8192;

        private readonly Dictionary<int, string> _texts = new Dictionary<int, string>();
        // A call's earlier arguments may be in a block that has become too small.
        private readonly List<IntPtr> _outgrown = new List<IntPtr>();
        private IntPtr _block;
        private int _size, _used;

        ~Marshaller() => Dispose();

        public void Dispose()
        {
            Reset();
            Marshal.FreeHGlobal(_block);
            (_block, _size) = (IntPtr.Zero, 0);
            GC.SuppressFinalize(this);
        }

        /// <summary>Forgets the arguments of the last call.</summary>
        public void Reset()
        {
            foreach (var block in _outgrown) Marshal.FreeHGlobal(block);
            _outgrown.Clear();
            _used = 0;
        }

        // Mono 6 cannot bind the indexer of a ReadOnlySpan, which is also why results are plain spans.
        private static Span<T> Indexable<T>(ReadOnlySpan<T> list) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(list), list.Length);

        private byte* Allocate(int bytes)
        {
            bytes = checked(bytes + 7) & ~7;
            if (bytes > _size - _used)
            {
                int size = checked(2 * Math.Max(bytes, Math.Max(_size, 512)));
                var block = Marshal.AllocHGlobal(size);
                _outgrown.Add(_block);
                (_block, _size, _used) = (block, size, 0);
            }
            _used += bytes;
            return (byte*)_block + _used - bytes;
        }

        public IntPtr WriteText(string? text)
        {
            if (string.IsNullOrEmpty(text)) return IntPtr.Zero;
            if (text.IndexOf('\0') >= 0) throw new AdjutantException(Result.InvalidArgument, "a string holds a zero character");
            int length = Encoding.UTF8.GetByteCount(text);
            byte* bytes = Allocate(length + 1);
            fixed (char* characters = text) Encoding.UTF8.GetBytes(characters, text.Length, bytes, length);
            bytes[length] = 0;
            return (IntPtr)bytes;
        }

        /// <summary>The same names come up in every tick, so a short text is made only once.</summary>
        public string ReadText(IntPtr pointer)
        {
            byte* bytes = (byte*)pointer;
            int length = 0, hash = 0;
            for (; bytes[length] != 0; length++) hash = unchecked(hash * 16777619 + bytes[length]);
            if (length == 0) return "";
            if (length > LongestCachedText) return Encoding.UTF8.GetString(bytes, length);

            char* characters = stackalloc char[LongestCachedText];
            int count = Encoding.UTF8.GetChars(bytes, length, characters, LongestCachedText);
            var found = new ReadOnlySpan<char>(characters, count);
            if (_texts.TryGetValue(hash, out var known) && found.SequenceEqual(known.AsSpan())) return known;
            if (_texts.Count >= MostCachedTexts) _texts.Clear();
            return _texts[hash] = new string(characters, 0, count);
        }
    }
}
