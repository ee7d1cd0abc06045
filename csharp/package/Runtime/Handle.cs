using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Throng
{
    /// <summary>
    /// Something that the library owns until it is disposed. Many threads may read it at once, but a
    /// call that overlaps a change is refused.
    /// </summary>
    public abstract class Handle : SafeHandle
    {
        private const int Writer = -1;

        /// <summary>How many calls are reading it, or <see cref="Writer"/>.</summary>
        private int _users;

        private protected Handle(IntPtr pointer) : base(IntPtr.Zero, ownsHandle: true) => SetHandle(pointer);

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <inheritdoc/>
        protected override bool ReleaseHandle()
        {
            Free();
            return true;
        }

        private protected abstract void Free();

        internal Lease Reading() => Lend(isChanging: false);

        internal Lease Changing() => Lend(isChanging: true);

        private Lease Lend(bool isChanging)
        {
            // This throws once it is disposed, and until then keeps another thread from freeing it.
            bool isHeld = false;
            DangerousAddRef(ref isHeld);
            while (true)
            {
                int users = Volatile.Read(ref _users);
                if (users == Writer || (isChanging && users > 0))
                {
                    DangerousRelease();
                    throw new InvalidOperationException(
                        $"another thread is using this {GetType().Name}: only calls that read it may overlap");
                }
                if (Interlocked.CompareExchange(ref _users, isChanging ? Writer : users + 1, users) == users)
                {
                    return new Lease(this, isChanging);
                }
            }
        }

        internal void TakeBack(bool wasChanging)
        {
            Interlocked.Add(ref _users, wasChanging ? -Writer : -1);
            DangerousRelease();
        }
    }

    /// <summary>Leave to use a handle's pointer, for one call.</summary>
    internal readonly ref struct Lease
    {
        private readonly Handle _handle;
        private readonly bool _isChanging;

        public Lease(Handle handle, bool isChanging)
        {
            _handle = handle;
            _isChanging = isChanging;
        }

        public IntPtr Pointer => _handle.DangerousGetHandle();

        public void Dispose() => _handle.TakeBack(_isChanging);
    }
}
