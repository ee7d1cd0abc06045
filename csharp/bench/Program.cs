// The C# side of `cargo bench -p throng-c --bench csharp`, which has the same frame in Rust. It prints
// each frame's seconds, then the bytes that the frames allocated, and then the hash.

using System.Diagnostics;
using System.Globalization;
using Throng;

using Scenario scenario = Scenario.Open("army");
using World world = scenario.Start();
var (events, transforms, selected) = (new CrowdEvent[10_000], new AgentTransform[10_000], new AgentId[10_000]);
double[] seconds = new double[int.Parse(args[0], CultureInfo.InvariantCulture)];

long before = 0;
for (int frame = 0; frame < seconds.Length; frame++)
{
    // The first frame compiles the code.
    before = frame == 1 ? GC.GetAllocatedBytesForCurrentThread() : before;
    long start = Stopwatch.GetTimestamp();
    Vec3 at = world.Agent(new((ulong)frame)).Position;
    ReadOnlySpan<AgentId> squad = world.WithinBox((at.X - 3, at.Y - 3), (at.X + 3, at.Y + 3), ref selected);
    if (frame % 20 == 0)
    {
        world.Order(squad, Order.MoveTo(at));
    }
    world.Step();
    world.Events(ref events);
    world.Transforms(Axes.YUpLeftHanded, 0.5f, ref transforms);
    seconds[frame] = Stopwatch.GetElapsedTime(start).TotalSeconds;
}
long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
Console.WriteLine(string.Join(' ', seconds.Select(it => it.ToString(CultureInfo.InvariantCulture))));
Console.WriteLine($"{allocated}\n{world.StateHash()}");
