// Runs every public static method of the classes whose names end in "Tests". No test framework is
// used, so that the tests need no package.

using System.Reflection;

MethodInfo[] tests = [..
    from type in Assembly.GetExecutingAssembly().GetTypes()
    where type.Name.EndsWith("Tests", StringComparison.Ordinal)
    from method in type.GetMethods(BindingFlags.Public | BindingFlags.Static)
    select method];
int failures = 0;
foreach (MethodInfo test in tests)
{
    try
    {
        test.Invoke(null, null);
    }
    catch (TargetInvocationException failure)
    {
        failures++;
        Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
    }
}
Console.WriteLine($"{tests.Length - failures} of {tests.Length} C# tests passed");
return failures == 0 && tests.Length > 0 ? 0 : 1;
