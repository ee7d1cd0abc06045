using System;

namespace Throng
{
    /// <summary>The terrains that have names. Any other byte is a terrain too.</summary>
    public static class Terrains
    {
        /// <summary>Open ground.</summary>
        public const byte Ground = (byte)'.';

        /// <summary>Grass, which is open.</summary>
        public const byte Grass = (byte)'G';

        /// <summary>Swamp, which is open.</summary>
        public const byte Swamp = (byte)'S';

        /// <summary>Water, which blocks walkers and not sight.</summary>
        public const byte Water = (byte)'W';

        /// <summary>Trees, which block walkers and sight.</summary>
        public const byte Trees = (byte)'T';

        /// <summary>A wall, which blocks walkers and sight.</summary>
        public const byte Wall = (byte)'@';

        /// <summary>What lies outside the level.</summary>
        public const byte Void = (byte)'O';
    }

    public partial class Map
    {
        partial void Check()
        {
            ulong wanted = (ulong)(Columns ?? 1) * (Rows ?? 1);
            if (Tiles != null && (ulong)Tiles.Length != wanted)
            {
                throw new ArgumentException($"Tiles has {Tiles.Length} terrains: give Columns times Rows, which is {wanted}");
            }
        }
    }
}
