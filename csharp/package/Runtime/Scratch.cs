using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Throng
{
    /// <summary>Settings that the library takes as a struct.</summary>
    internal interface IDefinition<TNative> where TNative : unmanaged
    {
        TNative ToNative(ref Scratch scratch);
    }

    /// <summary>Native memory for the arguments of one call, which the garbage collector never sees.</summary>
    internal unsafe struct Scratch
    {
        /// <summary>Each block starts with the address of the one before, and keeps what follows aligned.</summary>
        private const int Link = 16;

        private IntPtr _last;

        public T* Room<T>(int count) where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal(checked((IntPtr)(Link + (long)count * sizeof(T))));
            *(IntPtr*)block = _last;
            _last = block;
            return (T*)(block + Link);
        }

        public T* Copy<T>(T item) where T : unmanaged => Copy<T>(new ReadOnlySpan<T>(&item, 1));

        public T* Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            T* first = Room<T>(items.Length);
            items.CopyTo(new Span<T>(first, items.Length));
            return first;
        }

        public TNative* Convert<T, TNative>(ReadOnlySpan<T> items)
            where T : IDefinition<TNative>
            where TNative : unmanaged
        {
            TNative* first = Room<TNative>(items.Length);
            for (int place = 0; place < items.Length; place++)
            {
                first[place] = Native.Given(items[place], nameof(items)).ToNative(ref this);
            }
            return first;
        }

        public byte* Text(string text)
        {
            if (text.Contains('\0', StringComparison.Ordinal))
            {
                throw new ArgumentException("a name, a path or a formula cannot hold a zero character");
            }
            int length = Encoding.UTF8.GetByteCount(text);
            byte* first = Room<byte>(length + 1);
            first[Encoding.UTF8.GetBytes(text, new Span<byte>(first, length))] = 0;
            return first;
        }

        public void Free()
        {
            while (_last != IntPtr.Zero)
            {
                IntPtr block = _last;
                _last = *(IntPtr*)block;
                Marshal.FreeHGlobal(block);
            }
        }
    }
}
