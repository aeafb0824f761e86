    public readonly struct @ID@ : IEquatable<@ID@>
    {
        /// <summary>Its number, which a saved game can keep.</summary>
        public readonly ulong Number;
        /// <summary>Makes one from its number.</summary>
        public @ID@(ulong number) => Number = number;
        /// <inheritdoc/>
        public bool Equals(@ID@ other) => Number == other.Number;
        /// <inheritdoc/>
        public override bool Equals(object? other) => other is @ID@ it && Equals(it);
        /// <inheritdoc/>
        public override int GetHashCode() => Number.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => "@ID@ " + Number;
        /// <summary>Returns whether two are the same.</summary>
        public static bool operator ==(@ID@ a, @ID@ b) => a.Equals(b);
        /// <summary>Returns whether two differ.</summary>
        public static bool operator !=(@ID@ a, @ID@ b) => !a.Equals(b);
    }
