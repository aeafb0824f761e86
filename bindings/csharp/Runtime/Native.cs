#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Adjutant
{
    /// <summary>A call has failed, and has changed nothing.</summary>
    public sealed class AdjutantException : Exception
    {
        /// <summary>What went wrong.</summary>
        public Result Code { get; }

        internal AdjutantException(Result code, string message) : base(message) => Code = code;
    }

    internal static partial class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "adjutant_c";
#endif

        public static void Check(Result code)
        {
            if (code != Result.Ok) throw new AdjutantException(code, Marshal.PtrToStringUTF8(adj_last_error()));
        }
    }

    internal readonly unsafe struct AdjList
    {
        public readonly IntPtr Items;
        private readonly UIntPtr _count;

        public AdjList(void* items, int count) => (Items, _count) = ((IntPtr)items, (UIntPtr)count);

        public int Count => (int)_count;
    }
}
