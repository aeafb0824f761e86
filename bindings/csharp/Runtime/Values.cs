#nullable enable
using System;

namespace Adjutant
{
    public partial struct Vec3
    {
        /// <summary>Makes a place or a direction.</summary>
        public Vec3(double x, double y, double z = 0) => (X, Y, Z) = (x, y, z);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Value
    {
        /// <summary>Makes a number.</summary>
        public static implicit operator Value(double number) => new Value { Kind = ValueKind.Number, Number = number };

        /// <summary>Makes a truth value.</summary>
        public static implicit operator Value(bool holds) => new Value { Kind = ValueKind.Bool, Number = holds ? 1 : 0 };

        /// <summary>Makes a text.</summary>
        public static implicit operator Value(string text) => new Value { Kind = ValueKind.Text, Text = text };

        /// <summary>Makes a location.</summary>
        public static implicit operator Value(Vec3 place) => new Value { Kind = ValueKind.Location, Vector = place };

        /// <summary>Makes an actor.</summary>
        public static implicit operator Value(Actor actor) => new Value { Kind = ValueKind.Actor, Actor = actor };

        /// <summary>Makes a list of actors.</summary>
        public static implicit operator Value(Actor[] actors) => new Value { Kind = ValueKind.Actors, Actors = actors };

        /// <summary>Makes a direction.</summary>
        public static Value Toward(Vec3 direction) => new Value { Kind = ValueKind.Direction, Vector = direction };

        /// <summary>Makes a tag, a command, an actor kind or a task type.</summary>
        public static Value Named(ValueKind kind, string name) => new Value { Kind = kind, Text = name };
    }

    public partial struct Argument
    {
        /// <summary>Makes an argument or an output.</summary>
        public Argument(string name, Value value) => (Name, Value) = (name, value);

        internal static Value Find(Argument[] arguments, string name)
        {
            foreach (var argument in arguments)
            {
                if (argument.Name == name) return argument.Value;
            }
            return default;
        }
    }

    public partial struct NamedAmount
    {
        /// <summary>Makes the value of an attribute, or a preference.</summary>
        public NamedAmount(string name, double amount) => (Name, Amount) = (name, amount);
    }

    public partial struct ActionNotice
    {
        /// <summary>Returns an argument. One that was left out is of the kind <see cref="ValueKind.None"/>.</summary>
        public Value this[string name] => Argument.Find(Arguments, name);
    }

    public partial struct Question
    {
        /// <summary>Returns an argument. One that was left out is of the kind <see cref="ValueKind.None"/>.</summary>
        public Value this[string name] => Argument.Find(Arguments, name);
    }

    public partial struct Answer
    {
        /// <summary>Makes an answer of a reply alone.</summary>
        public static implicit operator Answer(Reply reply) => new Answer { Reply = reply };

        /// <summary>Makes a yes or a no.</summary>
        public static implicit operator Answer(bool isYes) => isYes ? Reply.Yes : Reply.No;
    }
}
