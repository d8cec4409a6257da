using System.Runtime.CompilerServices;

namespace Tests;

internal sealed class SkippedException(string reason) : Exception(reason);

internal static class Check
{
    public static void True(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "")
    {
        if (!holds)
        {
            throw new InvalidOperationException($"not true: {claim}");
        }
    }

    public static void Equal<T>(T expected, T actual) =>
        True(EqualityComparer<T>.Default.Equals(expected, actual), $"{actual} is {expected}");

    public static void Sequence<T>(IEnumerable<T> expected, IEnumerable<T> actual) =>
        True(expected.SequenceEqual(actual), $"[{string.Join(", ", actual)}] is [{string.Join(", ", expected)}]");

    public static T Throws<T>(Func<object?> work)
        where T : Exception => ThrowsAsync<T>(() => Task.FromResult(work())).GetAwaiter().GetResult();

    public static async Task<T> ThrowsAsync<T>(Func<Task> work)
        where T : Exception
    {
        try
        {
            await work();
        }
        catch (T expected)
        {
            return expected;
        }

        throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
    }
}
