using System.Reflection;

namespace Throng.Checks;

/// <summary>A mistake is an exception that names it, and never a crash.</summary>
internal static class MisuseTests
{
    public static void ARefusalHasItsStatusAndItsCause()
    {
        using World world = Squad(1, out AgentId[] squad);
        world.Despawn(squad);
        Equal(Throws<ThrongException>(() => world.Agent(squad[0])).Status, Status.StaleId);
        Equal(Throws<ThrongException>(() => world.AddKind(new() { Radius = -1 }), "radius").Status, Status.Invalid);
        Equal(Throws<ThrongException>(() => Save.Read("größe.save"), "größe.save").Status, Status.File);
        Throws<ThrongException>(() => _ = new World(new() { Dimensions = 4 }), "2 or 3");
        Throws<ThrongException>(() => world.Order(squad, new Order { Kind = (OrderKind)99 }));
        Throws<ThrongException>(() => world.Apply([1, 2, 3]), "cut off");
    }

    public static void WhatWouldBeReadOutOfBoundsIsRefused()
    {
        using World world = Squad(2, out AgentId[] squad);
        Throws<ArgumentException>(() => world.SetMap(new() { Columns = 99, Rows = 99, Tiles = [1] }), "9801");
        Throws<ArgumentException>(() => world.SetValues("a", squad, [1]), "1 numbers for 2");
        Throws<ArgumentException>(() => _ = new World(new() { Origin = new double[4] }));
        Throws<ArgumentException>(() => world.FindKind("soldier\0"), "zero");
        Throws<ArgumentNullException>(() => world.AddKind(null!));
        Throws<ArgumentNullException>(() => world.AddObstacle(null!));
        Throws<ArgumentNullException>(() => world.Restore(null!));
        world.Step();
    }

    public static void EveryCallOfADisposedHandleThrows()
    {
        using World living = Squad(1, out _);
        (Save save, Snapshot snapshot) = (living.Save(), living.Snapshot());
        Handle[] handles = [Squad(1, out _), save, snapshot, Scenario.Open("flock"), living.StopRecording()];
        int calls = 0;
        foreach (Handle handle in handles)
        {
            handle.Dispose();
            handle.Dispose();
            // Reflection cannot pass a span, or take one back.
            var methods = handle.GetType().GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)
                .Where(it => !it.GetParameters().Append(it.ReturnParameter).Any(part => part.ParameterType.IsByRefLike));
            foreach (MethodInfo method in methods)
            {
                Throws<ObjectDisposedException>(() => method.Invoke(
                    handle, BindingFlags.DoNotWrapExceptions, null, new object?[method.GetParameters().Length], null));
                calls++;
            }
        }
        Check(calls > 70);
        Throws<ObjectDisposedException>(() => ((World)handles[0]).KNearest((0, 0), new Neighbour[1]));
        Throws<ObjectDisposedException>(() => World.Load(save));
        Throws<ObjectDisposedException>(() => living.Restore(snapshot));
        living.Step();
    }

    public static void ThreadsThatRaceGetExceptions()
    {
        World world = Squad(500, out AgentId[] squad);
        world.Order(squad, Order.Patrol((0, 50), (999, 50)));
        int steps = 0;
        void UntilDisposed(Action call) => Throws<ObjectDisposedException>(() =>
        {
            while (true)
            {
                try
                {
                    call();
                }
                catch (InvalidOperationException refusal) when (refusal is not ObjectDisposedException)
                {
                    Check(refusal.Message.Contains("another thread", StringComparison.Ordinal));
                }
                Thread.Yield();
            }
        });
        void Step()
        {
            world.Step();
            if (Interlocked.Increment(ref steps) == 50)
            {
                world.Dispose();
            }
        }
        Parallel.Invoke(() => UntilDisposed(Step), () => UntilDisposed(Step), () => UntilDisposed(() => world.Agents()));
        Check(steps >= 50);
    }
}
