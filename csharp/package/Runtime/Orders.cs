namespace Throng
{
    public partial struct Order
    {
        /// <summary>Brake as hard as the unit can.</summary>
        public static Order Stop => new() { Kind = OrderKind.Stop };

        /// <summary>Stop, and do not be pushed. It lasts until it is replaced.</summary>
        public static Order Hold => new() { Kind = OrderKind.Hold };

        /// <summary>Go back to the kind's flock rules.</summary>
        public static Order Resume => new() { Kind = OrderKind.Resume };

        /// <summary>Go to a point, or to the slots of a formation round it, and rest there.</summary>
        public static Order MoveTo(Vec3 goal, Shape? shape = null, bool march = false) =>
            new() { Kind = OrderKind.Move, Goal = goal, Shape = shape, March = march };

        /// <summary>Go to whichever of these goals is soonest.</summary>
        public static Order MoveToAny(params Vec3[] goals) => new() { Kind = OrderKind.MoveToAny, Goals = goals };

        /// <summary>Go through each point in turn, and rest on the last.</summary>
        public static Order Waypoints(params Vec3[] points) => new() { Kind = OrderKind.Waypoints, Points = points };

        /// <summary>Go to the nearest free place within a range of a building.</summary>
        public static Order Approach(ObstacleId building, float range = 0) =>
            new() { Kind = OrderKind.Approach, Building = building, Range = range };

        /// <summary>Stop in exactly this distance, straight ahead.</summary>
        public static Order Brake(float distance) => new() { Kind = OrderKind.Brake, Distance = distance };

        /// <summary>Stop, and turn to a heading.</summary>
        public static Order Face(float heading, Turn? turn = null) =>
            new() { Kind = OrderKind.Face, Heading = heading, Turn = turn };

        /// <summary>Follow the locked target to within a range, until it is lost.</summary>
        public static Order Chase(float range) => new() { Kind = OrderKind.Chase, Range = range };

        /// <summary>Stay in range of an enemy until it is gone.</summary>
        public static Order Attack(AgentId target, float? range = null) =>
            new() { Kind = OrderKind.Attack, Target = target, Range = range };

        /// <summary>Stay in range of a building until it is gone.</summary>
        public static Order Attack(ObstacleId building, float? range = null) =>
            new() { Kind = OrderKind.Attack, Building = building, Range = range };

        /// <summary>Go to a point, fight what comes into view, and breach what is in the way.</summary>
        public static Order AttackMove(Vec3 goal, float? range = null) =>
            new() { Kind = OrderKind.AttackMove, Goal = goal, Range = range };

        /// <summary>Go round and round these points, and fight what comes into view.</summary>
        public static Order Patrol(params Vec3[] points) => new() { Kind = OrderKind.Patrol, Points = points };

        /// <summary>Keep within a range of a leader, until it is gone.</summary>
        public static Order Follow(AgentId leader, float range = 0) =>
            new() { Kind = OrderKind.Follow, Leader = leader, Range = range };
    }
}
