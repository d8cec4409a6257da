using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using Sysmlio;
using static Tests.Inputs;

namespace Tests;

internal static class LoadingTests
{
    public static async Task EverySourceGivesTheSameModel()
    {
        using var expected = Model.Load(Drone);
        var bytes = await File.ReadAllBytesAsync(Drone);
        var text = Encoding.UTF8.GetString(bytes).ReplaceLineEndings("\r\n");
        var unusualPath = Path.Combine(Directory.CreateTempSubdirectory().FullName, "дрон 1.json");
        File.Copy(Drone, unusualPath);
        Func<ModelSource>[] sources =
        [
            () => unusualPath,
            () => bytes,
            () => new Trickle(bytes),
            () => new MemoryStream([1, 2, .. bytes]) { Position = 2 },
            () => (byte[])[.. Encoding.UTF8.Preamble, .. Encoding.UTF8.GetBytes(text)],
            () => (byte[])[.. Encoding.Unicode.Preamble, .. Encoding.Unicode.GetBytes(text)],
            () => Written(expected, new() { Format = ModelFormat.MessagePack, Gzip = true }),
        ];
        foreach (var source in sources)
        {
            using var loaded = Model.Load(source());
            using var awaited = await Model.LoadAsync(source());
            Check.Sequence(Written(expected), Written(loaded));
            Check.Sequence(Written(expected), Written(awaited));
        }

        Directory.Delete(Path.GetDirectoryName(unusualPath)!, recursive: true);
    }

    public static void SeveralSourcesMergeAndAChangeSetApplies()
    {
        var change = """{"change": [{"identity": {"@id": "p0"}, "payload": null}]}"""u8.ToArray();
        using var model = Model.Load([Parts(3), new MemoryStream(change)]);
        Check.Sequence(["part1", "part2"], model.Select(element => element.Name));
        Check.Equal(2, model.Count);
        Check.Throws<ArgumentException>(() => Model.Load(Array.Empty<ModelSource>()));
    }

    public static async Task ProgressRisesToTheWholeInput()
    {
        var bytes = Parts(20_000);
        var reports = new List<LoadProgress>();
        using var model = await Model.LoadAsync(bytes, progress: new Listener(reports.Add));
        Check.True(reports.Count > 1 && reports[0].Bytes < bytes.Length && reports[0].TotalBytes == bytes.Length);
        var whole = new LoadProgress { Bytes = bytes.Length, TotalBytes = bytes.Length, Elements = 20_000 };
        Check.Equal(whole, reports[^1]);
    }

    public static void AnErrorHasItsKindAndPlace()
    {
        var input = "[\n{\"@type\": \"Package\", \"@id\": \"p\", \"x\": nul}]"u8.ToArray();
        var error = Check.Throws<ReadException>(() => Model.Load(ModelSource.FromBytes(input, "bad.json")));
        Check.Equal((SysmlErrorKind.Syntax, "bad.json", 2, "p"), (error.Kind, error.Input, error.Line, error.Element));
        Check.True(error.Offset == error.Column + 1 && error.Message.Contains("line 2"));

        SysmlErrorKind KindOf(byte[] bytes, LoadOptions? options = null) =>
            Check.Throws<ReadException>(() => Model.Load(bytes, options)).Kind;
        Check.Equal(SysmlErrorKind.Truncated, KindOf(Parts(10)[..^1]));
        Check.Equal(SysmlErrorKind.NotAModel, KindOf([]));
        Check.Equal(SysmlErrorKind.NotAModel, KindOf("<html></html>"u8.ToArray()));
        Check.Equal(SysmlErrorKind.Limit, KindOf(Parts(10), new() { MaxElements = 9 }));
        Check.Throws<FileNotFoundException>(() => Model.Load("absent.json"));
        Check.Throws<ArgumentException>(() => Model.Load(Drone, new() { MaxDepth = -1 }));
    }

