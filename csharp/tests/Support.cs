global using static Throng.Checks.Support;
using System.Runtime.CompilerServices;

namespace Throng.Checks;

internal static class Support
{
    public static readonly Execution Alone = new() { Threads = 1 };

    public static Kind Soldier => new()
    {
        Name = "soldier",
        Radius = 0.4f,
        MaxSpeed = 3,
        MaxAccel = 6,
        Lock = new() { Range = 8, AttackRange = 1.5f },
    };

    /// <summary>A world with soldiers along the x axis, two apart.</summary>
    public static World Squad(int count, out AgentId[] squad)
    {
        World world = new(new() { Dt = 0.05f }, Alone);
        KindId kind = world.AddKind(Soldier);
        squad = [.. Enumerable.Range(0, count).Select(place => world.Spawn(kind, (2 * place + 1, 1)))];
        return world;
    }

    public static List<CrowdEvent> Run(this World world, int steps) =>
        [.. Enumerable.Range(0, steps).SelectMany(_ => { world.Step(); return world.Events(); })];

    public static void Check(bool truth, [CallerArgumentExpression(nameof(truth))] string claim = "") =>
        Equal($"{claim}: {truth}", $"{claim}: {true}");

    public static void Equal<T>(T found, T wanted)
    {
        if (!EqualityComparer<T>.Default.Equals(found, wanted))
        {
            throw new InvalidDataException($"found {found}, and wanted {wanted}");
        }
    }

    public static T Throws<T>(Action call, string words = "") where T : Exception
    {
        try
        {
            call();
        }
        catch (T thrown) when (thrown.Message.Contains(words, StringComparison.Ordinal))
        {
            return thrown;
        }
        throw new InvalidDataException($"no {typeof(T).Name} was thrown");
    }
}
