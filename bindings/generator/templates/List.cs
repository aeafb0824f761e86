        public AdjList Write@NAME@List(ReadOnlySpan<@MANAGED@> given)
        {
            var list = Indexable(given);
            var items = (@NATIVE@*)Allocate(checked(list.Length * sizeof(@NATIVE@)));
            for (int i = 0; i < list.Length; i++) items[i] = @WRITE@;
            return new AdjList(items, list.Length);
        }

        public Span<@MANAGED@> Read@NAME@List(AdjList list, ref @MANAGED@[] buffer)
        {
            var items = (@NATIVE@*)list.Items;
            if (buffer.Length < list.Count) buffer = new @MANAGED@[Math.Max(list.Count, 2 * buffer.Length)];
            for (int i = 0; i < list.Count; i++) buffer[i] = @READ@;
            return buffer.AsSpan(0, list.Count);
        }

        public @MANAGED@[] Read@NAME@List(AdjList list)
        {
            var array = Array.Empty<@MANAGED@>();
            Read@NAME@List(list, ref array);
            return array;
        }
