#nullable enable
using System;
using System.Collections.Generic;

namespace Adjutant
{
    /// <summary>The assets that the editor exports. Any number of worlds can share one.</summary>
    public sealed unsafe class Pack : IDisposable
    {
        private const string Manifest = "pack.ron";

        private uint _handle;

        private Pack(uint handle, Marshaller marshaller)
        {
            _handle = handle;
            AdjPackInfo info;
            Native.Check(Native.adj_pack_info(handle, &info));
            Info = marshaller.ReadPackInfo(info);
        }

        /// <summary>Frees the pack, if it has not been disposed.</summary>
        ~Pack() => Dispose();

        /// <summary>What the pack holds.</summary>
        public PackInfo Info { get; }

        internal uint Handle => _handle != 0 ? _handle : throw new ObjectDisposedException(nameof(Pack));

        /// <summary>Loads the pack that <c>adjutant export</c> wrote to a folder.</summary>
        public static Pack Load(string folder)
        {
            using var marshaller = new Marshaller();
            uint handle;
            Native.Check(Native.adj_pack_load(marshaller.WriteText(folder), &handle));
            return new Pack(handle, marshaller);
        }

        /// <summary>Loads a pack from an archive or from an engine's assets.</summary>
        /// <param name="read">Returns a file, given its path from the pack's folder with <c>/</c> between the parts.</param>
        public static Pack Load(Func<string, byte[]> read)
        {
            using var marshaller = new Marshaller();
            var files = new List<PackFile> { new PackFile { Path = Manifest, Bytes = read(Manifest) } };
            AdjList paths;
            Native.Check(Native.adj_pack_paths(marshaller.WriteByteList(files[0].Bytes), &paths));
            foreach (var path in marshaller.ReadTextList(paths)) files.Add(new PackFile { Path = path, Bytes = read(path) });
            uint handle;
            Native.Check(Native.adj_pack_from_files(marshaller.WritePackFileList(files.ToArray()), &handle));
            return new Pack(handle, marshaller);
        }

        /// <summary>Frees the pack. The worlds that use it go on.</summary>
        public void Dispose()
        {
            if (_handle != 0) Native.Check(Native.adj_pack_free(_handle));
            _handle = 0;
            GC.SuppressFinalize(this);
        }
    }
}
