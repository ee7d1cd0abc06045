// The signatures of the few parts of Unity that the sample uses. None of this is ever run.

namespace UnityEngine
{
    public class MonoBehaviour { }

    public class Mesh { }

    public class Material { }

    public abstract class Camera
    {
        public static Camera main { get; }

        public abstract Ray ScreenPointToRay(Vector3 pos);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 up { get; }

        public static Vector3 one { get; }
    }

    public struct Quaternion
    {
        public Quaternion(float x, float y, float z, float w) { }
    }

    public struct Matrix4x4
    {
        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s) => throw null;
    }

    public struct Ray
    {
        public Vector3 GetPoint(float distance) => throw null;
    }

    public struct Plane
    {
        public Plane(Vector3 inNormal, float d) { }

        public bool Raycast(Ray ray, out float enter) => throw null;
    }

    public static class Time
    {
        public static float time { get; }

        public static float fixedTime { get; }

        public static float fixedDeltaTime { get; }
    }

    public static class Input
    {
        public static Vector3 mousePosition { get; }

        public static bool GetMouseButtonDown(int button) => throw null;
    }

    public static class Graphics
    {
        public static void DrawMeshInstanced(Mesh mesh, int submeshIndex, Material material, Matrix4x4[] matrices, int count) { }
    }
}
