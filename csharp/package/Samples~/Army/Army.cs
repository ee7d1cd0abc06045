using System;
using Throng;
using UnityEngine;

/// <summary>
/// Put this on an empty object, and give it a mesh and a material that has GPU instancing on. The army
/// goes where you click.
/// </summary>
public sealed class Army : MonoBehaviour
{
    private const int Count = 1000;
    private const Axes UnityAxes = Axes.YUpLeftHanded;

    public Mesh mesh;
    public Material material;

    private readonly AgentId[] _soldiers = new AgentId[Count];
    private readonly Matrix4x4[] _matrices = new Matrix4x4[Count];
    private AgentTransform[] _transforms;
    private World _world;

    private void OnEnable()
    {
        _world = new World(new Settings { Dt = Time.fixedDeltaTime });
        KindId soldier = _world.AddKind(new Kind { Radius = 0.5f, MaxSpeed = 5, MaxAccel = 12 });
        for (int place = 0; place < Count; place++)
        {
            _soldiers[place] = _world.Spawn(soldier, (1.5f * (place % 40), 1.5f * (place / 40)));
        }
    }

    private void OnDisable() => _world.Dispose();

    private void FixedUpdate() => _world.Step();

    private void Update()
    {
        Ray ray = Camera.main.ScreenPointToRay(Input.mousePosition);
        if (Input.GetMouseButtonDown(0) && new Plane(Vector3.up, 0).Raycast(ray, out float distance))
        {
            Vector3 goal = ray.GetPoint(distance);
            _world.Order(_soldiers, Order.MoveTo(UnityAxes.ToEngine((goal.x, goal.y, goal.z)), Shape.Box));
        }

        float blend = (Time.time - Time.fixedTime) / Time.fixedDeltaTime;
        ReadOnlySpan<AgentTransform> drawn = _world.Transforms(UnityAxes, blend, ref _transforms);
        for (int place = 0; place < drawn.Length; place++)
        {
            var (at, turn) = (drawn[place].Position, drawn[place].Rotation);
            _matrices[place] = Matrix4x4.TRS(
                new Vector3(at.X, at.Y, at.Z), new Quaternion(turn.X, turn.Y, turn.Z, turn.W), Vector3.one);
        }
        Graphics.DrawMeshInstanced(mesh, 0, material, _matrices, drawn.Length);
    }
}
