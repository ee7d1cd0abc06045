using System.Numerics;

namespace Throng.Checks;

/// <summary>What a game does with a world, and the answers that it gets.</summary>
internal static class GameTests
{
    public static void OrdersEndInTurnWithTheirIds()
    {
        using World world = Squad(1, out AgentId[] squad);
        OrderId[] given = [world.Order(squad, Order.Waypoints((2, 2), (4, 3))), world.Queue(squad, Order.Face(1))];
        Equal(world.Agent(squad[0]).Order, given[0]);
        List<CrowdEvent> events = world.Run(200);
        Check(events.Select(it => (it.Kind, it.Order, it.Other)).SequenceEqual(
            given.Select(id => (EventKind.Arrived, (OrderId?)id, (AgentId?)null))));
        Agent agent = world.Agent(squad[0]);
        Equal((agent.Position, agent.Order, MathF.Round(agent.Heading, 4)), ((4, 3), null, 1));
    }

    public static void AMapHasWallsCostsAndRoutes()
    {
        using World world = new(execution: Alone);
        world.SetMap(new() { Columns = 5, Rows = 3, Tiles = "..W....W.......".Select(it => (byte)it).ToArray() });
        KindId walker = world.AddKind(new() { MaxSpeed = 1 });
        KindId wader = world.AddKind(new() { Costs = new() { [Terrains.Water] = 1 } });
        Check(world.Route(walker, (0.5f, 0.5f), (4.5f, 0.5f), out float around).Length > 2 && around > 5);
        Equal((world.Route(wader, (0.5f, 0.5f), (4.5f, 0.5f), out float across).Length, across), (2, 4));
        world.SetTiles(2, 2, 2, 2, Terrains.Wall);
        Check(!world.CanReach(walker, (0.5f, 0.5f), (4.5f, 0.5f)));
        Equal((world.Tiles(out uint columns, out float size)[12], columns, size), (Terrains.Wall, 5u, 1f));
    }

    public static void AGateLetsItsTeamThroughAndStopsARay()
    {
        using World world = Squad(1, out _);
        ObstacleId gate = world.AddObstacle(new() { Kind = ObstacleKind.Cuboid, Min = (4, -9), Max = (5, 9), OpenTo = [1] });
        KindId soldier = world.FindKind("soldier");
        Equal((world.ObstacleAt((4.5f, 0)), world.ObstacleAt((0, 0))), (gate, null));
        Equal(world.RayCast((0, 0), (9, 0)).Point, (4, 0));
        Equal(world.RouteForTeam(soldier, 1, (0, 0), (9, 0), out _).Length, 2);
        Check(world.Route(soldier, (0, 0), (9, 0), out _).Length > 2);
        world.RemoveObstacle(gate);
        Check(world.LineOfSight((0, 0), (9, 0)) && world.Obstacles().Length == 0);
    }

    public static void ALevelIsReadFromAFile()
    {
        string path = Path.Combine(Directory.CreateTempSubdirectory().FullName, "größe.map");
        File.WriteAllText(path, "type octile\r\nheight 1\r\nwidth 2\r\nmap\r\n.@\r\n");
        using World world = new(execution: Alone);
        world.AddLevel(path, tileSize: 2);
        Directory.Delete(Path.GetDirectoryName(path)!, recursive: true);
        Equal((world.Tiles(out _, out float size)[1], size), (Terrains.Wall, 2));
    }

    public static void AnAttackerLocksOnAndComesInRange()
    {
        using World world = Squad(3, out AgentId[] squad);
        Equal(world.Lock(squad[0]), null);
        world.SetTeam(squad[2], 1);
        Equal((world.Candidates(squad[0]).Single().Id, world.Lock(squad[0])), (squad[2], squad[2]));
        world.SetCamera(squad[0], ((5, 0), (0, 1)));
        Equal(world.Candidates(squad[0]).Single().Bearing, 0);
        world.Order(squad[0], Order.Attack(squad[2]));
        Check(world.Run(100).Exists(it => (it.Kind, it.Agent, it.Other) == (EventKind.InRange, squad[0], squad[2])));
    }

