namespace Throng
{
    public unsafe partial class Save
    {
        /// <summary>Its bytes, for a file or a late joiner.</summary>
        public byte[] ToBytes()
        {
            using Lease lease = Reading();
            byte* first;
            nuint count;
            Native.Check(Native.throng_save_as_bytes(lease.Pointer, &first, &count));
            return Native.Bytes(first, count);
        }
    }

    public unsafe partial class Recorded
    {
        /// <summary>Its bytes, to add to a file.</summary>
        public byte[] ToBytes()
        {
            using Lease lease = Reading();
            byte* first;
            nuint count;
            Native.Check(Native.throng_recorded_as_bytes(lease.Pointer, &first, &count));
            return Native.Bytes(first, count);
        }
    }
}
