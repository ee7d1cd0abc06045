using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Throng
{
    /// <summary>A point or a vector. A 2D world ignores Z, and a tuple such as <c>(4, 3)</c> will do for one.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>The vector with these parts.</summary>
        public Vec3(float x, float y, float z = 0) => (X, Y, Z) = (x, y, z);

        /// <summary>Along the first axis.</summary>
        public float X { get; }

        /// <summary>Along the second axis.</summary>
        public float Y { get; }

        /// <summary>Along the third axis, which is up in the engine.</summary>
        public float Z { get; }

        /// <summary>A point on the ground.</summary>
        public static implicit operator Vec3((float X, float Y) point) => new(point.X, point.Y);

        /// <summary>A point in space.</summary>
        public static implicit operator Vec3((float X, float Y, float Z) point) => new(point.X, point.Y, point.Z);

        /// <summary>The same vector.</summary>
        public static implicit operator Vec3(Vector3 vector) => new(vector.X, vector.Y, vector.Z);

        /// <summary>The same vector, to compute with.</summary>
        public static implicit operator Vector3(Vec3 vector) => new(vector.X, vector.Y, vector.Z);

        /// <summary>Whether all their parts are equal.</summary>
        public static bool operator ==(Vec3 left, Vec3 right) => left.Equals(right);

        /// <summary>Whether any of their parts differ.</summary>
        public static bool operator !=(Vec3 left, Vec3 right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Vec3 other) => (X, Y, Z).Equals((other.X, other.Y, other.Z));

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Vec3 other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => (X, Y, Z).GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }
}