    public static void QueriesFillBuffersThatGrow()
    {
        using World world = Squad(9, out AgentId[] squad);
        AgentId[]? buffer = null;
        Check(world.WithinBox((0, 0), (4, 4), ref buffer).SequenceEqual(squad.AsSpan(..2)));
        Check(world.WithinBox((0, 0), (99, 4), ref buffer).SequenceEqual(squad));
        Check(world.WithinBox((0, 0), (4, 4), ref buffer, new() { ExceptAgent = squad[0] }).SequenceEqual(squad.AsSpan(1..2)));
        Equal(world.KNearest((8, 1), new Neighbour[20]).Length, 9);
        Equal(world.WithinRadius((3, 4), 3).Single().Id, squad[1]);
    }

    public static void TransformsAreInTheHostsAxes()
    {
        using World world = Squad(2, out _);
        AgentTransform drawn = world.Transforms(Axes.YUpLeftHanded, 1)[1];
        Equal((drawn.Position, Axes.YUpLeftHanded.ToEngine(drawn.Position)), ((3, 0, 1), (3, 1)));
        Check(Vector3.Distance(Vector3.Transform(Vector3.UnitZ, drawn.Rotation), Vector3.UnitX) < 1e-5);
    }

    public static void ValuesAndTimesHaveNames()
    {
        using World world = new(execution: Alone);
        AgentId[] one = [world.Spawn(world.AddKind(new() { Values = [new() { Name = "load", Formula = "2" }] }), (0, 0))];
        float[] numbers = [0];
        world.SetValues("load", one, [5]);
        world.Values("load", one, numbers);
        Equal(numbers[0], 5);
        Check(world.PassTimes().Any(pass => pass.Name == "contacts") && world.Dt == 1f / 60);
    }

    public static void PeersStayInStepByCommandsRollbackAndASave()
    {
        using World sender = Squad(3, out AgentId[] squad), peer = Squad(3, out _);
        sender.StartCommand();
        sender.Order(squad, Order.MoveTo((9, 9), Shape.Line));
        byte[] command = sender.TakeCommand();
        Equal(sender.StateHash(), peer.StateHash());

        using Snapshot confirmed = peer.Snapshot();
        peer.Run(5);
        peer.Restore(confirmed);
        Equal(peer.Apply(command), sender.Apply(command));
        using Save save = peer.Save(), received = Save.FromBytes(save.ToBytes());
        using World joiner = World.Load(received);
        Equal(save.Difference(received), "");
        foreach (World world in new[] { sender, peer, joiner })
        {
            Equal(world.Run(300).Count, 3);
            Equal(world.StateHash(), sender.StateHash());
        }
    }

    public static void ARecordingPlaysAgain()
    {
        using World world = Squad(3, out AgentId[] squad);
        world.StartRecording(10);
        world.Order(squad, Order.Patrol((0, 5), (9, 5)));
        world.Run(30);
        using Recorded piece = world.StopRecording();
        string path = Path.GetTempFileName();
        File.WriteAllBytes(path, piece.ToBytes());
        using Scenario recording = Scenario.Open(path);
        using World replay = recording.Start(Alone);
        File.Delete(path);
        replay.Run(30);
        Equal(replay.StateHash(), world.StateHash());
    }

    public static void AFrameMakesNoGarbage()
    {
        using World world = Squad(200, out _);
        using Snapshot snapshot = world.Snapshot();
        (CrowdEvent[]? events, AgentTransform[]? transforms, AgentId[]? selected) = (new CrowdEvent[999], null, null);
        long before = 0;
        for (int frame = 0; frame < 20; frame++)
        {
            before = frame == 1 ? GC.GetAllocatedBytesForCurrentThread() : before;
            world.Order(world.WithinBox((-99, -99), (999, 99), ref selected, new() { Team = 0 }), Order.MoveTo((frame, 9)));
            world.Despawn(world.Spawn(default, (0, -9)));
            world.Step();
            world.SnapshotInto(snapshot);
            world.Events(ref events);
            world.Transforms(Axes.ZUp, 0.5f, ref transforms);
        }
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
    }
}
