using System.IO.Compression;
using System.Text;
using Sysmlio;
using static Tests.Inputs;

namespace Tests;

internal static class StreamingTests
{
    public static async Task AStreamGivesElementsThatMayBeKeptAndThenItsError()
    {
        var kept = new List<Element>();
        var error = await Check.ThrowsAsync<ReadException>(async () =>
        {
            await foreach (var element in Model.StreamAsync(Parts(20_000)[..^1]))
            {
                kept.Add(element);
            }
        });
        HandlesAfterCollection();
        Check.Equal(SysmlErrorKind.Truncated, error.Kind);
        var names = Enumerable.Range(0, 20_000).Select(number => $"part{number}");
        Check.Sequence(names, kept.Select(element => element.DeclaredName));
    }

    public static async Task AStreamsBatchesAreFreedWithoutAFullCollection()
    {
        // A large heap makes full collections rare, and each small chunk is a batch of its own.
        var largeHeap = Enumerable.Range(0, 3_000_000).Select(number => Tuple.Create(number)).ToList();
        var handlesBefore = HandlesAfterCollection();
        var (elementCount, mostHandles) = (0, 0);
        await foreach (var element in Model.StreamAsync(new Trickle(Parts(30_000))))
        {
            GC.WaitForPendingFinalizers();
            (elementCount, mostHandles) = (elementCount + 1, Math.Max(mostHandles, OpenHandles() - handlesBefore));
        }

        GC.KeepAlive(largeHeap);
        Check.Equal((30_000, true), (elementCount, mostHandles < 300));
    }

    public static async Task AStreamInflatesOnlyAsFarAsItsElementsAreTaken()
    {
        // Only the last element has a repair, and all of them fit one chunk of the zipped input.
        var plain = string.Concat(Enumerable.Repeat("""{"@type": "Feature", "@id": "a"}""" + "\n", 500_000));
        using var zipped = new MemoryStream();
        using (var zipping = new GZipStream(zipped, CompressionLevel.SmallestSize))
        {
            zipping.Write(Encoding.UTF8.GetBytes(plain + """{"@type": "Feature", "@id": "b", "isEnd": "true"}"""));
        }

        var elements = Model.StreamAsync(zipped.ToArray());
        await using (var enumerator = elements.GetAsyncEnumerator())
        {
            Check.True(await enumerator.MoveNextAsync());
        }

        Check.Equal(0, elements.Warnings.Count);
        var count = 0;
        await foreach (var element in elements)
        {
            count++;
        }

        Check.Equal((500_001, 1), (count, elements.Warnings.Count));
    }

    public static async Task AStreamCanBeCancelledAndTellsItsWarnings()
    {
        var json = """[{"@type": "Feature", "@id": "a", "isEnd": "true"}, {"@type": "Feature", "@id": "b"}]""";
        var elements = Model.StreamAsync(Encoding.UTF8.GetBytes(json));
        using var cancellation = new CancellationTokenSource();
        await Check.ThrowsAsync<OperationCanceledException>(async () =>
        {
            await foreach (var element in elements.WithCancellation(cancellation.Token))
            {
                Check.Equal("a", element.IdText);
                await cancellation.CancelAsync();
            }
        });
        Check.Equal("quoted-value", elements.Warnings.Single().Code);
    }
}
