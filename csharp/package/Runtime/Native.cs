using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Throng
{
    /// <summary>A call that the engine refused. The world is as it was.</summary>
    public sealed class ThrongException : Exception
    {
        internal ThrongException(Status status, string message) : base(message) => Status = status;

        /// <summary>What sort of failure it was.</summary>
        public Status Status { get; }
    }

    /// <summary>The conventions of the C library.</summary>
    internal static unsafe partial class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "throng_c";
#endif

        public static void Check(Status status)
        {
            if (status != Status.Ok)
            {
                throw new ThrongException(status, Text(throng_last_error()));
            }
        }

        /// <summary>Whether the results did not fit, so that the call must be made again with the longer buffer.</summary>
        public static bool Grow<T>(Status status, nuint* count, ref T[] buffer)
        {
            Check(status == Status.TooSmall ? Status.Ok : status);
            if (*count <= (nuint)buffer.Length)
            {
                return false;
            }
            buffer = new T[Math.Max(checked((int)*count), buffer.Length + buffer.Length / 2)];
            return true;
        }

        public static T Defaults<T>(byte* name) where T : unmanaged
        {
            T definition;
            Check(throng_defaults(name, &definition, (nuint)sizeof(T)));
            return definition;
        }

        public static T Given<T>(T argument, string name) => argument ?? throw new ArgumentNullException(name);

        public static bool IsNone<T>(T id) where T : unmanaged => *(ulong*)&id == ulong.MaxValue;

        public static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        public static string Text(ReadOnlySpan<byte> withZero) => Encoding.UTF8.GetString(withZero[..^1]);

        public static byte[] Bytes(byte* first, nuint count) => new Span<byte>(first, checked((int)count)).ToArray();
    }
}
