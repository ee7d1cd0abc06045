using System;

namespace Throng
{
    public unsafe partial class World
    {
        /// <summary>Makes an empty world.</summary>
        public World(Settings? settings = null, Execution? execution = null)
            : base(Create(settings ?? new Settings(), execution ?? new Execution())) { }

        /// <summary>The library's version. Equal bits are promised within one version.</summary>
        public static string Version => Native.Text(Native.throng_version());

        /// <summary>The seconds that a step takes.</summary>
        public float Dt
        {
            get
            {
                using Lease lease = Reading();
                Native.Settings settings;
                Native.Check(Native.throng_world_settings(lease.Pointer, &settings, (nuint)sizeof(Native.Settings)));
                return settings.dt;
            }
        }

        /// <summary>Adds one agent. One that would be in a wall goes to the nearest free spot.</summary>
        public AgentId Spawn(KindId kind, Vec3 position, uint team = 0, ulong tag = 0) =>
            Spawn(stackalloc[] { new Spawn { Kind = kind, Position = position, Team = team, Tag = tag } });

        /// <summary>Adds agents at random places, on free ground, and returns their ids.</summary>
        public AgentId[] Scatter(Scatter scatter)
        {
            using Lease lease = Changing();
            Scratch scratch = default;
            try
            {
                Native.Scatter asked = Native.Given(scatter, nameof(scatter)).ToNative(ref scratch);
                AgentId first;
                Native.Check(Native.throng_world_scatter(lease.Pointer, &asked, &first));
                var ids = new AgentId[Native.IsNone(first) ? 0 : asked.count];
                for (uint place = 0; place < ids.Length; place++)
                {
                    ids[place] = new AgentId(first.Number + place);
                }
                return ids;
            }
            finally { scratch.Free(); }
        }

        /// <summary>Removes one agent for good.</summary>
        public void Despawn(AgentId agent) => Despawn(stackalloc[] { agent });

        /// <summary>Gives an order to one agent.</summary>
        public OrderId Order(AgentId agent, Order order) => Order(stackalloc[] { agent }, order);

        /// <summary>Gives an order that waits for those that the agents have in hand.</summary>
        public OrderId Queue(ReadOnlySpan<AgentId> agents, Order order)
        {
            order.Queue = true;
            return Order(agents, order);
        }

        /// <summary>Adds one obstacle. Agents that it covers go out at once.</summary>
        public ObstacleId AddObstacle(Obstacle obstacle) => AddObstacles(new[] { obstacle });

        /// <summary>The nearest agents to a point, as many as <paramref name="found"/> has room for.</summary>
        public ReadOnlySpan<Neighbour> KNearest(Vec3 point, Span<Neighbour> found, Filter filter = default)
        {
            using Lease lease = Reading();
            Scratch scratch = default;
            try
            {
                Native.Filter asked = filter.ToNative(ref scratch);
                nuint count;
                fixed (Neighbour* first = found)
                {
                    Native.Check(Native.throng_world_k_nearest(
                        lease.Pointer, point, &asked, first, (nuint)sizeof(Neighbour), (nuint)found.Length, &count));
                }
                return found[..(int)count];
            }
            finally { scratch.Free(); }
        }

        /// <summary>Gives a unit's view cone a place and a direction of its own or, with null, the unit's.</summary>
        public void SetCamera(AgentId agent, (Vec3 Position, Vec3 Direction)? camera)
        {
            using Lease lease = Changing();
            (Vec3 position, Vec3 direction) = camera.GetValueOrDefault();
            Native.Check(Native.throng_world_set_camera(
                lease.Pointer, agent, camera is null ? null : &position, camera is null ? null : &direction));
        }

        /// <summary>Reads a named value of each agent. It is NaN for an agent whose kind lacks it.</summary>
        public void Values(string name, ReadOnlySpan<AgentId> agents, Span<float> numbers)
        {
            using Lease lease = Reading();
            Scratch scratch = default;
            try
            {
                fixed (float* first = numbers)
                {
                    Native.Check(Native.throng_world_values(
                        lease.Pointer, scratch.Text(Native.Given(name, nameof(name))), scratch.Copy(agents),
                        OneEach(agents, numbers), first));
                }
            }
            finally { scratch.Free(); }
        }

        /// <summary>Sets a named value of each agent.</summary>
        public void SetValues(string name, ReadOnlySpan<AgentId> agents, ReadOnlySpan<float> numbers)
        {
            using Lease lease = Changing();
            Scratch scratch = default;
            try
            {
                Native.Check(Native.throng_world_set_values(
                    lease.Pointer, scratch.Text(Native.Given(name, nameof(name))), scratch.Copy(agents),
                    OneEach(agents, numbers), scratch.Copy(numbers)));
            }
            finally { scratch.Free(); }
        }

        /// <summary>
        /// Reads a level into an open 2D world: a Tiled <c>.tmx</c>, a <c>.png</c> in which dark is wall, a <c>.mesh</c>
        /// or a Moving AI map. <paramref name="walls"/> names the Tiled layers that are solid.
        /// </summary>
        public void AddLevel(string path, float tileSize = 1, string[]? walls = null)
        {
            using Lease lease = Changing();
            Scratch scratch = default;
            try
            {
                int count = walls?.Length ?? 0;
                byte** names = walls is null ? null : (byte**)scratch.Room<IntPtr>(count);
                for (int place = 0; place < count; place++)
                {
                    names[place] = scratch.Text(Native.Given(walls![place], nameof(walls)));
                }
                Native.Check(Native.throng_world_add_level(
                    lease.Pointer, scratch.Text(Native.Given(path, nameof(path))), tileSize, names, (nuint)count));
            }
            finally { scratch.Free(); }
        }

        private static nuint OneEach(ReadOnlySpan<AgentId> agents, ReadOnlySpan<float> numbers) =>
            agents.Length == numbers.Length
                ? (nuint)agents.Length
                : throw new ArgumentException($"there are {numbers.Length} numbers for {agents.Length} agents", nameof(numbers));

        private static IntPtr Create(Settings settings, Execution execution)
        {
            Scratch scratch = default;
            try
            {
                IntPtr world;
                Native.Check(Native.throng_world_new(
                    scratch.Copy(settings.ToNative(ref scratch)), scratch.Copy(execution.ToNative(ref scratch)), &world));
                return world;
            }
            finally { scratch.Free(); }
        }
    }
}