    public static async Task ACancelledOrFailedLoadLeavesNothing()
    {
        var handlesBefore = HandlesAfterCollection();
        using var afterFirstChunk = new CancellationTokenSource();
        var cancelling = new Listener(_ => afterFirstChunk.Cancel());
        Check.Throws<OperationCanceledException>(
            () => Model.Load(Parts(20_000), null, cancelling, afterFirstChunk.Token));

        using var whileStalled = new CancellationTokenSource();
        using var stalling = new Trickle(Parts(100)[..^1], stalls: true);
        var loading = Model.LoadAsync(stalling, cancellationToken: whileStalled.Token);
        await stalling.HasStalled.Task;
        await whileStalled.CancelAsync();
        await Check.ThrowsAsync<OperationCanceledException>(() => loading);

        await Check.ThrowsAsync<ReadException>(() => Model.LoadAsync(Parts(100)[..^1]));
        var failing = new Listener(_ => throw new IOException());
        await Check.ThrowsAsync<IOException>(() => Model.LoadAsync(Drone, progress: failing));
        Check.Equal(handlesBefore, OpenHandles());
    }

    public static void UseAfterDisposeThrows()
    {
        var model = Model.Load(Drone);
        var rotors = model.Lookup("rotors");
        model.Dispose();
        model.Dispose();
        Check.Throws<ObjectDisposedException>(() => model.Count);
        Check.Throws<ObjectDisposedException>(() => model.Roots());
        Check.Throws<ObjectDisposedException>(() => rotors.Name);
    }

    public static void AnElementKeepsItsModelAliveAndNothingElseDoes()
    {
        [MethodImpl(MethodImplOptions.NoInlining)]
        static Element LoadAndForget() => Model.Load(Drone).Lookup("rotors");

        [MethodImpl(MethodImplOptions.NoInlining)]
        static void UseAfterCollection(int handlesBefore)
        {
            var rotors = LoadAndForget();
            Check.Equal(handlesBefore + 1, HandlesAfterCollection());
            Check.Equal("rotors", rotors.Name);
        }

        var handlesBefore = HandlesAfterCollection();
        UseAfterCollection(handlesBefore);
        Check.Equal(handlesBefore, HandlesAfterCollection());
    }

    public static async Task ManyThreadsReadAtOnceUntilAnotherDisposes()
    {
        using var reference = Model.Load(Drone);
        static string Describe(Element element) => element.Label + element.DisplayName + element.DeclaredName;
        var expected = reference.Select(Describe).ToList();
        for (var round = 0; round < 20; round++)
        {
            var model = Model.Load(Drone);
            using var hasRead = new CountdownEvent(4);
            IReadOnlyList<Element> ReadUntilDisposed()
            {
                var elements = model.All<Element>();
                hasRead.Signal();
                Check.Throws<ObjectDisposedException>(() =>
                {
                    while (true)
                    {
                        Check.Sequence(expected, elements.Select(Describe));
                    }
                });
                return elements;
            }

            var readers = Enumerable.Range(0, 4)
                .Select(_ => Task.Factory.StartNew(ReadUntilDisposed, TaskCreationOptions.LongRunning))
                .ToList();
            hasRead.Wait();
            await Task.Delay(round);
            model.Dispose();
            var seen = await Task.WhenAll(readers);
            Check.True(seen.All(elements => elements.SequenceEqual(seen[0], ReferenceEqualityComparer.Instance)));
        }
    }

    public static void AMissingNativeLibraryIsExplained()
    {
        var withoutRuntimes = Directory.CreateTempSubdirectory();
        foreach (var path in Directory.GetFiles(AppContext.BaseDirectory))
        {
            File.Copy(path, Path.Combine(withoutRuntimes.FullName, Path.GetFileName(path)));
        }

        string[] arguments = [Path.Combine(withoutRuntimes.FullName, "Tests.dll"), nameof(UseAfterDisposeThrows)];
        var start = new ProcessStartInfo(Environment.ProcessPath!, arguments) { RedirectStandardOutput = true };
        using var process = Process.Start(start)!;
        var output = process.StandardOutput.ReadToEnd();
        withoutRuntimes.Delete(recursive: true);
        Check.True(output.Contains($"no native library that loads on {RuntimeInformation.RuntimeIdentifier}"));
    }
}
