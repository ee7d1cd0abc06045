namespace Throng.Checks;

/// <summary>The same calls give the same hash as in Rust, which `check` passes in with the scene.</summary>
internal static class SceneTests
{
    private static readonly string[] Arguments = Environment.GetCommandLineArgs();

    public static void TheSharedSceneFromItsFile()
    {
        using Scenario scenario = Scenario.Open(Arguments[1]);
        using World world = scenario.Start();
        world.Run((int)world.PlannedSteps());
        Equal($"{world.StateHash():x16}", Arguments[2]);
    }

    public static void TheSharedSceneFromCalls()
    {
        using World world = new(new() { Dt = 0.05f, Seed = 7 });
        KindId soldier = world.AddKind(Soldier);
        KindId bird = world.AddKind(new()
        {
            Name = "bird",
            MinSpeed = 2,
            MaxSpeed = 5,
            Values = [new() { Name = "age", Formula = "0" }],
            Rules = [new() { Name = "grow", Next = [new() { Name = "age", Formula = "age + dt" }] }],
            Boids = new()
            {
                Range = 4,
                Cohesion = 0.5f,
                Alignment = 1,
                Goal = (20, 10),
                Reactions = [new() { Kind = soldier, Range = 3, Weight = 2, Flees = true }],
            },
        });
        world.AddObstacle(new() { Points = [(18, 4), (22, 5), (21, 16), (17, 14)] });
        AgentId[] blue = world.Scatter(new() { Kind = soldier, Count = 60, Min = (0, 0), Max = (12, 20) });
        AgentId[] red = world.Scatter(new() { Kind = soldier, Count = 40, Min = (30, 0), Max = (40, 20), Team = 1 });
        world.Scatter(new() { Kind = bird, Count = 200, Min = (0, 20), Max = (40, 30), Speed = 3 });

        world.Order(blue, Order.AttackMove((40, 10)));
        world.Run(20);
        world.Order(red, Order.MoveTo((28, 10), Shape.Box));
        world.Run(280);
        Equal($"{world.StateHash():x16}", Arguments[2]);
    }
}
