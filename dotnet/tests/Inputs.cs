using System.IO.Compression;
using System.Runtime.InteropServices;
using System.Text;
using Sysmlio;

namespace Tests;

internal static class Inputs
{
    public const string Drone = "examples/drone.json";

    /// <summary>A path in the reference data.</summary>
    public static string Data(string path) => Path.Combine(
        Environment.GetEnvironmentVariable("SYSMLIO_DATA") ?? throw new SkippedException("SYSMLIO_DATA is not set"),
        path);

    public static Model FromJson(string json) => Model.Load(Encoding.UTF8.GetBytes(json));

    public static byte[] Unzipped(string path)
    {
        using var zipped = new GZipStream(File.OpenRead(path), CompressionMode.Decompress);
        using var plain = new MemoryStream();
        zipped.CopyTo(plain);
        return plain.ToArray();
    }

    public static byte[] Written(Model model, WriteOptions? options = null)
    {
        using var output = new MemoryStream();
        model.Write(output, options);
        return output.ToArray();
    }

    /// <summary>An array of this many parts, which takes many chunks.</summary>
    public static byte[] Parts(int count)
    {
        var parts = Enumerable.Range(0, count)
            .Select(number => $$"""{"@type":"PartUsage","@id":"p{{number}}","declaredName":"part{{number}}"}""");
        return Encoding.UTF8.GetBytes($"[{string.Join(",", parts)}]");
    }

    /// <summary>How many native objects are left once the garbage collector has run.</summary>
    public static int HandlesAfterCollection()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        return OpenHandles();
    }

    public static int OpenHandles() => (int)sysmlio_open_handles();

    [DllImport("sysmlio_c")]
    private static extern nuint sysmlio_open_handles();
}

/// <summary>
/// Like a network's stream, it cannot seek and gives a little at a time. At its end it may stall for ever.
/// </summary>
internal sealed class Trickle(byte[] bytes, bool stalls = false) : MemoryStream(bytes)
{
    public TaskCompletionSource HasStalled { get; } = new();

    public override bool CanSeek => false;

    public override long Length => throw new NotSupportedException();

    public override long Position
    {
        get => throw new NotSupportedException();
        set => throw new NotSupportedException();
    }

    public override int Read(Span<byte> buffer) => base.Read(buffer[..Math.Min(buffer.Length, 1000)]);

    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        await Task.Yield();
        var length = Read(buffer.Span);
        if (length == 0 && stalls)
        {
            HasStalled.SetResult();
            await Task.Delay(Timeout.Infinite, CancellationToken.None);
        }

        return length;
    }
}

/// <summary>Unlike <see cref="Progress{T}"/>, it reports at once.</summary>
internal sealed class Listener(Action<LoadProgress> report) : IProgress<LoadProgress>
{
    public void Report(LoadProgress value) => report(value);
}
