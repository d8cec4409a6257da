// Runs every public method of each class whose name ends in Tests. No test framework can be restored without a feed.
// It runs in the repository's root, and an argument picks the tests that have it in their name.

using System.Reflection;
using Tests;

var tests = typeof(Check).Assembly.GetTypes()
    .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .Where(test => args.All($"{test.DeclaringType}.{test.Name}".Contains));
var (passed, failed) = (0, 0);
foreach (var test in tests)
{
    try
    {
        var running = Task.Run(
            () => test.Invoke(null, BindingFlags.DoNotWrapExceptions, null, [], null) as Task ?? Task.CompletedTask);
        await running.WaitAsync(TimeSpan.FromMinutes(5));
        passed++;
    }
    catch (SkippedException skipped)
    {
        Console.WriteLine($"skipped {test.Name}: {skipped.Message}");
    }
    catch (Exception failure)
    {
        Console.WriteLine($"FAILED {test.DeclaringType?.Name}.{test.Name}: {failure}");
        failed++;
    }
}

Console.WriteLine($"{passed} passed, {failed} failed");
return failed == 0 && passed > 0 ? 0 : 1;
